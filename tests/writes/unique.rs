//! `unique` fields and their markers.

use dynamo_model::ErrorKind::{AlreadyExists, NotUnique};
use dynamo_model::{Db, Entity};
use serde_json::{Value, json};
use support::Fate;

use crate::fixture::{Clock, START, after, kind, plant, rival, rows};
use crate::model::*;

/// The marker that `task` must have, if it has a handle.
pub fn marker_of(task: &Task) -> Option<Value> {
    let key = json!({ "S": format!("HANDLE#{}", task.handle.as_ref()?.replace('#', "%23")) });
    let mut marker = json!({
        "PK": key,
        "SK": key,
        "unique_owner_pk": { "S": format!("PROJECT#{}", task.project.replace('#', "%23")) },
        "unique_owner_sk": { "S": format!("TASK#{:07}", task.id) },
    });
    task.expires.inspect(|second| marker["expires"] = json!({ "N": second.to_string() }));
    Some(marker)
}

pub async fn markers(db: &Db<Work>) -> Vec<Value> {
    rows(db).await.into_iter().filter(|row| row["PK"]["S"].as_str().unwrap().starts_with("HANDLE#")).collect()
}

async fn assert_markers<const N: usize>(db: &Db<Work>, holders: [Task; N]) {
    assert_eq!(markers(db).await, holders.map(|holder| marker_of(&holder).unwrap()));
}

#[tokio::test]
async fn no_write_takes_a_value_that_is_held() {
    let db = support::db::<Work>().await;
    let handle = Task::fields().handle;
    db.create(&holder(1, "a")).await.unwrap();
    let second = db.create(&holder(2, "b")).returning_new().await.unwrap();
    let before = rows(&db).await;

    let error = db.create(&holder(3, "a")).await.unwrap_err();
    assert_eq!((error.kind(), error.attribute()), (NotUnique, Some("handle")));
    assert_eq!(kind(db.create(&holder(2, "a")).await), AlreadyExists);
    assert_eq!(kind(db.put(&Task { handle: Some("a".into()), ..second.clone() }).await), NotUnique);
    assert_eq!(kind(db.update(second.to_key()).set(handle, "a").await), NotUnique);
    assert_eq!(kind(db.upsert(&task(3)).set(handle, "a").await), NotUnique);
    assert_eq!(kind(db.modify(&second, |task| (task.id, task.handle) = (3, Some("a".into()))).await), NotUnique);
    assert_eq!(kind(db.transaction().create(&holder(3, "c")).create(&holder(4, "c")).await), NotUnique);
    assert_eq!(rows(&db).await, before);
}

#[tokio::test]
async fn the_marker_follows_its_owner() {
    let db = support::db::<Work>().await;
    let f = Task::fields();
    let task = db.put(&holder(1, "a")).returning_new().await.unwrap();
    assert_markers(&db, [holder(1, "a")]).await;
    db.put(&Task { handle: Some("b".into()), ..task }).await.unwrap();
    assert_markers(&db, [holder(1, "b")]).await;
    db.update(Task::key("p", 1)).set(f.handle, "c").await.unwrap();
    db.modify(Task::key("p", 1), |task| task.id = 2).await.unwrap();
    assert_markers(&db, [holder(2, "c")]).await;
    db.update(Task::key("p", 2)).set(f.expires, START).await.unwrap();
    assert_markers(&db, [Task { expires: Some(START), ..holder(2, "c") }]).await;
    db.update(Task::key("p", 2)).remove(f.handle).await.unwrap();
    assert_markers(&db, []).await;
}

#[tokio::test]
async fn a_delete_by_key_frees_the_value() {
    let db = support::db::<Work>().await;
    db.create(&holder(1, "a")).await.unwrap();
    db.delete(Task::key("p", 1)).await.unwrap();
    assert!(rows(&db).await.is_empty());
    db.create(&holder(2, "a")).await.unwrap();
}

#[tokio::test]
async fn a_delete_releases_the_value_that_the_item_has_by_then() {
    let (db, wire) = support::wired::<Work>().await;
    db.create(&holder(1, "a")).await.unwrap();
    wire.next([Fate::Pass, after(rival(&db, &wire).update(Task::key("p", 1)).set(Task::fields().handle, "b"))]);
    db.delete(Task::key("p", 1)).await.unwrap();
    assert!(rows(&db).await.is_empty());
}

#[tokio::test]
async fn a_transaction_can_swap_two_values() {
    let db = support::db::<Work>().await;
    let rename = |id, handle| db.update(Task::key("p", id)).set(Task::fields().handle, handle);
    db.transaction().create(&holder(1, "a")).create(&holder(2, "b")).await.unwrap();
    db.transaction().with(rename(1, "b")).with(rename(2, "a")).await.unwrap();
    assert_markers(&db, [holder(2, "a"), holder(1, "b")]).await;
}

#[tokio::test]
async fn an_expired_value_can_be_claimed_and_its_old_owner_cannot_release_it() {
    let (db, clock) = Clock::on(&support::db::<Work>().await);
    db.create(&Task { expires: Some(START + 10), ..holder(1, "a") }).await.unwrap();
    assert_eq!(kind(db.create(&holder(2, "a")).await), NotUnique);
    clock.advance(10);
    db.create(&holder(2, "a")).await.unwrap();
    assert_eq!(kind(db.create(&holder(1, "a")).await), NotUnique);
    db.delete(Task::key("p", 1)).await.unwrap();
    assert_markers(&db, [holder(2, "a")]).await;
    assert_eq!(rows(&db).await.len(), 2);
}

#[tokio::test]
async fn a_marker_that_becomes_the_items_own_during_a_delete_is_released() {
    let (db, wire) = support::wired::<Work>().await;
    let other = rival(&db, &wire);
    db.create(&holder(2, "a")).await.unwrap();
    plant(&db, &holder(1, "a"), |_| ()).await;
    let take_over = async move {
        other.delete(Task::key("p", 2)).await.unwrap();
        other.update(Task::key("p", 1)).set(Task::fields().expires, START).await.unwrap();
    };
    wire.next([Fate::Pass, Fate::Pass, Fate::After(Box::pin(take_over))]);
    db.delete(Task::key("p", 1)).await.unwrap();
    assert!(rows(&db).await.is_empty());
}

#[tokio::test]
async fn reads_pass_over_markers() {
    let db = support::db::<Work>().await;
    db.create(&holder(1, "a")).await.unwrap();
    assert_eq!(db.scan::<WorkItem>().consistent().all().await.unwrap().len(), 1);
}
