//! What operations cost.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Adds up what the operations of a handle cost. Clones share one count.
///
/// Give one to [`Db::with_meter`](crate::Db::with_meter), for one operation or for many. DynamoDB reports no
/// capacity for a request that it refuses.
#[derive(Debug, Clone, Default)]
pub struct Meter(Arc<Mutex<Usage>>);

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) requests: u64,
    pub(super) read_units: f64,
    pub(super) write_units: f64,
    pub(super) rows_read: u64,
}

impl Meter {
    /// A meter at zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// The HTTP requests sent, retries included.
    pub fn requests(&self) -> u64 {
        self.usage().requests
    }

    /// The read capacity units consumed.
    pub fn read_units(&self) -> f64 {
        self.usage().read_units
    }

    /// The write capacity units consumed, on the table and its indexes.
    pub fn write_units(&self) -> f64 {
        self.usage().write_units
    }

    /// The rows that queries and scans examined, before any filter.
    pub fn rows_read(&self) -> u64 {
        self.usage().rows_read
    }

    pub(super) fn usage(&self) -> MutexGuard<'_, Usage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
