//! What the test binaries share: a fresh table, its raw items, and a wire that records and faults requests.

mod canned;
pub mod designs;
#[cfg(doctest)]
mod manual;
mod wire;

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

pub use canned::{Body, Canned};
use dynamo_model::{Db, Engine, Item, ItemKey, Table};
use serde_json::Value;
pub use wire::{Fate, Sent, Wire};

/// The server that the tests use in place of the embedded engine, if one is named.
pub fn endpoint() -> Option<String> {
    std::env::var("DYNAMO_TEST_ENDPOINT").ok().filter(|url| !url.is_empty())
}

/// A new, empty table.
pub async fn db<T: Table>() -> Db<T> {
    let (db, wire) = wired().await;
    wire.stop_recording();
    db
}

/// A new, empty table, and the wire that its requests go through.
pub async fn wired<T: Table>() -> (Db<T>, Wire) {
    let (db, wire) = uncreated::<T>();
    db.create_table().await.expect("the table is created");
    wire.take();
    (db, wire)
}

/// The handle of a table that does not exist yet.
pub fn uncreated<T: Table>() -> (Db<T>, Wire) {
    static TABLES: AtomicU32 = AtomicU32::new(0);
    let Some(url) = endpoint() else {
        let engine = Engine::start().expect("the engine starts");
        let wire = Wire::to(engine.url().into(), Some(engine));
        return (Db::new(wire.client()), wire);
    };
    let wire = Wire::to(url, None);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).expect("it is after 1970").as_nanos();
    let name = format!("{}-{now}-{}", T::DEF.name, TABLES.fetch_add(1, Ordering::Relaxed));
    (Db::<T>::new(wire.client()).with_table_name(name), wire)
}

/// The item that this DynamoDB JSON spells.
pub fn item(json: Value) -> Item {
    serde_json::from_value::<serde_dynamo::Item>(json).expect("it is DynamoDB JSON").into()
}

/// The DynamoDB JSON of an item, with each set sorted so that equal items give equal JSON.
pub fn json(item: &Item) -> Value {
    fn sort_sets(value: &mut Value) {
        match value {
            Value::Object(members) => members.iter_mut().for_each(|(name, value)| match value {
                Value::Array(set) if ["SS", "NS", "BS"].contains(&name.as_str()) => set.sort_by_key(Value::to_string),
                _ => sort_sets(value),
            }),
            Value::Array(elements) => elements.iter_mut().for_each(sort_sets),
            _ => {}
        }
    }
    let mut json = serde_json::to_value(serde_dynamo::Item::from(item.clone())).expect("an item is JSON");
    sort_sets(&mut json);
    json
}

/// Stores an item with the plain SDK.
pub async fn put_raw<T: Table>(db: &Db<T>, item: Item) {
    db.client().put_item().table_name(db.table_name()).set_item(Some(item)).send().await.expect("the item is stored");
}

/// Every item of the table, read with the plain SDK, in key order.
pub async fn raw_items<T: Table>(db: &Db<T>) -> Vec<Item> {
    let scan = db.client().scan().table_name(db.table_name()).consistent_read(true).into_paginator().items().send();
    let mut items = scan.try_collect().await.expect("the table is scanned");
    items.sort_by_cached_key(|item| ItemKey::of_item(T::DEF, item));
    items
}
