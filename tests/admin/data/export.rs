use std::io::Read;

use dynamo_model::{ErrorKind, admin};
use serde_json::{Value, json};
use support::Fate;

use super::club::*;

fn every_type() -> Value {
    let scalars = json!({
        "s": { "S": "\"é\\\n\r\u{0}\u{2028}🦀}]" },
        "empty": { "S": "" },
        "n": { "N": "-1234567890123456789012345678.9012345678" },
        "b": { "B": "AP8K" },
        "nothing": { "B": "" },
        "yes": { "BOOL": true },
        "no": { "BOOL": false },
        "null": { "NULL": true },
        "ss": { "SS": ["a", "b"] },
        "ns": { "NS": ["1", "2.5"] },
        "bs": { "BS": ["AA==", "/w=="] },
    });
    let mut all = scalars.clone();
    all["l"] = json!({ "L": scalars.as_object().unwrap().values().collect::<Vec<_>>() });
    all["m"] = json!({ "M": scalars });
    all["hollow"] = json!({ "L": [{ "L": [] }, { "M": {} }] });
    all["deep"] = (0..31).fold(json!({ "B": "AQ==" }), |inner, _| json!({ "L": [inner] }));
    all
}

#[tokio::test]
async fn export_then_import_gives_an_equal_table() {
    let source = support::db::<Club>().await;
    source.create(&mailed("a", "a@x")).await.unwrap();
    let large = json!({ "large": { "S": "\u{1}".repeat(390_000) } });
    let notes = (0..4).map(|id| edited(&Note { id: id.to_string(), text: String::new() }, large.clone()));
    fill(&source, notes).await;
    fill(
        &source,
        [edited(&member("b"), every_type()), unindexed(&Member { expires: Some(yesterday()), ..member("c") })],
    )
    .await;
    let expected = contents(&source).await;
    for gzip in [false, true] {
        let mut file = Vec::new();
        let export = admin::export(&source, &mut file).segments(if gzip { 3 } else { 1 });
        assert_eq!(if gzip { export.gzip() } else { export }.await.unwrap(), 8);
        assert_eq!(file.starts_with(b"\x1f\x8b"), gzip);
        let copy = support::db::<Club>().await;
        let report = admin::import(&copy, &file[..]).await.unwrap();
        assert_eq!((report.written, report.markers), (7, 1));
        assert!(contents(&copy).await == expected);
    }
}

#[tokio::test]
async fn each_line_is_an_item_as_in_an_export_to_s3_and_faults_can_be_restored() {
    let source = support::db::<Club>().await;
    fill(&source, repairable().into_iter().chain(unrepairable())).await;
    let mut file = Vec::new();
    admin::export(&source, &mut file).await.unwrap();
    let lines = str::from_utf8(&file).unwrap().lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut items: Vec<_> = lines.map(|line| line["Item"].clone()).collect();
    items.sort_by_key(|item| item["PK"]["S"].as_str().map(String::from));
    assert_eq!(items, contents(&source).await);

    let copy = support::db::<Club>().await;
    admin::import(&copy, &file[..]).unchecked().await.unwrap();
    assert_eq!(contents(&copy).await, items);
}

#[tokio::test]
async fn a_failed_export_leaves_no_whole_gzip_file() {
    let (db, wire) = support::wired::<Club>().await;
    fill(&db, repairable()).await;
    wire.next([Fate::Edit(json!({ "TableName": db.table_name(), "Limit": 2 }), Box::new(|_| ())), Fate::refuse("No")]);
    let mut file = Vec::new();
    assert_eq!(admin::export(&db, &mut file).segments(1).gzip().await.unwrap_err().kind(), ErrorKind::Service);
    flate2::read::GzDecoder::new(&file[..]).read_to_end(&mut Vec::new()).unwrap_err();

    wire.next([Fate::Reply(json!({}))]);
    assert_eq!(admin::export(&db, Vec::new()).segments(1).await.unwrap_err().kind(), ErrorKind::Service);

    let mut full = [0; 10];
    assert_eq!(admin::export(&db, &mut full[..]).await.unwrap_err().kind(), ErrorKind::Io);
}
