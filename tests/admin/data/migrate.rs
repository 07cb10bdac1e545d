use dynamo_model::admin::{self, Fault::*, Repair::*};
use dynamo_model::{Entity, ErrorKind, Table};
use serde_json::json;
use support::Fate;

use super::club::*;

fn guest(id: &str) -> Guest {
    Guest { id: id.into(), mail: format!("{id}@x"), town: Some("Rome".into()), expires: None }
}

fn join(guest: Guest) -> Option<Member> {
    (guest.id != "shy").then(|| Member { email: Some(guest.mail), city: guest.town, ..member(&guest.id) })
}

#[tokio::test]
async fn items_move_with_their_markers_and_unknown_attributes() {
    let db = support::db::<Club>().await;
    let townless = Guest { town: None, ..guest("a") };
    db.create(&townless).await.unwrap();
    fill(&db, [edited(&townless, json!({ "theirs": { "N": "1" }, "town": { "NULL": true } }))]).await;
    let before = contents(&db).await;
    assert_eq!(admin::migrate(&db, join).await.unwrap().pending, 1);
    assert_eq!(contents(&db).await, before);

    assert_eq!(admin::migrate(&db, join).write().await.unwrap().changed, 1);
    let moved = edited(&join(townless).unwrap(), json!({ "theirs": { "N": "1" } }));
    assert_eq!(contents(&db).await, [marker("a@x", "a"), moved].each_ref().map(support::json));
}

#[tokio::test]
async fn items_that_are_declined_expired_or_refused_stay() {
    let db = support::db::<Club>().await;
    for guest in [guest("shy"), Guest { expires: Some(yesterday()), ..guest("gone") }, guest("key"), guest("mail")] {
        db.create(&guest).await.unwrap();
    }
    db.create(&mailed("key", "mail@x")).await.unwrap();
    fill(&db, [edited(&guest("broken"), json!({ "town": { "N": "1" } }))]).await;
    let before = contents(&db).await;
    let report = admin::migrate(&db, join).write().await.unwrap();
    let expected = [
        ("GUEST#broken", "town", NotMigrated, Manual),
        ("GUEST#key", "", NotMigrated, Manual),
        ("GUEST#mail", "email", NotMigrated, Manual),
    ];
    assert_eq!((found(&report), report.changed), (expected.into(), 0));
    assert_eq!(contents(&db).await, before);
}

#[tokio::test]
async fn a_write_between_scan_and_move_is_migrated() {
    let (db, wire) = support::wired::<Club>().await;
    db.create(&guest("a")).await.unwrap();
    before((&db, &wire), "TransactWriteItems", |other| async move {
        other.modify(Guest::key("a"), |guest| guest.mail = "new".into()).await.unwrap();
    });
    assert_eq!(admin::migrate(&db, join).write().await.unwrap().changed, 1);
    assert_eq!(db.get(Member::key("a")).await.unwrap().unwrap().email.unwrap(), "new");
    assert_eq!(contents(&db).await.len(), 2);
    assert_clean(&db).await;
}

#[tokio::test]
async fn an_entity_cannot_migrate_into_itself() {
    let db = support::db::<Club>().await;
    assert_eq!(admin::migrate(&db, Some::<Guest>).write().await.unwrap_err().kind(), ErrorKind::InvalidRequest);
}

#[derive(Table)]
#[dynamo(name = "prices", pk = "PK", type_attribute = "type", entities(Euros, Cents))]
struct Prices;

#[derive(Entity)]
#[dynamo(table = Prices, pk = "P#{id}", type_name = "v1", shared_keys)]
struct Euros {
    id: String,
    euros: u32,
}

#[derive(Entity)]
#[dynamo(table = Prices, pk = "P#{id}", type_name = "v2", shared_keys)]
struct Cents {
    id: String,
    cents: u32,
}

#[tokio::test]
async fn entities_that_share_a_key_migrate_in_place_and_once() {
    let (db, wire) = support::wired::<Prices>().await;
    db.create(&Euros { id: "a".into(), euros: 3 }).await.unwrap();
    once(&wire, "UpdateItem", Fate::LoseReply);
    let convert = |old: Euros| Some(Cents { id: old.id, cents: old.euros * 100 });
    assert_eq!(admin::migrate(&db, convert).write().await.unwrap().changed, 1);
    assert_eq!(admin::migrate(&db, convert).write().await.unwrap().changed, 0);
    assert_eq!(contents(&db).await, [support::json(&Cents { id: "a".into(), cents: 300 }.to_item().unwrap())]);
}
