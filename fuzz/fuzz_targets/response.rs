//! The library's JSON reader gives the rows that serde_json and `from_item` give.
//!
//! The input is the body of a scan's reply. Its items are always read as the images of a Lambda payload, which takes
//! the same reader without the SDK's cost, and now and then through the SDK's client too.

#![no_main]

use std::fmt::{Debug, Write};

use dynamo_model::events::{Change, from_lambda};
use dynamo_model::{Item, Result, Rows};
use dynamo_model_fuzz::model::{Order, ShopItem};
use dynamo_model_fuzz::server::SERVER;
use dynamo_model_fuzz::{one_in, reference};
use futures_util::StreamExt;

/// A record, up to its image.
const RECORD: &str = r#"{"eventName":"INSERT","dynamodb":{"SequenceNumber":"1","Keys":{"pk":{"S":"C#a"},"sk":{"S":"O#001"}},"NewImage":"#;

/// Of several faults in a row, the order of its attributes decides which is named, so only the failure is compared.
#[track_caller]
fn agree<V: Rows + Debug + PartialEq>(read: impl IntoIterator<Item = Result<V>>, items: &[(&str, Item)]) {
    let read = Vec::from_iter(read);
    let expected = Vec::from_iter(items.iter().filter_map(|(_, item)| V::identify(item.clone()).transpose()));
    let is_same = read.iter().map(|row| row.as_ref().ok()).eq(expected.iter().map(|row| row.as_ref().ok()));
    assert!(is_same, "read {read:?}\nexpected {expected:?}");
}

fn images<V: Rows>(payload: &str) -> impl Iterator<Item = Result<V>> {
    from_lambda::<V>(payload.as_bytes()).unwrap().into_iter().map(|event| match event?.change {
        Change::Insert { new: Some(new) } => Ok(new),
        _ => panic!("each record inserts an image"),
    })
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let items = reference::page(body);
    if let Some(items) = &items {
        let mut payload = String::from(r#"{"Records":["#);
        for (position, (text, _)) in items.iter().enumerate() {
            write!(payload, "{}{RECORD}{text}}}}}", if position == 0 { "" } else { "," }).unwrap();
        }
        payload.push_str("]}");
        agree(images::<ShopItem>(&payload), items);
        agree(images::<Order>(&payload), items);
    } else {
        _ = from_lambda::<ShopItem>(body);
        for rest in body.splitn(2, |&byte| byte == b'[').skip(1) {
            let payload = [br#"{"Records":["#, RECORD.as_bytes(), rest].concat();
            _ = (from_lambda::<ShopItem>(&payload), from_lambda::<Order>(&payload));
        }
    }
    if one_in(32, body) {
        let (rows, _) = SERVER.run(Some(body), SERVER.db.scan::<ShopItem>().stream().collect::<Vec<_>>());
        items.inspect(|items| agree(rows, items));
    }
});
