//! The builder of a write of one item.

use std::marker::PhantomData;
use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::intent::{Intent, Kind};
use super::run::{Returned, Returns, Run};
use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::expr::Condition;
use crate::model::{Entity, Locate, Reader, Table, encode};
use crate::op::read::decode_member;
use crate::wire::{Call, Connection, Request};

/// A write of one item of `E`. Await it to get an `R`, or add it to a [`Transaction`](crate::Transaction).
///
/// # Errors
/// Besides the refusals that each call lists: `InvalidKey` or `InvalidItem` for what cannot be stored, `Contention`
/// and `Throttled`. After any of these nothing was written. `OutcomeUnknown` says that the reply was lost;
/// [`exactly_once`](Self::exactly_once) avoids that. `UnreadableResult` says that the write was applied.
#[must_use = "a write does nothing until it is awaited"]
pub struct Write<'a, E, K, R> {
    connection: Arc<Connection>,
    operation: &'static str,
    pub(super) intent: Result<Intent<'a>>,
    returns: Returns,
    tokened: bool,
    finish: fn(Option<E>) -> Option<R>,
    kind: PhantomData<K>,
}

/// The kind of a [`Put`].
#[derive(Debug)]
pub struct Replaces;
/// The kind of a [`Delete`].
#[derive(Debug)]
pub struct Removes;
/// The kind of an [`Update`].
#[derive(Debug)]
pub struct Changes;
/// The kind of a [`Modify`].
#[derive(Debug)]
pub struct Rewrites;

/// The kind of a [`Db::check`].
#[derive(Debug)]
pub struct Checks;

/// From [`Db::create`] and [`Db::put`].
pub type Put<'a, E, R = ()> = Write<'a, E, Replaces, R>;
/// From [`Db::delete`].
pub type Delete<E, R = ()> = Write<'static, E, Removes, R>;
/// From [`Db::update`] and [`Db::upsert`].
pub type Update<'a, E, R = E> = Write<'a, E, Changes, R>;
/// From [`Db::modify`].
pub type Modify<'a, E, R = E> = Write<'a, E, Rewrites, R>;

impl<T: Table> Db<T> {
    pub(crate) fn write<'a, L: Locate, K>(
        &self,
        operation: &'static str,
        target: &L,
        kind: Kind<'a>,
    ) -> Write<'a, L::Entity, K, ()> {
        let connection = self.connection.clone();
        let intent = Intent::new(connection.clone(), target, kind);
        Write {
            connection,
            operation,
            intent,
            returns: Returns::Nothing,
            tokened: false,
            finish: |_| Some(()),
            kind: PhantomData,
        }
    }

    /// Stores a new item.
    #[doc = example!("db.create(&order).await?;")]
    ///
    /// # Errors
    /// `AlreadyExists` if an item has its key; `NotUnique` if one has the value of a `unique` field.
    pub fn create<'a, E: Entity<Table = T>>(&self, entity: &'a E) -> Put<'a, E> {
        self.write("create", entity, Kind::Create(entity))
    }

    /// Stores an item, and replaces the whole of any that has its key. A stored `created_at` is kept.
    ///
    /// # Errors
    /// `VersionConflict` unless the entity's `version` is the stored one (0 where there is no item); `NotUnique`;
    /// `InvalidRequest` if it would give a stored [`Tree`](crate::Tree) node another parent.
    pub fn put<'a, E: Entity<Table = T>>(&self, entity: &'a E) -> Put<'a, E> {
        self.write("put", entity, Kind::Put(entity))
    }

    /// Deletes an item, if there is one.
    #[doc = example!("let old: Option<Order> = db.delete(key).when(f.cents.eq(0)).returning_old().await?;")]
    ///
    /// # Errors
    /// `VersionConflict` if `target` is the entity, and its `version` is not the stored one.
    pub fn delete<L: Locate<Entity: Entity<Table = T>>>(&self, target: L) -> Delete<L::Entity> {
        self.write("delete", &target, Kind::Delete)
    }

    /// Changes fields of an item, and gives the new entity. Index keys, computed attributes and markers follow.
    ///
    /// It is one request if the changes and the key name all that those need; else the item is read first.
    #[doc = example!("let order: Order = db.update(key).add(f.cents, 50).remove(f.note).when(f.cents.lt(1000)).await?;")]
    ///
    /// # Errors
    /// `NotFound`, `OutOfRange`, `NotUnique`; `VersionConflict` if `target` is the entity and out of date.
    pub fn update<L: Locate<Entity: Entity<Table = T>>>(&self, target: L) -> Update<'static, L::Entity> {
        self.write("update", &target, Kind::Update(Vec::new(), None)).returning(Returns::New, |new| new)
    }

    /// An [`update`](Self::update) that starts from `start` where there is no item. Of a stored item it changes
    /// only what it is told to.
    pub fn upsert<'a, E: Entity<Table = T>>(&self, start: &'a E) -> Update<'a, E> {
        self.write("upsert", &start.to_key(), Kind::Update(Vec::new(), Some(start))).returning(Returns::New, |new| new)
    }

    /// Reads an item, calls `change` on it, and writes the difference if the item has not changed meanwhile; if it
    /// has, `change` is called again. Gives the new entity. What `change` does to a version or timestamp is ignored.
    ///
    /// If the primary key changes, the item moves in one transaction. Attributes that the model does not know are
    /// kept.
    #[doc = example!(r#"let moved: Order = db.modify(key, |order| order.customer = "bob".into()).await?;"#)]
    ///
    /// # Errors
    /// `NotFound`; `AlreadyExists` if the new key is taken; `NotUnique`; `VersionConflict` if `target` is the entity
    /// and out of date.
    pub fn modify<'a, L: Locate<Entity: Entity<Table = T>>>(
        &self,
        target: L,
        mut change: impl FnMut(&mut L::Entity) + Send + 'a,
    ) -> Modify<'a, L::Entity> {
        let kind = Kind::Modify(Box::new(move |item, mode| {
            let mut entity = L::Entity::from_item(item)?;
            change(&mut entity);
            encode(&entity, mode)
        }));
        self.write("modify", &target, kind).returning(Returns::New, |new| new)
    }
}

impl<'a, E: Entity, K, R> Write<'a, E, K, R> {
    pub(crate) fn returning<S>(self, returns: Returns, finish: fn(Option<E>) -> Option<S>) -> Write<'a, E, K, S> {
        let Self { connection, operation, intent, tokened, kind, .. } = self;
        Write { connection, operation, intent, returns, tokened, finish, kind }
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut Intent<'a>) -> Result<()>) -> Self {
        self.intent = self.intent.and_then(|mut intent| match change(&mut intent) {
            Ok(()) => Ok(intent),
            Err(error) => Err(intent.blame(error)),
        });
        self
    }

    /// Writes only if the stored entity meets `condition`, and else fails with `ConditionFailed`. Where there is no
    /// item, the condition is judged on one with no attributes. Several conditions must all hold.
    pub fn when(self, condition: Condition<E>) -> Self {
        self.with(|intent| {
            intent.condition =
                std::mem::replace(&mut intent.condition, crate::expr::Node::Always(true)) & condition.node?;
            Ok(())
        })
    }

    /// Sends the write as a transaction with a token, so that it can be resent when its reply is lost. It costs
    /// twice the write units, and a read if an item is to be returned.
    pub fn exactly_once(mut self) -> Self {
        self.tokened = true;
        self
    }

    /// Gives the entity as it was before the write; `None` if there was none.
    pub fn returning_old(self) -> Write<'a, E, K, Option<E>> {
        self.returning(Returns::Old, Some)
    }

    /// Gives nothing, which saves returning the item, and the read that `exactly_once` would need for that.
    pub fn returning_nothing(self) -> Write<'a, E, K, ()> {
        self.returning(Returns::Nothing, |_| Some(()))
    }

    /// The first request that it would send: the write, or the read that must come before it.
    ///
    /// # Errors
    /// Whatever can be known without a request.
    pub fn request(self) -> Result<Request> {
        let request = self.intent.and_then(|intent| Run::new(vec![intent], self.returns, self.tokened).first_request());
        request
            .and_then(|request| request.ok_or_else(|| Error::request("it has nothing to send")))
            .map_err(|error| error.during(self.operation))
    }
}

impl<'a, E: Entity, R> Put<'a, E, R> {
    /// Gives the entity as it was stored, with its new version and timestamps.
    pub fn returning_new(self) -> Put<'a, E, E> {
        self.returning(Returns::New, |new| new)
    }
}

impl<'a, E: Entity, K, R: 'a> IntoFuture for Write<'a, E, K, R> {
    type Output = Result<R>;
    type IntoFuture = BoxFuture<'a, Result<R>>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { connection, operation, intent, returns, tokened, finish, .. } = self;
        Box::pin(async move {
            let call = Call::new(connection, operation, Some(E::DEF.name));
            let run = Run::new(vec![intent.map_err(|error| call.fail(error))?], returns, tokened);
            // An old item that had expired was none; a new one is returned even if it is written expired.
            let now = (returns == Returns::Old).then(|| call.connection.second());
            let entity = match run.run(&call).await.map_err(|error| call.fail(error))? {
                Returned::Reply(reply) => decode_member(&call, &reply, "Attributes", Reader::of::<E>(), now),
                Returned::Item(item) => {
                    let model = E::model();
                    let is_live =
                        |item: &_| model.typed().holds_for(item) && !now.is_some_and(|now| model.is_expired(item, now));
                    item.filter(is_live).map(E::from_item).transpose()
                }
            };
            let result = entity.and_then(|entity| {
                finish(entity).ok_or_else(|| Error::new(ErrorKind::Service, "the reply holds no item"))
            });
            result.map_err(|error| {
                call.fail(
                    error
                        .with_kind(ErrorKind::UnreadableResult)
                        .prefixed("the write was applied, but its item cannot be returned"),
                )
            })
        })
    }
}
