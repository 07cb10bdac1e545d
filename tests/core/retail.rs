//! The retail cart, against the items and rows that another client gives.

#[path = "../../examples/retail_cart/data.rs"]
mod data;
#[path = "../../examples/retail_cart/model.rs"]
pub mod model;

use dynamo_model::{Db, Entity, Item, ItemKey, Table};
use model::Status::{Active, Purchased, Saved};
use model::{CartItem, Product, Retail, RetailItem, User};
use serde_json::Value;

use crate::oracle::assert_groups;

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The twenty items, in key order.
fn items() -> Vec<Item> {
    let lines = lines(include_str!("../data/retail-cart.items.jsonl"));
    let mut items = Vec::from_iter(lines.into_iter().map(|mut line| support::item(line["Item"].take())));
    items.sort_by_key(|item| ItemKey::of_item(Retail::DEF, item));
    assert_eq!(items.len(), 20);
    items
}

/// A table that the plain SDK has filled.
pub async fn written_by_the_sdk() -> Db<Retail> {
    let db = support::db().await;
    for item in items() {
        support::put_raw(&db, item).await;
    }
    db
}

#[tokio::test]
async fn the_items_written_equal_the_sample() {
    let db = support::db().await;
    data::load(&db).await.unwrap();
    assert_eq!(support::raw_items(&db).await, items());
}

#[tokio::test]
async fn items_written_by_the_sdk_read_back_typed() {
    let db = written_by_the_sdk().await;
    let rows = db.scan::<RetailItem>().all().await.unwrap().into_iter().map(|row| match row {
        RetailItem::User(user) => user.to_item(),
        RetailItem::Product(product) => product.to_item(),
        RetailItem::CartItem(item) => item.to_item(),
    });
    assert_groups(&Vec::from_iter(rows.map(Result::unwrap)), &[items()], "the whole table");

    assert_eq!(db.get(User::key("2")).await.unwrap(), Some(User { id: "2".into(), name: "Rohit".into() }));
    assert_eq!(db.get(Product::key("3")).await.unwrap().unwrap().stock, 350);
    let rice = db.get(CartItem::key("1", Purchased, 1698347905, "3")).await.unwrap().unwrap();
    assert_eq!((rice.order_id.as_deref(), &*rice.name, rice.quantity), (Some("Order101"), "Rice", 4));
    assert_eq!(db.get(User::key("5")).await.unwrap(), None);
}

#[tokio::test]
async fn the_patterns_give_the_rows_of_the_sample() {
    let db = written_by_the_sdk().await;
    let found = [
        model::in_status(&db, "1", Purchased).await,
        model::in_status(&db, "1", Active).await,
        model::in_status(&db, "2", Saved).await,
        model::during(&db, "1", Purchased, 1698347905..=1699347905).await,
        model::of_product(&db, "4", Purchased).await,
        model::of_product(&db, "1", Active).await,
        model::of_order(&db, "1", "Order101").await,
        db.query(CartItem::primary("1")).all().await,
    ];
    let keys = |row: &CartItem| [row.to_key().pk(), row.to_key().sk()].map(|key| key.unwrap().to_string());
    let mut found = found.map(|rows| Vec::from_iter(rows.unwrap().iter().map(keys)));
    // The last pattern is the whole account, which ends with its user.
    let user = db.query(User::primary("1")).first().await.unwrap().unwrap().to_key();
    found[7].push([user.pk(), user.sk()].map(|key| key.unwrap().to_string()));

    let patterns = lines(include_str!("../data/retail-cart.patterns.jsonl"));
    assert_eq!(patterns.len(), found.len());
    for (found, mut pattern) in found.iter().zip(patterns) {
        let expected: Vec<Vec<[String; 2]>> = serde_json::from_value(pattern["expect"].take()).unwrap();
        assert_groups(found, &expected, pattern["pattern"].as_str().unwrap());
    }
}
