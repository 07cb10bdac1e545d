//! serde's errors, worded so that they quote no stored value.

use std::fmt::Display;

use serde::de::{Expected, Unexpected};

use crate::error::Error;

fn kind_of(unexpected: Unexpected<'_>) -> &'static str {
    match unexpected {
        Unexpected::Bool(_) => "a boolean",
        Unexpected::Unsigned(_) | Unexpected::Signed(_) | Unexpected::Float(_) => "a number",
        Unexpected::Char(_) | Unexpected::Str(_) => "a string",
        Unexpected::Bytes(_) => "binary",
        Unexpected::Unit | Unexpected::Option => "NULL",
        Unexpected::Seq => "a list",
        Unexpected::Map => "a map",
        _ => "another value",
    }
}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::item("its `Serialize` refused the value; `Error::sensitive_detail` says why").with_detail(message)
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::item("its `Deserialize` refused the value; `Error::sensitive_detail` says why").with_detail(message)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::item(format!("expected {expected}, found {}", kind_of(found)))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::item(format!("expected {expected}, found {} that does not fit", kind_of(found)))
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::item(format!("expected {expected}, found {length} elements"))
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self::item(format!("expected one of {}", expected.join(", ")))
    }

    fn unknown_field(name: &str, _: &'static [&'static str]) -> Self {
        Self::item(format!("the type has no field `{name}`"))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::item("it is missing").within(name)
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::item("it is stored under two names").within(name)
    }
}
