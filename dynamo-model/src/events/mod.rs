//! Typed changes from a table's stream.
//!
//! Each function reads a batch of records as events of `V`: one entity, a `Collection` enum, or the enum of all of a
//! table's entities. Records of other entities and of `unique` markers give no event. A record that does not decode
//! gives an error in its place, and the others are still read.

#[cfg(feature = "lambda")]
mod lambda;
mod record;
#[cfg(feature = "streams")]
mod streams;

use std::time::SystemTime;

/// The SDK for DynamoDB Streams, whose records [`from_records`] reads.
#[cfg(feature = "streams")]
pub use aws_sdk_dynamodbstreams as sdk;
#[cfg(feature = "lambda")]
pub use lambda::from_lambda;
#[cfg(feature = "streams")]
pub use streams::from_records;

use crate::key::ItemKey;
use crate::model::{Entity, EntityKey, Rows};

/// One change of one item.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Event<V> {
    /// The record's place in its shard. Lambda takes it as the `itemIdentifier` of a batch item failure.
    pub sequence_number: String,
    /// About when the change was made, if the record says.
    pub time: Option<SystemTime>,
    /// The table key of the item, which every stream view records. [`key_of`](Self::key_of) parses it.
    pub key: ItemKey,
    /// What happened.
    pub change: Change<V>,
}

/// What happened to an item. An image is `None` if the table's stream view does not record it.
///
/// A write that changes the primary key is a `Remove` and an `Insert`. So that an expiry can be read, an image is given
/// even if its TTL has passed.
#[derive(Debug, Clone, PartialEq)]
pub enum Change<V> {
    /// It was written where there was none.
    Insert {
        /// The item.
        new: Option<V>,
    },
    /// It was updated or replaced.
    Modify {
        /// The item before.
        old: Option<V>,
        /// The item after.
        new: Option<V>,
    },
    /// A client deleted it.
    Remove {
        /// The item as it last was.
        old: Option<V>,
    },
    /// DynamoDB deleted it, since its TTL had passed.
    Expire {
        /// The item as it last was.
        old: Option<V>,
    },
}

impl<V: Rows> Event<V> {
    /// The item's key as that of an `E`; `None` if no `E` has this key.
    ///
    /// This tells the entity where the event has no image. Entities with `shared_keys` cannot be told apart so.
    pub fn key_of<E: Entity<Table = V::Table>>(&self) -> Option<E::Key> {
        E::Key::from_item_key(&self.key).ok()
    }
}
