//! Requests through the SDK: it signs, routes and retries them, and we read the reply's bytes ourselves.

mod backoff;
mod batch_input;
mod body;
mod call;
mod exchange;
mod failure;
mod meter;
mod reply;
mod request;

pub(crate) use backoff::Backoff;
pub(crate) use call::{Call, Connection};
pub(crate) use exchange::Resend;
pub(crate) use failure::{Cancellation, Failure, Refusal};
pub use meter::Meter;
pub(crate) use reply::Reply;
pub use request::Request;
