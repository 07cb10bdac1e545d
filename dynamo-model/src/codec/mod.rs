//! Values to and from DynamoDB's types.
//!
//! The rules are written once, in [`Encoder`] and [`Decoder`]. Each has two back ends: the SDK's `AttributeValue`
//! and DynamoDB JSON.

mod de;
mod decoder;
mod encoder;
pub(crate) mod flatten;
pub mod helpers;
mod json_sink;
mod json_source;
mod native;
pub(crate) mod scalar;
mod scan;
mod ser;
mod serde_error;
pub(crate) mod value;
mod value_sink;
mod value_source;

pub use decoder::{Decoder, Source, Token};
pub use encoder::{Container, Encoder, Sink};
pub use json_sink::JsonSink;
pub use json_source::JsonSource;
pub use native::{Member, Native, Probe, ViaSerde};
pub use scalar::Scalar;
pub(crate) use scan::{Gathered, Gatherer};
pub(crate) use ser::map_key;
pub use value_sink::ValueSink;
pub use value_source::ValueSource;

/// An item as the SDK holds it.
pub type Item = std::collections::HashMap<String, aws_sdk_dynamodb::types::AttributeValue>;
