//! Read, change and write under a guard; moves; what the model does not know.

use dynamo_model::{ErrorKind, Projection};
use serde_json::{Value, json};
use support::Fate;

use crate::fixture::{after, fresh, kind, plant, rival, rows};
use crate::model::*;

fn prefs(lang: &str) -> Prefs {
    Prefs { lang: lang.into(), ..Prefs::default() }
}

fn deep() -> Profile {
    Profile { prefs: Some(prefs("en")), history: vec![prefs("a"), prefs("b")], ..profile("a") }
}

/// Adds unknown attributes at the top, in a map, and in the list element at `element`.
fn add_unknown(item: &mut Value, element: usize) {
    item["legacy"] = json!({ "NS": ["1", "2"] });
    item["prefs"]["M"]["legacy"] = json!({ "M": { "a": { "NULL": true } } });
    item["history"]["L"][element]["M"]["legacy"] = json!({ "B": "AP8=" });
}

fn with_unknown(profile: &Profile, element: usize) -> Value {
    let mut item = fresh(profile);
    add_unknown(&mut item, element);
    item
}

#[tokio::test]
async fn only_the_difference_is_written() {
    let (db, wire) = support::wired::<People>().await;
    db.create(&deep()).await.unwrap();
    wire.take();
    db.modify(Profile::key("a"), |profile| profile.prefs.as_mut().unwrap().volume = 3).await.unwrap();
    let update = wire.take().pop().unwrap().body;
    assert_eq!(update["UpdateExpression"], "SET #0.#1 = :0");
    assert_eq!(
        [&update["ExpressionAttributeNames"]["#0"], &update["ExpressionAttributeNames"]["#1"]],
        ["prefs", "volume"]
    );

    db.modify(Profile::key("a"), |_| ()).await.unwrap();
    assert_eq!(wire.operations(), ["GetItem"]);
}

#[tokio::test]
async fn unknown_attributes_survive_at_any_depth() {
    let db = support::db::<People>().await;
    let (f, key) = (Profile::fields(), || Profile::key("a"));
    plant(&db, &deep(), |item| add_unknown(item, 1)).await;
    let blind =
        db.update(key()).set(f.prefs.fields().lang, "fr").set(f.history.at(1).fields().volume, 1).await.unwrap();
    assert_eq!(rows(&db).await, [with_unknown(&blind, 1)]);
    let informed = db.update(key()).set(f.active, true).append(f.history, [prefs("c")]).await.unwrap();
    assert_eq!(rows(&db).await, [with_unknown(&informed, 1)]);
    let in_place = db.modify(key(), |profile| profile.history[1].lang = "x".into()).await.unwrap();
    assert_eq!(rows(&db).await, [with_unknown(&in_place, 1)]);
    let shifted = db.modify(key(), |profile| drop(profile.history.remove(0))).await.unwrap();
    assert_eq!(rows(&db).await, [with_unknown(&shifted, 0)]);
    let moved = db.modify(key(), |profile| profile.id = "b".into()).await.unwrap();
    assert_eq!(rows(&db).await, [with_unknown(&moved, 0)]);

    db.put(&moved).await.unwrap();
    assert_eq!(rows(&db).await, [fresh(&moved)], "a put replaces");
}

#[tokio::test]
async fn a_change_under_the_guard_runs_the_closure_again() {
    let (db, wire) = support::wired::<Work>().await;
    db.create(&note(1)).await.unwrap();
    wire.next([Fate::Pass, after(rival(&db, &wire).update(Note::key(1)).set(Note::fields().count, 10))]);
    let mut seen = Vec::new();
    let double = db.modify(Note::key(1), |note| {
        seen.push(note.count);
        note.text = format!("{}", note.count * 2);
    });
    assert_eq!(double.await.unwrap().text, "20");
    assert_eq!(seen, [0, 10]);
}

#[tokio::test]
async fn the_guard_covers_attributes_that_were_absent() {
    let (db, wire) = support::wired::<People>().await;
    db.create(&profile("a")).await.unwrap();
    wire.next([Fate::Pass, after(rival(&db, &wire).update(Profile::key("a")).set(Profile::fields().parent, "p"))]);
    let new = db.modify(Profile::key("a"), |profile| profile.active = profile.parent.is_none()).await;
    assert!(!new.unwrap().active);
}

#[tokio::test]
async fn endless_contention_ends_after_the_set_retries() {
    let (db, wire) = support::wired::<Work>().await;
    let other = rival(&db, &wire);
    db.create(&note(1)).await.unwrap();
    wire.script(move |sent| match &*sent.operation {
        "UpdateItem" => after(other.update(Note::key(1)).add(Note::fields().count, 1)),
        _ => Fate::Pass,
    });
    assert_eq!(kind(db.with_retries(2).modify(Note::key(1), |note| note.text.clear()).await), ErrorKind::Contention);
    assert_eq!(rows(&db).await, [fresh(&Note { count: 3, ..note(1) })]);
}

#[tokio::test]
async fn a_move_is_one_transaction_that_overwrites_nothing() {
    let (db, wire) = support::wired::<Work>().await;
    db.batch_put([note(1), Note { count: 9, ..note(2) }]).await.unwrap();
    let before = rows(&db).await;
    assert_eq!(kind(db.modify(Note::key(1), |note| note.id = 2).await), ErrorKind::AlreadyExists);
    assert_eq!(rows(&db).await, before);
    wire.take();
    db.modify(Note::key(1), |note| note.id = 3).await.unwrap();
    assert_eq!(wire.operations(), ["GetItem", "TransactWriteItems"]);
    assert_eq!(rows(&db).await, [before[1].clone(), fresh(&note(3))]);
}

#[tokio::test]
async fn a_move_does_not_revive_an_item_that_is_deleted_meanwhile() {
    let (db, wire) = support::wired::<Work>().await;
    db.create(&note(1)).await.unwrap();
    wire.next([Fate::Pass, after(rival(&db, &wire).delete(Note::key(1)))]);
    assert_eq!(kind(db.modify(Note::key(1), |note| note.id = 2).await), ErrorKind::NotFound);
    assert!(rows(&db).await.is_empty());
}

#[tokio::test]
async fn a_move_carries_an_unknown_attribute_that_changes_meanwhile() {
    let (db, wire) = support::wired::<Work>().await;
    let other = rival(&db, &wire);
    plant(&db, &note(1), |item| item["legacy"] = json!({ "N": "1" })).await;
    let change = async move { drop(plant(&other, &note(1), |item| item["legacy"] = json!({ "N": "2" })).await) };
    wire.next([Fate::Pass, Fate::After(Box::pin(change))]);
    db.modify(Note::key(1), |note| note.id = 2).await.unwrap();
    assert_eq!(rows(&db).await[0]["legacy"], json!({ "N": "2" }));
}

#[tokio::test]
async fn a_change_made_from_a_projection_leaves_the_rest() {
    #[derive(Projection)]
    #[dynamo(entity = Profile)]
    struct Credits {
        credits: u8,
    }
    let db = support::db::<People>().await;
    let stored = Profile { plan: "pro".into(), credits: 200, ..profile("a") };
    db.create(&stored).await.unwrap();
    let seen = db.get(&stored).project::<Credits>().consistent().await.unwrap().unwrap();
    db.update(&stored).set(Profile::fields().credits, seen.credits + 1).await.unwrap();
    assert_eq!(rows(&db).await, [fresh(&Profile { credits: 201, ..stored })]);
}
