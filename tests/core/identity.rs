//! No row vanishes: each is a result, another entity's, or an error that names it.

use dynamo_model::{Entity, ErrorKind, Item, Rows, Table};
use fastrand::Rng;
use futures_util::StreamExt;
use serde_json::json;

use crate::app::{App, Ticket, ticket};
use crate::hostile::{Stage, pick};
use crate::oracle::kind;
use crate::retail::model::{CartItem, RetailItem, Status, User};
use crate::retail::written_by_the_sdk;

fn cart_row(sk: &str) -> Item {
    support::item(json!({
        "PK": {"S": "AccountID#9"}, "SK": {"S": sk}, "ItemSKU": {"S": "ItemSKU#9"},
        "Item_Name": {"S": "Tea"}, "Quantity": {"N": "1"},
    }))
}

#[tokio::test]
async fn each_row_is_a_result_an_error_or_foreign_however_it_is_read() {
    let (db, mut rng) = (written_by_the_sdk().await, Rng::with_seed(1));
    // The time of a result, or the attribute that its error names.
    let mut expected: Vec<(String, Result<u64, String>)> = Vec::new();
    for at in 0..40 {
        let status = pick(&mut rng, &["ACTIVE", "SAVED"]);
        let good = format!("#{status}#{at:010}#ItemSKU#9");
        let (sk, outcome) = match rng.u8(..8) {
            0 => (format!("#SHIPPED#{at}#ItemSKU#9"), Some(Err("SK"))),
            1 => (format!("#{status}#{at}#ItemSKU#9"), Some(Err("SK"))),
            2 => (good, Some(Err("Quantity"))),
            3 => (format!("#ADDRESS#{at}"), None),
            4 => (format!("#{status}#{at:010}#Coupon#9"), None),
            _ => (good, Some(Ok(at))),
        };
        let mut item = cart_row(&sk);
        item.retain(|name, _| outcome != Some(Err(name)) || name == "SK");
        support::put_raw(&db, item).await;
        expected.extend(outcome.map(|outcome| (sk, outcome.map_err(String::from))));
    }
    db.put(&User { id: "9".into(), name: "Nine".into() }).await.unwrap();
    expected.sort();

    let judge = |rows: Vec<dynamo_model::Result<CartItem>>| {
        assert_eq!(rows.len(), expected.len());
        for (row, (sk, outcome)) in rows.into_iter().zip(&expected) {
            let row = row.map(|row| row.created_at).map_err(|error| {
                assert_eq!((error.kind(), error.entity()), (ErrorKind::InvalidItem, Some("CartItem")));
                assert!(error.key().unwrap().contains(sk), "{error}");
                error.attribute().unwrap().into()
            });
            assert_eq!(&row, outcome);
        }
    };
    judge(db.query(CartItem::primary("9")).page_size(3).stream().collect().await);
    judge(db.query(CartItem::by_sku("9")).stream().collect().await);
    for limit in [1, 4] {
        let (mut rows, mut cursor) = (Vec::new(), None);
        loop {
            cursor = match db.query(CartItem::by_sku("9")).limit(limit).after(cursor).page().await {
                Ok(page) => {
                    rows.extend(page.items.into_iter().map(Ok));
                    page.next
                }
                Err(error) => {
                    rows.push(Err(error.clone()));
                    Some(error.cursor().unwrap().clone())
                }
            };
            if cursor.is_none() {
                break;
            }
        }
        judge(rows);
    }
    let scanned: Vec<_> = db.scan::<CartItem>().parallel(2).stream().collect().await;
    assert_eq!(scanned.len(), expected.len() + 12);
    assert_eq!(kind(db.query(CartItem::primary("9")).all().await), ErrorKind::InvalidItem);
    assert_eq!(kind(db.query(CartItem::primary("9")).count().await), ErrorKind::InvalidItem);
    assert_eq!(db.query(CartItem::primary("9").status(Status::Purchased)).count().await.unwrap(), 0);
}

#[test]
fn a_row_is_known_by_its_key_and_not_by_its_fields() {
    let mut row = cart_row("#USERMETADATA#9");
    row.insert("Name".into(), row["Item_Name"].clone());
    assert!(matches!(RetailItem::identify(row.clone()), Ok(Some(RetailItem::User(_)))));
    assert_eq!(CartItem::identify(row.clone()).unwrap(), None);
    assert_eq!(kind(CartItem::from_item(row.clone())), ErrorKind::InvalidItem);
    // The id stands in both keys, and they disagree.
    row.extend(cart_row("#USERMETADATA#8"));
    assert_eq!(User::identify(row).unwrap_err().attribute(), Some("SK"));
}

#[tokio::test]
async fn a_key_part_comes_from_the_key_and_may_not_contradict_it() {
    let db = support::db::<App>().await;
    let mut item = ticket(1).to_item().unwrap();
    item.retain(|name, _| !["id", "title", "stage"].contains(&name.as_str()));
    support::put_raw(&db, item.clone()).await;
    assert_eq!(db.query(Ticket::open_in(Stage::Do).title("a")).all().await.unwrap(), [ticket(1)]);

    item.extend(support::item(json!({"id": {"N": "2"}})));
    support::put_raw(&db, item).await;
    let error = db.get(ticket(1)).await.unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"get Ticket ("ORG#u1", "TICKET#k1#001"): attribute `id`: it contradicts the key `sk`"#
    );
}

#[derive(Table)]
#[dynamo(name = "typed", pk = "name", sk = "size", type_attribute = "type", partial, entities(Cat, Dog, Bowl))]
struct Typed;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Typed, pk = "pets", sk = "PET#{id:02}", type_name = "cat", shared_keys)]
struct Cat {
    id: u8,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Typed, pk = "pets", sk = "PET#{id:02}", type_name = "dog", shared_keys)]
struct Dog {
    id: u8,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Typed, pk = "pets", sk = "BOWL#{id:02}", type_name = "bowl")]
struct Bowl {
    id: u8,
    full: bool,
}

#[tokio::test]
async fn the_type_attribute_tells_apart_entities_that_share_keys() {
    let db = support::db::<Typed>().await;
    db.create(&Cat { id: 1 }).await.unwrap();
    db.create(&Dog { id: 2 }).await.unwrap();
    let cat = json!({"name": {"S": "pets"}, "size": {"S": "PET#01"}, "type": {"S": "cat"}, "id": {"N": "1"}});
    assert_eq!(support::json(&support::raw_items(&db).await[0]), cat);
    assert_eq!(db.query(Cat::primary()).all().await.unwrap(), [Cat { id: 1 }]);
    assert_eq!(db.scan::<Dog>().keys().all().await.unwrap(), [Dog::key(2)]);
    assert_eq!(db.get(Cat::key(2)).await.unwrap(), None);
    assert_eq!(kind(db.create(&Dog { id: 1 }).await), ErrorKind::AlreadyExists);
    assert!(db.put(&Dog { id: 1 }).await.is_err());
    db.delete(Dog::key(1)).await.ok();
    assert_eq!(db.scan::<TypedItem>().all().await.unwrap(), [Cat { id: 1 }.into(), Dog { id: 2 }.into()]);
}

#[tokio::test]
async fn a_partial_table_skips_what_fits_no_template_but_not_what_does() {
    let db = support::db::<Typed>().await;
    let rows = [("BOWL#01", None), ("BOWL#one", Some("bowl")), ("PET#01", Some("fish")), ("PET#02", None)];
    for (sk, kind) in rows {
        let mut item = support::item(json!({"name": {"S": "pets"}, "size": {"S": sk}, "full": {"BOOL": true}}));
        item.extend(kind.into_iter().flat_map(|kind| support::item(json!({"type": {"S": kind}}))));
        support::put_raw(&db, item).await;
    }
    assert_eq!(db.scan::<TypedItem>().all().await.unwrap(), [Bowl { id: 1, full: true }.into()]);
    for (wrong, attribute) in [(json!({"type": {"S": "cat"}}), "type"), (json!({"full": {"N": "1"}}), "full")] {
        let mut item = Bowl { id: 1, full: true }.to_item().unwrap();
        item.extend(support::item(wrong));
        support::put_raw(&db, item).await;
        assert_eq!(db.query(Bowl::primary()).all().await.unwrap_err().attribute(), Some(attribute));
    }
}

#[derive(Table)]
#[dynamo(name = "ledger", pk = binary("account"), sk = number("line"), entities(Header, Line))]
struct Ledger;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Ledger, pk = "{account}", sk = "-1")]
struct Header {
    account: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Ledger, pk = "{account}", sk = "{line}")]
struct Line {
    account: Vec<u8>,
    line: u128,
}

#[tokio::test]
async fn number_and_binary_keys_tell_rows_apart() {
    let db = support::db::<Ledger>().await;
    let (header, line) = (Header { account: vec![0, 255] }, Line { account: vec![0, 255], line: 10u128.pow(29) + 1 });
    db.put(&header).await.unwrap();
    db.put(&line).await.unwrap();
    assert_eq!(db.scan::<Header>().all().await.unwrap(), std::slice::from_ref(&header));
    let read = db.query(Line::primary(&header.account)).all().await.unwrap();
    assert_eq!(read, std::slice::from_ref(&line));
    assert_eq!(LineKey::parse(vec![0, 255], "100000000000000000000000000001").unwrap(), line.to_key());
    db.delete(read[0].to_key()).await.unwrap();
    assert_eq!(support::raw_items(&db).await.len(), 1);

    // It lacks the header's literal, and is a line that no `u128` can number.
    support::put_raw(&db, support::item(json!({"account": {"B": "AP8="}, "line": {"N": "0.5"}}))).await;
    assert_eq!(db.scan::<Header>().count().await.unwrap(), 1);
    assert_eq!(db.scan::<Line>().count().await.unwrap_err().attribute(), Some("line"));
}
