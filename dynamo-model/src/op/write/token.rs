//! Sending a transaction under a token, which lets it be resent without applying twice.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use crate::error::ErrorKind;
use crate::wire::{Backoff, Call, Failure, Refusal, Reply, Request, Resend};

/// DynamoDB forgets a token after ten minutes, which a few long timeouts can use up. The rest is for the request to
/// arrive.
const RESEND_WINDOW: Duration = Duration::from_secs(8 * 60);

/// A token that no other transaction has. `RandomState` is seeded by the system, where a program may have seeded
/// `fastrand` to a constant.
pub(super) fn fresh() -> String {
    let state = RandomState::new();
    // The time tells apart processes that were restored from one snapshot.
    let [high, low] = [0, 1].map(|half| state.hash_one((half, SystemTime::now())));
    format!("{high:016x}{low:016x}")
}

/// Sends a transaction, and again while it meets conflicts or its reply is lost.
pub(super) async fn send(call: &Call, request: Request, backoff: &mut Backoff<'_>) -> Result<Reply, Failure> {
    let start = call.connection.client.config().time_source().map_or_else(SystemTime::now, |time| time.now());
    let mut unsure = false;
    loop {
        let mut failure = match call.send(request.clone(), Resend::Until(start + RESEND_WINDOW)).await {
            Ok(reply) => return Ok(reply),
            Err(failure) => failure,
        };
        let is_lost =
            failure.unsure && failure.error.kind() == ErrorKind::Service && matches!(failure.refusal, Refusal::Other);
        let may_pass = is_lost || failure.passing().is_some();
        // Had an earlier attempt applied, its token would have made this one succeed.
        let is_judged = !may_pass && matches!(failure.refusal, Refusal::Cancelled(_));
        unsure = (unsure || failure.unsure) && !is_judged;
        failure.unsure = unsure;
        if !may_pass || !backoff.wait().await {
            return Err(failure);
        }
    }
}
