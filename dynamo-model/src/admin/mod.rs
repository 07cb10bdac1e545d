//! Tools that run a table from its model: infrastructure code, a snapshot check, drift, audits, backfills and data
//! files. The feature `cli` puts a command line over them.

mod access;
mod audit;
mod backfill;
mod check;
mod checkpoint;
mod derived;
mod drift;
mod finding;
mod infrastructure;
mod job;
mod migrate;
mod page;
mod schema;
mod snapshot;
mod structure;
mod terraform;
mod transfer;
mod values;
mod workbench;

pub use audit::audit;
pub use backfill::backfill;
pub use check::{Check, check};
pub use drift::{Applied, Difference, Remedy, apply, diff};
pub use finding::{Fault, Finding, Repair, Report};
pub use job::{Audit, Backfill, Job};
pub use migrate::migrate;
#[cfg(feature = "cli")]
pub(crate) use schema::pretty;
pub use schema::{Schema, SchemaFormat, sample};
pub use transfer::{Export, Import, ImportReport, export, import};
#[cfg(feature = "cli")]
pub(crate) use {access::SEGMENTS, job::WRITE_RATE};
