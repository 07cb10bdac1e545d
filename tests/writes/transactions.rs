//! Transactions of writes and of reads.

use dynamo_model::ErrorKind::{
    self, AlreadyExists, ConditionFailed, Contention, InvalidRequest, NotFound, OutOfRange, Throttled,
};
use dynamo_model::{Entity, Error};
use serde_json::Value;
use support::{Fate, Wire};

use crate::fixture::{after, cancel, fresh, kind, rival, rows, sibling};
use crate::model::*;

fn reasons(error: &Error) -> Vec<Option<ErrorKind>> {
    error.reasons().iter().map(|reason| reason.as_ref().map(Error::kind)).collect()
}

/// The token of each attempt at a transaction since the last look.
fn tokens(wire: &Wire) -> Vec<Value> {
    wire.take().iter().filter_map(|sent| sent.body.get("ClientRequestToken").cloned()).collect()
}

#[tokio::test]
async fn writes_and_reads_span_entities_and_tables() {
    let (db, wire) = support::wired::<Work>().await;
    let people = sibling::<People, _>(&db).await;
    let (a, b, f) = (profile("a"), profile("b"), Profile::fields());
    db.batch_put([note(1), note(2)]).await.unwrap();
    people.create(&b).await.unwrap();
    let (third, doc) = (note(3), Doc::default());
    let transaction = |credits| {
        let own = db.transaction().put(&third).create(&doc).delete(Note::key(2));
        let own = own.with(db.update(Note::key(1)).add(Note::fields().count, 1));
        own.with(people.create(&a)).with(people.check(&b, f.credits.eq(credits)))
    };
    let read = || db.read_transaction((db.get(Note::key(1)), db.get(Note::key(2)), people.get(&a)));

    assert_eq!(kind(transaction(9).await), ConditionFailed);
    assert_eq!(read().await.unwrap(), (Some(note(1)), Some(note(2)), None));
    wire.take();
    transaction(10).await.unwrap();
    assert_eq!(read().await.unwrap(), (Some(Note { count: 1, ..note(1) }), None, Some(a.clone())));
    assert_eq!(wire.operations(), ["TransactWriteItems", "TransactGetItems"]);
}

#[tokio::test]
async fn each_action_has_its_reason_in_the_callers_order() {
    let (db, wire) = support::wired::<Work>().await;
    let f = Note::fields();
    db.batch_put((1..=3).map(note)).await.unwrap();
    db.create(&holder(1, "a")).await.unwrap();
    let before = rows(&db).await;
    wire.take();

    let error = db.transaction().put(&note(7)).check(Note::key(1), f.count.gt(0)).await.unwrap_err();
    assert_eq!((error.kind(), reasons(&error)), (ConditionFailed, vec![None, Some(ConditionFailed)]));
    assert_eq!(wire.operations(), ["TransactWriteItems"], "a failed condition is not retried");

    let (marked, taken, existing) = (holder(2, "b"), holder(3, "a"), note(1));
    let transaction = db.transaction().create(&marked).create(&existing).create(&taken);
    let transaction = transaction.with(db.update(Note::key(2)).sub(f.count, 1)).delete(Note::key(3));
    let error = transaction.with(db.update(Note::key(9)).set(f.count, 1)).await.unwrap_err();
    let expected = [None, Some(AlreadyExists), Some(ErrorKind::NotUnique), Some(OutOfRange), None, Some(NotFound)];
    assert_eq!((error.kind(), reasons(&error)), (AlreadyExists, expected.into()));
    assert!(error.to_string().contains("action 2"), "{error}");
    assert_eq!(rows(&db).await, before);
}

#[tokio::test]
async fn conflicts_and_throttling_are_retried_under_one_token() {
    let (db, wire) = support::wired::<Work>().await;
    db.create(&note(1)).await.unwrap();
    wire.take();
    wire.next([
        cancel(&["None", "TransactionConflict"]),
        cancel(&["ThrottlingError", "None"]),
        Fate::refuse("ThrottlingException"),
    ]);
    db.transaction().create(&note(2)).with(db.update(Note::key(1)).add(Note::fields().count, 1)).await.unwrap();
    let tokens = tokens(&wire);
    assert_eq!(tokens, vec![tokens[0].clone(); 4]);
    assert_eq!(rows(&db).await, [fresh(&Note { count: 1, ..note(1) }), fresh(&note(2))]);
}

#[tokio::test]
async fn retries_are_bounded_and_name_the_action() {
    let (db, wire) = support::wired::<Work>().await;
    for (code, expected) in [("TransactionConflict", Contention), ("ProvisionedThroughputExceeded", Throttled)] {
        wire.script(move |_| cancel(&["None", code]));
        let error = db.with_retries(2).transaction().put(&note(1)).put(&note(2)).await.unwrap_err();
        assert_eq!((error.kind(), reasons(&error), wire.take().len()), (expected, vec![None, Some(expected)], 3));
    }
}

#[tokio::test]
async fn a_changed_request_gets_a_new_token() {
    let (db, wire) = support::wired::<Work>().await;
    db.create(&note(1)).await.unwrap();
    wire.take();
    wire.next([Fate::Pass, after(rival(&db, &wire).update(Note::key(1)).set(Note::fields().count, 5))]);
    db.transaction().with(db.modify(Note::key(1), |note| note.count += 1)).await.unwrap();
    let tokens = tokens(&wire);
    assert!(tokens.len() == 2 && tokens[0] != tokens[1], "{tokens:?}");
    assert_eq!(db.get(Note::key(1)).consistent().await.unwrap().unwrap().count, 6);
}

#[tokio::test]
async fn a_single_write_that_meets_a_transaction_is_retried() {
    let (db, wire) = support::wired::<Work>().await;
    db.create(&note(1)).await.unwrap();
    wire.next([Fate::refuse("TransactionConflictException")]);
    assert_eq!(db.update(Note::key(1)).add(Note::fields().count, 1).await.unwrap().count, 1);
}

#[tokio::test]
async fn what_dynamodb_would_refuse_is_not_sent() {
    let (db, wire) = support::wired::<Work>().await;
    let notes: Vec<_> = (0..101).map(note).collect();
    let puts = |notes| <[Note]>::iter(notes).fold(db.transaction(), |transaction, note| transaction.put(note));
    assert_eq!(kind(puts(&notes).await), InvalidRequest);
    assert_eq!(kind(puts(&notes[..99]).create(&holder(1, "a")).await), InvalidRequest, "a marker is an action");
    let error = puts(&notes[..2]).delete(Note::key(0)).await.unwrap_err();
    assert_eq!(reasons(&error), [None, None, Some(InvalidRequest)]);
    let large: Vec<_> = (0..11).map(|id| Note { text: "x".repeat(400_000), ..note(id) }).collect();
    assert_eq!(kind(puts(&large).await), InvalidRequest);
    assert_eq!(kind(db.transaction().with(rival(&db, &wire).delete(Note::key(1))).await), InvalidRequest);

    let gets = |count| notes.iter().take(count).map(|note| db.get(note.to_key())).collect::<Vec<_>>();
    assert_eq!(kind(db.read_transaction(gets(101)).await), InvalidRequest);
    assert_eq!(kind(db.read_transaction((gets(1), gets(1))).await), InvalidRequest);
    assert_eq!(db.read_transaction(gets(0)).await.unwrap(), []);
    db.transaction().await.unwrap();
    assert_eq!(wire.operations(), [""; 0]);
}

#[tokio::test]
async fn a_hundred_actions_fit() {
    let db = support::db::<Work>().await;
    let notes: Vec<_> = (0..100).map(note).collect();
    notes.iter().fold(db.transaction(), |transaction, note| transaction.put(note)).await.unwrap();
    let read = db.read_transaction(Vec::from_iter(notes.iter().map(|note| db.get(note)))).await.unwrap();
    assert_eq!(read.into_iter().flatten().collect::<Vec<_>>(), notes);
}

#[tokio::test]
async fn a_read_transaction_retries_conflicts_and_then_names_the_read() {
    let (db, wire) = support::wired::<Work>().await;
    db.create(&note(1)).await.unwrap();
    let read = |db: &dynamo_model::Db<Work>| db.read_transaction((db.get(Note::key(1)), db.get(Note::key(2))));
    wire.next([cancel(&["None", "TransactionConflict"]), Fate::CorruptReply]);
    assert_eq!(read(&db).await.unwrap(), (Some(note(1)), None));
    wire.script(|_| cancel(&["None", "TransactionConflict"]));
    let error = read(&db.with_retries(1)).await.unwrap_err();
    assert_eq!((error.kind(), reasons(&error)), (Contention, vec![None, Some(Contention)]));
}
