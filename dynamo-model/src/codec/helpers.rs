//! For `#[serde(with = "..")]` inside nested values, which are plain serde.
//!
//! A top-level field needs neither: its type decides.
//!
//! ```
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Photo {
//!     #[serde(with = "dynamo_model::helpers::set")]
//!     tags: std::collections::BTreeSet<String>,
//!     #[serde(with = "dynamo_model::helpers::bytes")]
//!     thumbnail: Vec<u8>,
//! }
//! ```

/// Stores a collection of strings, numbers or byte vectors as a native set. Inside a value, an empty one is stored
/// as an empty list.
pub mod set {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(crate) const MARK: &str = "dynamo_model::set";

    /// Writes the set. Other serializers see a sequence.
    pub fn serialize<T: Serialize, S: Serializer>(members: &T, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(MARK, members)
    }

    /// Reads a set or a list.
    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        T::deserialize(deserializer)
    }
}

/// Stores a byte vector as binary, where serde would write a list of numbers.
pub mod bytes {
    pub use serde_bytes::{deserialize, serialize};
}
