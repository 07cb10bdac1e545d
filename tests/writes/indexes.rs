//! Index keys and computed attributes follow every change.

use dynamo_model::{Entity, ErrorKind};
use serde_json::json;

use crate::fixture::{Clock, drop_attribute, fresh, kind, plant, rows};
use crate::model::*;

fn indexed() -> Task {
    Task { owner: Some("ann".into()), priority: 3, due: Some(20), ..task(1) }
}

#[tokio::test]
async fn a_key_is_rewritten_when_one_of_its_fields_changes() {
    let (db, wire) = support::wired::<Work>().await;
    db.create(&indexed()).await.unwrap();
    wire.take();
    let done = db.update(task(1).to_key()).set(Task::fields().state, State::Done).await.unwrap();
    let sent = wire.take();
    assert_eq!(sent.iter().map(|sent| &sent.operation).collect::<Vec<_>>(), ["GetItem", "UpdateItem"]);
    assert_eq!(sent[0].body["ConsistentRead"], true);
    assert_eq!(db.query(Task::by_owner("ann").state(State::Done)).all().await.unwrap(), [done]);
    assert_eq!(db.query(Task::by_owner("ann").state(State::Open)).all().await.unwrap(), []);
}

#[tokio::test]
async fn every_way_to_change_an_indexed_field_stores_the_same_item() {
    let (db, _) = Clock::on(&support::db::<Work>().await);
    let (f, key) = (Task::fields(), || task(1).to_key());
    for way in 0..8 {
        db.delete(key()).await.unwrap();
        let old = db.create(&indexed()).returning_new().await.unwrap();
        let new = Task { priority: 5, ..old.clone() };
        match way {
            0 => db.put(&new).await,
            1 => db.update(key()).set(f.priority, 5).returning_nothing().await,
            2 => db.update(&old).add(f.priority, 2).returning_nothing().await,
            3 => {
                db.update(key())
                    .set(f.priority, 5)
                    .set(f.owner, "ann")
                    .set(f.state, State::Open)
                    .set(f.due, 20)
                    .set(f.title, "title")
                    .returning_nothing()
                    .await
            }
            4 => db.upsert(&task(1)).set(f.priority, 5).returning_nothing().await,
            5 => db.modify(key(), |task| task.priority = 5).returning_nothing().await,
            6 => db.update(key()).add(f.priority, 2).exactly_once().returning_nothing().await,
            _ => db.transaction().with(db.update(key()).set(f.priority, 5)).await,
        }
        .unwrap();
        let stored = rows(&db).await;
        assert_eq!(stored[0]["OwnerSK"], json!({ "S": "open#005" }), "way {way}");
        assert_eq!(stored, [fresh(&Task { version: 2, ..new })], "way {way}");
    }
}

#[tokio::test]
async fn a_field_that_is_an_index_key_is_written_once() {
    let (db, wire) = support::wired::<People>().await;
    let f = Profile::fields();
    db.create(&profile("qZ9x")).await.unwrap();
    wire.take();
    let new = db.update(Profile::key("qZ9x")).set(f.email, "b@example.com").await.unwrap();
    assert_eq!(wire.take()[0].body["UpdateExpression"], "SET #0 = :0");
    assert_eq!(new.id, "qZ9x");
    assert_eq!(db.query(Profile::by_email("b@example.com")).all().await.unwrap(), [new]);
    assert_eq!(db.query(Profile::by_email("a@example.com")).all().await.unwrap(), []);
    assert_eq!(kind(db.update(Profile::key("qZ9x")).set(f.email, "").await), ErrorKind::InvalidKey);
}

#[tokio::test]
async fn an_index_holds_an_item_only_while_its_switch_is_on() {
    let db = support::db::<People>().await;
    let (f, key) = (Profile::fields(), || Profile::key("a"));
    let keys = async || rows(&db).await.pop().map(|row| json!([row["ActivePK"]["S"], row["ActiveSK"]["S"]])).unwrap();
    db.create(&Profile { active: true, start: 7, ..profile("a") }).await.unwrap();
    db.update(key()).set(f.title, "unrelated").await.unwrap();
    assert_eq!(keys().await, json!(["ACTIVE", "AT#0007"]));
    db.update(key()).set(f.active, false).await.unwrap();
    db.update(key()).set(f.start, 8).await.unwrap();
    assert_eq!(keys().await, json!([null, null]));
    db.update(key()).set(f.active, true).await.unwrap();
    assert_eq!(keys().await, json!(["ACTIVE", "AT#0008"]));
}

#[tokio::test]
async fn a_computed_switch_follows_the_new_value_and_not_the_condition() {
    let db = support::db::<Work>().await;
    let f = Task::fields();
    let open = db.create(&indexed()).returning_new().await.unwrap();
    assert_eq!(db.query(Task::by_due("p")).count().await.unwrap(), 1);
    db.update(&open).when(f.state.eq(State::Open)).set(f.state, State::Done).await.unwrap();
    assert_eq!(db.query(Task::by_due("p")).count().await.unwrap(), 0);
    assert_eq!(rows(&db).await[0]["is_open"], json!({ "BOOL": false }));
}

#[tokio::test]
async fn a_computed_key_part_leaves_its_input_as_it_is() {
    let db = support::db::<Work>().await;
    db.create(&indexed()).await.unwrap();
    db.update(task(1).to_key()).set(Task::fields().title, "qZ9x").await.unwrap();
    let new = db.update(task(1).to_key()).set(Task::fields().due, 21).await.unwrap();
    assert_eq!(new.title, "qZ9x");
    assert_eq!(rows(&db).await[0]["DueSK"], json!({ "S": "0000000021#QZ9X" }));
}

#[tokio::test]
async fn a_time_cut_to_its_day_follows_the_timestamp_in_one_request() {
    let (db, wire) = support::wired::<Work>().await;
    let (db, clock) = Clock::on(&db);
    db.create(&Doc::default()).await.unwrap();
    clock.advance(86_400 + 1);
    wire.take();
    db.update(Doc::key(0)).set(Doc::fields().body, "new").await.unwrap();
    assert_eq!(wire.operations(), ["UpdateItem"]);
    let row = &rows(&db).await[0];
    assert_eq!([&row["DuePK"]["S"], &row["DueSK"]["S"]], ["DAY#2100-01-02", "2100-01-02T00:00:01.000Z"]);
}

#[tokio::test]
async fn none_leaves_the_item_out_of_an_index_and_is_never_null() {
    let db = support::db::<Work>().await;
    db.create(&task(1)).await.unwrap();
    let row = &rows(&db).await[0];
    assert!(["OwnerPK", "OwnerSK", "DuePK", "DueSK", "BatchPK"].iter().all(|&name| row.get(name).is_none()), "{row}");

    let db = support::db::<People>().await;
    let f = Profile::fields();
    db.put(&profile("a")).await.unwrap();
    assert_eq!(rows(&db).await[0].get("parent"), None);
    db.update(Profile::key("a")).set(f.parent, "b").await.unwrap();
    assert_eq!(db.query(Profile::by_parent("b")).count().await.unwrap(), 1);
    db.update(Profile::key("a")).set(f.parent, None::<String>).await.unwrap();
    assert_eq!(rows(&db).await[0].get("parent"), None);
}

#[tokio::test]
async fn a_value_that_its_key_cannot_spell_writes_nothing() {
    let db = support::db::<Work>().await;
    let old = db.create(&indexed()).returning_new().await.unwrap();
    assert_eq!(kind(db.update(&old).set(Task::fields().due, u64::MAX).await), ErrorKind::InvalidKey);
    assert_eq!(rows(&db).await, [fresh(&old)]);
}

#[tokio::test]
async fn leaving_an_index_keeps_a_value_that_only_its_key_held() {
    let db = support::db::<People>().await;
    let inactive = Profile { start: 7, ..profile("a") };
    plant(&db, &Profile { active: true, ..inactive.clone() }, |item| drop_attribute(item, "start")).await;
    db.update(&inactive).set(Profile::fields().active, false).await.unwrap();
    assert_eq!(rows(&db).await, [fresh(&inactive)]);
}
