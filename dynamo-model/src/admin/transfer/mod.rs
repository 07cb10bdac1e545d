//! Items to and from files of DynamoDB JSON.

mod export;
mod import;
mod items;
mod scanner;

pub use export::{Export, export};
pub use import::{Import, ImportReport, import};
