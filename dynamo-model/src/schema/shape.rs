//! The values that a key part can have, and how a placeholder spells them.

use super::{FieldDef, Format, KeyType, Placeholder, Role};

/// The values of a [`KeyPart`](crate::KeyPart), which decide how it is spelled and what it can be confused with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Any text, as [`Part::Text`](crate::Part::Text).
    Text,
    /// One of a few words, as [`Part::Text`](crate::Part::Text).
    Words {
        /// The words that are written.
        words: &'static [&'static str],
        /// Other spellings that an attribute may hold, each with its word. Keys hold only the words.
        aliases: &'static [(&'static str, &'static str)],
    },
    /// Text of one length, which is never escaped, as [`Part::Text`](crate::Part::Text).
    Fixed {
        /// The number of characters.
        width: u8,
        /// The ASCII characters that it is made of.
        alphabet: &'static str,
    },
    /// [`Part::Bool`](crate::Part::Bool).
    Bool,
    /// A whole number, as [`Part::Integer`](crate::Part::Integer).
    Integer {
        /// The least value.
        min: i128,
        /// The greatest value.
        max: u128,
    },
    /// Any number, as [`Part::Decimal`](crate::Part::Decimal). It fits only a number key.
    Decimal,
    /// A UUID, as [`Part::Integer`](crate::Part::Integer).
    Uuid,
    /// A ULID, as [`Part::Integer`](crate::Part::Integer).
    Ulid,
    /// A moment, as [`Part::Time`](crate::Part::Time).
    Instant,
    /// A date and time with no zone, as [`Part::Time`](crate::Part::Time).
    DateTime,
    /// A date, as the [`Part::Time`](crate::Part::Time) of its midnight.
    Date,
    /// [`Part::Bytes`](crate::Part::Bytes). It fits only a binary key.
    Bytes,
}

impl Shape {
    /// Whether it is a moment, a date and time, or a date.
    pub(crate) const fn is_time(&self) -> bool {
        matches!(self, Self::Instant | Self::DateTime | Self::Date)
    }

    /// The spelling of a time of this shape that names none.
    pub(crate) const fn default_time(&self) -> TimeSpelling {
        match self {
            Self::Date => TimeSpelling::Date,
            _ => TimeSpelling::Nanos,
        }
    }

    /// The type of an attribute that holds it, with times spelled so. A boolean is no key type.
    pub(crate) const fn attribute_type(&self, time: TimeSpelling) -> Option<KeyType> {
        match self {
            Self::Bool => None,
            Self::Integer { .. } | Self::Decimal => Some(KeyType::Number),
            Self::Bytes => Some(KeyType::Binary),
            _ if self.is_time() && time.is_epoch() => Some(KeyType::Number),
            _ => Some(KeyType::Text),
        }
    }
}

/// How a time is written. Every spelling has one width, so text order is time order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TimeSpelling {
    /// `2024-05-06T07:08:09.123456789Z`
    Nanos,
    /// `2024-05-06T07:08:09.123456Z`
    Micros,
    /// `2024-05-06T07:08:09.123Z`
    Millis,
    /// `2024-05-06T07:08:09Z`
    Seconds,
    /// `2024-05-06`
    Date,
    /// `1714979289`: a number, or ten digits in a string key.
    EpochSeconds,
    /// `1714979289123`: a number, or thirteen digits in a string key.
    EpochMillis,
}

impl TimeSpelling {
    /// Its name in templates and attributes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Nanos => "nanos",
            Self::Micros => "micros",
            Self::Millis => "millis",
            Self::Seconds => "seconds",
            Self::Date => "date",
            Self::EpochSeconds => "epoch_seconds",
            Self::EpochMillis => "epoch_millis",
        }
    }

    /// Whether it counts from 1970.
    pub(crate) const fn is_epoch(self) -> bool {
        matches!(self, Self::EpochSeconds | Self::EpochMillis)
    }

    /// The text of a time with every digit zero, without the zone.
    pub(crate) const fn zeros(self) -> &'static str {
        match self {
            Self::Nanos => "0000-00-00T00:00:00.000000000",
            Self::Micros => "0000-00-00T00:00:00.000000",
            Self::Millis => "0000-00-00T00:00:00.000",
            Self::Seconds => "0000-00-00T00:00:00",
            Self::Date => "0000-00-00",
            Self::EpochSeconds => "0000000000",
            Self::EpochMillis => "0000000000000",
        }
    }

    /// Whether a time of this shape ends in `Z`.
    pub(crate) const fn has_zone(self, shape: &Shape) -> bool {
        matches!(shape, Shape::Instant) && !self.is_epoch() && !matches!(self, Self::Date)
    }
}

/// How one placeholder is stored: its shape, format and key type taken together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// Text with the separator escaped.
    Escaped,
    /// Text as it is.
    Verbatim,
    Words(&'static [&'static str]),
    Fixed {
        width: u8,
        alphabet: &'static str,
    },
    Bool,
    /// Digits of no fixed width, in a string key.
    Plain,
    Padded(u8),
    Signed(u8),
    Uuid,
    Ulid,
    Time {
        unit: TimeSpelling,
        zoned: bool,
    },
    /// A shard number in plain digits: the field itself, or a hash of it.
    Shard {
        count: u16,
        hashed: bool,
    },
    /// An integer or decimal in a number key.
    Number,
    /// A time in a number key.
    Epoch(TimeSpelling),
    Binary,
}

impl Spelling {
    /// The spelling of `placeholder`, or the rule that it breaks and the fix.
    pub(crate) const fn of(
        placeholder: &Placeholder,
        field: &FieldDef,
        key: KeyType,
        bare: bool,
    ) -> Result<Self, &'static str> {
        let Some(part) = &field.part else { return Err("its type is no key part") };
        let shape = part.shape;
        let unit = match (placeholder.format, field.time, field.role) {
            (Format::Time(unit), ..) | (_, Some(unit), _) => unit,
            (_, _, Role::Ttl) => TimeSpelling::EpochSeconds,
            _ => shape.default_time(),
        };
        let spelling = match key {
            KeyType::Text => Self::in_text(shape, placeholder.format, unit, bare),
            _ if !bare => Err("a number or binary key is one field and nothing else; remove the other text"),
            KeyType::Number => Self::in_number(shape, placeholder.format, unit),
            KeyType::Binary => match (shape, placeholder.format) {
                (Shape::Bytes, Format::Default) => Ok(Self::Binary),
                _ => Err("a binary key takes a `Vec<u8>` with no format"),
            },
        };
        match spelling {
            Ok(Self::Padded(_) | Self::Signed(_) | Self::Time { .. }) | Err(_) => spelling,
            Ok(_) if placeholder.descending => {
                Err("`desc` reverses only a padded integer or a time in a string key; use `.descending()`")
            }
            Ok(_) => spelling,
        }
    }

    const fn in_number(shape: Shape, format: Format, unit: TimeSpelling) -> Result<Self, &'static str> {
        match (shape, format) {
            (_, Format::Hash(count)) => Ok(Self::Shard { count, hashed: true }),
            (Shape::Integer { .. }, Format::Shard(count)) => Ok(Self::Shard { count, hashed: false }),
            (Shape::Integer { .. } | Shape::Decimal, Format::Default) => Ok(Self::Number),
            (Shape::Integer { .. } | Shape::Decimal, _) => Err("a number key sorts by value; remove the format"),
            (_, Format::Default | Format::Time(_)) if shape.is_time() && unit.is_epoch() => Ok(Self::Epoch(unit)),
            _ => Err("a number key takes a number, or a time spelled `epoch_seconds` or `epoch_millis`"),
        }
    }

    const fn in_text(shape: Shape, format: Format, unit: TimeSpelling, bare: bool) -> Result<Self, &'static str> {
        Ok(match (shape, format) {
            (_, Format::Hash(count)) => Self::Shard { count, hashed: true },
            (Shape::Decimal, _) => {
                return Err("a float does not sort as text; make it the whole of a number key, `number(\"..\")`");
            }
            (Shape::Bytes, _) => {
                return Err("bytes are not text; make them the whole of a binary key, `binary(\"..\")`");
            }
            (Shape::Text, Format::Default) if !bare => Self::Escaped,
            (Shape::Text, Format::Default | Format::Raw) => Self::Verbatim,
            (Shape::Words { words, .. }, Format::Default) => Self::Words(words),
            (Shape::Fixed { width, alphabet }, Format::Default) => Self::Fixed { width, alphabet },
            (Shape::Bool, Format::Default) => Self::Bool,
            (Shape::Uuid, Format::Default) => Self::Uuid,
            (Shape::Ulid, Format::Default) => Self::Ulid,
            (Shape::Integer { .. }, Format::Default | Format::Plain) => Self::Plain,
            (Shape::Integer { .. }, Format::Padded(width)) => Self::Padded(width),
            (Shape::Integer { .. }, Format::Signed(width)) => Self::Signed(width),
            (Shape::Integer { .. }, Format::Shard(count)) => Self::Shard { count, hashed: false },
            (_, Format::Default | Format::Time(_)) if shape.is_time() => {
                Self::Time { unit, zoned: unit.has_zone(&shape) }
            }
            (_, Format::Raw) => return Err("`raw` is for text; remove the format"),
            (_, Format::Time(_)) => return Err("this format is for times; remove it"),
            _ => return Err("this format is for integers; remove it"),
        })
    }

    /// The length of every value, if they all have one.
    pub(crate) const fn width(&self) -> Option<usize> {
        match *self {
            Self::Fixed { width, .. } | Self::Padded(width) | Self::Signed(width) => Some(width as usize),
            Self::Uuid => Some(36),
            Self::Ulid => Some(26),
            Self::Time { unit, zoned } => Some(unit.zeros().len() + zoned as usize),
            _ => None,
        }
    }
}
