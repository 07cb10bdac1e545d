use std::io::{self, Read, Write};

use dynamo_model::admin::{self, ImportReport};
use dynamo_model::{Db, Entity, ErrorKind, Item, Result};
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use support::Fate;

use super::club::*;

fn note(id: &str, text: &str) -> Item {
    Note { id: id.into(), text: text.into() }.to_item().unwrap()
}

fn lines(items: impl IntoIterator<Item = Item>) -> String {
    items.into_iter().map(|item| format!("{}\n", json!({ "Item": support::json(&item) }))).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn notes() -> [Value; 2] {
    [note("a", "é \"}],"), note("b", "🦀\\")].each_ref().map(support::json)
}

/// Checks the input with no server.
async fn check(input: impl Read + Send) -> Result<ImportReport> {
    let (db, wire) = support::uncreated::<Club>();
    let report = admin::import(&db, input).dry_run().await;
    assert_eq!(wire.operations(), [""; 0]);
    report
}

async fn refusal(input: impl Read + Send) -> String {
    check(input).await.unwrap_err().to_string()
}

#[tokio::test]
async fn every_format_and_encoding_gives_the_same_items() {
    let [a, b] = notes();
    let [first, second] = [&a, &b].map(|item| json!({ "Item": item }).to_string());
    let scan = format!("{:#}", json!({ "Count": 2, "Items": [a, b], "ConsumedCapacity": null }));
    let facets = json!([{ "FacetName": "none" }, { "TableData": [a, b] }]);
    let table = json!({ "TableName": "any", "TableData": [a], "TableFacets": facets, "Other": { "Items": [1] } });
    let inputs: [Vec<u8>; 8] = [
        format!("{first}\n{second}").into(),
        format!("\u{feff}{first}\r\n\r\n  \r\n{second}\r\n\r\n").into(),
        [gzip(&format!("\u{feff}{first}\n")), gzip(&second)].concat(),
        scan.clone().into(),
        format!("\u{feff}{scan}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("{}{}", json!({ "Items": [a], "NextToken": "x" }), json!({ "Items": [b] })).into(),
        format!("{:#}", json!({ "ModelName": "m", "DataModel": [table] })).into(),
        gzip(&json!({ "DataModel": [{ "TableData": [a, b], "TableFacets": null }] }).to_string()),
    ];
    for (position, input) in inputs.iter().enumerate() {
        let db = support::db::<Club>().await;
        assert_eq!(admin::import(&db, &input[..]).await.unwrap().written, 2, "input {position}");
        assert_eq!(contents(&db).await, notes(), "input {position}");
    }
    assert_eq!(check(&gzip("")[..]).await.unwrap().written, 0);
}

#[tokio::test]
async fn one_table_of_a_workbench_model_is_picked_by_name() {
    let [a, b] = notes();
    let model =
        format!(r#"{{"DataModel":[{{"TableName":"one","TableData":[{a}]}},{{"TableName":"two","TableData":[{b}]}}]}}"#);
    assert!(refusal(model.as_bytes()).await.contains("second table"));
    let db = support::db::<Club>().await;
    let error = admin::import(&db, model.as_bytes()).source_table("three").await.unwrap_err();
    assert!(error.to_string().ends_with(r#"no Workbench table "three", but ["one", "two"]"#), "{error}");
    admin::import(&db, model.as_bytes()).source_table("two").await.unwrap();
    assert_eq!(contents(&db).await, [b]);
}

#[tokio::test]
async fn a_bad_item_is_refused_with_its_line_and_cause() {
    let with = |edits| lines([edited(&member("m"), edits)]);
    let raw = |value: &str| format!(r#"{{"Item":{{"PK":{{"S":"NOTE#n"}},"SK":{{"S":"NOTE"}},"x":{value}}}}}"#);
    let nested = |depth| raw(&format!(r#"{}{{"N":"1"}}{}"#, r#"{"L":["#.repeat(depth), "]}".repeat(depth)));
    let cases = [
        (with(json!({ "visits": { "S": "many" } })), "attribute `visits`: expected"),
        (with(json!({ "id": { "S": "other" } })), "contradicts the key"),
        (with(json!({ "SK": { "S": "OTHER" } })), "fits no entity"),
        (with(json!({ "SK": null })), "lacks the model's table key"),
        (with(json!({ "G2PK": { "N": "1" } })), "attribute `G2PK`: the key is S, not N"),
        (with(json!({ "G1SK": { "S": "x".repeat(1025) } })), "DynamoDB allows 1024"),
        (with(json!({ "x": { "S": "x".repeat(410_000) } })), "400 KB"),
        (raw(r#"{"N":"1,5"}"#), "attribute `x`"),
        (raw(r#"{"SS":[]}"#), "a set cannot be empty"),
        (raw(r#"{"NS":["1","1.0"]}"#), "a member twice"),
        (raw(r#"{"B":"!"}"#), "base64"),
        (raw(r#""plain""#), "malformed DynamoDB JSON"),
        (nested(32), "32 levels"),
        (nested(100_000), "32 levels"),
        (r#"{"PK":{"S":"NOTE#n"}}"#.into(), r#"no "Item""#),
        ("{\"Item\":{\"PK\":{\"S\":\"NO\n{}".into(), "ends inside a string"),
        (r#"{"Items":[{"PK":{"S":"NOTE#n"}"#.into(), "cut off"),
        ("PK,SK".into(), "expected a JSON object, found `P`"),
    ];
    for (bad, cause) in cases {
        let message = refusal(format!("{}\r\n{bad}", lines([note("a", "")])).as_bytes()).await;
        assert!(message.starts_with("import: line 3: ") && message.contains(cause), "{cause}: {message}");
    }
    let scan = format!("{:#}", json!({ "Items": [notes()[0], { "PK": { "S": "x" } }] }));
    assert!(refusal(scan.as_bytes()).await.contains("line 14: "));
}

#[tokio::test]
async fn it_stops_at_a_bad_item_unless_told_to_skip_it() {
    let db = support::db::<Club>().await;
    let input = lines([note("a", ""), edited(&member("m"), json!({ "visits": { "N": "-1" } })), note("b", "")]);
    assert_eq!(admin::import(&db, input.as_bytes()).await.unwrap_err().kind(), ErrorKind::InvalidItem);
    assert_eq!(contents(&db).await, [support::json(&note("a", ""))]);

    let mut bad = Vec::new();
    let import = admin::import(&db, input.as_bytes()).skip_bad(|line, error| bad.push((line, error.clone())));
    let report = import.await.unwrap();
    assert_eq!((report.written, report.unchanged, report.skipped), (1, 1, 1));
    assert_eq!((bad.len(), bad[0].0, bad[0].1.attribute()), (1, 2, Some("visits")));
}

#[tokio::test]
async fn nothing_is_overwritten_unless_told_and_then_the_last_wins() {
    let db = support::db::<Club>().await;
    fill(&db, [note("a", "stored")]).await;
    let input = lines((0..40).map(|round| note("a", &round.to_string())));
    let error = admin::import(&db, input.as_bytes()).await.unwrap_err();
    assert_eq!((error.kind(), error.to_string().contains("line 1: ")), (ErrorKind::AlreadyExists, true));
    assert_eq!(contents(&db).await, [support::json(&note("a", "stored"))]);
    assert_eq!(admin::import(&db, input.as_bytes()).overwrite().await.unwrap().written, 40);
    assert_eq!(contents(&db).await, [support::json(&note("a", "39"))]);
}

#[tokio::test]
async fn markers_follow_the_items() {
    async fn load(db: &Db<Club>, members: &[Member]) -> Result<ImportReport> {
        let items = members.iter().map(|member| member.to_item().unwrap()).chain([marker("stale", "nobody")]);
        admin::import(db, lines(items).as_bytes()).overwrite().await
    }
    let db = support::db::<Club>().await;
    let error = load(&db, &[mailed("a", "one"), mailed("b", "one")]).await.unwrap_err();
    assert_eq!((error.kind(), error.to_string().contains("line 2: ")), (ErrorKind::NotUnique, true));
    load(&db, &[mailed("a", "two"), Member { expires: Some(yesterday()), ..mailed("c", "two") }]).await.unwrap();
    let items = contents(&db).await;
    assert_eq!((items.len(), &items[0]), (3, &support::json(&marker("two", "a"))));
    // One line gives up a value, and the next takes it.
    load(&db, &[mailed("a", "three"), mailed("b", "two")]).await.unwrap();
    assert!(contents(&db).await.contains(&support::json(&marker("two", "b"))));
    assert_clean(&db).await;
}

#[tokio::test]
async fn a_lost_reply_is_not_taken_for_an_existing_item() {
    let (db, wire) = support::wired::<Club>().await;
    once(&wire, "PutItem", Fate::LoseReply);
    assert_eq!(admin::import(&db, lines([note("a", "")]).as_bytes()).await.unwrap().written, 1);
}

#[tokio::test]
async fn a_gzip_file_that_is_cut_off_anywhere_or_damaged_is_refused() {
    let mut file = gzip(&lines((0..20).map(|id| note(&id.to_string(), "text"))));
    let (db, _wire) = support::uncreated::<Club>();
    for length in 1..file.len() {
        let error = admin::import(&db, &file[..length]).dry_run().await.unwrap_err();
        assert!(error.to_string().ends_with("the gzip file is cut off"), "{length}: {error}");
    }
    let checksum = file.len() - 6;
    file[checksum] ^= 1;
    assert!(refusal(&file[..]).await.contains("the gzip file is damaged"));
}

#[tokio::test]
async fn a_line_of_a_gigabyte_is_refused_after_its_first_megabytes() {
    const LENGTH: u64 = 1 << 30;
    for (start, filler) in [(r#"{"Item":{"a":{"S":""#, b'x'), (r#"{"Other":"#, b'['), (r#"{"Item":"#, b' ')] {
        let mut rest = io::repeat(filler).take(LENGTH);
        let message = refusal(start.as_bytes().chain(&mut rest)).await;
        assert!(message.contains("line 1: a value runs on for more than 16 MB"), "{message}");
        assert!(LENGTH - rest.limit() < 17 << 20);
    }
}

#[tokio::test]
async fn one_large_document_is_written_while_it_is_read() {
    let (db, wire) = support::wired::<Club>().await;
    let items = Vec::from_iter((0..300).map(|id| support::json(&note(&id.to_string(), &"x".repeat(4000)))));
    for document in [json!({ "Items": items }), json!({ "DataModel": [{ "TableFacets": [{ "TableData": items }] }] })] {
        let mut input = io::Cursor::new(document.to_string());
        wire.script(|_| Fate::refuse("AccessDeniedException"));
        assert_eq!(admin::import(&db, &mut input).await.unwrap_err().kind(), ErrorKind::Service);
        assert!(input.position() < 300_000);
    }
}
