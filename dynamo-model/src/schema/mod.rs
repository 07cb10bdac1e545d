//! A table and its entities as constant data.
//!
//! The derives fill these in, the compile-time rules check them, and tools read them through
//! [`Table::DEF`](crate::Table::DEF) and [`Table::ENTITIES`](crate::Table::ENTITIES). They are for reading: a release
//! may add fields, so do not build them by hand.

mod entity;
pub(crate) mod limits;
#[doc(hidden)]
pub mod rules;
mod shape;
mod table;

pub use entity::{
    EntityDef, EntityIndex, FieldDef, FieldDefault, Format, MarkerDef, PartDef, Placeholder, Role, Stored, Template,
};
pub(crate) use shape::Spelling;
pub use shape::{Shape, TimeSpelling};
pub use table::{Billing, IndexDef, KeyAttribute, KeyType, Projected, StreamView, TableDef};
