//! Typed fields, and the conditions, key conditions and changes made from them.

pub mod access;
mod action;
pub mod capability;
mod compare;
mod condition;
mod doubt;
mod field;
pub mod form;
mod key_condition;
mod nested;
mod node;
mod path;
mod render;
mod site;

pub(crate) use action::Action;
pub use action::Change;
pub use compare::Size;
pub use condition::Condition;
pub(crate) use doubt::{Filter, Judged};
pub use field::Field;
pub(crate) use key_condition::KeyPlan;
pub use key_condition::{Complete, Consistent, Holds, KeyCondition, KeyQuery, Partition, PlainRange, Slot, Via};
pub use nested::Nested;
pub(crate) use node::{Comparison, Node, Test};
pub(crate) use path::Path;
pub(crate) use render::{Clause, Placeholders};
pub use site::Site;
