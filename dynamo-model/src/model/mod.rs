//! Entities at run time: the traits that the derives implement, and the work that generated code hands over.

mod entity_key;
mod hooks;
mod identity;
mod key_field;
mod layout;
mod names;
mod projected;
mod row;
mod rows;
mod traits;
mod writer;

pub use entity_key::{EntityKey, KeyParts, Locate, compose, key_debug, key_eq, key_hash, parse};
pub use hooks::{Assigned, Hook, fill, with_value};
pub(crate) use identity::Identity;
pub use key_field::KeyField;
pub use layout::Model;
pub(crate) use layout::{IndexSlot, Overrides};
pub use projected::flattens_in_order;
#[cfg(feature = "admin")]
pub(crate) use row::Contradiction;
pub use row::Row;
pub(crate) use rows::{Outcome, RowReader};
pub use rows::{Reader, Rows};
pub use traits::{Batchable, Entity, Lists, Table, belongs};
pub use writer::Writer;
pub(crate) use writer::{Encoded, Mode, Stamps, encode, encode_json};
