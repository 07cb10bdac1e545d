//! Composed keys.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;

use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue;

use super::number;
use crate::schema::{KeyType, TableDef};

/// The value of one key attribute. Values of one type are in DynamoDB's order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum KeyValue {
    /// A string key.
    Text(String),
    /// A number key, in plain digits with no zeros to spare.
    Number(String),
    /// A binary key.
    Binary(Vec<u8>),
}

/// A borrowed [`KeyValue`].
#[derive(Clone, Copy)]
pub(crate) enum KeyRef<'a> {
    Text(&'a str),
    Number(&'a str),
    Binary(&'a [u8]),
}

impl<'a> KeyRef<'a> {
    pub(crate) fn as_bytes(self) -> &'a [u8] {
        match self {
            Self::Text(text) | Self::Number(text) => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }

    pub(crate) fn to_value(self) -> KeyValue {
        match self {
            Self::Text(text) => KeyValue::Text(text.into()),
            Self::Number(text) => KeyValue::Number(number::canonical(text).unwrap_or_else(|| text.into())),
            Self::Binary(bytes) => KeyValue::Binary(bytes.into()),
        }
    }
}

impl KeyValue {
    /// The text of a string or number key.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Number(text) => Some(text),
            Self::Binary(_) => None,
        }
    }

    /// The bytes of the text, the digits or the binary.
    pub fn as_bytes(&self) -> &[u8] {
        self.borrowed().as_bytes()
    }

    /// Its type.
    pub fn kind(&self) -> KeyType {
        match self {
            Self::Text(_) => KeyType::Text,
            Self::Number(_) => KeyType::Number,
            Self::Binary(_) => KeyType::Binary,
        }
    }

    /// The value of an attribute, if it has one of the key types.
    pub fn from_attribute(value: &AttributeValue) -> Option<Self> {
        let value = match value {
            AttributeValue::S(text) => KeyRef::Text(text),
            AttributeValue::N(text) => KeyRef::Number(text),
            AttributeValue::B(bytes) => KeyRef::Binary(bytes.as_ref()),
            _ => return None,
        };
        Some(value.to_value())
    }

    pub(crate) fn borrowed(&self) -> KeyRef<'_> {
        match self {
            Self::Text(text) => KeyRef::Text(text),
            Self::Number(text) => KeyRef::Number(text),
            Self::Binary(bytes) => KeyRef::Binary(bytes),
        }
    }
}

impl Ord for KeyValue {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_value = match (self, other) {
            (Self::Number(a), Self::Number(b)) => number::compare(a, b).unwrap_or(Ordering::Equal),
            _ => self.kind().code().cmp(other.kind().code()),
        };
        by_value.then_with(|| self.as_bytes().cmp(other.as_bytes()))
    }
}

impl PartialOrd for KeyValue {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<&str> for KeyValue {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == Some(other)
    }
}

/// Text and digits as they are; binary in base64.
impl fmt::Display for KeyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Number(text) => f.pad(text),
            Self::Binary(bytes) => f.pad(&base64_simd::STANDARD.encode_to_string(bytes)),
        }
    }
}

impl fmt::Debug for KeyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(text) => f.write_str(text),
            Self::Binary(_) => write!(f, "base64({self})"),
        }
    }
}

impl From<KeyValue> for AttributeValue {
    fn from(value: KeyValue) -> Self {
        match value {
            KeyValue::Text(text) => Self::S(text),
            KeyValue::Number(text) => Self::N(text),
            KeyValue::Binary(bytes) => Self::B(Blob::new(bytes)),
        }
    }
}

macro_rules! key_value_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for KeyValue {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

key_value_from!(&str => Text, String => Text, &String => Text, &[u8] => Binary, Vec<u8> => Binary);

impl From<&KeyValue> for KeyValue {
    fn from(value: &KeyValue) -> Self {
        value.clone()
    }
}

/// The table key of an item of any entity.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemKey {
    /// The partition key.
    pub pk: KeyValue,
    /// The sort key, if the table has one.
    pub sk: Option<KeyValue>,
}

impl ItemKey {
    /// The key of `item`, unless it lacks one of the table's key attributes.
    pub fn of_item(table: &TableDef, item: &HashMap<String, AttributeValue>) -> Option<Self> {
        let value = |name| item.get(name).and_then(KeyValue::from_attribute);
        let sk = match table.sk {
            Some(sk) => Some(value(sk.name)?),
            None => None,
        };
        Some(Self { pk: value(table.pk.name)?, sk })
    }

    /// The key as the SDK takes it.
    pub fn to_item(&self, table: &TableDef) -> HashMap<String, AttributeValue> {
        table.primary_key().zip(self.values()).map(|(key, value)| (key.name.into(), value.clone().into())).collect()
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &KeyValue> {
        std::iter::once(&self.pk).chain(&self.sk)
    }
}

impl fmt::Display for ItemKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sk {
            Some(sk) => write!(f, "({:?}, {sk:?})", self.pk),
            None => write!(f, "({:?})", self.pk),
        }
    }
}
