//! An entity with a field of each kind, which serde_dynamo can write too.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use dynamo_model::{Entity, KeyPart, Table};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::hostile::{pick, text};

#[derive(Table)]
#[dynamo(name = "values", pk = "id", entities(Sample, Styled, Loose))]
pub struct Values;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, KeyPart)]
#[dynamo(rename_all = "UPPERCASE")]
pub enum Colour {
    #[default]
    DarkRed,
    Blue,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Tree {
    #[default]
    Unit,
    Number(f64),
    Pair(i64, Option<String>),
    Record {
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
        #[serde(with = "dynamo_model::helpers::set")]
        set: BTreeSet<i8>,
        by_number: BTreeMap<i16, char>,
    },
    List(Vec<Tree>),
    Map(BTreeMap<String, Tree>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum Internal {
    Count { n: u64, ratio: f32 },
    Nothing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "t", content = "c")]
pub enum Adjacent {
    Number(i32),
    Text(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Untagged {
    Whole(i64),
    Real(f64),
    Text(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Entity)]
#[dynamo(table = Values, pk = "{id:03}")]
pub struct Sample {
    #[dynamo(key_only)]
    #[serde(skip_serializing_if = "always")]
    pub id: u16,
    pub text: String,
    pub maybe: Option<String>,
    pub signed: i64,
    pub unsigned: u64,
    pub double: f64,
    pub single: f32,
    pub flag: bool,
    pub colour: Colour,
    pub bytes: Vec<u8>,
    pub list: Vec<u16>,
    pub strings: HashSet<String>,
    pub numbers: BTreeSet<i64>,
    pub blobs: BTreeSet<Vec<u8>>,
    #[serde(with = "serde_dynamo::string_set", default, skip_serializing_if = "Vec::is_empty")]
    pub helped_strings: Vec<String>,
    #[serde(with = "serde_dynamo::number_set")]
    pub helped_numbers: Vec<u8>,
    #[serde(with = "serde_dynamo::binary_set")]
    pub helped_blobs: Vec<serde_bytes::ByteBuf>,
    pub jiff: Option<jiff::Timestamp>,
    pub chrono: Option<chrono::DateTime<chrono::FixedOffset>>,
    pub date: Option<chrono::NaiveDate>,
    pub time: Option<time::OffsetDateTime>,
    pub uuid: Option<uuid::Uuid>,
    pub ulid: Option<ulid::Ulid>,
    pub map: HashMap<String, Option<u8>>,
    pub tuple: ((), char, [u8; 2]),
    pub tree: Tree,
    pub tagged: Option<(Internal, Adjacent, Untagged)>,
}

fn always<T>(_: &T) -> bool {
    true
}

fn some<T, C: FromIterator<T>>(rng: &mut Rng, mut one: impl FnMut(&mut Rng) -> T) -> C {
    (0..rng.usize(..4)).map(|_| one(rng)).collect()
}

fn tree(rng: &mut Rng, depth: u8) -> Tree {
    match rng.u8(..if depth == 0 { 4 } else { 7 }) {
        0 => Tree::Unit,
        1 => Tree::Number(rng.f64() * 10f64.powi(rng.i32(-20..20))),
        2 => Tree::Pair(rng.i64(..), rng.bool().then(|| text(rng, '#'))),
        3 => Tree::Record {
            bytes: some(rng, |rng| rng.u8(..)),
            set: some(rng, |rng| rng.i8(..)),
            by_number: some(rng, |rng| (rng.i16(..), rng.char(..))),
        },
        4 => Tree::List(some(rng, |rng| tree(rng, depth - 1))),
        _ => Tree::Map(some(rng, |rng| (text(rng, '.') + "k", tree(rng, depth - 1)))),
    }
}

impl Sample {
    pub fn random(rng: &mut Rng, id: u16) -> Self {
        let times = crate::scalars::Times::random(rng, 0, true);
        let untagged = [Untagged::Whole(i64::MIN), Untagged::Real(0.5), Untagged::Text("1".into())];
        let tagged = (
            pick(rng, &[Internal::Count { n: u64::MAX, ratio: 0.1 }, Internal::Nothing]),
            pick(rng, &[Adjacent::Number(-1), Adjacent::Text(String::new())]),
            pick(rng, &untagged),
        );
        Self {
            id,
            text: (0..rng.usize(..40)).map(|_| if rng.bool() { rng.char(..'\u{80}') } else { rng.char(..) }).collect(),
            maybe: rng.bool().then(|| text(rng, '#')),
            signed: pick(rng, &[i64::MIN, -1, 0, i64::MAX]),
            unsigned: pick(rng, &[0, 1000, u64::MAX]),
            double: pick(rng, &[-0.0, 0.1 + 0.2, 1e-130, -9e125, 1e21]),
            single: pick(rng, &[f32::MIN, f32::MIN_POSITIVE, 0.1]),
            flag: rng.bool(),
            colour: pick(rng, &[Colour::DarkRed, Colour::Blue]),
            bytes: some(rng, |rng| rng.u8(..)),
            list: some(rng, |rng| rng.u16(..2)),
            strings: some(rng, |rng| text(rng, '#')),
            numbers: some(rng, |rng| rng.i64(..)),
            blobs: some(rng, |rng| vec![rng.u8(..); rng.usize(1..4)]),
            helped_strings: Vec::from_iter(rng.bool().then(|| text(rng, '#'))),
            helped_numbers: vec![rng.u8(..)],
            helped_blobs: vec![vec![0, 255].into()],
            jiff: rng.bool().then_some(times.nanos),
            chrono: rng.bool().then_some(times.chrono_zoned),
            date: rng.bool().then_some(times.chrono_date),
            time: rng.bool().then_some(times.time_zoned),
            uuid: rng.bool().then(|| uuid::Uuid::from_u128(rng.u128(..))),
            ulid: rng.bool().then(|| ulid::Ulid(rng.u128(..))),
            map: some(rng, |rng| (text(rng, '.') + "k", rng.bool().then_some(1))),
            tuple: ((), rng.char(..), [0, 255]),
            tree: tree(rng, 3),
            tagged: rng.bool().then_some(tagged),
        }
    }
}

/// Each attribute of serde's that an entity honours.
#[derive(Debug, Clone, Default, PartialEq, Entity)]
#[dynamo(table = Values, pk = "S#{user_name}")]
#[serde(rename_all = "camelCase")]
#[rustfmt::skip]
pub struct Styled {
    pub user_name: String,
    #[serde(rename = "Renamed", alias = "former")] pub renamed: u8,
    #[serde(rename = "serde's")] #[dynamo(rename = "ours")] pub contested: u8,
    #[serde(default)] pub zero_default: u8,
    #[serde(default = "nine")] pub nine_default: Option<u8>,
    #[serde(skip)] pub cache: u8,
    #[serde(default, skip_serializing_if = "String::is_empty")] pub note: String,
    #[serde(with = "as_text")] pub both: u8,
    #[serde(serialize_with = "as_text::serialize", deserialize_with = "as_text::deserialize")] pub halves: u8,
}

fn nine() -> Option<u8> {
    Some(9)
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(value: &u8, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse().map_err(|_| Error::custom(format!("{text} is no number")))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    pub by: String,
    pub revision: u128,
}

#[derive(Debug, Clone, Default, PartialEq, Entity)]
#[dynamo(table = Values, pk = "L#{name}")]
#[rustfmt::skip]
pub struct Loose {
    #[dynamo(key_only)] pub name: String,
    #[serde(flatten)] pub audit: Option<Audit>,
    #[serde(flatten)] pub shape: Tree,
    #[serde(flatten)] pub rest: BTreeMap<String, serde_json::Value>,
}
