//! What is refused before it is sent, what an error says, and replies that are not as they should be.

use std::error::Error as _;

use aws_sdk_dynamodb::error::SdkError;
use dynamo_model::sdk::types::AttributeValue;
use dynamo_model::{Entity, Error, ErrorKind};
use fastrand::Rng;
use serde_json::{Value, json};
use support::Fate;

use crate::app::{App, Ticket, ticket};
use crate::hostile::pick;
use crate::oracle::kind;
use crate::values::{Audit, Loose, Sample, Styled, Tree, Values, ValuesItem};

/// All that a log could show.
fn logged(error: &Error) -> String {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |&error| error.source());
    causes.map(|error| format!("{error} {error:?} ")).collect()
}

#[tokio::test]
async fn an_item_past_a_limit_is_refused_by_both_back_ends() {
    let (db, wire) = support::uncreated::<Values>();
    let deep = (0..16).fold(Tree::Unit, |tree, _| Tree::List(vec![tree]));
    let cases = [
        (Sample { text: "x".repeat(400 * 1024), ..Sample::default() }, "text"),
        (Sample { double: f64::INFINITY, ..Sample::default() }, "double"),
        (Sample { double: 1e-131, ..Sample::default() }, "double"),
        (
            Sample { tree: Tree::List(vec![Tree::Unit, Tree::Number(f64::NAN)]), ..Sample::default() },
            "tree.List[1].Number",
        ),
        (Sample { tree: deep, ..Sample::default() }, "tree.List[0].List[0]"),
        (Sample { map: [(String::new(), None)].into(), ..Sample::default() }, "map"),
        (Sample { helped_numbers: vec![1, 1], ..Sample::default() }, "helped_numbers"),
    ];
    for (sample, attribute) in &cases {
        let errors = [db.put(sample).await, db.create(sample).await, db.batch_put([sample]).await];
        for (error, operation) in errors.map(Result::unwrap_err).iter().zip(["put", "create", "batch"]) {
            assert_eq!(
                (error.kind(), error.entity(), error.key()),
                (ErrorKind::InvalidItem, Some("Sample"), Some("(\"000\")"))
            );
            assert!(
                error.operation().unwrap().starts_with(operation) && error.attribute().unwrap().starts_with(attribute),
                "{error}"
            );
        }
    }
    let long = Loose { audit: Some(Audit { by: String::new(), revision: u128::MAX }), ..Loose::default() };
    assert_eq!(db.put(&long).await.unwrap_err().attribute(), Some("revision"));
    assert!(wire.take().is_empty());
}

#[tokio::test]
async fn the_largest_item_is_stored() {
    let db = support::db::<Values>().await;
    // The rest is "id" and "L#", "Unit" and its NULL, and the name "x".
    let sized = |size: usize| Loose { rest: [("x".into(), json!("x".repeat(size - 10)))].into(), ..Loose::default() };
    assert_eq!(kind(sized(400 * 1024 + 1).to_item()), ErrorKind::InvalidItem);
    sized(400 * 1024).to_item().unwrap();
    // The engines count a little differently.
    db.put(&sized(395 * 1024)).await.unwrap();
}

#[tokio::test]
async fn a_key_that_is_empty_or_too_long_is_refused() {
    let (db, wire) = support::uncreated::<App>();
    let cases = [
        (Ticket { org: "o".repeat(2045), ..ticket(1) }, "pk"),
        (Ticket { team: "#".repeat(338), ..ticket(1) }, "sk"),
        (Ticket { title: "t".repeat(1021), ..ticket(1) }, "gsk"),
        (Ticket { owner: Some("o".repeat(2049)), ..ticket(1) }, "owner"),
        (Ticket { owner: Some(String::new()), ..ticket(1) }, "owner"),
    ];
    for (ticket, attribute) in &cases {
        let error = db.put(ticket).await.unwrap_err();
        assert_eq!((error.kind(), error.attribute()), (ErrorKind::InvalidKey, Some(*attribute)), "{error}");
    }
    assert_eq!(kind(db.get(&cases[0].0).await), ErrorKind::InvalidKey);
    assert_eq!(kind(db.delete(&cases[1].0).await), ErrorKind::InvalidKey);
    assert_eq!(kind(db.query(Ticket::by_owner("")).all().await), ErrorKind::InvalidKey);
    assert_eq!(kind(db.query(Ticket::primary("o").team("t").id(1000)).all().await), ErrorKind::InvalidKey);
    assert!(wire.take().is_empty());
    Ticket { owner: Some("o".repeat(2048)), title: "t".repeat(1020), ..ticket(1) }.to_item().unwrap();
}

#[tokio::test]
async fn an_error_names_its_place_and_shows_no_value() {
    let db = support::db::<Values>().await;
    let secret = json!({"S": "hunter2"});
    let cases = [
        ("signed", secret.clone(), "signed"),
        ("unsigned", json!({"N": "-2000002"}), "unsigned"),
        ("colour", secret.clone(), "colour"),
        ("jiff", secret.clone(), "jiff"),
        ("list", json!({"L": [{"N": "1"}, secret]}), "list[1]"),
        ("list", json!({"L": [{"N": "2000002"}]}), "list[0]"),
        ("tree", json!({"M": {"List": {"L": [secret]}}}), "tree.List[0]"),
        ("tagged", json!({"L": [{"M": {"kind": secret}}]}), "tagged[0]"),
    ];
    for (name, value, path) in cases {
        let mut item = Sample { text: "hunter2".into(), ..Sample::default() }.to_item().unwrap();
        item.extend(support::item(json!({ name: value })));
        support::put_raw(&db, item.clone()).await;
        let errors = [
            ("get", db.get(Sample::key(0)).await.unwrap_err()),
            ("query", db.query(Sample::primary(0)).all().await.unwrap_err()),
            ("scan", db.scan::<ValuesItem>().all().await.unwrap_err()),
            ("from_item", Sample::from_item(item).unwrap_err()),
        ];
        for (operation, error) in errors {
            assert!(
                error.to_string().starts_with(&format!("{operation} Sample (\"000\"): attribute `{path}")),
                "{error}"
            );
            assert!(!logged(&error).contains("hunter2") && !logged(&error).contains("2000002"), "{error}");
        }
    }
    let mut item = Styled::default().to_item().unwrap();
    item.insert("both".into(), AttributeValue::S("hunter2".into()));
    let error = Styled::from_item(item).unwrap_err();
    assert_eq!((logged(&error).contains("hunter2"), error.sensitive_detail()), (false, Some("hunter2 is no number")));

    let error = db.create(&Sample::default()).await.unwrap_err();
    assert_eq!((error.kind(), logged(&error).contains("hunter2")), (ErrorKind::AlreadyExists, false));
}

#[tokio::test]
async fn a_refusal_keeps_the_error_of_the_sdk() {
    let (db, _wire) = support::uncreated::<App>();
    let error = db.get(ticket(1)).await.unwrap_err();
    assert_eq!(
        (error.kind(), error.operation(), error.entity()),
        (ErrorKind::TableNotFound, Some("get"), Some("Ticket"))
    );
    assert!(error.to_string().contains(&format!("table is `{}` in ", db.table_name())), "{error}");
    let source = error.source().unwrap().downcast_ref::<SdkError<aws_sdk_dynamodb::Error>>().unwrap();
    assert!(matches!(source.as_service_error(), Some(aws_sdk_dynamodb::Error::ResourceNotFoundException(_))));
}

#[tokio::test]
async fn a_reply_that_fails_its_checksum_is_read_again_and_never_used() {
    let (db, wire) = support::wired::<App>().await;
    let row = Ticket { title: "t".repeat(1000), ..ticket(1) };
    db.put(&row).await.unwrap();
    wire.take();
    wire.next([Fate::CorruptReply, Fate::Pass, Fate::CorruptReply]);
    assert_eq!(db.get(&row).await.unwrap().as_ref(), Some(&row));
    assert_eq!(db.query(Ticket::primary("u1")).all().await.unwrap(), [row]);
    assert_eq!(wire.operations(), ["GetItem", "GetItem", "Query", "Query"]);

    wire.script(|_| Fate::CorruptReply);
    let error = db.scan::<Ticket>().all().await.unwrap_err();
    assert!(error.kind() == ErrorKind::Service && error.to_string().contains("crc32"), "{error}");
}

#[tokio::test]
async fn a_reply_of_the_wrong_shape_is_an_error_and_not_an_empty_result() {
    let (db, wire) = support::uncreated::<App>();
    let replies = [
        json!({}),
        json!([]),
        json!({"Items": {}}),
        json!({"Items": [1]}),
        json!({"Items": [{}]}),
        json!({"Items": [{"pk": {"S": 1}}]}),
        json!({"Items": [], "LastEvaluatedKey": []}),
    ];
    for reply in replies {
        wire.next([Fate::Reply(reply.clone())]);
        assert!(db.query(Ticket::primary("u1")).all().await.is_err(), "{reply}");
    }
}

/// Replaces one value somewhere inside `json`.
fn damage(rng: &mut Rng, json: &mut Value) {
    let mut children: Vec<&mut Value> = match json {
        Value::Object(members) => members.values_mut().collect(),
        Value::Array(elements) => elements.iter_mut().collect(),
        _ => Vec::new(),
    };
    if !children.is_empty() && rng.u8(..6) > 0 {
        let child = children.swap_remove(rng.usize(..children.len()));
        return damage(rng, child);
    }
    let deep = (0..50).fold(json!({"NULL": true}), |inner, _| json!({ "L": [inner] }));
    let junk = json!([
        null, 1, "", "é", "1e999999999999", "-", "9".repeat(60), [], {}, [[]], deep, {"S": "a", "N": "1"}, {"X": 1},
        {"N": "x"}, {"B": "!"}, {"SS": []}, {"NS": [1]}, {"M": {"": {}}}, {"L": [{"N": "2147483647"}, {"N": "366"}]},
        {"NULL": false}, {"S": "0000-00-00T00:00:00é"},
    ]);
    *json = pick(rng, junk.as_array().unwrap());
}

#[tokio::test]
async fn a_damaged_item_never_panics_and_reads_alike_by_both_back_ends() {
    let ((db, wire), mut rng, mut refused) = (support::uncreated::<Values>(), Rng::with_seed(1), 0);
    for _ in 0..400 {
        let mut item = support::json(&Sample::random(&mut rng, 1).to_item().unwrap());
        damage(&mut rng, &mut item);
        wire.next([Fate::Reply(json!({ "Items": [item] }))]);
        let from_bytes = db.query(Sample::primary(1)).first().await;
        refused += usize::from(from_bytes.is_err());
        // The SDK reads a few of these more leniently than they deserve.
        if let (Ok(Some(read)), Ok(typed)) = (from_bytes, serde_json::from_value::<serde_dynamo::Item>(item.clone())) {
            assert_eq!(Sample::from_item(typed.into()).unwrap(), read, "{item}");
        }
    }
    assert!((200..400).contains(&refused), "{refused}");
}
