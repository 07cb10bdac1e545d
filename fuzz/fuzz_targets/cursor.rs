//! A cursor from a client is refused before any request, or starts inside its query.
//!
//! The input is a digit that picks a query, and the JSON of a cursor. It is given that query's fingerprint, as anyone
//! who holds a readable cursor can do.

#![no_main]

use std::sync::LazyLock;

use base64_simd::URL_SAFE_NO_PAD;
use dynamo_model::{Cursor, ErrorKind, Item, Result};
use dynamo_model_fuzz::model::{Order, Stage};
use dynamo_model_fuzz::reference;
use dynamo_model_fuzz::server::SERVER;
use serde_json::Value;

const QUERIES: usize = 4;

/// A result of every query, and more to come.
const PAGE: &str = r#"{"LastEvaluatedKey":{"pk":{"S":"C#a"},"sk":{"S":"O#005"}},"Items":[{
    "pk":{"S":"C#a"},"sk":{"S":"O#005"},"id":{"N":"5"},"stage":{"S":"DO"},"gpk":{"S":"STAGE#DO"},"rank":{"N":"1"},
    "spk":{"S":"ALL#0"},"ssk":{"S":"a#005"}}]}"#;

async fn next(query: usize, after: Option<Cursor>) -> Result<Option<Cursor>> {
    let db = &SERVER.db;
    let page = match query {
        0 => db.query(Order::primary("a").id_in(3..=20)).limit(1).after(after).page().await,
        1 => db.query(Order::by_rank(Stage::Do).rank_in(-5..=5)).descending().limit(1).after(after).page().await,
        2 => db.query(Order::everywhere()).limit(1).after(after).page().await,
        _ => db.scan::<Order>().parallel(2).limit(1).after(after).page().await,
    };
    page.map(|page| page.next)
}

/// The version and fingerprint of each query's cursors.
static HEADS: LazyLock<[Vec<u8>; QUERIES]> = LazyLock::new(|| {
    std::array::from_fn(|query| {
        let cursor = SERVER.run(Some(PAGE.as_bytes()), next(query, None)).0.unwrap().unwrap();
        URL_SAFE_NO_PAD.decode_to_vec(cursor.to_readable_text()).unwrap()[..5].into()
    })
});

/// Whether DynamoDB would take `start` in this request of the query.
fn is_inside(query: usize, start: &Item, request: &Value) -> bool {
    let text = |name| start.get(name).and_then(|value| value.as_s().ok()).map_or("", String::as_str);
    let is_bound = |name| {
        let values = request["ExpressionAttributeValues"].as_object();
        values.is_some_and(|values| values.values().any(|value| value["S"] == text(name)))
    };
    let rank = start.get("rank").and_then(|rank| rank.as_n().ok()?.parse::<f64>().ok());
    let has_key = (1..=2048).contains(&text("pk").len()) && (1..=1024).contains(&text("sk").len());
    has_key
        && match query {
            0 => start.len() == 2 && text("pk") == "C#a" && ("O#003"..="O#020").contains(&text("sk")),
            1 => start.len() == 4 && text("gpk") == "STAGE#DO" && rank.is_some_and(|rank| rank.abs() <= 5.0),
            2 => start.len() == 4 && is_bound("spk") && (1..=1024).contains(&text("ssk").len()),
            _ => start.len() == 2,
        }
}

fn resume(query: usize, text: &str) {
    let cursor = match Cursor::from_readable_text(text) {
        Ok(cursor) => cursor,
        Err(error) => return assert_eq!(error.kind(), ErrorKind::InvalidCursor, "{error}"),
    };
    assert_eq!(cursor.to_readable_text(), text);
    let (outcome, requests) = SERVER.run(None, next(query, Some(cursor)));
    match outcome {
        Ok(next) => assert_eq!(next, None),
        Err(error) => assert_eq!((error.kind(), requests.len()), (ErrorKind::InvalidCursor, 0), "{error}"),
    }
    for request in requests {
        let request: Value = serde_json::from_slice(&request).unwrap();
        if let Some(start) = request.get("ExclusiveStartKey") {
            assert!(is_inside(query, &reference::item(&start.to_string()).unwrap(), &request), "{request}");
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&digit, json)) = input.split_first() else { return };
    let query = usize::from(digit) % QUERIES;
    resume(query, &URL_SAFE_NO_PAD.encode_to_string([&HEADS[query], json].concat()));
    resume(query, &String::from_utf8_lossy(json));
});
