//! Peak memory: of one page beside the peers, and of a long stream. It is a program of its own because counting
//! allocations would distort times.

#[allow(dead_code, reason = "only the flat shape is measured here")]
#[path = "speed/shapes.rs"]
mod shapes;

use std::time::{Duration, Instant};

use aws_sdk_dynamodb::types::AttributeValue;
use dynamo_model::Db;
use futures_util::TryStreamExt;
use modyne::Aggregate;
use shapes::{Bench, Flat, GROUP, Modyne, TABLE, filling, page, rows_of, samples};
use support::Canned;
use tokio::runtime::Runtime;

/// The most megabytes that `work` holds at once, after a first run that warms the client's caches.
fn peak<T: PartialEq>(runtime: &Runtime, expected: &T, work: impl AsyncFn() -> T) -> f64 {
    assert!(runtime.block_on(work()) == *expected, "a side gives another result");
    allocation_counter::measure(|| drop(runtime.block_on(work()))).bytes_max as f64 / 1e6
}

fn main() {
    let (runtime, canned) =
        (tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap(), Canned::default());
    let (client, values) = (canned.client(), filling::<Flat>(1024 * 1024));
    let (db, modyne) = (Db::<Bench>::new(client.clone()), Modyne(client.clone()));

    // Each reply is a fresh copy, as from a network, so that it counts.
    let reply = page(&rows_of(&values));
    canned.answer(Duration::ZERO, move |_| reply.clone().into());
    let ours = peak(&runtime, &values, async || db.query(Flat::primary(GROUP)).all().await.unwrap());
    let with_modyne = peak(&runtime, &values, async || {
        let query = modyne::model::Query::<modyne::keys::Primary>::new(modyne::expr::KeyCondition::in_partition(GROUP));
        let mut all = Vec::<Flat>::new();
        all.reduce(query.execute(&modyne).await.unwrap().items.unwrap()).unwrap();
        all
    });
    let with_serde = peak(&runtime, &values, async || {
        let query = client.query().table_name(TABLE).key_condition_expression("PK = :pk");
        let output = query.expression_attribute_values(":pk", AttributeValue::S(GROUP.into())).send().await.unwrap();
        serde_dynamo::from_items(output.items.unwrap()).unwrap()
    });
    println!("| Peak memory, in MB | dynamo-model | modyne | SDK + serde_dynamo | Ratio |\n|---|--:|--:|--:|--:|");
    println!(
        "| query 1 MB, flat | {ours:.2} | {with_modyne:.2} | {with_serde:.2} | {:.2} |\n",
        with_modyne.min(with_serde) / ours
    );

    println!("| Items streamed | Peak MB | Time in ms |\n|--:|--:|--:|");
    let last = page(&rows_of(&samples::<Flat>(2500)));
    let more = last.replacen('{', r#"{"LastEvaluatedKey":{"PK":{"S":"GROUP#acme"},"SK":{"S":"FLAT#0"}},"#, 1);
    for count in [100_000, 1_000_000] {
        let (last, more, mut pages) = (last.clone(), more.clone(), (1..=count / 2500).cycle());
        canned.answer(Duration::ZERO, move |_| {
            if pages.next() == Some(count / 2500) { last.clone() } else { more.clone() }.into()
        });
        let start = Instant::now();
        let peak = peak(&runtime, &count, async || {
            db.query(Flat::primary(GROUP)).stream().try_fold(0, async |seen, _| Ok(seen + 1)).await.unwrap()
        });
        println!("| {count} | {peak:.2} | {:.0} |", start.elapsed().as_secs_f64() * 1e3 / 2.0);
    }
}
