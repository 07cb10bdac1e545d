//! Typed updates: each operator, defaults, nested paths and upserts.

use std::collections::BTreeMap;

use dynamo_model::ErrorKind::{AlreadyExists, ConditionFailed, InvalidItem, InvalidRequest, NotFound, OutOfRange};
use dynamo_model::{Entity, ErrorKind};
use serde_json::json;

use crate::fixture::{Clock, START, drop_attribute, fresh, kind, plant, rows};
use crate::model::*;

#[tokio::test]
async fn an_update_that_names_all_it_needs_is_one_request() {
    let (db, wire) = support::wired::<Work>().await;
    let (f, key) = (Task::fields(), || task(1).to_key());
    db.create(&holder(1, "h")).await.unwrap();
    let updates = [
        db.update(key()).set(f.ratio, 0.5).add(f.points, 3).append(f.log, ["a"]).add(f.tags, ["x", "y"]),
        db.update(key()).sub(f.points, 5).delete(f.tags, ["x"]).set(f.prefs.fields().lang, "fr"),
        db.update(key()).add(f.prefs.fields().volume, 2).set_if_absent(f.points, 9).set(f.log.at(0), "b"),
        db.update(key()).set(f.batch, "b1").when(f.points.lt(0)),
        db.update(key()).set(f.owner, "ann").set(f.priority, 7).set(f.state, State::Done),
        db.update(key()).set(f.state, State::Open).set(f.due, 5).set(f.title, "new").remove(f.owner),
        db.update(key()).remove(f.due).remove(f.batch).remove(f.tags),
    ];
    for (position, update) in updates.into_iter().enumerate() {
        wire.take();
        let new = update.await.unwrap();
        assert_eq!(wire.operations(), ["UpdateItem"], "update {position}");
        assert_eq!(rows(&db).await[1], fresh(&new), "update {position}");
    }
    let last = db.get(key()).consistent().await.unwrap().unwrap();
    assert_eq!((last.points, last.log, last.prefs.volume, last.version), (Some(-2), vec!["b".into()], 2, 8));
}

#[tokio::test]
async fn a_refused_update_is_one_request_and_says_why() {
    let (db, wire) = support::wired::<Work>().await;
    let f = Note::fields();
    db.create(&note(1)).await.unwrap();
    wire.take();
    assert_eq!(kind(db.update(Note::key(9)).set(f.text, "x").await), NotFound);
    assert_eq!(kind(db.update(Note::key(1)).sub(f.count, 1).await), OutOfRange);
    assert_eq!(kind(db.update(Note::key(1)).add(f.count, 1).when(f.text.eq("other")).await), ConditionFailed);
    assert_eq!(kind(db.create(&note(1)).await), AlreadyExists);
    assert_eq!(wire.operations(), ["UpdateItem", "UpdateItem", "UpdateItem", "PutItem"]);
    assert_eq!(rows(&db).await, [fresh(&note(1))]);
}

#[tokio::test]
async fn an_update_never_creates_an_item() {
    let db = support::db::<Work>().await;
    assert_eq!(kind(db.update(task(9).to_key()).set(Task::fields().ratio, 1.0).await), NotFound);
    assert_eq!(kind(db.update(task(9).to_key()).set(Task::fields().title, "needs a read").await), NotFound);
    assert_eq!(kind(db.update(Note::key(9)).await), NotFound);
    assert_eq!(kind(db.modify(Note::key(9), |note| note.count = 1).await), NotFound);
    assert!(rows(&db).await.is_empty());
}

#[tokio::test]
async fn sums_start_from_the_default_and_stay_in_the_type() {
    let db = support::db::<People>().await;
    let (f, key) = (Profile::fields(), || Profile::key("a"));
    plant(&db, &profile("a"), |item| drop_attribute(item, "credits")).await;
    assert_eq!(kind(db.update(key()).sub(f.credits, 11).await), OutOfRange);
    assert_eq!(kind(db.update(key()).add(f.credits, 246).await), OutOfRange);
    assert_eq!(db.update(key()).add(f.credits, 245).await.unwrap().credits, 255);
    assert_eq!(db.update(key()).add(f.credits, 1).await.unwrap_err().attribute(), Some("credits"));
    assert_eq!(db.update(key()).sub(f.credits, 255).await.unwrap().credits, 0);
}

#[tokio::test]
async fn floats_add_as_in_rust() {
    let db = support::db::<Work>().await;
    let (f, start) = (Task::fields(), Task { ratio: 0.1, ..task(1) });
    db.create(&start).await.unwrap();
    assert_eq!(db.update(start.to_key()).add(f.ratio, 0.2).await.unwrap().ratio, 0.1 + 0.2);
    assert_eq!(kind(db.update(start.to_key()).add(f.ratio, f64::MAX).await), OutOfRange);
}

#[tokio::test]
async fn changes_to_one_field_apply_in_order() {
    let db = support::db::<People>().await;
    let f = Profile::fields();
    db.create(&profile("a")).await.unwrap();
    let new =
        db.update(Profile::key("a")).set(f.rank, 5).add(f.rank, 1).set(f.credits, 1).add(f.credits, 2).await.unwrap();
    assert_eq!((new.rank, new.credits), (6, 3));
    assert_eq!(rows(&db).await, [fresh(&new)]);
}

#[tokio::test]
async fn set_if_absent_fills_a_gap_whether_or_not_the_item_is_read() {
    let db = support::db::<People>().await;
    let f = Profile::fields();
    for reads_first in [false, true] {
        plant(&db, &profile("a"), |item| drop_attribute(item, "plan")).await;
        for plan in ["pro", "other"] {
            let update = db.update(Profile::key("a")).set_if_absent(f.plan, plan);
            let new = if reads_first { update.exactly_once() } else { update }.await.unwrap();
            assert_eq!(new.plan, "pro");
        }
    }
}

#[tokio::test]
async fn a_stored_null_counts_as_absent() {
    let db = support::db::<Work>().await;
    let f = Task::fields();
    let nulls =
        |item: &mut serde_json::Value| ["points", "tags", "due"].map(|name| item[name] = json!({ "NULL": true }))[0];
    plant(&db, &task(1), nulls).await;
    let new = db.update(task(1).to_key()).add(f.points, 2).add(f.tags, ["a"]).await.unwrap();
    assert_eq!((new.points, new.tags.len()), (Some(2), 1));
    assert_eq!(rows(&db).await, [fresh(&new)]);
    plant(&db, &task(1), nulls).await;
    assert_eq!(db.update(task(1).to_key()).set_if_absent(f.points, 4).await.unwrap().points, Some(4));
}

#[tokio::test]
async fn appended_bytes_stay_binary() {
    let db = support::db::<Work>().await;
    db.create(&task(1)).await.unwrap();
    for (byte, stored) in [(0, "AA=="), (255, "AP8=")] {
        db.update(task(1).to_key()).append(Task::fields().bytes, [byte]).await.unwrap();
        assert_eq!(rows(&db).await[0]["bytes"], json!({ "B": stored }));
    }
}

#[tokio::test]
async fn setting_a_field_removes_its_alias() {
    let db = support::db::<People>().await;
    plant(&db, &profile("a"), |item| {
        drop_attribute(item, "title");
        item["nick"] = json!({ "S": "old" });
    })
    .await;
    let new = db.update(Profile::key("a")).set(Profile::fields().title, "new").await.unwrap();
    assert_eq!(rows(&db).await, [fresh(&Profile { title: "new".into(), ..new })]);
}

#[tokio::test]
async fn any_text_can_be_a_map_key() {
    let db = support::db::<People>().await;
    let (f, key) = (Profile::fields(), || Profile::key("a"));
    let inner = |value| BTreeMap::from([("b".to_string(), value)]);
    db.create(&Profile { maps: [("a".into(), inner(1))].into(), ..profile("a") }).await.unwrap();
    let names = ["x-y", "é", "1 2", "a.b", "#0", ":0", "a[0]", "size"];
    let new =
        names.iter().fold(db.update(key()), |update, &name| update.set(f.maps.entry(name), inner(2))).await.unwrap();
    assert!(names.iter().all(|&name| new.maps[name] == inner(2)));
    assert_eq!(new.maps["a"], inner(1));

    let new = db.update(key()).add(f.maps.entry("a").entry("b"), 2).remove(f.maps.entry("é")).await.unwrap();
    assert_eq!((new.maps["a"]["b"], new.maps["a.b"]["b"], new.maps.len()), (3, 2, names.len()));
    assert_eq!(kind(db.update(key()).set(f.maps.entry(""), inner(1)).await), InvalidRequest);
}

#[tokio::test]
async fn a_condition_and_a_change_keep_their_own_values() {
    let db = support::db::<Work>().await;
    let f = Note::fields();
    db.create(&note(1)).await.unwrap();
    let new = db.update(Note::key(1)).when(f.text.eq("text")).set(f.count, 5).when(f.count.eq(0)).await.unwrap();
    assert_eq!(new, Note { count: 5, ..note(1) });
}

#[tokio::test]
async fn a_child_of_a_missing_map_is_refused_and_the_whole_map_is_not() {
    let db = support::db::<People>().await;
    let (f, key) = (Profile::fields(), || Profile::key("a"));
    db.create(&profile("a")).await.unwrap();
    let error = db.update(key()).set(f.prefs.fields().lang, "fr").await.unwrap_err();
    assert_eq!((error.kind(), error.attribute()), (InvalidRequest, Some("prefs.lang")));
    assert_eq!(kind(db.update(key()).set(f.history.at(0), Prefs::default()).await), InvalidRequest);
    assert_eq!(rows(&db).await, [fresh(&profile("a"))]);

    let prefs = Prefs { lang: "fr".into(), ..Prefs::default() };
    assert_eq!(db.update(key()).set(f.prefs, &prefs).await.unwrap().prefs, Some(prefs));
}

#[tokio::test]
async fn a_map_that_serde_omits_when_empty_takes_and_loses_entries() {
    let db = support::db::<Work>().await;
    let label = || Task::fields().prefs.fields().labels.entry("a");
    db.create(&task(1)).await.unwrap();
    assert_eq!(db.update(task(1).to_key()).set(label(), 1).await.unwrap().prefs.labels["a"], 1);
    let new = db.update(task(1).to_key()).remove(label()).await.unwrap();
    assert_eq!(rows(&db).await, [fresh(&Task { prefs: Prefs::default(), ..new })]);
}

#[tokio::test]
async fn an_upsert_keeps_what_it_does_not_name() {
    let (db, wire) = support::wired::<Work>().await;
    let (db, clock) = Clock::on(&db);
    let f = Task::fields();
    let first = db.upsert(&Task { priority: 9, ..task(1) }).add(f.points, 1).await.unwrap();
    assert_eq!((first.points, first.version, first.created), (Some(1), 1, START));
    clock.advance(5);
    wire.take();
    let second = db.upsert(&task(1)).add(f.points, 1).await.unwrap();
    assert_eq!(wire.operations(), ["UpdateItem"]);
    assert_eq!(second, Task { points: Some(2), version: 2, updated: START + 5, ..first });

    let people = support::db::<People>().await;
    people.create(&Profile { plan: "pro".into(), ..profile("a") }).await.unwrap();
    assert_eq!(people.upsert(&profile("a")).set(Profile::fields().title, "t").await.unwrap().plan, "pro");
}

#[tokio::test]
async fn each_write_can_give_the_old_value() {
    let db = support::db::<Work>().await;
    let counted = |count| Some(Note { count, ..note(1) });
    assert_eq!(db.put(&note(1)).returning_old().await.unwrap(), None);
    assert_eq!(db.update(Note::key(1)).add(Note::fields().count, 1).returning_old().await.unwrap(), counted(0));
    assert_eq!(db.modify(Note::key(1), |note| note.count = 2).returning_old().await.unwrap(), counted(1));
    assert_eq!(db.put(&note(1)).returning_old().exactly_once().await.unwrap(), counted(2));
    assert_eq!(db.delete(Note::key(1)).returning_old().await.unwrap(), counted(0));
    assert_eq!(db.delete(Note::key(1)).returning_old().await.unwrap(), None);
}

#[tokio::test]
async fn an_applied_write_whose_item_does_not_decode_says_so() {
    let db = support::db::<Work>().await;
    plant(&db, &note(1), |item| drop_attribute(item, "text")).await;
    assert_eq!(kind(db.modify(Note::key(1), |note| note.count = 7).await), InvalidItem);
    assert_eq!(kind(db.update(Note::key(1)).add(Note::fields().count, 1).await), ErrorKind::UnreadableResult);
    assert_eq!(rows(&db).await[0]["count"], json!({ "N": "1" }));
}

#[tokio::test]
async fn no_write_touches_another_entity_that_shares_the_key() {
    let db = support::db::<People>().await;
    let (cat, dog) = (Cat { id: 1, age: 1 }, Dog { id: 1, age: 2 });
    db.create(&cat).await.unwrap();
    assert_eq!(kind(db.put(&dog).await), AlreadyExists);
    assert_eq!(kind(db.upsert(&dog).add(Dog::fields().age, 1).await), AlreadyExists);
    assert_eq!(kind(db.update(Dog::key(1)).add(Dog::fields().age, 1).await), NotFound);
    assert_eq!(kind(db.modify(Dog::key(1), |dog| dog.id = 2).await), NotFound);
    assert_eq!(db.delete(Dog::key(1)).returning_old().await.unwrap(), None);
    assert_eq!(rows(&db).await, [fresh(&cat)]);
}
