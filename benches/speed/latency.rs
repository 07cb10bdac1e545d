//! Work of many requests, when each reply takes 5 ms.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use aws_sdk_dynamodb::types::AttributeValue;
use dynamo_model::{Entity, Table};

use crate::case::World;
use crate::reads::{batch_reply, sdk_batch_get};
use crate::shapes::{Flat, GROUP, page, rows_of, samples};
use crate::writes::{facade_batch_put, sdk_batch_put};

const LATENCY: Duration = Duration::from_millis(5);
const COUNT: usize = 10_000;

#[derive(Table)]
#[dynamo(name = "forest", pk = "id", gsi(name = "children", pk = "parent"), entities(Node))]
struct Forest;

#[derive(Debug, PartialEq, serde::Deserialize, Entity)]
#[dynamo(table = Forest, pk = "{id}", gsi(by_parent, name = "children", pk = "{parent}"))]
#[dynamo(tree(id = id, parent = parent, index = by_parent))]
struct Node {
    id: String,
    parent: Option<String>,
}

/// The best of `runs` times, in milliseconds.
fn time<T: PartialEq>(world: &World, runs: usize, expected: &T, work: impl AsyncFn() -> T) -> f64 {
    let run = |_| {
        let start = Instant::now();
        let result = world.runtime.block_on(work());
        let time = start.elapsed().as_secs_f64() * 1e3;
        assert!(result == *expected, "a side gives another result");
        time
    };
    (0..runs).map(run).fold(f64::INFINITY, f64::min)
}

/// What follows each `lead` in a request, up to the end of its string.
fn after<'a>(request: &'a [u8], lead: &'a str) -> impl Iterator<Item = &'a str> {
    std::str::from_utf8(request).unwrap().split(lead).skip(1).map(|rest| rest.split('"').next().unwrap())
}

fn row(work: &str, ours: f64, sequential: f64, facade: Option<f64>) -> String {
    let facade = facade.map_or(String::new(), |facade| format!("{facade:.0}"));
    format!("| {work} | {ours:.0} | {sequential:.0} | {:.1} | {facade} |\n", sequential / ours)
}

pub fn table(world: &'static World) -> String {
    let values = samples::<Flat>(COUNT);
    let head =
        "| With 5 ms latency, in ms | dynamo-model | SDK loop | Ratio | dynamodb-facade |\n|---|--:|--:|--:|--:|\n";
    [head.into(), write(world, &values), read(world, &values), descend(world)].concat()
}

fn write(world: &World, values: &[Flat]) -> String {
    world.canned.answer(LATENCY, |_| r#"{"UnprocessedItems":{}}"#.into());
    let ours = time(world, 5, &(), async || world.db.batch_put(values).await.unwrap());
    let sequential = time(world, 1, &(), async || {
        for chunk in values.chunks(25) {
            sdk_batch_put(&world.client, chunk).await;
        }
    });
    row("batch write of 10,000", ours, sequential, Some(time(world, 5, &(), async || facade_batch_put(values).await)))
}

fn read(world: &World, values: &Vec<Flat>) -> String {
    let ids: Vec<String> = values.iter().map(|value| value.id.clone()).collect();
    // Both sides ask for the keys in hundreds, so the first key of a request decides its reply.
    let replies = ids.chunks(100).zip(rows_of(values).chunks(100).map(batch_reply).collect::<Vec<_>>());
    let replies: HashMap<String, support::Body> = replies.map(|(ids, reply)| (ids[0].clone(), reply.into())).collect();
    world.canned.answer(LATENCY, move |request| replies[after(request, "FLAT#").next().unwrap()].clone());
    let ours = time(world, 5, values, async || {
        world.db.batch_get(ids.iter().map(|id| Flat::key(GROUP, id))).await.unwrap().into_iter().flatten().collect()
    });
    let sequential = time(world, 1, values, async || {
        let mut all = Vec::new();
        for chunk in ids.chunks(100) {
            all.extend(sdk_batch_get(&world.client, chunk).await);
        }
        all
    });
    row("batch get of 10,000", ours, sequential, None)
}

/// Node n has the children 10n + 1 to 10n + 10.
fn descend(world: &World) -> String {
    let node =
        |id: usize| Node { id: format!("node-{id}"), parent: id.checked_sub(1).map(|id| format!("node-{}", id / 10)) };
    world.canned.answer(LATENCY, move |request| {
        let parent: usize = after(request, "node-").next().unwrap().parse().unwrap();
        let json = |id| support::json(&node(id).to_item().unwrap()).to_string();
        match after(request, "\"Key\"").next() {
            Some(_) => format!(r#"{{"Item":{}}}"#, json(parent)).into(),
            None => page(&Vec::from_iter((10 * parent + 1..=(10 * parent + 10).min(COUNT)).map(json))).into(),
        }
    });
    let expected: Vec<Node> = (1..=COUNT).map(node).collect();
    let db = world.db.table::<Forest>();
    let ours = time(world, 2, &expected, async || db.descendants(Node::key("node-0")).all().await.unwrap());
    let sequential = time(world, 1, &expected, async || {
        let (mut all, mut parents) = (Vec::new(), VecDeque::from(["node-0".to_owned()]));
        while let Some(parent) = parents.pop_front() {
            let query = world
                .client
                .query()
                .table_name("forest")
                .index_name("children")
                .key_condition_expression("parent = :p");
            let items =
                query.expression_attribute_values(":p", AttributeValue::S(parent)).send().await.unwrap().items.unwrap();
            let children: Vec<Node> = serde_dynamo::from_items(items).unwrap();
            parents.extend(children.iter().map(|child| child.id.clone()));
            all.extend(children);
        }
        all
    });
    row("descendants, 10,000 nodes", ours, sequential, None)
}
