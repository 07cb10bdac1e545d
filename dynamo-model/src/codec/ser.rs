//! serde's data model, written as serde_dynamo writes it.

use std::collections::HashSet;

use aws_sdk_dynamodb::types::AttributeValue;
use serde::ser::{self, Serialize, Serializer};

use super::{Container, Encoder, Sink, helpers};
use crate::error::{Error, Result};
use crate::key::{KeyPart, KeyValue};
use crate::schema::KeyType;

/// The newtype names by which serde_dynamo's helpers mark sets. Ours leaves the type to the members.
const SETS: [(&str, Option<KeyType>); 4] = [
    ("\u{37E}STRINGSET\u{37E}", Some(KeyType::Text)),
    ("\u{37E}NUMBERSET\u{37E}", Some(KeyType::Number)),
    ("\u{37E}BYTESSET\u{37E}", Some(KeyType::Binary)),
    (helpers::set::MARK, None),
];

impl<S: Sink> Encoder<S> {
    fn marked_set<T: Serialize + ?Sized>(&mut self, kind: Option<KeyType>, members: &T) -> Result<()> {
        let refuse = || Error::item("a set holds distinct strings, numbers or binaries, all of one type");
        let Some(AttributeValue::L(members)) = Encoder::nested(|out| members.serialize(out))? else {
            return Err(refuse());
        };
        let member = |value: &AttributeValue| match value {
            // A plain `Vec<u8>` is a list of numbers to serde.
            AttributeValue::L(list) => {
                list.iter().map(|byte| byte.as_n().ok()?.parse().ok()).collect::<Option<_>>().map(KeyValue::Binary)
            }
            _ => KeyValue::from_attribute(value),
        };
        let members: Vec<KeyValue> = members.iter().map(member).collect::<Option<_>>().ok_or_else(refuse)?;
        let kind = kind.or(members.first().map(KeyValue::kind)).unwrap_or(KeyType::Text);
        let mut seen = HashSet::new();
        if !members.iter().all(|member| member.kind() == kind && seen.insert(member)) {
            return Err(refuse());
        }
        self.set(kind, members.iter(), |member, out| out.key(member))
    }

    fn compound(&mut self, container: Container, variant: Option<&'static str>) -> Result<Compound<'_, S>> {
        if let Some(variant) = variant {
            self.open(Container::Map)?;
            self.name(variant)?;
        }
        self.open(container)?;
        Ok(Compound { out: self, container, variant, count: 0, name: String::new() })
    }
}

macro_rules! numbers {
    ($($method:ident $type:ty),*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<()> {
            self.part(&value.to_part(), <$type>::SHAPE)
        }
    )*};
}

impl<'a, S: Sink> Serializer for &'a mut Encoder<S> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'a, S>;
    type SerializeTuple = Compound<'a, S>;
    type SerializeTupleStruct = Compound<'a, S>;
    type SerializeTupleVariant = Compound<'a, S>;
    type SerializeMap = Compound<'a, S>;
    type SerializeStruct = Compound<'a, S>;
    type SerializeStructVariant = Compound<'a, S>;

    numbers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128);
    numbers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128);
    numbers!(serialize_f32 f32, serialize_f64 f64);

    fn serialize_bool(self, value: bool) -> Result<()> {
        self.boolean(value)
    }

    fn serialize_char(self, value: char) -> Result<()> {
        self.text(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Result<()> {
        self.text(value)
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<()> {
        self.binary(value)
    }

    fn serialize_none(self) -> Result<()> {
        self.none()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<()> {
        self.null()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<()> {
        self.null()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<()> {
        self.text(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<()> {
        match SETS.iter().find(|(mark, _)| *mark == name) {
            Some(&(_, kind)) => self.marked_set(kind, value),
            None => value.serialize(self),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<()> {
        let mut map = self.compound(Container::Map, None)?;
        map.entry(variant, value)?;
        map.finish()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a, S>> {
        self.compound(Container::List, None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'a, S>> {
        self.compound(Container::List, None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound<'a, S>> {
        self.compound(Container::List, None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a, S>> {
        self.compound(Container::List, Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a, S>> {
        self.compound(Container::Map, None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'a, S>> {
        self.compound(Container::Map, None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a, S>> {
        self.compound(Container::Map, Some(variant))
    }
}

/// An open list or map, perhaps inside the one-entry map of an enum variant.
pub struct Compound<'a, S> {
    out: &'a mut Encoder<S>,
    container: Container,
    variant: Option<&'static str>,
    count: usize,
    /// The key whose value comes next.
    name: String,
}

impl<S: Sink> Compound<'_, S> {
    fn child<T: Serialize + ?Sized>(&mut self, step: impl std::fmt::Display, value: &T) -> Result<()> {
        value.serialize(&mut *self.out).map_err(|error| self.variant.iter().fold(error.within(step), Error::within))
    }

    fn element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let position = self.count;
        self.count += 1;
        self.out.element();
        self.child(format_args!("[{position}]"), value)
    }

    fn entry<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<()> {
        self.out.name(name)?;
        self.child(name, value)
    }

    fn finish(self) -> Result<()> {
        self.out.close(self.container);
        if self.variant.is_some() {
            self.out.close(Container::Map);
        }
        Ok(())
    }
}

macro_rules! compounds {
    ($($trait:ident::$method:ident($($name:ident)?) => $inner:ident;)*) => {$(
        impl<S: Sink> ser::$trait for Compound<'_, S> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                self.$inner($($name,)? value)
            }

            fn end(self) -> Result<()> {
                self.finish()
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() => element;
    SerializeTuple::serialize_element() => element;
    SerializeTupleStruct::serialize_field() => element;
    SerializeTupleVariant::serialize_field() => element;
    SerializeStruct::serialize_field(name) => entry;
    SerializeStructVariant::serialize_field(name) => entry;
}

/// The name under which a map stores `key`.
pub(crate) fn map_key<T: Serialize + ?Sized>(key: &T) -> Result<String> {
    match Encoder::nested(|out| key.serialize(out))? {
        Some(AttributeValue::S(name) | AttributeValue::N(name)) => Ok(name),
        Some(AttributeValue::Bool(value)) => Ok(value.to_string()),
        _ => Err(Error::item("the key of a map is a string, a number or a boolean")),
    }
}

impl<S: Sink> ser::SerializeMap for Compound<'_, S> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        map_key(key).map(|name| self.name = name)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let name = std::mem::take(&mut self.name);
        self.entry(&name, value)
    }

    fn end(self) -> Result<()> {
        self.finish()
    }
}
