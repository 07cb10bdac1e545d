//! A template bound to its key attribute: composing a key, and splitting one.

use std::borrow::Cow;

use super::{KeyRef, KeyValue, Part, Piece, bytes, escape};
use crate::error::{Error, Result};
use crate::schema::{EntityDef, KeyAttribute, KeyType, Spelling, Template};

/// The value of a field, by its position; `None` if it has none.
pub(crate) type Parts<'f, 'v> = &'f dyn Fn(usize) -> Option<Part<'v>>;

/// Where one part starts and ends in a key.
pub(crate) type Span = (usize, usize);

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub(crate) attribute: KeyAttribute,
    pub(crate) template: Template,
    pub(crate) pieces: Vec<Piece>,
    /// The most bytes that the key may have.
    pub(crate) limit: usize,
}

impl Pattern {
    /// # Panics
    /// On a template that the compile-time rules refuse.
    pub(crate) fn new(
        template: Template,
        entity: &EntityDef,
        attribute: KeyAttribute,
        separator: u8,
        limit: usize,
    ) -> Self {
        let pieces = template.parts.iter().map(|placeholder| {
            let field = &entity.fields[placeholder.field];
            let spelling = Spelling::of(placeholder, field, attribute.kind, template.is_bare());
            let (Ok(spelling), Some(part)) = (spelling, field.part) else {
                unreachable!("`{}` passed the compile-time rules", template.text)
            };
            Piece {
                field: placeholder.field,
                name: field.name,
                shape: part.shape,
                spelling,
                width: spelling.width(),
                descending: placeholder.descending,
                separator,
                tail: placeholder.tail,
            }
        });
        Self { attribute, template, pieces: pieces.collect(), limit }
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().map(|piece| piece.field)
    }

    /// Whether the two spell the same keys, whatever their fields are called.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let end = |pattern: &Self| (pattern.pieces.len(), pattern.pieces.last().map(|piece| piece.tail));
        end(self) == end(other) && self.starts_like(other, self.pieces.len())
    }

    /// Whether the two spell the same up to the end of their first `count` parts.
    pub(crate) fn starts_like(&self, other: &Self, count: usize) -> bool {
        let form = |pattern: &Self, position: usize| {
            let piece = pattern.pieces.get(position)?;
            Some((piece.spelling, piece.descending, (position + 1 < count).then_some(piece.tail)))
        };
        self.template.head == other.template.head && (0..count).all(|at| form(self, at) == form(other, at))
    }

    /// The key for these values, or `None` if one is missing.
    #[inline]
    pub(crate) fn compose(&self, parts: Parts<'_, '_>) -> Result<Option<KeyValue>> {
        self.compose_in(None, parts)
    }

    /// Like [`compose`](Self::compose), with `shard` in place of the template's shard.
    #[inline(always)]
    pub(crate) fn compose_in<'v>(
        &self,
        shard: Option<u16>,
        parts: impl Fn(usize) -> Option<Part<'v>>,
    ) -> Result<Option<KeyValue>> {
        let key = self.spell(shard, parts).map_err(|error| error.within(self.attribute.name))?;
        if let Some(key) = &key {
            self.check_length(key.as_bytes().len()).map_err(|error| error.within(self.attribute.name))?;
        }
        Ok(key)
    }

    /// The key for these values, of any length.
    #[inline(always)]
    pub(crate) fn spell<'v>(
        &self,
        shard: Option<u16>,
        parts: impl Fn(usize) -> Option<Part<'v>>,
    ) -> Result<Option<KeyValue>> {
        if self.attribute.kind == KeyType::Binary {
            return Ok(match parts(self.pieces[0].field) {
                Some(Part::Bytes(bytes)) => Some(KeyValue::Binary(bytes.into_owned())),
                _ => None,
            });
        }
        // Room for ordinary values, so that a key is one allocation.
        let mut text = String::with_capacity(self.template.text.len() + 40 * self.pieces.len());
        text.push_str(self.template.head);
        for piece in &self.pieces {
            match (shard, piece.spelling) {
                (Some(shard), Spelling::Shard { .. }) => text.push_str(itoa::Buffer::new().format(shard)),
                _ => match &parts(piece.field) {
                    Some(Part::Text(part)) if matches!(piece.spelling, Spelling::Escaped) => {
                        escape::write(part, piece.separator, &mut text)
                    }
                    Some(part) => piece.write(part, &mut text)?,
                    None => return Ok(None),
                },
            }
            if !piece.tail.is_empty() {
                text.push_str(piece.tail);
            }
        }
        Ok(Some(if self.attribute.kind == KeyType::Number { KeyValue::Number(text) } else { KeyValue::Text(text) }))
    }

    pub(crate) fn check_length(&self, length: usize) -> Result<()> {
        check_length(length, self.limit)
    }

    /// Finds each part of `key`. False if the literals and widths do not fit; the parts may still not parse.
    #[inline(always)]
    pub(crate) fn split(&self, key: KeyRef<'_>, spans: &mut [Span]) -> bool {
        let text = match (key, self.attribute.kind) {
            (KeyRef::Text(text), KeyType::Text) | (KeyRef::Number(text), KeyType::Number) => text.as_bytes(),
            (KeyRef::Binary(_), KeyType::Binary) => return true,
            _ => return false,
        };
        if !starts_with(text, self.template.head) {
            return false;
        }
        let mut at = self.template.head.len();
        for (position, (piece, span)) in self.pieces.iter().zip(spans).enumerate() {
            let rest = &text[at..];
            // The minus sign of a plain integer is no separator, even where the separator is `-`.
            let separator = || {
                let sign = usize::from(piece.separator == b'-' && piece.spelling == Spelling::Plain);
                rest.iter().skip(sign).position(|&byte| byte == piece.separator).map(|found| found + sign)
            };
            let length = match piece.width {
                Some(width) => Some(width),
                None if position + 1 < self.pieces.len() => separator(),
                None => rest.len().checked_sub(piece.tail.len()).filter(|&length| {
                    !matches!(piece.spelling, Spelling::Escaped) || !bytes::has(&rest[..length], [piece.separator])
                }),
            };
            let Some(length) =
                length.filter(|&length| rest.get(length..).is_some_and(|rest| starts_with(rest, piece.tail)))
            else {
                return false;
            };
            *span = (at, at + length);
            at += length + piece.tail.len();
        }
        at == text.len()
    }

    /// The value of one part of a key that [`split`](Self::split) accepted.
    #[inline]
    pub(crate) fn read<'a>(&self, key: KeyRef<'a>, position: usize, (start, end): Span) -> Option<Part<'a>> {
        match key {
            KeyRef::Text(text) | KeyRef::Number(text) => self.pieces[position].read(text.get(start..end)?),
            KeyRef::Binary(bytes) => Some(Part::Bytes(Cow::Borrowed(bytes))),
        }
    }

    /// Every part of `key`, in template order, if it is a key of this template.
    pub(crate) fn parse<'a>(&self, key: KeyRef<'a>) -> Option<Vec<Part<'a>>> {
        let mut spans = vec![(0, 0); self.pieces.len()];
        if !self.split(key, &mut spans) {
            return None;
        }
        spans.into_iter().enumerate().map(|(position, span)| self.read(key, position, span)).collect()
    }

    /// Whether `key` holds the template's literals in their order, whatever stands between them.
    pub(crate) fn holds_literals(&self, key: KeyRef<'_>) -> bool {
        let (KeyRef::Text(text) | KeyRef::Number(text)) = key else { return true };
        let Some(mut rest) = text.strip_prefix(self.template.head) else { return false };
        let Some((last, others)) = self.pieces.split_last() else { return rest.is_empty() };
        for piece in others {
            let Some((_, after)) = rest.split_once(piece.tail) else { return false };
            rest = after;
        }
        rest.ends_with(last.tail)
    }
}

/// Literals are a few bytes long, for which a loop beats a call to `memcmp`.
#[inline]
fn starts_with(text: &[u8], literal: &str) -> bool {
    text.len() >= literal.len() && text.iter().zip(literal.bytes()).all(|(&byte, wanted)| byte == wanted)
}

/// Checks the length of the value of a key attribute.
#[inline]
pub(crate) fn check_length(length: usize, limit: usize) -> Result<()> {
    match length {
        0 => Err(Error::bad_key("a key cannot be empty")),
        _ if length > limit => Err(Error::bad_key(format!("the key has {length} bytes, and DynamoDB allows {limit}"))),
        _ => Ok(()),
    }
}
