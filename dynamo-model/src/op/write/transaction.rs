//! Writes that apply together or not at all.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::intent::{Intent, Kind};
use super::run::{Returns, Run};
use super::{Checks, Write};
use crate::db::Db;
use crate::error::Result;
use crate::expr::Condition;
use crate::model::{Entity, Locate, Table};
use crate::op::reasons::{Reasons, too_many, twice};
use crate::schema::limits;
use crate::wire::{Call, Connection, Request};

/// Writes that apply together or not at all, from [`Db::transaction`]. Await it to commit.
///
/// Conflicts, throttling and lost replies are retried under one token, so it applies at most once.
///
/// # Errors
/// The error of the first action that fails; [`reasons`](crate::Error::reasons) has those of all. `InvalidRequest`, before anything
/// is sent, for more than 100 actions or two on one item.
#[must_use = "a transaction does nothing until it is awaited"]
pub struct Transaction<'a, T> {
    connection: Arc<Connection>,
    intents: Vec<Result<Intent<'a>>>,
    table: PhantomData<fn() -> T>,
}

impl<T: Table> Db<T> {
    /// Starts a transaction of writes.
    #[doc = example!("db.transaction().create(&order).with(db.update(key).sub(f.cents, order.cents)).await?;")]
    pub fn transaction<'a>(&self) -> Transaction<'a, T> {
        Transaction { connection: self.connection.clone(), intents: Vec::new(), table: PhantomData }
    }
}

impl<'a, T: Table> Transaction<'a, T> {
    fn db(&self) -> Db<T> {
        Db::of(self.connection.clone())
    }

    /// Adds any write, such as `db.update(key).sub(f.stock, 1)`. One for another table comes from [`Db::table`].
    #[doc(alias("update", "upsert", "modify"))]
    pub fn with<'w: 'a, E: Entity, K, R>(mut self, write: Write<'w, E, K, R>) -> Self {
        self.intents.push(write.intent);
        self
    }

    /// Adds a [`Db::create`].
    pub fn create<E: Entity<Table = T>>(self, entity: &'a E) -> Self {
        let write = self.db().create(entity);
        self.with(write)
    }

    /// Adds a [`Db::put`].
    pub fn put<E: Entity<Table = T>>(self, entity: &'a E) -> Self {
        let write = self.db().put(entity);
        self.with(write)
    }

    /// Adds a [`Db::delete`].
    pub fn delete<L: Locate<Entity: Entity<Table = T>>>(self, target: L) -> Self {
        let write = self.db().delete(target);
        self.with(write)
    }

    /// Requires `condition` of an item that the transaction does not write, as [`Write::when`] would.
    pub fn check<L: Locate<Entity: Entity<Table = T>>>(self, target: L, condition: Condition<L::Entity>) -> Self {
        let write = self.db().check(target, condition);
        self.with(write)
    }

    fn run(self) -> Result<Run<'a>> {
        if self.intents.len() > limits::TRANSACTION_ACTIONS {
            return Err(too_many(self.intents.len()));
        }
        let mut keys = HashSet::new();
        let reasons = self.intents.iter().map(|intent| match intent {
            Err(error) => Some(error.clone()),
            Ok(intent) if !keys.insert((&intent.connection.table, &intent.key)) => Some(intent.blame(twice())),
            Ok(intent) => self.connection.check_same_client(&intent.connection).err().map(|error| intent.blame(error)),
        });
        Reasons(reasons.collect()).refuse()?;
        Ok(Run::new(self.intents.into_iter().flatten().collect(), Returns::Nothing, true))
    }

    /// The first request that it would send: the transaction, or a read that must come before it. `None` if it is
    /// empty.
    ///
    /// # Errors
    /// Whatever can be known without a request.
    pub fn request(self) -> Result<Option<Request>> {
        self.run().and_then(Run::first_request).map_err(|error| error.during("transaction"))
    }
}

impl<T: Table> Db<T> {
    /// A condition on an item, to be added to a transaction of another table with [`Transaction::with`].
    pub fn check<L: Locate<Entity: Entity<Table = T>>>(
        &self,
        target: L,
        condition: Condition<L::Entity>,
    ) -> Write<'static, L::Entity, Checks, ()> {
        self.write("check", &target, Kind::Check).when(condition).exactly_once()
    }
}

impl<'a, T: Table> IntoFuture for Transaction<'a, T> {
    type Output = Result<()>;
    type IntoFuture = BoxFuture<'a, Result<()>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            let call = Call::new(self.connection.clone(), "transaction", None);
            let run = self.run().map_err(|error| call.fail(error))?;
            run.run(&call).await.map(drop).map_err(|error| call.fail(error))
        })
    }
}
