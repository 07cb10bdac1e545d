//! `version`, `created_at` and `updated_at`.

use dynamo_model::ErrorKind::{InvalidItem, VersionConflict};
use dynamo_model::{Condition, Entity};
use jiff::Timestamp;

use crate::fixture::{Clock, START, drop_attribute, fresh, kind, plant, rows};
use crate::model::*;

fn at(offset: u64) -> Timestamp {
    Timestamp::from_second((START + offset) as i64).unwrap()
}

#[tokio::test]
async fn every_write_with_a_stale_entity_in_hand_is_a_conflict() {
    let db = support::db::<Work>().await;
    let body = Doc::fields().body;
    let stale = db.create(&Doc::default()).returning_new().await.unwrap();
    let current = db.update(stale.to_key()).set(body, "other").await.unwrap();
    assert_eq!((stale.version, current.version), (1, 2));

    assert_eq!(kind(db.put(&stale).await), VersionConflict);
    assert_eq!(kind(db.put(&Doc::default()).await), VersionConflict);
    assert_eq!(kind(db.delete(&stale).await), VersionConflict);
    assert_eq!(kind(db.update(&stale).set(body, "x").await), VersionConflict);
    assert_eq!(kind(db.modify(&stale, |doc| doc.id = 5).await), VersionConflict);
    assert_eq!(kind(db.transaction().put(&stale).await), VersionConflict);
    assert_eq!(kind(db.transaction().create(&note(1)).delete(&stale).await), VersionConflict);
    assert_eq!(kind(db.transaction().with(db.update(&stale).set(body, "x")).await), VersionConflict);
    assert_eq!(kind(db.transaction().create(&note(1)).check(&stale, Condition::always()).await), VersionConflict);
    assert_eq!(rows(&db).await, [fresh(&current)]);

    db.delete(&current).await.unwrap();
    assert_eq!(kind(db.put(&current).await), VersionConflict, "a put does not undo a delete");
    assert!(rows(&db).await.is_empty());
}

#[tokio::test]
async fn a_write_with_the_current_entity_in_hand_is_one_request() {
    let (db, wire) = support::wired::<Work>().await;
    let first = db.create(&Doc::default()).returning_new().await.unwrap();
    let second = db.put(&first).returning_new().await.unwrap();
    let third = db.update(&second).set(Doc::fields().body, "x").await.unwrap();
    db.delete(&third).await.unwrap();
    assert_eq!(wire.operations(), ["PutItem", "PutItem", "UpdateItem", "DeleteItem"]);
    assert_eq!(third.version, 3);
}

#[tokio::test]
async fn an_item_without_a_version_is_at_zero() {
    let db = support::db::<Work>().await;
    for in_hand in [true, false] {
        plant(&db, &Doc::default(), |item| drop_attribute(item, "version")).await;
        let update = if in_hand { db.update(Doc::default()) } else { db.update(Doc::key(0)) };
        assert_eq!(update.set(Doc::fields().body, "x").await.unwrap().version, 1);
    }
}

#[tokio::test]
async fn a_version_does_not_wrap() {
    let db = support::db::<Work>().await;
    let last = Doc { version: u8::MAX, ..Doc::default() };
    let stored = plant(&db, &last, |_| ()).await;
    assert_eq!(kind(db.update(Doc::key(0)).set(Doc::fields().body, "x").await), InvalidItem);
    assert_eq!(kind(db.put(&last).await), InvalidItem);
    assert_eq!(rows(&db).await, [stored]);
}

#[tokio::test]
async fn the_creation_time_is_set_once_and_the_update_time_by_every_write() {
    let (db, clock) = Clock::on(&support::db::<Work>().await);
    let stamps = |doc: &Doc| {
        clock.advance(1);
        (doc.version, doc.created, doc.updated)
    };
    let doc = db.put(&Doc::default()).returning_new().await.unwrap();
    assert_eq!(stamps(&doc), (1, at(0), at(0)));
    let doc = db.put(&Doc { created: at(99), ..doc }).returning_new().await.unwrap();
    assert_eq!(stamps(&doc), (2, at(0), at(1)));
    let doc = db.upsert(&Doc::default()).set(Doc::fields().body, "x").await.unwrap();
    assert_eq!(stamps(&doc), (3, at(0), at(2)));
    let doc = db.modify(&doc, |doc| *doc = Doc { id: 1, ..Doc::default() }).await.unwrap();
    assert_eq!(stamps(&doc), (4, at(0), at(3)));
    assert_eq!(rows(&db).await, [fresh(&doc)]);
}

#[tokio::test]
async fn a_batch_sets_the_update_time() {
    let (db, _) = Clock::on(&support::db::<Work>().await);
    db.batch_put([Ping { at: 0 }]).await.unwrap();
    assert_eq!(rows(&db).await, [fresh(&Ping { at: START })]);
}
