//! `ttl`: how it is stored, and what an expired item is to each operation.

use aws_sdk_dynamodb::types::TimeToLiveStatus;
use dynamo_model::Db;
use dynamo_model::ErrorKind::{AlreadyExists, ConditionFailed, NotFound};
use jiff::Timestamp;
use serde_json::json;

use crate::fixture::{Clock, START, fresh, kind, rows};
use crate::model::*;

fn session(id: u32, until: u64) -> Session {
    Session { id, hits: 1, until: Timestamp::from_second(until as i64).unwrap() }
}

/// A table whose session 1 expired a minute ago, and whose session 2 has a second left.
async fn table() -> (Db<Work>, Clock) {
    let (db, clock) = Clock::on(&support::db::<Work>().await);
    db.batch_put([session(1, START - 60), session(2, START + 1)]).await.unwrap();
    (db, clock)
}

#[tokio::test]
async fn it_is_stored_in_epoch_seconds_under_the_tables_attribute() {
    let db = support::db::<Work>().await;
    let until = "2030-01-01T00:00:00.75Z".parse().unwrap();
    assert_eq!(fresh(&Session { id: 1, hits: 0, until })["expires"], json!({ "N": "1893456000" }));
    db.create(&session(1, START)).await.unwrap();
    db.update(Session::key(1)).set(Session::fields().until, until).await.unwrap();
    assert_eq!(rows(&db).await[0]["expires"], json!({ "N": "1893456000" }));

    let ttl = db.client().describe_time_to_live().table_name(db.table_name()).send().await.unwrap();
    let ttl = ttl.time_to_live_description.unwrap();
    assert_eq!((ttl.attribute_name(), ttl.time_to_live_status()), (Some("expires"), Some(&TimeToLiveStatus::Enabled)));
}

#[tokio::test]
async fn every_read_hides_an_expired_item() {
    let (db, clock) = table().await;
    let (live, keys) = (session(2, START + 1), || [Session::key(1), Session::key(2)]);
    assert_eq!(db.get(Session::key(1)).await.unwrap(), None);
    assert_eq!(db.batch_get(keys()).await.unwrap(), [None, Some(live.clone())]);
    assert_eq!(
        db.read_transaction(Vec::from(keys().map(|key| db.get(key)))).await.unwrap(),
        [None, Some(live.clone())]
    );
    assert_eq!(db.query(Session::primary()).count().await.unwrap(), 1);
    assert_eq!(db.query(Session::primary()).first().await.unwrap().as_ref(), Some(&live));
    assert_eq!(db.scan::<Session>().all().await.unwrap(), [live]);
    clock.advance(1);
    assert_eq!(db.get(Session::key(2)).await.unwrap(), None);
    assert_eq!(rows(&db).await.len(), 2);
}

#[tokio::test]
async fn to_writes_an_expired_item_is_none() {
    let (db, _) = table().await;
    let (f, key) = (Session::fields(), || Session::key(1));
    assert_eq!(kind(db.update(key()).add(f.hits, 1).await), NotFound);
    assert_eq!(kind(db.modify(key(), |session| session.hits = 5).await), NotFound);
    assert_eq!(kind(db.delete(key()).when(f.hits.eq(1)).await), ConditionFailed);
    assert_eq!(kind(db.transaction().check(key(), f.hits.eq(1)).await), ConditionFailed);
    assert_eq!(db.put(&session(1, START)).returning_old().await.unwrap(), None);
    assert_eq!(db.upsert(&Session { hits: 10, ..session(1, START) }).add(f.hits, 1).await.unwrap().hits, 11);
    db.create(&session(1, START)).await.unwrap();
    db.modify(Session::key(2), |session| session.id = 1).await.unwrap();
    assert_eq!(rows(&db).await, [fresh(&session(1, START + 1))]);
}

#[tokio::test]
async fn a_time_over_five_years_past_is_not_expired() {
    let (db, clock) = table().await;
    clock.advance(6 * 365 * 86_400);
    assert_eq!(db.get(Session::key(1)).await.unwrap(), Some(session(1, START - 60)));
    assert_eq!(kind(db.create(&session(1, 0)).await), AlreadyExists);
    assert_eq!(db.update(Session::key(1)).add(Session::fields().hits, 1).await.unwrap().hits, 2);
}
