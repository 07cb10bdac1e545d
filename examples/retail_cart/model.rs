//! The table, its entities, and the four ways in which a shop reads carts.

use std::ops::RangeInclusive;

use dynamo_model::{Db, Entity, KeyPart, Result, Table};

#[derive(Table)]
#[dynamo(name = "retail-cart-challenge", pk = "PK", sk = "SK")]
#[dynamo(lsi(name = "Search_By_OrderID", sk = "OrderID"))]
#[dynamo(gsi(name = "Search_Items", pk = "ItemSKU", sk = "SK"))]
#[dynamo(entities(User, Product, CartItem))]
pub struct Retail;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Retail, pk = "AccountID#{id}", sk = "#USERMETADATA#{id}")]
pub struct User {
    #[dynamo(key_only)]
    pub id: String,
    #[dynamo(rename = "Name")]
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Retail, pk = "ItemSKU#{sku}", sk = "#ITEMMETADATA#{sku}")]
pub struct Product {
    #[dynamo(key_only)]
    pub sku: String,
    #[dynamo(rename = "Product_Name")]
    pub name: String,
    #[dynamo(rename = "Quantity")]
    pub stock: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, KeyPart)]
#[dynamo(rename_all = "UPPERCASE")]
pub enum Status {
    Active,
    Saved,
    Purchased,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Retail, pk = "AccountID#{account}", sk = "#{status}#{created_at:010}#ItemSKU#{sku}")]
#[dynamo(gsi(by_sku, name = "Search_Items", pk = "ItemSKU#{sku}", sk = table.sk))]
#[dynamo(lsi(by_order, name = "Search_By_OrderID", sk = "{order_id}"))]
#[rustfmt::skip]
pub struct CartItem {
    #[dynamo(key_only)] pub account: String,
    #[dynamo(key_only)] pub status: Status,
    #[dynamo(key_only)] pub created_at: u64,
    #[dynamo(key_only)] pub sku: String,
    #[dynamo(key_only)] pub order_id: Option<String>,
    #[dynamo(rename = "Item_Name")] pub name: String,
    #[dynamo(rename = "Quantity")] pub quantity: u32,
}

pub async fn in_status(db: &Db<Retail>, account: &str, status: Status) -> Result<Vec<CartItem>> {
    db.query(CartItem::primary(account).status(status)).descending().all().await
}

pub async fn during(db: &Db<Retail>, account: &str, status: Status, at: RangeInclusive<u64>) -> Result<Vec<CartItem>> {
    db.query(CartItem::primary(account).status(status).created_at_in(at)).all().await
}

pub async fn of_product(db: &Db<Retail>, sku: &str, status: Status) -> Result<Vec<CartItem>> {
    db.query(CartItem::by_sku(sku).status(status)).descending().all().await
}

pub async fn of_order(db: &Db<Retail>, account: &str, order: &str) -> Result<Vec<CartItem>> {
    db.query(CartItem::by_order(account).order_id(order)).all().await
}
