//! Exact, typed single-table DynamoDB models from annotated structs.

#![deny(missing_docs)]

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
#[cfg(feature = "admin")]
pub mod admin;
#[cfg(feature = "cli")]
pub mod cli;
mod codec;
mod collection;
mod db;
#[cfg(feature = "embedded")]
mod embedded;
mod error;
#[cfg(any(feature = "streams", feature = "lambda"))]
pub mod events;
mod expr;
#[cfg(feature = "graphql")]
pub mod graphql;
mod key;
mod model;
mod op;
mod projection;
pub mod schema;
mod tree;
mod wire;

/// The SDK that this crate is built on.
pub use aws_sdk_dynamodb as sdk;
pub use dynamo_derive::{Collection, Entity, KeyPart, Nested, Projection, Table};

pub use codec::{Item, Scalar, helpers};
pub use collection::{Collection, Member, ReadCollection, Select, Selected, SelectionPlan};
pub use db::Db;
#[cfg(feature = "embedded")]
pub use embedded::Engine;
pub use error::{Error, ErrorKind, Result};
pub use expr::{Condition, Field, KeyQuery, Nested, Size, access, capability, form};
pub use key::{Integer, ItemKey, KeyPart, KeyValue, OrderedPart, Part, TextPart};
pub use model::{Entity, EntityKey, Locate, Rows, Table};
pub use op::batch::{Batch, BatchEntry, BatchGet, BatchReport, BatchWrite, Unfinished};
#[cfg(feature = "sealed-cursors")]
pub use op::read::CursorKey;
pub use op::read::{Cursor, Get, Page, Query, ReadTransaction};
pub use op::write::{Delete, Modify, Put, Transaction, Update, Write};
pub use projection::Projection;
pub use schema::Shape;
pub use tree::{Descendants, Tree};
pub use wire::{Meter, Request};

/// The traits and marker types in the signatures of builders. Name them only to write code that is generic over
/// entities or queries.
pub mod bounds {
    pub use crate::codec::Member;
    pub use crate::collection::{MemberOf, Members, SameIndex};
    pub use crate::expr::{Complete, Consistent, Holds, Partition, Via};
    pub use crate::key::{Arg, PartArg, PartRange, PrefixArg};
    pub use crate::model::Batchable;
    pub use crate::op::read::{Gets, Scanning};
    pub use crate::op::write::{Changes, Checks, Removes, Replaces, Rewrites};
    pub use crate::projection::{HeldBy, SameType};
}
