//! The trait for values that can stand in a key.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use super::number;
use crate::schema::Shape;

/// A type that can be part of a key.
///
/// Text, integers, `bool`, times, UUIDs and ULIDs have it, as do floats (for number keys) and `Vec<u8>` (for binary
/// keys). Derive it for a newtype or an enum of unit variants. By hand, say which values the type has and convert to
/// and from them; the library does the spelling, escaping and ranges:
///
/// ```
/// use dynamo_model::{KeyPart, Part, Shape};
///
/// #[derive(Clone)]
/// struct Country([u8; 2]);
///
/// impl KeyPart for Country {
///     const SHAPE: Shape = Shape::Fixed { width: 2, alphabet: "ABCDEFGHIJKLMNOPQRSTUVWXYZ" };
///
///     fn to_part(&self) -> Part<'_> {
///         Part::Text(String::from_utf8_lossy(&self.0))
///     }
///
///     fn from_part(part: Part<'_>) -> Option<Self> {
///         let Part::Text(text) = part else { return None };
///         text.as_bytes().try_into().ok().map(Self)
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a key",
    note = "use text, an integer, a time or an id, or `#[derive(KeyPart)]` on a newtype or an enum",
    note = "times and ids need their crate's feature: `jiff`, `chrono`, `time`, `uuid` or `ulid`"
)]
pub trait KeyPart: Clone {
    /// The values that the type has.
    const SHAPE: Shape;

    /// This value, in the variant that [`SHAPE`](Self::SHAPE) names. Different values must give different parts.
    fn to_part(&self) -> Part<'_>;

    /// The value of a stored part, or `None` if the type has no such value.
    fn from_part(part: Part<'_>) -> Option<Self>;
}

/// A key part whose values are in the order of their [`Part`]s, so that it has ranges.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not stored in order, so it has no ranges",
    note = "query one value at a time; text, padded integers, times and ids have ranges"
)]
pub trait OrderedPart: KeyPart {}

/// A key part that is text, so that it has prefixes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not text, so it has no prefixes",
    note = "use a range, or give the whole value"
)]
pub trait TextPart: KeyPart {}

/// The value of a key part, before it is spelled.
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part<'a> {
    /// Text, not escaped.
    Text(Cow<'a, str>),
    /// A truth value.
    Bool(bool),
    /// A whole number.
    Integer(Integer),
    /// A number in plain decimal digits, with no zeros to spare.
    Decimal(Cow<'a, str>),
    /// A time since 1970-01-01T00:00:00, in UTC or with no zone.
    Time {
        /// Whole seconds, rounded down.
        seconds: i64,
        /// The rest.
        nanos: u32,
    },
    /// Bytes.
    Bytes(Cow<'a, [u8]>),
}

impl Part<'_> {
    /// The same value, borrowing nothing.
    pub fn into_owned(self) -> Part<'static> {
        match self {
            Self::Text(text) => Part::Text(text.into_owned().into()),
            Self::Decimal(text) => Part::Decimal(text.into_owned().into()),
            Self::Bytes(bytes) => Part::Bytes(bytes.into_owned().into()),
            Self::Bool(value) => Part::Bool(value),
            Self::Integer(value) => Part::Integer(value),
            Self::Time { seconds, nanos } => Part::Time { seconds, nanos },
        }
    }

    /// A copy that allocates nothing.
    #[inline]
    pub(crate) fn borrowed(&self) -> Part<'_> {
        match self {
            Self::Text(text) => Part::Text(Cow::Borrowed(text)),
            Self::Decimal(text) => Part::Decimal(Cow::Borrowed(text)),
            Self::Bytes(bytes) => Part::Bytes(Cow::Borrowed(bytes)),
            Self::Bool(value) => Part::Bool(*value),
            Self::Integer(value) => Part::Integer(*value),
            Self::Time { seconds, nanos } => Part::Time { seconds: *seconds, nanos: *nanos },
        }
    }

    /// The order of two values of one shape.
    pub(crate) fn compare(&self, other: &Part<'_>) -> Option<Ordering> {
        Some(match (self, other) {
            (Self::Text(a), Part::Text(b)) => a.cmp(b),
            (Self::Bool(a), Part::Bool(b)) => a.cmp(b),
            (Self::Integer(a), Part::Integer(b)) => a.cmp(b),
            // The end of a range may be an infinite float.
            (Self::Decimal(a), Part::Decimal(b)) => {
                number::compare(a, b).or_else(|| a.parse::<f64>().ok()?.partial_cmp(&b.parse().ok()?))?
            }
            (Self::Time { seconds: a, nanos: m }, Part::Time { seconds: b, nanos: n }) => (a, m).cmp(&(b, n)),
            (Self::Bytes(a), Part::Bytes(b)) => a.cmp(b),
            _ => return None,
        })
    }
}

impl fmt::Debug for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Decimal(text) => f.write_str(text),
            Self::Time { seconds, nanos } => write!(f, "{seconds}.{nanos:09}s"),
            Self::Bytes(bytes) => bytes.fmt(f),
        }
    }
}

/// A value of any Rust integer type. Convert with `From` and [`get`](Self::get).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Integer {
    // A 129-bit two's complement number, so that the derived order is the numeric one.
    non_negative: bool,
    high: u64,
    low: u64,
}

impl Integer {
    #[inline]
    const fn from_bits(non_negative: bool, bits: u128) -> Self {
        Self { non_negative, high: (bits >> 64) as u64, low: bits as u64 }
    }

    #[inline]
    const fn bits(self) -> u128 {
        (self.high as u128) << 64 | self.low as u128
    }

    /// The value as a `T`, if it fits.
    #[inline]
    pub fn get<T: TryFrom<u128> + TryFrom<i128>>(self) -> Option<T> {
        if self.non_negative { T::try_from(self.bits()).ok() } else { T::try_from(self.bits() as i128).ok() }
    }

    /// The next integer up.
    pub(crate) fn next(self) -> Option<Self> {
        match self.get::<u128>() {
            Some(value) => value.checked_add(1).map(Self::from),
            None => Some(Self::from(self.bits() as i128 + 1)),
        }
    }

    /// The next integer down.
    pub(crate) fn previous(self) -> Option<Self> {
        match self.get::<i128>() {
            Some(value) => value.checked_sub(1).map(Self::from),
            None => Some(Self::from(self.bits() - 1)),
        }
    }

    /// Its digits, after a `-` if it is negative.
    #[inline]
    pub(crate) fn digits(self, buffer: &mut itoa::Buffer) -> &str {
        match (self.non_negative, self.high) {
            (true, 0) => buffer.format(self.low),
            (true, _) => buffer.format(self.bits()),
            (false, _) => buffer.format(self.bits() as i128),
        }
    }

    /// Reads ASCII digits, with any leading zeros, after an optional `-`.
    #[inline]
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if let Some(value) = number::digits(text.as_bytes()) {
            return Some(value.into());
        }
        match text.as_bytes().first()? {
            b'-' => text.parse::<i128>().ok().map(Self::from),
            b'0'..=b'9' => text.parse::<u128>().ok().map(Self::from),
            _ => None,
        }
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.digits(&mut itoa::Buffer::new()))
    }
}

macro_rules! integer_from {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl From<$unsigned> for Integer {
            #[inline]
            fn from(value: $unsigned) -> Self {
                Self::from_bits(true, value as u128)
            }
        }

        impl From<$signed> for Integer {
            #[inline]
            fn from(value: $signed) -> Self {
                Self::from_bits(value >= 0, value as i128 as u128)
            }
        }
    )*};
}

integer_from!(u8, i8; u16, i16; u32, i32; u64, i64; u128, i128; usize, isize;);
