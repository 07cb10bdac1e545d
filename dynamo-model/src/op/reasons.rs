//! Why a transaction was refused, action by action.

use crate::error::{Error, Result};

/// Why each action of a transaction failed, in the caller's order.
pub(crate) struct Reasons(pub(crate) Vec<Option<Error>>);

impl Reasons {
    /// Ends with the first reason, if any action has one.
    pub(crate) fn refuse(&self) -> Result<()> {
        let Some((position, first)) =
            self.0.iter().enumerate().find_map(|(position, reason)| Some((position, reason.clone()?)))
        else {
            return Ok(());
        };
        let error = if self.0.len() > 1 { first.prefixed(format_args!("action {}", position + 1)) } else { first };
        Err(error.attach(Self(self.0.clone())))
    }
}

impl Error {
    /// For a refused transaction, why each action failed, in the order in which they were added. `None` stands for
    /// an action with no known fault. A refused single write is one action. Empty for other errors.
    pub fn reasons(&self) -> &[Option<Error>] {
        self.attachment::<Reasons>().map_or(&[], |reasons| &reasons.0)
    }
}

pub(super) fn too_many(count: usize) -> Error {
    Error::request(format!("the transaction has {count} actions, markers and moves counted, and DynamoDB allows 100"))
}

pub(super) fn twice() -> Error {
    Error::request("the transaction touches this item twice")
}
