//! serde's data model, read from DynamoDB's types.

use std::borrow::Cow;

use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::{Container, Decoder, Source, Token};
use crate::error::{Error, Result};
use crate::key::{Integer, number};

#[inline(always)]
fn visit_text<'de, V: Visitor<'de>>(text: Cow<'de, str>, visitor: V) -> Result<V::Value> {
    match text {
        Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
        Cow::Owned(text) => visitor.visit_string(text),
    }
}

#[inline]
fn visit_integer<'de, V: Visitor<'de>>(value: Integer, visitor: V) -> Result<V::Value> {
    match (value.get(), value.get(), value.get()) {
        (Some(value), ..) => visitor.visit_u64(value),
        (_, Some(value), _) => visitor.visit_i64(value),
        (.., Some(value)) => visitor.visit_i128(value),
        _ => visitor.visit_u128(value.get().unwrap_or(u128::MAX)),
    }
}

fn float<T: std::str::FromStr + Into<f64> + Copy>(digits: &str) -> Result<T> {
    digits
        .parse()
        .ok()
        .filter(|&value: &T| value.into().is_finite())
        .ok_or_else(|| Error::item("the number does not fit a float"))
}

/// A number for a type that takes any: an integer where a float would round it or 64 bits hold it, else a float.
fn visit_number<'de, V: Visitor<'de>>(digits: &str, visitor: V) -> Result<V::Value> {
    let is_float = || {
        float::<f64>(digits)
            .is_ok_and(|value| number::compare(&value.to_string(), digits).is_some_and(|order| order.is_eq()))
    };
    match Integer::parse(digits) {
        Some(value) if value.get::<u64>().is_some() || value.get::<i64>().is_some() || !is_float() => {
            visit_integer(value, visitor)
        }
        _ => visitor.visit_f64(float(digits)?),
    }
}

impl<'de, S: Source<'de>> Decoder<S> {
    #[inline]
    fn visit<V: Visitor<'de>>(&mut self, token: Token<'de>, visitor: V) -> Result<V::Value> {
        match token {
            Token::Text(text) => visit_text(text, visitor),
            Token::Number(digits) => visit_number(&digits, visitor),
            Token::Binary(bytes) => visitor.visit_byte_buf(bytes),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Null => visitor.visit_unit(),
            Token::Open(Container::Map) => self.contents(true, |contents| visitor.visit_map(contents)),
            Token::Open(_) => self.contents(false, |contents| visitor.visit_seq(contents)),
        }
    }

    /// Lets `read` take the contents of the container that has just been opened, and checks that it took them all.
    #[inline]
    fn contents<T>(&mut self, is_map: bool, read: impl FnOnce(&mut Contents<'_, 'de, S>) -> Result<T>) -> Result<T> {
        self.inside(|decoder| {
            let mut contents = Contents { decoder, name: Cow::Borrowed(""), count: 0, ended: false };
            let value = read(&mut contents)?;
            let source = &mut contents.decoder.source;
            if !contents.ended && if is_map { source.next_name()?.is_some() } else { source.next_element()? } {
                return Err(Error::item("it has more elements than the type holds"));
            }
            Ok(value)
        })
    }
}

/// Reads the string or number that the method's name promises, and leaves any other value to the visitor.
macro_rules! expecting {
    ($($method:ident)*: $kind:literal $token:ident($text:ident) => |$visitor:ident| $visit:expr) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value> {
            if let Some($text) = self.source.plain($kind).map(Cow::Borrowed) {
                return $visit;
            }
            match self.source.token()? {
                Token::$token($text) => $visit,
                other => self.visit(other, $visitor),
            }
        }
    )*};
}

#[inline(always)]
fn visit_digits<'de, V: Visitor<'de>>(digits: &str, visitor: V) -> Result<V::Value> {
    if let Some(value) = number::digits(digits.as_bytes()) {
        return visitor.visit_u64(value);
    }
    let value =
        number::integer(digits).ok_or_else(|| Error::item("expected an integer, found a number that does not fit"))?;
    visit_integer(value, visitor)
}

impl<'de, S: Source<'de>> Deserializer<'de> for &mut Decoder<S> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let token = self.opening()?;
        self.visit(token, visitor)
    }

    expecting!(
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128:
        b'N' Number(digits) => |visitor| visit_digits(&digits, visitor)
    );
    expecting!(deserialize_f32: b'N' Number(digits) => |visitor| visitor.visit_f32(float(&digits)?));
    expecting!(deserialize_f64: b'N' Number(digits) => |visitor| visitor.visit_f64(float(&digits)?));
    expecting!(deserialize_str deserialize_string: b'S' Text(text) => |visitor| visit_text(text, visitor));

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.opening()? {
            Token::Open(Container::List | Container::Set(_)) => {
                self.contents(false, |contents| visitor.visit_seq(contents))
            }
            Token::Binary(bytes) => de::value::SeqDeserializer::new(bytes.into_iter()).deserialize_any(visitor),
            other => self.visit(other, visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.source.take_null()? { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.source.token()? {
            Token::Text(word) => visitor.visit_enum(word.into_deserializer()),
            Token::Open(Container::Map) => {
                self.contents(true, |contents| visitor.visit_enum(de::value::MapAccessDeserializer::new(contents)))
            }
            other => Err(other.mismatch("an enum")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.source.skip()?;
        visitor.visit_unit()
    }

    forward_to_deserialize_any!(bool char bytes byte_buf unit unit_struct tuple_struct map struct identifier);
}

/// The entries of an open map, or the elements of an open list or set.
struct Contents<'a, 'de, S> {
    decoder: &'a mut Decoder<S>,
    name: Cow<'de, str>,
    count: usize,
    ended: bool,
}

impl<'de, S: Source<'de>> de::SeqAccess<'de> for Contents<'_, 'de, S> {
    type Error = Error;

    fn size_hint(&self) -> Option<usize> {
        self.decoder.source.set_size()
    }

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.ended = self.ended || !self.decoder.source.next_element()?;
        if self.ended {
            return Ok(None);
        }
        self.count += 1;
        seed.deserialize(&mut *self.decoder)
            .map(Some)
            .map_err(|error| error.within(format_args!("[{}]", self.count - 1)))
    }
}

impl<'de, S: Source<'de>> de::MapAccess<'de> for Contents<'_, 'de, S> {
    type Error = Error;

    #[inline]
    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if !self.ended
            && let Some(name) = self.decoder.source.plain_name()
        {
            self.name = Cow::Borrowed(name);
            return seed.deserialize(MapKey(name)).map(Some);
        }
        let name = if self.ended || self.decoder.source.take_end() { None } else { self.decoder.source.next_name()? };
        let Some(name) = name else {
            self.ended = true;
            return Ok(None);
        };
        self.name = name;
        seed.deserialize(MapKey(&self.name)).map(Some)
    }

    #[inline]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        seed.deserialize(&mut *self.decoder).map_err(|error| error.within(&self.name))
    }
}

/// The name of a map entry, which may stand for a number or a boolean.
struct MapKey<'a>(&'a str);

macro_rules! parsed_keys {
    ($($method:ident)*: $parse:expr, $visit:expr) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match $parse(self.0) {
                Some(value) => $visit(value, visitor),
                None => visitor.visit_str(self.0),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for MapKey<'_> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.0)
    }

    parsed_keys!(
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128: Integer::parse, visit_integer
    );
    parsed_keys!(deserialize_f32 deserialize_f64: |text| float(text).ok(), |value, visitor: V| visitor.visit_f64(value));
    parsed_keys!(deserialize_bool: |text: &str| text.parse().ok(), |value, visitor: V| visitor.visit_bool(value));

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(self.0.into_deserializer())
    }

    forward_to_deserialize_any!(char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier ignored_any);
}

/// An attribute that is not there. Only an `Option` reads it.
pub(super) struct Absent;

impl<'de> Deserializer<'de> for Absent {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(Error::item("it is missing"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_none()
    }

    // A newtype around an `Option` is omitted like one.
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any!(
        bool u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    );
}
