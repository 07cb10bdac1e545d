//! Random sequences of every write, against a model in plain Rust.

mod edits;
mod oracle;

use std::collections::HashSet;

use aws_sdk_dynamodb::types::AttributeValue;
use dynamo_model::{Db, Entity, ErrorKind, Locate, Result, Transaction, Write};
use fastrand::Rng;
use futures_util::future::BoxFuture;
use oracle::{Form, Oracle, Request};
use serde_json::Value;

use crate::fixture::{Clock, rows};
use crate::model::{Task, Work};

/// A write that is ready to be awaited, or the transaction that it joined.
enum Built<'a> {
    Alone(BoxFuture<'a, Result<Option<Task>>>),
    Joined(Transaction<'a, Work>),
}

fn finish<'a, K, R: Into<Option<Task>> + 'a>(
    mut write: Write<'a, Task, K, R>,
    request: &Request,
    transaction: Option<Transaction<'a, Work>>,
) -> Built<'a> {
    if let Some(limit) = request.below {
        write = write.when(Task::fields().priority.lt(limit));
    }
    if request.exactly_once {
        write = write.exactly_once();
    }
    match transaction {
        Some(transaction) => Built::Joined(transaction.with(write)),
        None if request.gives_old => Built::Alone(write.returning_old().into_future()),
        None => {
            let write = write.into_future();
            Built::Alone(Box::pin(async move { write.await.map(Into::into) }))
        }
    }
}

fn build<'a>(db: &Db<Work>, request: &'a Request, transaction: Option<Transaction<'a, Work>>) -> Built<'a> {
    match request.in_hand {
        true => build_on(db, &request.task, request, transaction),
        false => build_on(db, request.task.to_key(), request, transaction),
    }
}

fn build_on<'a>(
    db: &Db<Work>,
    target: impl Locate<Entity = Task>,
    request: &'a Request,
    transaction: Option<Transaction<'a, Work>>,
) -> Built<'a> {
    let edited = |update| request.edits.iter().fold(update, |update, edit| (edit.update)(update));
    match request.form {
        Form::Create => finish(db.create(&request.task).returning_new(), request, transaction),
        Form::Put => finish(db.put(&request.task).returning_new(), request, transaction),
        Form::Delete => finish(db.delete(target).returning_old(), request, transaction),
        Form::Update => finish(edited(db.update(target)), request, transaction),
        Form::Upsert => finish(edited(db.upsert(&request.task)), request, transaction),
        Form::Modify(_) => finish(db.modify(target, |task| request.modify(task)), request, transaction),
    }
}

/// Another program adds attributes to an item, at the top and inside a map.
async fn add_unknown(db: &Db<Work>, task: &Task) {
    let key = task.to_item().unwrap().into_iter().filter(|(name, _)| ["PK", "SK"].contains(&name.as_str()));
    let update = db.client().update_item().table_name(db.table_name()).set_key(Some(key.collect()));
    let update = update.update_expression("SET legacy = :yes, prefs.legacy = :yes");
    update.expression_attribute_values(":yes", AttributeValue::Bool(true)).send().await.unwrap();
}

/// The rows that have not expired. DynamoDB deletes the others when it will.
async fn live_rows(db: &Db<Work>, now: u64) -> Vec<Value> {
    let is_live = |row: &Value| row["expires"]["N"].as_str().is_none_or(|second| second.parse::<u64>().unwrap() > now);
    rows(db).await.into_iter().filter(is_live).collect()
}

/// Runs one sequence, and gives the kinds of error that it met.
async fn run(seed: u64, steps: usize) -> HashSet<ErrorKind> {
    let (db, clock) = Clock::on(&support::db::<Work>().await);
    let (mut rng, mut oracle, mut kinds) = (Rng::with_seed(seed), Oracle::default(), HashSet::new());
    for step in 0..steps {
        clock.advance(rng.u64(0..3));
        oracle.set_time(clock.second());
        if let Some(task) = oracle.add_unknown(&mut rng) {
            add_unknown(&db, task).await;
        }
        let count = if rng.u8(..5) == 0 { rng.usize(2..4) } else { 1 };
        let requests: Vec<_> = (0..count).map(|_| Request::random(&mut rng, &oracle)).collect();
        let context = format!("seed {seed}, step {step}: {requests:#?}");
        let expected = oracle.apply(&requests);
        let mut built = build(&db, &requests[0], (count > 1).then(|| db.transaction()));
        for request in &requests[1..] {
            built = if let Built::Joined(transaction) = built { build(&db, request, Some(transaction)) } else { built };
        }
        match built {
            Built::Alone(write) => assert_eq!(write.await.map_err(|error| error.kind()), expected, "{context}"),
            // Which of several faults a transaction meets first is not fixed.
            Built::Joined(transaction) => {
                let result = transaction.await;
                assert_eq!(result.is_ok(), expected.is_ok(), "{result:?}, {expected:?}, {context}");
            }
        }
        assert_eq!(live_rows(&db, clock.second()).await, oracle.rows(), "{context}");
        kinds.extend(expected.err());
    }
    kinds
}

#[tokio::test]
async fn after_each_write_the_table_equals_fresh_puts_of_the_model() {
    use ErrorKind::{AlreadyExists, ConditionFailed, NotFound, NotUnique, OutOfRange, VersionConflict};
    let seeds = std::env::var("DYNAMO_PROPERTY_SEEDS").map_or(4, |seeds| seeds.parse().expect("a number of seeds"));
    let mut kinds = HashSet::new();
    for seed in 0..seeds {
        kinds.extend(run(seed, 250).await);
    }
    let wanted = [AlreadyExists, ConditionFailed, NotFound, NotUnique, OutOfRange, VersionConflict];
    assert!(kinds.is_superset(&wanted.into()), "the sequences met only {kinds:?}");
}
