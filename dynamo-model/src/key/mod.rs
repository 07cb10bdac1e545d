//! Keys: their parts, how they are composed and parsed, and the stored range that a query reads.

mod argument;
mod builtin;
pub(crate) mod bytes;
pub(crate) mod escape;
pub(crate) mod id;
pub(crate) mod number;
mod part;
mod pattern;
mod piece;
mod range;
mod text_range;
pub(crate) mod time;
mod value;

pub use argument::{Arg, PartArg, PartRange, PrefixArg};
pub use part::{Integer, KeyPart, OrderedPart, Part, TextPart};
pub(crate) use pattern::{Parts, Pattern, Span, check_length};
pub(crate) use piece::Piece;
pub(crate) use range::{KeyRange, PartTest, storable_ends};
pub(crate) use value::KeyRef;
pub use value::{ItemKey, KeyValue};
