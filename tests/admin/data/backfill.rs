use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::config::{AsyncSleep, Sleep, StalledStreamProtectionConfig, timeout::TimeoutConfig};
use dynamo_model::admin::{self, Fault::*, Repair::*};
use dynamo_model::{Db, Entity, ErrorKind};
use serde_json::json;
use support::Fate;

use super::club::*;

#[tokio::test]
async fn it_is_a_dry_run_until_told_to_write() {
    let db = support::db::<Club>().await;
    fill(&db, repairable()).await;
    let before = contents(&db).await;
    let report = admin::backfill(&db).await.unwrap();
    assert_eq!((report.pending, report.changed, report.is_clean()), (8, 0, false));
    assert_eq!(contents(&db).await, before);

    let report = admin::backfill(&db).write().await.unwrap();
    assert_eq!((report.pending, report.changed, report.is_clean()), (0, 8, true));
    assert!(report.findings.iter().all(|finding| finding.repair == Done));
    assert_clean(&db).await;
    assert_eq!(db.create(&mailed("late", "u")).await.unwrap_err().kind(), ErrorKind::NotUnique);
    db.create(&mailed("late", "orphan")).await.unwrap();
}

#[tokio::test]
async fn faults_that_need_a_decision_are_left_alone() {
    let db = support::db::<Club>().await;
    fill(&db, unrepairable()).await;
    let before = contents(&db).await;
    let report = admin::backfill(&db).write().await.unwrap();
    assert_eq!((report.faulty, report.changed), (8, 0));
    assert_eq!(contents(&db).await, before);
}

#[tokio::test]
async fn a_repair_changes_no_version_timestamp_or_unknown_attribute() {
    let db = support::db::<Club>().await;
    let whole = edited(&member("a"), json!({ "theirs": { "NS": ["1", "2"] }, "email": { "NULL": true } }));
    let mut stored = whole.clone();
    stored.retain(|name, _| name != "G1PK" && name != "regular");
    fill(&db, [stored]).await;
    assert_eq!(admin::backfill(&db).write().await.unwrap().changed, 1);
    assert_eq!(contents(&db).await, [support::json(&whole)]);
}

#[tokio::test]
async fn a_marker_is_taken_from_a_former_owner_and_given_its_owners_ttl() {
    let db = support::db::<Club>().await;
    let leaving = Member { expires: Some(yesterday() + 1_000_000), ..mailed("leaving", "l") };
    let members = [mailed("new", "e"), member("former"), leaving].map(|member| member.to_item().unwrap());
    fill(&db, members.into_iter().chain([marker("e", "former"), marker("l", "leaving")])).await;
    assert!(admin::backfill(&db).write().await.unwrap().is_clean());
    let items = contents(&db).await;
    assert_eq!(items[0], support::json(&marker("e", "new")));
    assert_eq!((&items[1]["expires"], items[1]["expires"].is_object()), (&items[3]["expires"], true));
}

#[tokio::test]
async fn of_two_unmarked_items_with_one_value_one_gets_the_marker() {
    let db = support::db::<Club>().await;
    fill(&db, ["a", "b"].map(|id| mailed(id, "same").to_item().unwrap())).await;
    let report = admin::backfill(&db).write().await.unwrap();
    assert_eq!((report.changed, report.faulty), (1, 1));
    let faults: Vec<_> = admin::audit(&db).await.unwrap().findings.iter().map(|finding| finding.fault).collect();
    assert_eq!(faults, [Duplicate]);
}

#[tokio::test]
async fn a_write_between_scan_and_repair_is_kept_and_its_keys_are_written() {
    let (db, wire) = support::wired::<Club>().await;
    fill(&db, [unindexed(&member("a"))]).await;
    let newer = Member { city: Some("Rome".into()), visits: 11, ..member("a") };
    let item = unindexed(&newer);
    before((&db, &wire), "UpdateItem", |other| async move { fill(&other, [item]).await });
    assert_eq!(admin::backfill(&db).write().await.unwrap().changed, 1);
    assert_eq!(contents(&db).await, [support::json(&newer.to_item().unwrap())]);
}

#[tokio::test]
async fn an_item_deleted_between_scan_and_repair_stays_deleted() {
    let (db, wire) = support::wired::<Club>().await;
    fill(&db, [unindexed(&mailed("a", "a@x"))]).await;
    before((&db, &wire), "TransactWriteItems", |other| async move { other.delete(Member::key("a")).await.unwrap() });
    assert_eq!(admin::backfill(&db).write().await.unwrap().changed, 0);
    assert!(contents(&db).await.is_empty());
}

#[tokio::test]
async fn a_stale_marker_stays_if_its_owner_takes_the_value_meanwhile() {
    let (db, wire) = support::wired::<Club>().await;
    fill(&db, [marker("e", "a")]).await;
    before((&db, &wire), "TransactWriteItems", |other| async move { other.create(&mailed("a", "e")).await.unwrap() });
    assert_eq!(admin::backfill(&db).segments(1).write().await.unwrap().changed, 0);
    assert_eq!(contents(&db).await[0], support::json(&marker("e", "a")));
}

#[tokio::test]
async fn a_lost_request_or_reply_is_settled_by_a_read() {
    for fate in [Fate::LoseRequest, Fate::LoseReply] {
        let (db, wire) = support::wired::<Club>().await;
        fill(&db, [unindexed(&member("a"))]).await;
        once(&wire, "UpdateItem", fate);
        assert_eq!(admin::backfill(&db).write().await.unwrap().changed, 1);
        assert_clean(&db).await;
    }
}

#[tokio::test]
async fn a_refused_repair_is_reported_and_the_others_are_made() {
    let (db, wire) = support::wired::<Club>().await;
    fill(&db, ["a", "b"].map(|id| edited(&member(id), json!({ "regular": null })))).await;
    once(&wire, "UpdateItem", Fate::refuse("ValidationException"));
    let report = admin::backfill(&db).write().await.unwrap();
    assert_eq!((report.changed, report.faulty), (1, 1));
    assert_eq!(report.findings.iter().filter(|finding| finding.repair == Failed).count(), 1);
}

/// A timer that notes each wait, and ends it at once.
#[derive(Debug, Clone, Default)]
struct Waits(Arc<Mutex<Vec<Duration>>>);

impl AsyncSleep for Waits {
    fn sleep(&self, duration: Duration) -> Sleep {
        self.0.lock().unwrap().push(duration);
        Sleep::new(async {})
    }
}

#[tokio::test]
async fn writes_and_reads_are_spread_out_by_their_rates() {
    let (db, wire) = support::wired::<Club>().await;
    fill(&db, (0..100).map(|id| unindexed(&member(&id.to_string())))).await;
    let waits = Waits::default();
    let config = wire.config().sleep_impl(waits.clone()).timeout_config(TimeoutConfig::disabled());
    let config = config.stalled_stream_protection(StalledStreamProtectionConfig::disabled());
    let config = config.identity_cache(aws_sdk_dynamodb::config::IdentityCache::no_cache());
    let db = Db::<Club>::new(Client::from_conf(config.build())).with_table_name(db.table_name());
    let longest = || waits.0.lock().unwrap().drain(..).max().unwrap_or_default().as_secs();

    assert_eq!(admin::audit(&db).await.unwrap().items, 100);
    assert_eq!(longest(), 0);
    assert_eq!(admin::audit(&db).read_rate(1).await.unwrap().items, 100);
    assert!((1..=100).contains(&longest()));
    assert_eq!(admin::backfill(&db).write().write_rate(1).await.unwrap().changed, 100);
    assert!((1..=100).contains(&longest()));
}

#[tokio::test]
async fn a_checkpoint_of_another_job_or_another_file_is_refused_and_kept() {
    let (db, wire) = support::wired::<Club>().await;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("position");
    once(&wire, "Scan", Fate::refuse("AccessDeniedException"));
    admin::backfill(&db).write().checkpoint(&path).await.unwrap_err();

    let others = [
        admin::backfill(&db).segments(2),
        admin::backfill(&db.with_table_name("other")),
        admin::migrate(&db, |_: Guest| None::<Member>),
    ];
    for job in others {
        let error = job.write().checkpoint(&path).await.unwrap_err().to_string();
        assert!(error.contains("is the checkpoint of the backfill"), "{error}");
    }
    std::fs::write(&path, "my notes").unwrap();
    let error = admin::backfill(&db).write().checkpoint(&path).await.unwrap_err();
    assert!(error.to_string().contains("is not a checkpoint"), "{error}");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "my notes");
}
