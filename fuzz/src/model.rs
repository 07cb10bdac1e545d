//! A table whose fields take every path of the decoder. Nearly all are optional, so that most mutated rows decode.

use std::collections::{BTreeMap, BTreeSet};

use dynamo_model::{Entity, KeyPart, Table};
use jiff::{Timestamp, civil};
use serde::{Deserialize, Serialize};
use ulid::Ulid;
use uuid::Uuid;

#[derive(Table)]
#[dynamo(name = "shop", pk = "pk", sk = "sk", type_attribute = "type", entities(Order, Customer, Note))]
#[dynamo(gsi(name = "ranks", pk = "gpk", sk = number("rank")), gsi(name = "spread", pk = "spk", sk = "ssk"))]
pub struct Shop;

#[derive(Debug, Clone, Copy, PartialEq, KeyPart)]
#[dynamo(rename_all = "UPPERCASE")]
pub enum Stage {
    Do,
    #[dynamo(alias = "finished")]
    Done,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Shop, type_name = "order", pk = "C#{customer}", sk = "O#{id:03}")]
#[dynamo(gsi(by_rank, name = "ranks", pk = "STAGE#{stage}", sk = "{rank}"))]
#[dynamo(gsi(everywhere, name = "spread", pk = "ALL#{id:hash2}", sk = "{customer}#{id:03}"))]
pub struct Order {
    #[dynamo(key_only)]
    pub customer: String,
    pub id: u16,
    pub stage: Option<Stage>,
    #[dynamo(alias = "old_rank")]
    pub rank: Option<i32>,
    pub s: Option<String>,
    pub n: Option<i128>,
    pub f: Option<f64>,
    #[dynamo(default)]
    pub paid: bool,
    pub gift: Option<bool>,
    pub bytes: Option<Vec<u8>>,
    pub at: Option<Timestamp>,
    #[dynamo(time = "epoch_millis")]
    pub millis: Option<Timestamp>,
    pub day: Option<civil::Date>,
    pub uuid: Option<Uuid>,
    pub ulid: Option<Ulid>,
    pub tags: BTreeSet<String>,
    pub sizes: BTreeSet<i64>,
    pub blobs: BTreeSet<Vec<u8>>,
    // The longest name that is gathered, and the shortest that is not.
    pub a_name_of_just_thirty_one_bytes: Option<String>,
    pub a_name_of_fully_thirty_two_bytes: Option<String>,
    #[dynamo(rename = "é\"\\")]
    pub escaped: Option<String>,
    #[dynamo(default)]
    pub lines: Vec<Line>,
    pub any: Option<serde_json::Value>,
    pub letter: Option<char>,
    pub payment: Option<Payment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub sku: String,
    pub count: Option<u8>,
    pub pair: Option<(bool, f32)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Payment {
    Cash,
    Card { digits: u16 },
    Voucher(String),
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Shop, type_name = "customer", pk = "C#{name}", sk = "C")]
pub struct Customer {
    pub name: String,
    #[dynamo(unique = "EMAIL#{email}")]
    pub email: Option<String>,
    #[dynamo(alias = "town", alias = "place")]
    pub city: Option<String>,
    #[dynamo(version)]
    pub version: u64,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Shop, type_name = "note", pk = "C#{customer}", sk = "N#{at:seconds}#{title}")]
pub struct Note {
    #[dynamo(key_only)]
    pub customer: String,
    #[dynamo(key_only)]
    pub at: Timestamp,
    #[dynamo(key_only)]
    pub title: String,
    pub s: Option<String>,
    #[dynamo(flatten)]
    pub rest: BTreeMap<String, serde_json::Value>,
}
