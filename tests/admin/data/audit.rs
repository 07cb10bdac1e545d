use dynamo_model::admin::{self, Fault::*, Repair::*};
use dynamo_model::{Entity, ErrorKind, Table};
use serde_json::json;

use super::club::*;

#[tokio::test]
async fn a_sound_table_is_counted_by_entity_and_only_read() {
    let (db, wire) = support::wired::<Club>().await;
    db.create(&mailed("a", "a@x")).await.unwrap();
    db.create(&Member { expires: Some(yesterday()), ..mailed("b", "b@x") }).await.unwrap();
    db.create(&locker("l")).await.unwrap();
    wire.take();
    let report = admin::audit(&db).segments(3).await.unwrap();
    let counts: Vec<_> = report.entities.iter().map(|(name, &count)| (name.as_str(), count)).collect();
    assert_eq!(counts, [("Guest", 0), ("Locker", 1), ("Member", 2), ("Note", 0)]);
    assert_eq!((report.items, report.markers, report.faulty, found(&report)), (5, 2, 0, vec![]));
    let operations = wire.operations();
    assert_eq!(operations.iter().filter(|&operation| operation == "Scan").count(), 3);
    assert!(operations.iter().all(|operation| operation == "Scan" || operation == "GetItem"));
}

#[tokio::test]
async fn each_repairable_fault_is_found() {
    let db = support::db::<Club>().await;
    fill(&db, repairable()).await;
    let report = admin::audit(&db).await.unwrap();
    let expected = [
        ("EMAIL#orphan", "email", StaleMarker, Possible),
        ("LOCKER#half", "G2PK", MissingIndexKey, Possible),
        ("MEMBER#bare", "G1PK", MissingIndexKey, Possible),
        ("MEMBER#bare", "G1SK", MissingIndexKey, Possible),
        ("MEMBER#expired", "G1PK", MissingIndexKey, Possible),
        ("MEMBER#expired", "G1SK", MissingIndexKey, Possible),
        ("MEMBER#left", "G1PK", StaleIndexKey, Possible),
        ("MEMBER#moved", "G1PK", StaleIndexKey, Possible),
        ("MEMBER#sum", "regular", StaleComputed, Possible),
        ("MEMBER#unmarked", "email", MissingMarker, Possible),
    ];
    assert_eq!(found(&report), expected);
    assert_eq!((report.faulty, report.pending, report.changed), (8, 8, 0));
}

#[tokio::test]
async fn each_fault_that_needs_a_decision_is_found() {
    let db = support::db::<Club>().await;
    fill(&db, unrepairable()).await;
    let report = admin::audit(&db).await.unwrap();
    let expected = [
        ("LOCKER#blank", "G1SK", Undecodable, Manual),
        ("LOCKER#torn", "G2PK", StaleIndexKey, Manual),
        ("MEMBER#broken", "visits", Undecodable, Manual),
        ("MEMBER#liar", "id", Contradiction, Manual),
        ("MEMBER#second", "email", Duplicate, Manual),
        ("MEMBER#wide", "G1SK", Unspellable, Manual),
        ("NOTE#stray", "G2PK", StaleIndexKey, Manual),
        ("STRANGER", "", NoEntity, Manual),
    ];
    assert_eq!(found(&report), expected);
    assert_eq!((report.faulty, report.pending, report.unmodelled), (8, 0, 1));
    let liar = report.findings.iter().find(|finding| finding.fault == Contradiction).unwrap();
    assert_eq!(liar.to_string(), r#"Member ("MEMBER#liar", "MEMBER"): attribute `id`: it contradicts the key `PK`"#);
}

#[tokio::test]
async fn a_unique_value_that_changes_during_the_audit_is_no_fault() {
    let (db, wire) = support::wired::<Club>().await;
    db.create(&mailed("a", "old")).await.unwrap();
    // Every read of a marker or its owner comes after the scan, and after the change.
    let other = dynamo_model::Db::<Club>::new(wire.bypass()).with_table_name(db.table_name());
    let change = futures_util::FutureExt::shared(async move {
        other.modify(Member::key("a"), |member| member.email = Some("new".into())).await.unwrap();
    });
    wire.script(move |sent| match &*sent.operation {
        "GetItem" => support::Fate::After(Box::pin(change.clone())),
        _ => support::Fate::Pass,
    });
    assert_eq!(found(&admin::audit(&db).segments(1).await.unwrap()), []);
    assert_eq!(db.get(Member::key("a")).await.unwrap().unwrap().email.unwrap(), "new");
}

#[derive(Table)]
#[dynamo(name = "annex", pk = number("n"), partial, entities(Seat))]
struct Annex;

#[derive(Entity)]
#[dynamo(table = Annex, pk = "{n}")]
struct Seat {
    n: u8,
}

#[tokio::test]
async fn items_of_no_entity_are_no_fault_of_a_partial_table() {
    let db = support::db::<Annex>().await;
    fill(&db, ["1", "1.5"].map(|n| support::item(json!({ "n": { "N": n } })))).await;
    let report = admin::audit(&db).await.unwrap();
    assert_eq!((report.entities["Seat"], report.unmodelled, report.faulty), (1, 1, 0));
}

#[tokio::test]
async fn a_missing_table_and_no_segments_are_errors() {
    let (db, _wire) = support::uncreated::<Club>();
    assert_eq!(admin::audit(&db).await.unwrap_err().kind(), ErrorKind::TableNotFound);
    assert_eq!(admin::audit(&db).segments(0).await.unwrap_err().kind(), ErrorKind::InvalidRequest);
}
