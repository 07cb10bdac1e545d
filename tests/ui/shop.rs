//! A correct model, which the cases in `read` and `write` misuse.

use std::collections::BTreeSet;

use dynamo_model::{Entity, KeyPart, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order, User, Stock, Category))]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK", sk = "GSI1SK"))]
#[dynamo(gsi(name = "GSI2", pk = "GSI2PK", keys_only))]
pub struct Shop;

#[derive(Table)]
#[dynamo(name = "archive", pk = "PK")]
pub struct Archive;

#[derive(Clone, KeyPart)]
pub enum Status {
    Open,
    Shipped,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Address {
    pub city: String,
}

#[derive(Clone, Entity)]
#[dynamo(table = Shop, pk = "USER#{user}", sk = "ORDER#{status}#{number:010}")]
#[dynamo(gsi(by_store, name = "GSI1", pk = "STORE#{store}", sk = "{till:plain}"))]
#[dynamo(gsi(by_coupon, name = "GSI2", pk = "COUPON#{coupon}"))]
#[dynamo(computed(is_free: bool = is_zero(total)))]
pub struct Order {
    #[dynamo(key_only)]
    pub user: String,
    pub status: Status,
    pub number: u64,
    pub store: String,
    pub till: u8,
    pub coupon: Option<String>,
    pub total: u32,
    pub tags: BTreeSet<String>,
    pub notes: Vec<Address>,
    pub address: Address,
}

fn is_zero(total: &u32) -> bool {
    *total == 0
}

#[derive(Clone, Entity)]
#[dynamo(table = Shop, pk = "USER#{id}", sk = "PROFILE")]
pub struct User {
    pub id: String,
    #[dynamo(unique = "EMAIL#{email}")]
    pub email: String,
    #[dynamo(flatten)]
    pub address: Address,
    #[serde(with = "serde_bytes")]
    pub avatar: Vec<u8>,
}

#[derive(Clone, Entity)]
#[dynamo(table = Shop, pk = "STOCK#{sku}", sk = "STOCK")]
pub struct Stock {
    pub sku: String,
    #[dynamo(version)]
    pub version: u64,
}

#[derive(Clone, Entity)]
#[dynamo(table = Shop, pk = "CATEGORY#{id}", sk = "CATEGORY")]
#[dynamo(gsi(by_parent, name = "GSI1", pk = "PARENT#{parent}", sk = "{id}"))]
#[dynamo(tree(id = id, parent = parent, index = by_parent))]
pub struct Category {
    pub id: String,
    pub parent: Option<String>,
}
