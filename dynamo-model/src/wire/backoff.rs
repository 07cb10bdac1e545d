//! The waits between our own retries: those that the SDK does not make.

use std::time::Duration;

use aws_smithy_async::rt::sleep::{AsyncSleep, default_async_sleep};

use super::Connection;

const FIRST: Duration = Duration::from_millis(5);
const LONGEST: Duration = Duration::from_secs(1);

/// Exponential backoff with full jitter.
pub(crate) struct Backoff<'a> {
    connection: &'a Connection,
    waits: u32,
    left: u32,
}

impl<'a> Backoff<'a> {
    pub(crate) fn new(connection: &'a Connection) -> Self {
        Self { connection, waits: 0, left: connection.retries }
    }

    /// Waits before a retry. False if there are none left.
    pub(crate) async fn wait(&mut self) -> bool {
        let Some(left) = self.left.checked_sub(1) else { return false };
        let ceiling = FIRST.saturating_mul(1 << self.waits.min(16)).min(LONGEST);
        (self.left, self.waits) = (left, self.waits + 1);
        self.connection.sleep(ceiling.mul_f64(fastrand::f64())).await;
        true
    }

    /// Notes that the last request did part of the work, so that the next one is no retry.
    pub(crate) fn progressed(&mut self) {
        self.left = self.connection.retries.saturating_add(1);
    }
}

impl Connection {
    pub(crate) async fn sleep(&self, duration: Duration) {
        if let Some(timer) = self.client.config().sleep_impl().or_else(default_async_sleep) {
            timer.sleep(duration).await;
        }
    }
}
