//! [`KeyPart`] for the types of the standard library and of the optional crates.

use std::borrow::Cow;

use super::{KeyPart, OrderedPart, Part, TextPart};
use crate::schema::Shape;

/// Implements `KeyPart` and `OrderedPart` from the two conversions.
macro_rules! ordered_part {
    ($type:ty, $shape:expr, |$value:ident| $to:expr, |$part:pat_param| $from:expr) => {
        impl KeyPart for $type {
            const SHAPE: Shape = $shape;

            #[inline]
            fn to_part(&self) -> Part<'_> {
                let $value = self;
                $to
            }

            #[inline(always)]
            fn from_part(part: Part<'_>) -> Option<Self> {
                match part {
                    $part => $from,
                    _ => None,
                }
            }
        }

        impl OrderedPart for $type {}
    };
}

macro_rules! text_parts {
    ($($type:ty),*) => {$(
        ordered_part!($type, Shape::Text, |text| Part::Text(Cow::Borrowed(text)), |Part::Text(text)| Some(match text {
            Cow::Borrowed(text) => text.into(),
            Cow::Owned(text) => text.into(),
        }));
        impl TextPart for $type {}
    )*};
}

text_parts!(String, Box<str>);

macro_rules! integer_parts {
    ($($type:ty),*) => {$(
        ordered_part!(
            $type,
            Shape::Integer { min: <$type>::MIN as i128, max: <$type>::MAX as u128 },
            |value| Part::Integer((*value).into()),
            |Part::Integer(value)| value.get()
        );
    )*};
}

integer_parts!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! float_parts {
    ($($type:ty),*) => {$(
        // Adding zero turns -0.0 into 0.0, so that the two are one key.
        ordered_part!(
            $type,
            Shape::Decimal,
            |value| Part::Decimal((value + 0.0).to_string().into()),
            |Part::Decimal(text)| text.parse().ok().filter(|value: &$type| value.is_finite())
        );
    )*};
}

float_parts!(f32, f64);

ordered_part!(Vec<u8>, Shape::Bytes, |bytes| Part::Bytes(Cow::Borrowed(bytes)), |Part::Bytes(bytes)| Some(
    bytes.into_owned()
));

impl KeyPart for bool {
    const SHAPE: Shape = Shape::Bool;

    #[inline]
    fn to_part(&self) -> Part<'_> {
        Part::Bool(*self)
    }

    #[inline]
    fn from_part(part: Part<'_>) -> Option<Self> {
        match part {
            Part::Bool(value) => Some(value),
            _ => None,
        }
    }
}

#[cfg(feature = "uuid")]
ordered_part!(uuid::Uuid, Shape::Uuid, |id| Part::Integer(id.as_u128().into()), |Part::Integer(id)| id
    .get()
    .map(Self::from_u128));

#[cfg(feature = "ulid")]
ordered_part!(ulid::Ulid, Shape::Ulid, |id| Part::Integer(id.0.into()), |Part::Integer(id)| id.get().map(Self));

#[cfg(feature = "jiff")]
mod jiff_parts {
    use jiff::civil::{Date, DateTime};
    use jiff::{SignedDuration, Timestamp};

    use super::*;
    use crate::key::time::from_nanos;

    const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

    fn civil(seconds: i64, nanos: u32) -> Option<DateTime> {
        EPOCH.checked_add(SignedDuration::new(seconds, nanos.try_into().ok()?)).ok()
    }

    ordered_part!(
        Timestamp,
        Shape::Instant,
        |time| match u32::try_from(time.subsec_nanosecond()) {
            Ok(nanos) => Part::Time { seconds: time.as_second(), nanos },
            Err(_) => from_nanos(time.as_nanosecond()),
        },
        |Part::Time { seconds, nanos }| Self::new(seconds, nanos.try_into().ok()?).ok()
    );
    ordered_part!(
        DateTime,
        Shape::DateTime,
        |time| from_nanos(time.duration_since(EPOCH).as_nanos()),
        |Part::Time { seconds, nanos }| civil(seconds, nanos)
    );
    ordered_part!(
        Date,
        Shape::Date,
        |date| Part::Time { seconds: date.duration_since(EPOCH.date()).as_secs(), nanos: 0 },
        |Part::Time { seconds, nanos: 0 }| civil(seconds, 0).filter(|_| seconds % 86_400 == 0).map(DateTime::date)
    );
}

#[cfg(feature = "chrono")]
mod chrono_parts {
    use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};

    use super::*;

    fn part(time: DateTime<Utc>) -> Part<'static> {
        Part::Time { seconds: time.timestamp(), nanos: time.timestamp_subsec_nanos() }
    }

    ordered_part!(DateTime<Utc>, Shape::Instant, |time| part(*time), |Part::Time { seconds, nanos }| {
        Self::from_timestamp(seconds, nanos)
    });
    ordered_part!(
        DateTime<FixedOffset>,
        Shape::Instant,
        |time| part(time.to_utc()),
        |Part::Time { seconds, nanos }| { DateTime::from_timestamp(seconds, nanos).map(Self::from) }
    );
    ordered_part!(NaiveDateTime, Shape::DateTime, |time| part(time.and_utc()), |Part::Time { seconds, nanos }| {
        DateTime::from_timestamp(seconds, nanos).map(|time| time.naive_utc())
    });
    ordered_part!(
        NaiveDate,
        Shape::Date,
        |date| part(date.and_time(NaiveTime::MIN).and_utc()),
        |Part::Time { seconds, nanos: 0 }| {
            DateTime::from_timestamp(seconds, 0).filter(|_| seconds % 86_400 == 0).map(|time| time.date_naive())
        }
    );
}

#[cfg(feature = "time")]
mod time_parts {
    use time::{Date, OffsetDateTime, PrimitiveDateTime, UtcDateTime};

    use super::*;

    fn part(time: OffsetDateTime) -> Part<'static> {
        Part::Time { seconds: time.unix_timestamp(), nanos: time.nanosecond() }
    }

    fn utc(seconds: i64, nanos: u32) -> Option<OffsetDateTime> {
        OffsetDateTime::from_unix_timestamp(seconds).ok()?.replace_nanosecond(nanos).ok()
    }

    ordered_part!(OffsetDateTime, Shape::Instant, |time| part(*time), |Part::Time { seconds, nanos }| utc(
        seconds, nanos
    ));
    ordered_part!(UtcDateTime, Shape::Instant, |time| part((*time).into()), |Part::Time { seconds, nanos }| {
        utc(seconds, nanos).map(Self::from)
    });
    ordered_part!(
        PrimitiveDateTime,
        Shape::DateTime,
        |time| part(time.assume_utc()),
        |Part::Time { seconds, nanos }| { utc(seconds, nanos).map(|time| Self::new(time.date(), time.time())) }
    );
    ordered_part!(Date, Shape::Date, |date| part(date.midnight().assume_utc()), |Part::Time { seconds, nanos: 0 }| {
        utc(seconds, 0).filter(|_| seconds % 86_400 == 0).map(OffsetDateTime::date)
    });
}
