//! The retail example's writes.

#[path = "../../examples/retail_cart/data.rs"]
mod data;
#[allow(dead_code, reason = "its queries are tested with the reads")]
#[path = "../../examples/retail_cart/model.rs"]
pub mod model;
#[path = "../../examples/retail_cart/shop.rs"]
pub mod shop;

use dynamo_model::{Db, Entity, ErrorKind};
use model::Status::{Active, Purchased, Saved};
use model::{CartItem, Product, Retail};
use support::{Fate, Wire};

use crate::fixture::{after, fresh, kind, rival, rows};

pub fn line(account: &str, created_at: u64, sku: &str, quantity: u32) -> CartItem {
    let (account, sku) = (account.into(), sku.into());
    CartItem { account, status: Active, created_at, sku, order_id: None, name: "Thing".into(), quantity }
}

/// The sample items, where account 1 has three of SKU 1 in its cart.
async fn shop() -> (Db<Retail>, Wire) {
    let (db, wire) = support::wired().await;
    data::load(&db).await.unwrap();
    (db, wire)
}

async fn stock(db: &Db<Retail>, sku: &str) -> u32 {
    db.get(Product::key(sku)).consistent().await.unwrap().unwrap().stock
}

#[tokio::test]
async fn saving_for_later_moves_the_item() {
    let (db, _) = shop().await;
    let key = CartItem::key("1", Active, 1699346905, "1");
    let active = db.get(&key).consistent().await.unwrap().unwrap();
    let saved = shop::save_for_later(&db, key.clone()).await.unwrap();
    assert_eq!(saved, CartItem { status: Saved, ..active.clone() });
    let stored = rows(&db).await;
    assert!(stored.len() == 20 && stored.contains(&fresh(&saved)) && !stored.contains(&fresh(&active)));
    assert_eq!(kind(shop::save_for_later(&db, key).await), ErrorKind::NotFound);
}

#[tokio::test]
async fn a_checkout_buys_every_active_item_and_lowers_the_stock() {
    let (db, _) = shop().await;
    db.batch_put([line("1", 1, "1", 2), line("1", 2, "2", 150)]).await.unwrap();
    shop::check_out(&db, "1", "Order103").await.unwrap();
    let order = model::of_order(&db, "1", "Order103").await.unwrap();
    assert!(order.len() == 3 && order.iter().all(|item| item.status == Purchased));
    assert_eq!(model::in_status(&db, "1", Active).await.unwrap(), []);
    assert_eq!((stock(&db, "1").await, stock(&db, "2").await, rows(&db).await.len()), (195, 0, 22));
}

#[tokio::test]
async fn a_checkout_beyond_the_stock_changes_nothing() {
    let (db, _) = shop().await;
    db.create(&line("1", 2, "2", 151)).await.unwrap();
    let before = rows(&db).await;
    assert_eq!(kind(shop::check_out(&db, "1", "Order103").await), ErrorKind::OutOfRange);
    assert_eq!(rows(&db).await, before);
}

#[tokio::test]
async fn a_checkout_is_refused_if_a_quantity_changes_under_it() {
    let (db, wire) = shop().await;
    let more = rival(&db, &wire).update(line("1", 1699346905, "1", 3).to_key()).add(CartItem::fields().quantity, 1);
    wire.next([Fate::Pass, Fate::Pass, after(more)]);
    assert_eq!(kind(shop::check_out(&db, "1", "Order103").await), ErrorKind::ConditionFailed);
    assert_eq!(stock(&db, "1").await, 200);
}
