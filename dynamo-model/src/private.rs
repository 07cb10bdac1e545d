//! What generated code calls. None of it is public API: it changes with the derive crate, which is pinned exactly.

pub use std::sync::OnceLock;
pub use std::vec::Vec;

pub use serde::{Deserialize, Serialize};

pub use crate::codec::flatten::names as flattened_names;
pub use crate::codec::{Probe, Scalar, Sink, Source, ViaSerde};
pub use crate::collection::{Collection, Gathered, Member, MemberOf, Members, Pick, Selected, is_global, is_partial};
pub use crate::error::Result;
pub use crate::expr::capability::Element;
pub use crate::expr::{
    Complete, Field, KeyCondition, KeyQuery, Nested, Partition, PlainRange, Site, Slot, Via, access, form,
};
pub use crate::key::{Arg, KeyPart, KeyValue, OrderedPart, Part, PartArg, PartRange, PrefixArg, TextPart};
pub use crate::model::{
    Batchable, Entity, EntityKey, Hook, KeyField, KeyParts, Lists, Locate, Model, Reader, Row, Rows, Table, Writer,
    belongs, compose, fill, flattens_in_order, key_debug, key_eq, key_hash, parse, with_value,
};
pub use crate::projection::{HeldBy, JsonRow, OutsideKeys, PickedViaSerde, Projection};
pub use crate::schema::*;
pub use crate::tree::{Tree, TreeDef};
