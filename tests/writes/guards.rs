//! A guard covers all that a plan rests on, absences too, and stays within DynamoDB's limits.

use std::collections::BTreeMap;

use dynamo_model::{Condition, Entity, ErrorKind, Table};
use serde_json::{Value, json};
use support::Fate;

use crate::fixture::{after, fresh, kind, plant, rival, rows};
use crate::model::*;

#[derive(Table)]
#[dynamo(name = "flat", pk = "PK", entities(Card))]
struct Cards;

/// It has no version to cover for the guard.
#[derive(Debug, Clone, Default, PartialEq, Entity)]
#[dynamo(table = Cards, pk = "CARD#{id}")]
struct Card {
    id: u32,
    #[dynamo(flatten)]
    extra: Extra,
    #[dynamo(flatten)]
    rest: BTreeMap<String, String>,
}

#[tokio::test]
async fn a_condition_on_an_absent_flattened_attribute_holds_when_the_write_applies() {
    let (db, wire) = support::wired::<Cards>().await;
    let (f, key) = (Card::fields(), Card::key(0));
    db.create(&Card::default()).await.unwrap();
    let hold = rival(&db, &wire).update(&key).set(f.rest.entry("hold"), Some("yes".to_owned()));
    wire.next([Fate::Pass, after(hold)]);
    let write = db.update(&key).set(f.extra.fields().remark, Some("x".to_owned())).when(!f.rest.entry("hold").exists());
    assert_eq!(kind(write.await), ErrorKind::ConditionFailed);
    assert_eq!(db.get(&key).await.unwrap().unwrap().extra.remark, None);
}

#[tokio::test]
async fn a_move_carries_a_flattened_field_that_is_set_meanwhile() {
    let (db, wire) = support::wired::<Cards>().await;
    db.create(&Card::default()).await.unwrap();
    let remark = rival(&db, &wire).update(Card::key(0)).set(Card::fields().extra.fields().remark, Some("x".to_owned()));
    wire.next([Fate::Pass, after(remark)]);
    db.modify(Card::key(0), |card| card.id = 1).await.unwrap();
    assert_eq!(rows(&db).await, [fresh(&Card { id: 1, extra: Extra { remark: Some("x".into()) }, ..Card::default() })]);
}

#[tokio::test]
async fn a_version_guards_a_move_of_more_attributes_than_a_condition_can_name() {
    for (count, value) in
        [(95, json!({ "NULL": true })), (130, json!({ "NULL": true })), (160, json!({ "BOOL": true }))]
    {
        let (db, wire) = support::wired::<Work>().await;
        let widen = |item: &mut Value| (0..count).for_each(|n| item[format!("legacy{n}")] = value.clone());
        plant(&db, &task(1), widen).await;
        let mut expected = fresh(&db.modify(task(1).to_key(), |task| task.id = 2).await.unwrap());
        let guard = &wire.take().pop().unwrap().body["TransactItems"][0]["Delete"]["ConditionExpression"];
        // The emulators do not enforce the limit of 300 operators, which 151 tests and their ANDs pass.
        assert!(guard.as_str().unwrap().split(" AND ").count() <= 150);
        widen(&mut expected);
        assert_eq!(rows(&db).await, [expected]);
    }
}

#[tokio::test]
async fn without_a_version_such_a_move_is_refused() {
    let db = support::db::<Work>().await;
    let item =
        plant(&db, &note(1), |item| (0..160).for_each(|n| item[format!("legacy{n}")] = json!({ "N": "1" }))).await;
    assert_eq!(kind(db.modify(Note::key(1), |note| note.id = 2).await), ErrorKind::InvalidRequest);
    assert_eq!(rows(&db).await, [item]);
}

#[test]
fn a_condition_may_have_300_operators() {
    let db = dynamo_model::Db::<Work>::new(support::Canned::default().client());
    let all = |count| (0..count).fold(Condition::always(), |all, n| all & Note::fields().count.gt(n));
    let requests = |condition| db.query(Note::primary(1)).filter(condition).requests();
    assert!(requests(!all(150)).is_ok());
    assert!(requests(all(151)).unwrap_err().to_string().contains("300 operators"));
}
