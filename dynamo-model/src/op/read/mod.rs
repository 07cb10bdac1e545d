//! Reads: one item, a batch, several at one moment, and pages of a query or scan.

mod batch;
mod cursor;
mod get;
mod judge;
mod lane;
mod pager;
mod plan;
mod query;
mod scan;
#[cfg(feature = "sealed-cursors")]
mod sealed;
mod sift;
mod snapshot;

pub use batch::BatchGet;
pub use cursor::{Cursor, CursorArg};
pub use get::Get;
pub(crate) use get::{decode_member, get_request, read_item};
pub(crate) use judge::Judge;
pub(crate) use pager::Pager;
pub(crate) use plan::{Plan, Rows as Source};
pub use query::{Page, Query};
pub use scan::Scanning;
#[cfg(feature = "sealed-cursors")]
pub use sealed::CursorKey;
pub use snapshot::{Gets, ReadTransaction};
