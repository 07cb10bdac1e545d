//! The stored range that holds every key whose text part lies in a range.
//!
//! Stored order is not the order of the values. The separator is stored as `%..`, which moves it among its
//! neighbours, and a value is followed by a literal, so `a#` sorts after `a b#`. Each end is therefore followed
//! character by character, and cut short where some value in the range is stored beyond it.

use std::ops::Bound;

use super::{Piece, escape};
use crate::schema::Spelling;

/// The last key of a range.
pub(super) enum Upper {
    /// This text.
    At(String),
    /// Whatever starts with this text.
    AllOf(String),
}

pub(super) struct TextRange<'a> {
    pub(super) piece: &'a Piece,
    pub(super) low: Bound<&'a str>,
    pub(super) high: Bound<&'a str>,
}

impl TextRange<'_> {
    /// The separator, if the piece escapes it.
    fn escaped(&self) -> Option<char> {
        (self.piece.spelling == Spelling::Escaped).then_some(self.piece.separator.into())
    }

    /// The start that every value in the range has.
    fn common(&self) -> &str {
        let (Some(low), Some(high)) = (value(self.low), value(self.high)) else { return "" };
        let length = low.chars().zip(high.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
        settled(self.piece, &low[..length])
    }

    fn contains(&self, text: &str) -> bool {
        std::ops::RangeBounds::<str>::contains(&(self.low, self.high), text)
    }

    /// Text at or before every stored value in the range.
    pub(super) fn lower(&self) -> String {
        let Some(low) = value(self.low) else { return String::new() };
        let Some(separator) = self.escaped() else { return low.into() };
        let common = self.common().len();
        let mut stored = spell(self.piece, &low[..common]);
        for (at, character) in low.char_indices().skip_while(|&(at, _)| at < common) {
            if character == '%' || character == separator {
                // Greater characters are stored as they are, and these two as `%..`.
                stored.push('%'.min(char::from(character as u8 + 1)));
                break;
            }
            if '%' < character && character < separator && self.contains(&format!("{}{separator}", &low[..at])) {
                escape::write(separator.encode_utf8(&mut [0; 4]), self.piece.separator, &mut stored);
                break;
            }
            stored.push(character);
        }
        stored
    }

    /// The end of the stored values in the range, and of the literal after them.
    pub(super) fn upper(&self) -> Upper {
        let Some(high) = value(self.high) else { return Upper::AllOf(String::new()) };
        let follower = self.piece.tail.chars().next().filter(|_| self.piece.width.is_none());
        let common = self.common().len();
        let mut stored = spell(self.piece, &high[..common]);
        for (at, character) in high.char_indices().skip_while(|&(at, _)| at < common) {
            // A smaller value may end here, and be followed by the literal.
            let ending = follower.filter(|&follower| follower >= character && self.contains(&high[..at]));
            // Or it may go on with a character that is stored as `%..`.
            let escaping = self.escaped().filter(|&separator| {
                character == separator || character == '%' || (separator..'%').contains(&character)
            });
            if ending.is_some() || escaping.is_some() {
                let follower = follower.filter(|_| self.contains(&high[..at]));
                stored.extend([Some(character), follower, escaping.map(|_| '%')].into_iter().flatten().max());
                return Upper::AllOf(stored);
            }
            stored.push(character);
        }
        match self.high {
            Bound::Included(_) => Upper::AllOf(stored + self.piece.tail),
            _ => Upper::At(stored),
        }
    }
}

fn value(end: Bound<&str>) -> Option<&str> {
    match end {
        Bound::Included(text) | Bound::Excluded(text) => Some(text),
        Bound::Unbounded => None,
    }
}

fn settled<'a>(piece: &Piece, text: &'a str) -> &'a str {
    if piece.spelling == Spelling::Escaped { escape::settled(text, piece.separator) } else { text }
}

fn spell(piece: &Piece, text: &str) -> String {
    let mut stored = String::new();
    match piece.spelling {
        Spelling::Escaped => escape::write(text, piece.separator, &mut stored),
        _ => stored.push_str(text),
    }
    stored
}

/// The stored start of every value that starts with `prefix`.
pub(super) fn stored_prefix(piece: &Piece, prefix: &str) -> String {
    let settled = settled(piece, prefix);
    spell(piece, settled) + if settled.len() < prefix.len() { "%" } else { "" }
}
