//! A field whose own fields are attributes of the item.

use aws_sdk_dynamodb::types::AttributeValue;
use serde::de::{DeserializeOwned, Deserializer, Visitor};
use serde::{Serialize, forward_to_deserialize_any};

use super::de::Absent;
use super::{Decoder, Encoder, Item, ValueSource};
use crate::error::{Error, ErrorKind, Result};

/// The attributes of a flattened value.
pub(crate) fn attributes<T: Serialize>(value: &T) -> Result<Item> {
    match Encoder::nested(|out| value.serialize(out))? {
        Some(AttributeValue::M(map)) => Ok(map),
        Some(AttributeValue::S(unit_variant)) => Ok([(unit_variant, AttributeValue::Null(true))].into()),
        Some(AttributeValue::Null(_)) => Ok(Item::new()),
        _ => Err(Error::new(ErrorKind::InvalidItem, "only a struct, a map or an enum can be flattened")),
    }
}

/// Reads a flattened value from the attributes that no other field has taken. An `Option` is `None` if none of its
/// attributes is there.
pub(crate) fn read<T: DeserializeOwned>(rest: &mut Item) -> Result<T> {
    let before = rest.len();
    T::deserialize(Remaining(rest, &mut &[][..]))
        .or_else(|error| T::deserialize(Absent).ok().filter(|_| rest.len() == before).ok_or(error))
}

/// The attributes that a flattened `T` asks for by name. A map has none.
pub fn names<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut names = &[][..];
    T::deserialize(Remaining(&mut Item::new(), &mut names)).ok();
    names
}

/// A struct or an enum takes its own attributes out of these, and tells their names; a map sees them all.
struct Remaining<'a>(&'a mut Item, &'a mut &'static [&'static str]);

fn decoder(map: Item) -> Decoder<ValueSource> {
    Decoder::new(ValueSource::of_value(AttributeValue::M(map)))
}

impl<'de> Deserializer<'de> for Remaining<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        decoder(self.0.clone()).deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        *self.1 = fields;
        decoder(fields.iter().filter_map(|&field| self.0.remove_entry(field)).collect()).deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        *self.1 = variants;
        let entry = variants.iter().find_map(|&variant| self.0.remove_entry(variant));
        let entry =
            entry.ok_or_else(|| Error::item(format!("expected one of the attributes {}", variants.join(", "))))?;
        decoder([entry].into()).deserialize_enum(name, variants, visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any!(
        bool u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64 char str string bytes byte_buf unit_struct seq tuple
        tuple_struct map identifier ignored_any
    );
}
