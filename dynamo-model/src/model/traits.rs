//! `Table` and `Entity`.

use super::{EntityKey, Hook, Locate, Mode, Model, Row, Rows, Writer, encode};
use crate::codec::{Item, Sink, Source, ValueSource};
use crate::error::Result;
use crate::schema::{EntityDef, TableDef};

/// A DynamoDB table. Implement it with [`derive(Table)`](macro@crate::Table).
#[diagnostic::on_unimplemented(message = "`{Self}` is not a table", note = "add `#[derive(Table)]` to it")]
pub trait Table: Send + Sync + Sized + 'static {
    /// Its keys and indexes.
    const DEF: &'static TableDef;
    /// Its entities.
    const ENTITIES: &'static [&'static EntityDef];
    #[doc(hidden)]
    const MODELS: &'static [fn() -> &'static Model];
    /// The generated enum of all its entities, such as `RetailItem`.
    type Item: Rows<Table = Self>;
}

/// A kind of item in a table. Implement it with [`derive(Entity)`](macro@crate::Entity).
#[diagnostic::on_unimplemented(message = "`{Self}` is not an entity", note = "add `#[derive(Entity)]` to it")]
pub trait Entity: Locate<Entity = Self> + Send + Sync + Sized + 'static {
    /// The table that holds it.
    type Table: Table;
    /// The generated type of its primary key, such as `CartItemKey`.
    type Key: EntityKey<Entity = Self>;
    /// Its templates and fields.
    const DEF: &'static EntityDef;

    /// Its primary key.
    fn to_key(&self) -> Self::Key;

    /// The item as it is stored, keys and index keys included. Versions and timestamps are as they are in `self`.
    ///
    /// # Errors
    /// `InvalidKey` if a value cannot be spelled in its key; `InvalidItem` if DynamoDB could not hold the item.
    fn to_item(&self) -> Result<Item> {
        encode(self, Mode::default()).map(|encoded| encoded.item).map_err(|error| error.during("to_item"))
    }

    /// Reads a stored item.
    ///
    /// # Errors
    /// `InvalidItem` if its key is not this entity's, or an attribute is missing, does not decode or contradicts
    /// the key.
    fn from_item(item: Item) -> Result<Self> {
        Row::new(Self::model(), ValueSource::of_item(item))
            .read(Self::decode)
            .map_err(|error| error.during("from_item"))
    }

    #[doc(hidden)]
    const HOOKS: &'static [(usize, Hook)] = &[];
    #[doc(hidden)]
    fn model() -> &'static Model;
    #[doc(hidden)]
    fn encode<S: Sink>(&self, out: &mut Writer<'_, S>) -> Result<()>;
    #[doc(hidden)]
    fn decode<'de, S: Source<'de>>(row: &mut Row<'de, S>) -> Result<Self>;
}

/// A table that lists the entity `E`.
#[diagnostic::on_unimplemented(
    message = "the table `{Self}` does not list the entity `{E}`",
    note = "add `{E}` to `#[dynamo(entities(..))]` on `{Self}`, so that its keys are checked against the others"
)]
pub trait Lists<E>: Table {
    /// Its place in [`Table::ENTITIES`].
    const POSITION: usize;
    /// The entity, if `item` is one.
    fn unwrap(item: Self::Item) -> Option<E>;
}

/// An entity whose writes need no check, so that a batch can carry them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot go through a batch write, which checks nothing",
    note = "`version`, `unique`, `created_at` and `shared_keys` need a check on every write; use `put`, `delete` or a transaction"
)]
pub trait Batchable: Entity {}

/// Compiles only if `E` names `T` as its table.
pub const fn belongs<E: Entity<Table = T>, T>() {}
