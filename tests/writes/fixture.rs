//! A clock to set, other writers, and looks at the raw table.

use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use aws_sdk_dynamodb::config::Builder;
use dynamo_model::{Db, Entity, ErrorKind, Result, Table};
use serde_json::{Value, json};
use support::{Fate, Wire};

/// 2100-01-01, so that no server deletes what these tests count as expired.
pub const START: u64 = 4_102_444_800;

#[derive(Debug, Clone)]
pub struct Clock(Arc<AtomicU64>);

impl Clock {
    pub fn new() -> Self {
        Self(Arc::new(AtomicU64::new(START)))
    }

    /// A handle whose time is a new clock's.
    pub fn on<T: Table>(db: &Db<T>) -> (Db<T>, Self) {
        let clock = Self::new();
        let shared = clock.clone();
        (db.with_clock(move || shared.time()), clock)
    }

    pub fn second(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    pub fn time(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_secs(self.second())
    }

    pub fn advance(&self, seconds: u64) {
        self.0.fetch_add(seconds, Ordering::Relaxed);
    }
}

#[track_caller]
pub fn kind<T: Debug>(result: Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

/// The same table through a client with these settings.
pub fn through<T: Table>(db: &Db<T>, config: Builder) -> Db<T> {
    Db::<T>::new(aws_sdk_dynamodb::Client::from_conf(config.build())).with_table_name(db.table_name())
}

/// The same table, past the wire's script and record.
pub fn rival<T: Table>(db: &Db<T>, wire: &Wire) -> Db<T> {
    Db::<T>::new(wire.bypass()).with_table_name(db.table_name())
}

/// A new table on the same client.
pub async fn sibling<U: Table, T: Table>(db: &Db<T>) -> Db<U> {
    let sibling = db.table::<U>().with_table_name(format!("{}-sibling", db.table_name()));
    sibling.create_table().await.unwrap();
    sibling
}

/// The attempt goes on once another client's write is done.
pub fn after<R>(write: impl IntoFuture<Output = Result<R>, IntoFuture: Send + 'static>) -> Fate {
    let write = write.into_future();
    Fate::After(Box::pin(async move { _ = write.await.unwrap() }))
}

/// A transaction is cancelled with one code for each action.
pub fn cancel(codes: &[&str]) -> Fate {
    let reasons: Vec<_> = codes.iter().map(|code| json!({ "Code": code })).collect();
    let code = "com.amazonaws.dynamodb.v20120810#TransactionCanceledException";
    Fate::Fail(400, json!({ "__type": code, "Message": "cancelled", "CancellationReasons": reasons }))
}

/// Every item as DynamoDB JSON, in key order.
pub async fn rows<T: Table>(db: &Db<T>) -> Vec<Value> {
    support::raw_items(db).await.iter().map(support::json).collect()
}

/// What a fresh put stores, versions and timestamps as they are.
pub fn fresh(entity: &impl Entity) -> Value {
    support::json(&entity.to_item().unwrap())
}

/// Stores what another program might have: the entity's item, edited. Gives that item.
pub async fn plant<E: Entity>(db: &Db<E::Table>, entity: &E, edit: impl FnOnce(&mut Value)) -> Value {
    let mut item = fresh(entity);
    edit(&mut item);
    support::put_raw(db, support::item(item.clone())).await;
    item
}

pub fn drop_attribute(item: &mut Value, name: &str) {
    item.as_object_mut().unwrap().remove(name).unwrap();
}
