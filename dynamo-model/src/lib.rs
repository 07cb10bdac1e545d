//! Exact, typed single-table DynamoDB models from annotated structs.
//!
//! Derive [`Table`](macro@Table) on a unit struct and [`Entity`](macro@Entity) on each kind of item. Each entity
//! gets `key`, `fields`, `primary` and one function for each of its indexes, and a [`Db`] runs what they build.
//!
//! ```
//! use dynamo_model::{Db, Entity, KeyPart, Result, Table};
//!
//! #[derive(Table)]
//! #[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
//! #[dynamo(gsi(name = "GSI1", pk = "GSI1PK", sk = "GSI1SK"))]
//! struct Shop;
//!
//! #[derive(Clone, KeyPart)]
//! enum Status { Open, Shipped }
//!
//! #[derive(Entity)]
//! #[dynamo(table = Shop, pk = "CUSTOMER#{customer}", sk = "ORDER#{id}")]
//! #[dynamo(gsi(by_status, name = "GSI1", pk = "STATUS#{status}", sk = "{placed:010}"))]
//! struct Order { customer: String, id: String, status: Status, placed: u64 }
//!
//! async fn ship_oldest(db: &Db<Shop>) -> Result<()> {
//!     if let Some(order) = db.query(Order::by_status(Status::Open)).first().await? {
//!         let f = Order::fields();
//!         // The index key follows the field.
//!         db.update(&order).set(f.status, Status::Shipped).when(f.status.eq(Status::Open)).await?;
//!     }
//!     Ok(())
//! }
//!
//! assert_eq!(Order::key("ada", "a#1").sk()?, "ORDER#a%231");
//! # Ok::<(), dynamo_model::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Read | [`Db::get`], [`Db::query`], [`Db::scan`], [`Db::batch_get`], [`Db::collection`] |
//! | Write | [`Db::create`], [`Db::put`], [`Db::update`], [`Db::modify`], [`Db::delete`], [`Db::transaction`], [`Db::batch_put`] |
//! | Filter, or make a write conditional | [`Field`] |
//! | React to a failure | [`ErrorKind`] |

#![deny(missing_docs)]

#[macro_use]
mod example;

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
pub use op::batch::{Batch, BatchEntry, BatchReport, BatchWrite, Unfinished};
#[cfg(feature = "sealed-cursors")]
pub use op::read::CursorKey;
pub use op::read::{BatchGet, Cursor, Get, Page, Query, ReadTransaction};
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
    pub use crate::op::read::{CursorArg, Gets, Scanning};
    pub use crate::op::write::{Changes, Checks, Removes, Replaces, Rewrites};
    pub use crate::projection::{HeldBy, SameType};
}
