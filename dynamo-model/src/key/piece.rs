//! One placeholder of a template: writing a value in its spelling, and reading it back.

use std::borrow::Cow;

use super::{Integer, Part, bytes, escape, id, number, time};
use crate::error::{Error, Result};
use crate::schema::{Shape, Spelling, limits};

/// A placeholder with its spelling worked out.
#[derive(Debug, Clone)]
pub(crate) struct Piece {
    pub(crate) field: usize,
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
    pub(crate) spelling: Spelling,
    pub(crate) width: Option<usize>,
    pub(crate) descending: bool,
    pub(crate) separator: u8,
    pub(crate) tail: &'static str,
}

impl Piece {
    /// The number of shards, if this is a shard.
    pub(crate) fn shards(&self) -> Option<u16> {
        match self.spelling {
            Spelling::Shard { count, .. } => Some(count),
            _ => None,
        }
    }

    /// Whether the key holds a hash of the field, and not its value.
    pub(crate) fn is_hashed(&self) -> bool {
        matches!(self.spelling, Spelling::Shard { hashed: true, .. })
    }

    #[cold]
    fn refuse(&self, why: impl std::fmt::Display) -> Error {
        Error::bad_key(format!("`{}` cannot go in the key: {why}", self.name))
    }

    /// Appends the text or digits of `part`.
    #[inline]
    pub(crate) fn write(&self, part: &Part<'_>, out: &mut String) -> Result<()> {
        let start = out.len();
        let mut buffer = itoa::Buffer::new();
        match (self.spelling, part) {
            (Spelling::Escaped, Part::Text(text)) => escape::write(text, self.separator, out),
            (Spelling::Verbatim, Part::Text(text)) => out.push_str(text),
            (Spelling::Words(_) | Spelling::Fixed { .. }, Part::Text(text)) if self.read_ascending(text).is_some() => {
                out.push_str(text);
            }
            (Spelling::Bool, Part::Bool(value)) => out.push_str(if *value { "true" } else { "false" }),
            (Spelling::Plain, Part::Integer(value)) => out.push_str(value.digits(&mut buffer)),
            (Spelling::Padded(width) | Spelling::Signed(width), Part::Integer(value)) => {
                self.write_padded(*value, width.into(), out)?;
            }
            (Spelling::Uuid, Part::Integer(value)) => id::write_uuid(value.get().unwrap_or_default(), out),
            (Spelling::Ulid, Part::Integer(value)) => id::write_ulid(value.get().unwrap_or_default(), out),
            (Spelling::Time { unit, zoned }, &Part::Time { seconds, nanos }) => {
                time::check(seconds, nanos, unit, true).map_err(|why| self.refuse(why))?;
                time::write(seconds, nanos, unit, zoned, out);
            }
            (Spelling::Epoch(unit), &Part::Time { seconds, nanos }) => {
                time::check(seconds, nanos, unit, false).map_err(|why| self.refuse(why))?;
                out.push_str(buffer.format(time::to_epoch(seconds, nanos, unit)));
            }
            (Spelling::Number, Part::Integer(value)) => self.write_number(value.digits(&mut buffer), out)?,
            (Spelling::Number, Part::Decimal(text)) => self.write_number(text, out)?,
            (Spelling::Shard { .. }, _) => out.push_str(buffer.format(self.shard_of(part)?)),
            _ => return Err(self.refuse("the value is outside its type's `KeyPart::SHAPE`")),
        }
        if self.descending {
            let reversed = reverse(&out[start..], self.spelling);
            out.replace_range(start.., &reversed);
        }
        Ok(())
    }

    fn write_number(&self, text: &str, out: &mut String) -> Result<()> {
        number::check(text).map_err(|why| self.refuse(why))?;
        out.extend(number::canonical(text));
        Ok(())
    }

    #[inline]
    fn write_padded(&self, value: Integer, width: usize, out: &mut String) -> Result<()> {
        const ZEROS: &str = "000000000000000000000000000000000000000";
        let mut buffer = itoa::Buffer::new();
        let mut digits = value.digits(&mut buffer);
        let mut room = width;
        if digits.starts_with('-') {
            if !matches!(self.spelling, Spelling::Signed(_)) {
                return Err(self
                    .refuse(format_args!("it is negative; `{{{}:signed{width}}}` takes negative values", self.name)));
            }
            room -= 1;
            let offset = value.get::<i128>().map(|value| value + 10i128.pow(room as u32)).filter(|&offset| offset >= 0);
            digits = buffer.format(offset.ok_or_else(|| self.refuse(format_args!("it is below -10^{room}")))?);
            out.push('-');
        }
        let padding = room
            .checked_sub(digits.len())
            .ok_or_else(|| self.refuse(format_args!("it has more than {width} digits")))?;
        out.push_str(&ZEROS[..padding]);
        out.push_str(digits);
        Ok(())
    }

    /// The shard of a value: the value itself, or the CRC-32 of its plain text modulo the count. That hash is part
    /// of the stored format.
    pub(crate) fn shard_of(&self, part: &Part<'_>) -> Result<u16> {
        let count = self.shards().unwrap_or(1);
        if let (false, Part::Integer(value)) = (self.is_hashed(), part) {
            let shard = value.get().filter(|&shard| shard < count);
            return shard.ok_or_else(|| self.refuse(format_args!("a shard is 0 to {}", count - 1)));
        }
        let mut text = String::new();
        match (part, self.shape) {
            (Part::Text(_) | Part::Decimal(_) | Part::Bytes(_), _) => {}
            (Part::Integer(value), Shape::Uuid) => id::write_uuid(value.get().unwrap_or_default(), &mut text),
            (Part::Integer(value), Shape::Ulid) => id::write_ulid(value.get().unwrap_or_default(), &mut text),
            (Part::Integer(value), _) => text = value.to_string(),
            (Part::Bool(value), _) => text = value.to_string(),
            (&Part::Time { seconds, nanos }, _) => text = time::to_nanos(seconds, nanos).to_string(),
        }
        let bytes = match part {
            Part::Text(text) | Part::Decimal(text) => text.as_bytes(),
            Part::Bytes(bytes) => bytes,
            _ => text.as_bytes(),
        };
        Ok((crc32fast::hash(bytes) % u32::from(count)) as u16)
    }

    /// Whether [`read`](Self::read) gives `text` itself.
    #[inline]
    pub(crate) fn reads_as_it_is(&self, text: &str) -> bool {
        match self.spelling {
            Spelling::Escaped => !bytes::has(text.as_bytes(), *b"%"),
            Spelling::Words(words) => words.contains(&text),
            spelling => spelling == Spelling::Verbatim,
        }
    }

    /// Whether digits of its width stand for their own value.
    #[inline]
    pub(crate) fn is_padded(&self) -> bool {
        matches!(self.spelling, Spelling::Padded(_) | Spelling::Signed(_)) && !self.descending
    }

    /// The value that [`write`](Self::write) spells as exactly `text`. For a shard, its number.
    #[inline]
    pub(crate) fn read<'a>(&self, text: &'a str) -> Option<Part<'a>> {
        if self.descending {
            return self.read_ascending(&reverse(text, self.spelling)).map(Part::into_owned);
        }
        self.read_ascending(text)
    }

    #[inline]
    fn read_ascending<'a>(&self, text: &'a str) -> Option<Part<'a>> {
        let plain = || Integer::parse(text).filter(|value| value.digits(&mut itoa::Buffer::new()) == text);
        let as_it_is = || Part::Text(Cow::Borrowed(text));
        let integer = match self.spelling {
            Spelling::Escaped => return Some(Part::Text(escape::read(text, self.separator))),
            Spelling::Verbatim => return Some(as_it_is()),
            Spelling::Words(words) => return words.contains(&text).then(as_it_is),
            Spelling::Fixed { width, alphabet } => {
                let fits =
                    text.len() == usize::from(width) && text.bytes().all(|byte| alphabet.as_bytes().contains(&byte));
                return fits.then(as_it_is);
            }
            Spelling::Bool => return text.parse().ok().map(Part::Bool),
            Spelling::Time { unit, zoned } => return time::read_exact(text, unit, zoned),
            Spelling::Epoch(unit) => {
                let part = time::from_epoch(number::integer(text)?.get()?, unit);
                return self.write(&part, &mut String::new()).is_ok().then_some(part);
            }
            Spelling::Number if text.len() > limits::DIGITS && number::check(text).is_err() => return None,
            Spelling::Number if self.shape == Shape::Decimal => {
                return Some(Part::Decimal(number::canonical(text)?.into()));
            }
            Spelling::Shard { count, .. } => {
                return plain().filter(|shard| shard.get().is_some_and(|shard: u16| shard < count)).map(Part::Integer);
            }
            Spelling::Binary => return None,
            Spelling::Uuid if text.len() != 36 || text.bytes().any(|byte| byte.is_ascii_uppercase()) => return None,
            Spelling::Ulid if text.bytes().any(|byte| byte.is_ascii_lowercase()) => return None,
            Spelling::Uuid => id::read_uuid(text)?.into(),
            Spelling::Ulid => id::read_ulid(text)?.into(),
            Spelling::Number => number::integer(text)?,
            Spelling::Plain => plain()?,
            Spelling::Padded(_) | Spelling::Signed(_) => match text.strip_prefix('-') {
                None => Integer::parse(text)?,
                Some(digits) if matches!(self.spelling, Spelling::Signed(_)) && !digits.starts_with('-') => {
                    (Integer::parse(digits)?.get::<i128>()? - 10i128.pow(digits.len() as u32)).into()
                }
                Some(_) => return None,
            },
        };
        match self.shape {
            Shape::Integer { min, max } if integer < min.into() || integer > max.into() => None,
            _ => Some(Part::Integer(integer)),
        }
    }
}

/// Reverses the order of fixed-width text: each digit d becomes 9 - d, and a minus sign becomes `~`, which sorts
/// after the digits. Doing it twice gives the text back.
fn reverse(text: &str, spelling: Spelling) -> String {
    let signed = matches!(spelling, Spelling::Signed(_));
    let flip = |character| match character {
        '0'..='9' => char::from(b'0' + b'9' - character as u8),
        '-' if signed => '~',
        '~' if signed => '-',
        other => other,
    };
    text.chars().map(flip).collect()
}
