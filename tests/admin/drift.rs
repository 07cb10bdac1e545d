//! `diff` and `apply`.

use dynamo_model::admin::{self, Difference, Remedy};
use dynamo_model::{Db, Entity, ErrorKind, Table};
use serde_json::{Value, json};
use support::{Fate, Wire};

use crate::models::retail::model::Retail;
use crate::models::{Depot, Odd};

macro_rules! table {
    ($table:ident $entity:ident: $($options:tt)*) => {
        #[derive(Table)]
        #[dynamo(name = "drift", entities($entity), $($options)*)]
        pub struct $table;
        #[derive(Debug, PartialEq, Entity)]
        #[dynamo(table = $table, pk = "{id}", sk = "ROW")]
        pub struct $entity {
            pub id: String,
        }
    };
}

#[allow(dead_code, reason = "most of these tables stay empty")]
mod tables {
    use super::*;

    table!(Bare BareRow: pk = "PK", sk = "SK");
    table!(Grown GrownRow: pk = "PK", sk = "SK", stream = new_image,
        gsi(name = "first", pk = "A", sk = number("N")), gsi(name = "second", pk = "B", include("x", "PK")));
    table!(Clashing ClashingRow: pk = "PK", sk = "SK", ttl = "expires", provisioned(read = 3, write = 4),
        lsi(name = "local", sk = "L"), gsi(name = "second", pk = "B"), gsi(name = "third", pk = "N"));
    table!(Rekeyed RekeyedRow: pk = "id", sk = "SK", gsi(name = "first", pk = "A"));
    table!(Reserved ReservedRow: pk = "PK", sk = "SK", provisioned(read = 3, write = 4));
}
use tables::*;

/// The same live table under another model.
fn under<U: Table>(db: &Db<impl Table>) -> Db<U> {
    db.table::<U>().with_table_name(db.table_name())
}

fn subjects(differences: &[Difference]) -> Vec<&str> {
    differences.iter().map(|difference| &*difference.subject).collect()
}

/// The requests that were not reads.
fn changes(wire: &Wire) -> Vec<Value> {
    wire.take().into_iter().filter(|sent| !sent.operation.starts_with("Describe")).map(|sent| sent.body).collect()
}

async fn assert_created<T: Table>() {
    let (db, wire) = support::uncreated::<T>();
    let missing = admin::diff(&db).await.unwrap();
    assert_eq!(Vec::from_iter(missing.iter().map(|each| &each.remedy)), [&Remedy::CreateTable]);
    let applied = admin::apply(&db, |_| {}).await.unwrap();
    assert_eq!((applied.done, applied.remaining), (missing, vec![]));
    wire.take();
    assert_eq!(admin::apply(&db, |_| {}).await.unwrap(), admin::Applied::default());
    assert!(changes(&wire).is_empty());
}

#[tokio::test]
async fn apply_creates_a_missing_table_and_then_has_nothing_to_do() {
    assert_created::<Retail>().await;
    assert_created::<Depot>().await;
    assert_created::<Odd>().await;
}

#[tokio::test]
async fn apply_adds_each_index_in_its_own_request_and_keeps_the_items() {
    let (bare, wire) = support::wired::<Bare>().await;
    bare.put(&BareRow { id: "1".into() }).await.unwrap();
    wire.take();
    let (db, mut told) = (under::<Grown>(&bare), Vec::new());
    let applied = admin::apply(&db, |step| told.push(step.clone())).await.unwrap();
    assert_eq!(subjects(&applied.done), ["index `first`", "index `second`", "stream"]);
    assert_eq!((applied.done, applied.remaining), (told, vec![]));
    let sizes = changes(&wire).into_iter().map(|body| body["GlobalSecondaryIndexUpdates"].as_array().map(Vec::len));
    assert_eq!(Vec::from_iter(sizes), [Some(1), Some(1), None]);
    assert_eq!(db.get(GrownRow::key("1")).await.unwrap(), Some(GrownRow { id: "1".into() }));
}

#[tokio::test]
async fn apply_waits_for_an_index_that_is_not_listed_yet_or_is_still_being_built() {
    let (bare, wire) = support::wired::<Bare>().await;
    let mut since_update = usize::MAX;
    wire.script(move |sent| {
        since_update = if sent.operation == "UpdateTable" { 0 } else { since_update.saturating_add(1) };
        let edit: fn(&mut Value) = match since_update {
            1 => |reply| reply["Table"]["GlobalSecondaryIndexes"] = json!([]),
            2 => |reply| reply["Table"]["GlobalSecondaryIndexes"][0]["IndexStatus"] = "CREATING".into(),
            _ => return Fate::Pass,
        };
        Fate::Edit(sent.body.clone(), Box::new(edit))
    });
    assert!(admin::apply(&under::<Grown>(&bare), |_| {}).await.unwrap().remaining.is_empty());
    let operations = wire.operations();
    let after_first = operations.split(|operation| operation == "UpdateTable").nth(1).unwrap();
    // Three polls, and then the next comparison.
    assert_eq!(
        after_first[..5],
        ["DescribeTable", "DescribeTable", "DescribeTable", "DescribeTable", "DescribeTimeToLive"]
    );
}

#[tokio::test]
async fn an_apply_that_was_cut_short_goes_on_when_it_is_run_again() {
    let (bare, wire) = support::wired::<Bare>().await;
    let db = under::<Grown>(&bare);
    wire.script(|sent| match sent.body["GlobalSecondaryIndexUpdates"][0]["Create"]["IndexName"].as_str() {
        Some("second") => Fate::refuse("AccessDeniedException"),
        _ => Fate::Pass,
    });
    let error = admin::apply(&db, |_| {}).await.unwrap_err().to_string();
    assert!(error.starts_with("apply: index `second`: AccessDeniedException"), "{error}");
    let building = |reply: &mut Value| reply["Table"]["GlobalSecondaryIndexes"][0]["IndexStatus"] = "CREATING".into();
    wire.next([Fate::Edit(json!({ "TableName": db.table_name() }), Box::new(building))]);
    let applied = admin::apply(&db, |_| {}).await.unwrap();
    assert_eq!(subjects(&applied.done), ["status", "index `second`", "stream"]);
}

#[tokio::test]
async fn apply_deletes_nothing_and_says_what_it_cannot_change() {
    let (grown, wire) = support::wired::<Grown>().await;
    let applied = admin::apply(&under::<Clashing>(&grown), |_| {}).await.unwrap();
    assert!(applied.done.is_empty() && changes(&wire).is_empty());
    let expected = [
        ("index `local`", "a new table"),
        ("index `second`", "live:  GSI on `B` (S) with keys and x"),
        ("index `third`", "another key has `N` as N"),
        ("index `first`", "deletes nothing"),
        ("stream", "live:  NEW_IMAGE"),
        ("TTL", "TTL deletes items"),
        ("billing", "model: 3 read and 4 write units"),
    ];
    assert_eq!(applied.remaining.len(), expected.len(), "{:#?}", applied.remaining);
    for (subject, words) in expected {
        let found = applied.remaining.iter().find(|each| each.subject == subject).expect(subject);
        assert!(matches!(found.remedy, Remedy::Manual(_)) && found.to_string().contains(words), "{found}");
    }
}

#[tokio::test]
async fn a_table_with_another_key_is_left_alone() {
    let (bare, wire) = support::wired::<Bare>().await;
    let applied = admin::apply(&under::<Rekeyed>(&bare), |_| {}).await.unwrap();
    assert_eq!(subjects(&applied.remaining), ["table key"]);
    assert!(changes(&wire).is_empty());
}

#[tokio::test]
async fn a_table_that_is_archived_or_being_deleted_is_not_waited_for() {
    let (db, wire) = support::wired::<Bare>().await;
    for status in ["ARCHIVED", "DELETING"] {
        let edit = move |reply: &mut Value| reply["Table"]["TableStatus"] = status.into();
        wire.next([Fate::Edit(json!({ "TableName": db.table_name() }), Box::new(edit))]);
        let applied = admin::apply(&under::<Grown>(&db), |_| {}).await.unwrap();
        assert_eq!((subjects(&applied.remaining), applied.done.len()), (vec!["status"], 0));
        // DynamoDB would refuse to describe its TTL.
        assert_eq!(wire.operations(), ["DescribeTable"]);
    }
}

#[tokio::test]
async fn a_new_index_is_billed_as_the_live_table_is() {
    let (reserved, wire) = support::wired::<Reserved>().await;
    let applied = admin::apply(&under::<Grown>(&reserved), |_| {}).await.unwrap();
    assert_eq!(subjects(&applied.remaining), ["billing"]);
    let units = &changes(&wire)[0]["GlobalSecondaryIndexUpdates"][0]["Create"]["ProvisionedThroughput"];
    assert_eq!(*units, json!({ "ReadCapacityUnits": 3, "WriteCapacityUnits": 4 }));
}

#[tokio::test]
async fn a_refused_description_is_an_error_and_not_a_missing_table() {
    let (db, wire) = support::wired::<Bare>().await;
    wire.next([Fate::refuse("AccessDeniedException")]);
    let spawned = tokio::spawn(async move { admin::apply(&db, |_| {}).await });
    assert_eq!(spawned.await.unwrap().unwrap_err().kind(), ErrorKind::Service);
    assert_eq!(wire.operations(), ["DescribeTable"]);
}
