//! Writes of one item, and transactions of them.
//!
//! Every write is an [`Intent`]. It is first planned *blind*, from what the caller gave, under a condition that
//! holds only where that plan is right. Where there is no such plan, or its condition fails, it is planned
//! *informed*: from the stored item, under a guard that the item has not changed since. A failed condition returns
//! the item, so the informed plan also tells why a write is refused, at no extra request.

mod blind;
mod builder;
mod informed;
mod intent;
mod marker;
mod merge;
mod run;
mod step;
mod token;
mod transaction;
mod update;

pub use builder::{Changes, Checks, Delete, Modify, Put, Removes, Replaces, Rewrites, Update, Write};
pub(crate) use intent::Kind;
pub use transaction::Transaction;
#[cfg(feature = "admin")]
pub(crate) use {
    intent::{Intent, Planner, Seen},
    merge::merge,
    run::{Returns, Run},
    step::{Effect, Step},
};
