//! Attributes that hold one key part.

use std::borrow::Cow;

use super::{Container, Decoder, Encoder, Sink, Source, Token};
use crate::error::{Error, Result};
use crate::key::{KeyPart, Part, id, number, time};
use crate::schema::{Shape, TimeSpelling};

/// A key part that a top-level field stores in its key spelling, and not through serde.
///
/// Such a field has conditions and can be a member of a native set. The built-in and derived key parts have it; for
/// a [`KeyPart`] written by hand, add `impl Scalar for MyPart {}`.
pub trait Scalar: KeyPart {}

macro_rules! scalars {
    ($($type:ty),*) => {$(impl Scalar for $type {})*};
}

scalars!(String, Box<str>, bool, f32, f64, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
#[cfg(feature = "uuid")]
scalars!(uuid::Uuid);
#[cfg(feature = "ulid")]
scalars!(ulid::Ulid);
#[cfg(feature = "jiff")]
scalars!(jiff::Timestamp, jiff::civil::DateTime, jiff::civil::Date);
#[cfg(feature = "chrono")]
scalars!(
    chrono::DateTime<chrono::Utc>,
    chrono::DateTime<chrono::FixedOffset>,
    chrono::NaiveDateTime,
    chrono::NaiveDate
);
#[cfg(feature = "time")]
scalars!(::time::OffsetDateTime, ::time::UtcDateTime, ::time::PrimitiveDateTime, ::time::Date);

impl<S: Sink> Encoder<S> {
    #[inline(always)]
    pub(crate) fn part(&mut self, part: &Part<'_>, shape: Shape) -> Result<()> {
        match (part, shape) {
            (Part::Text(text), _) => self.text(text),
            (Part::Bool(value), _) => self.boolean(*value),
            (Part::Decimal(digits), _) => self.number(digits),
            (Part::Bytes(bytes), _) => self.binary(bytes),
            (Part::Integer(value), Shape::Uuid) => {
                self.spelled(|text| id::write_uuid(value.get().unwrap_or_default(), text))
            }
            (Part::Integer(value), Shape::Ulid) => {
                self.spelled(|text| id::write_ulid(value.get().unwrap_or_default(), text))
            }
            (Part::Integer(value), _) => self.integer(*value),
            (&Part::Time { seconds, nanos }, _) => self.time(seconds, nanos, shape),
        }
    }

    fn spelled(&mut self, write: impl FnOnce(&mut String)) -> Result<()> {
        let mut text = String::with_capacity(36);
        write(&mut text);
        self.text(&text)
    }

    fn time(&mut self, seconds: i64, nanos: u32, shape: Shape) -> Result<()> {
        let unit = self.time.unwrap_or(shape.default_time());
        let (seconds, nanos) = if self.cuts_time { time::cut(seconds, nanos, unit) } else { (seconds, nanos) };
        time::check(seconds, nanos, unit, false).map_err(Error::item)?;
        if unit.is_epoch() {
            return self.integer(time::to_epoch(seconds, nanos, unit).into());
        }
        self.spelled(|text| time::write(seconds, nanos, unit, unit.has_zone(&shape), text))
    }
}

impl<'de, S: Source<'de>> Decoder<S> {
    fn part(&mut self, token: Token<'de>, shape: Shape) -> Result<Part<'de>> {
        if !matches!(token, Token::Open(Container::List)) || !(shape == Shape::Bytes || shape.is_time()) {
            return read(token, shape, self.time, &mut self.irregular);
        }
        // serde writes a byte vector, and the `time` crate its types, as a list of numbers.
        self.irregular = true;
        let mut numbers = Vec::new();
        self.elements(|decoder| decoder.scalar::<i32>().map(|number| numbers.push(number)))?;
        let part = match shape {
            Shape::Bytes => {
                numbers.into_iter().map(|byte| u8::try_from(byte).ok()).collect::<Option<_>>().map(Part::Bytes)
            }
            _ => time::read_list(&numbers),
        };
        part.ok_or_else(|| misfit(shape))
    }

    #[inline(always)]
    pub(crate) fn scalar<T: KeyPart>(&mut self) -> Result<T> {
        // The shape is a constant, so at most one test is left.
        let value = if matches!(T::SHAPE, Shape::Text | Shape::Words { aliases: [], .. })
            && let Some(text) = self.source.plain(b'S')
        {
            T::from_part(Part::Text(Cow::Borrowed(text)))
        } else if matches!(T::SHAPE, Shape::Integer { .. })
            && let Some(digits) = self.source.plain(b'N')
        {
            match number::digits(digits.as_bytes()) {
                Some(value) => T::from_part(Part::Integer(value.into())),
                None => number::integer(digits).and_then(|value| T::from_part(Part::Integer(value))),
            }
        } else if matches!(T::SHAPE, Shape::Bool)
            && let Some(value) = self.source.plain_bool()
        {
            T::from_part(Part::Bool(value))
        } else {
            return self.other_scalar();
        };
        value.ok_or_else(|| misfit(T::SHAPE))
    }

    #[inline(never)]
    fn other_scalar<T: KeyPart>(&mut self) -> Result<T> {
        let value = match (T::SHAPE, self.source.token()?) {
            (Shape::Text, Token::Text(text)) => T::from_part(Part::Text(text)),
            (Shape::Bool, Token::Bool(value)) => T::from_part(Part::Bool(value)),
            (_, token) => T::from_part(self.part(token, T::SHAPE)?),
        };
        value.ok_or_else(|| misfit(T::SHAPE))
    }
}

/// The value of a scalar token. Sets `irregular` if we would have spelled it otherwise.
pub(crate) fn read<'a>(
    token: Token<'a>,
    shape: Shape,
    unit: Option<TimeSpelling>,
    irregular: &mut bool,
) -> Result<Part<'a>> {
    let unit = unit.unwrap_or(shape.default_time());
    let part = match (shape, token) {
        (Shape::Words { aliases, words }, Token::Text(text)) if !words.contains(&&*text) => {
            *irregular = true;
            aliases.iter().find(|(alias, _)| *alias == text).map(|&(_, word)| Part::Text(Cow::Borrowed(word)))
        }
        (Shape::Text | Shape::Fixed { .. } | Shape::Words { .. }, Token::Text(text)) => Some(Part::Text(text)),
        (Shape::Bool, Token::Bool(value)) => Some(Part::Bool(value)),
        // DynamoDB has no set of booleans, so one is a set of these words.
        (Shape::Bool, Token::Text(word)) if matches!(&*word, "true" | "false") => {
            *irregular = true;
            Some(Part::Bool(word == "true"))
        }
        (Shape::Decimal, Token::Number(digits)) => Some(Part::Decimal(digits)),
        (Shape::Bytes, Token::Binary(bytes)) => Some(Part::Bytes(bytes.into())),
        (Shape::Integer { .. }, Token::Number(digits)) => number::integer(&digits).map(Part::Integer),
        (Shape::Uuid, Token::Text(text)) => {
            *irregular |= text.len() != 36 || text.bytes().fold(false, |found, byte| found | byte.is_ascii_uppercase());
            id::read_uuid(&text).map(|id| Part::Integer(id.into()))
        }
        (Shape::Ulid, Token::Text(text)) => {
            *irregular |= text.bytes().fold(false, |found, byte| found | byte.is_ascii_lowercase());
            id::read_ulid(&text).map(|id| Part::Integer(id.into()))
        }
        (_, Token::Text(text)) if shape.is_time() => {
            let exact = if unit.is_epoch() { None } else { time::read_exact(&text, unit, unit.has_zone(&shape)) };
            *irregular |= exact.is_none();
            exact.or_else(|| time::read_any(&text, shape == Shape::Instant))
        }
        (_, Token::Number(digits)) if shape.is_time() && unit.is_epoch() => read_epoch(&digits, unit),
        (_, token) => return Err(token.mismatch(describe(shape))),
    };
    part.ok_or_else(|| misfit(shape))
}

/// Reads a count of the epoch unit. Other programs store fractions of it.
fn read_epoch(digits: &str, unit: TimeSpelling) -> Option<Part<'static>> {
    if let Some(count) = number::integer(digits) {
        return Some(time::from_epoch(count.get()?, unit));
    }
    let places = if unit == TimeSpelling::EpochSeconds { 9 } else { 6 };
    let plain = number::canonical(digits)?;
    let (whole, fraction) = plain.split_once('.')?;
    let nanos: i128 = format!("{whole}{fraction:0<places$.places$}").parse().ok()?;
    i64::try_from(nanos / 1_000_000_000).is_ok().then(|| time::from_nanos(nanos))
}

fn describe(shape: Shape) -> String {
    match shape {
        Shape::Words { words, .. } => return format!("one of {}", words.join(", ")),
        Shape::Integer { min, max } => return format!("an integer from {min} to {max}"),
        Shape::Text | Shape::Fixed { .. } => "a string",
        Shape::Bool => "a boolean",
        Shape::Decimal => "a number",
        Shape::Uuid => "a UUID",
        Shape::Ulid => "a ULID",
        Shape::Instant => "a time with its offset",
        Shape::DateTime => "a time with no offset",
        Shape::Date => "a date",
        Shape::Bytes => "binary",
    }
    .into()
}

#[cold]
pub(crate) fn misfit(shape: Shape) -> Error {
    Error::item(format!("expected {}, found a value that the type does not have", describe(shape)))
}
