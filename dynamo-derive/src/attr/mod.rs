//! The options of each attribute, as they were written.

pub mod case;
pub mod entity;
pub mod field;
pub mod options;
pub mod serde;
pub mod table;
