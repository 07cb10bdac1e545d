//! The operations: builders that are awaited, and what runs them.

pub(crate) mod batch;
pub(crate) mod read;
mod reasons;
pub(crate) mod table;
pub(crate) mod write;
