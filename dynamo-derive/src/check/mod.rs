//! The rules that one struct's syntax decides. Those that need types or the table are const fns of the runtime.

pub mod entity;
pub mod field;
pub mod table;

use quote::ToTokens;

use crate::errors::Errors;

/// DynamoDB's limit on the partition attributes of an index, and on its sort attributes.
fn key_count<T>(keys: &[T], tokens: impl Fn(&T) -> &dyn ToTokens, errors: &Errors) {
    if let Some(fifth) = keys.get(4) {
        errors.at(tokens(fifth), "a partition key or sort key has at most 4 attributes; join some in one template");
    }
}
