//! A batch get gives `None` only for a key that was read.

use dynamo_model::ErrorKind::Throttled;
use serde_json::{Value, json};
use support::{Fate, Sent};

use crate::fixture::kind;
use crate::model::*;

/// The server gets the request without the keys that are `left`, which come back unprocessed.
fn leave(sent: &Sent, left: impl FnMut(&&Value) -> bool) -> Fate {
    let (table, request) = sent.body["RequestItems"].as_object().unwrap().iter().next().unwrap();
    let (left, taken): (Vec<_>, Vec<_>) = request["Keys"].as_array().unwrap().iter().partition(left);
    let unprocessed = if left.is_empty() { json!({}) } else { json!({ table: { "Keys": left } }) };
    if taken.is_empty() {
        return Fate::Reply(json!({ "Responses": { table: [] }, "UnprocessedKeys": unprocessed }));
    }
    let request = json!({ "RequestItems": { table: { "Keys": taken } } });
    Fate::Edit(request, Box::new(|reply| reply["UnprocessedKeys"] = unprocessed))
}

#[tokio::test]
async fn unprocessed_keys_are_asked_for_again_and_each_position_gets_its_item() {
    let (db, wire) = support::wired::<Work>().await;
    db.batch_put((0..200).map(note)).await.unwrap();
    wire.take();
    let mut rng = fastrand::Rng::with_seed(3);
    // Some are asked for twice, and some do not exist.
    let ids: Vec<u32> = (0..300).map(|_| rng.u32(..250)).collect();
    wire.script(move |sent| leave(sent, |_| rng.u8(..10) < 3));
    let found = db.batch_get(ids.iter().map(|&id| Note::key(id))).await.unwrap();
    assert_eq!(found, Vec::from_iter(ids.iter().map(|&id| (id < 200).then(|| note(id)))));
    assert!(wire.take().len() > 4);
}

#[tokio::test]
async fn a_key_that_is_never_processed_is_an_error_that_names_it() {
    let (db, wire) = support::wired::<Work>().await;
    db.batch_put((0..3).map(note)).await.unwrap();
    wire.script(|sent| leave(sent, |key| key["PK"]["S"] == "NOTE#1"));
    let result = db.batch_get((0..3).map(Note::key)).await;
    assert!(result.as_ref().is_err_and(|error| error.to_string().contains("NOTE#1")), "{result:?}");
    assert_eq!(kind(result), Throttled);
}
