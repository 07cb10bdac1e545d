//! The strings of JSON, and their escapes.

use std::borrow::Cow;

use super::JsonSource;
use crate::codec::scan::{matches, next_special, window};
use crate::error::Result;

/// The usual length of text between two escapes, at most.
const RUN: usize = 33;

impl<'de> JsonSource<'de> {
    #[inline(always)]
    pub(super) fn next_special(&self, at: usize) -> usize {
        next_special(self.text.as_bytes(), at)
    }

    #[inline(always)]
    pub(super) fn rest_of_string(&mut self) -> Result<Cow<'de, str>> {
        let end = self.next_special(self.at);
        match (self.text.as_bytes().get(end), self.text.get(self.at..end)) {
            (Some(b'"'), Some(text)) => {
                self.at = end + 1;
                Ok(Cow::Borrowed(text))
            }
            _ => self.unescape().map(Cow::Owned),
        }
    }

    /// The position of the quote that ends the open string.
    #[inline]
    pub(super) fn end_of_string(&self) -> Result<usize> {
        let mut at = self.at;
        loop {
            at = self.next_special(at);
            match self.text.as_bytes().get(at) {
                Some(b'"') => return Ok(at),
                Some(_) => at += 2,
                None => return Err(self.malformed("the end of the string that starts")),
            }
        }
    }

    /// At least the length of the open string: up to the first quote that has no backslash before it.
    fn room_for_string(&self) -> usize {
        let (mut at, mut after_backslash) = (self.at, 0);
        while let Some(window) = window(self.text.as_bytes(), at) {
            let backslashes = matches(window, *b"\\");
            let ends = matches(window, *b"\"") & !(backslashes << 1 | after_backslash);
            if ends != 0 {
                return at - self.at + ends.trailing_zeros() as usize;
            }
            (at, after_backslash) = (at + window.len(), backslashes >> 31);
        }
        self.text.len() - self.at
    }

    #[inline(never)]
    fn unescape(&mut self) -> Result<String> {
        let mut out = String::with_capacity(self.room_for_string() + 2 * RUN);
        loop {
            let end = self.next_special(self.at);
            // A copy of one fixed length, cut back, is quicker than copies of many lengths.
            match self.text.get(self.at..).filter(|rest| end - self.at <= RUN && rest.len() > RUN + 4) {
                Some(rest) => {
                    let length = out.len() + end - self.at;
                    let is_inside = |at: usize| usize::from(rest.as_bytes()[at] & 0xC0 == 0x80);
                    let run = RUN + is_inside(RUN) * (1 + is_inside(RUN + 1) * (1 + is_inside(RUN + 2)));
                    out.push_str(rest.get(..run).unwrap_or_default());
                    out.truncate(length);
                }
                None => out.push_str(self.text.get(self.at..end).unwrap_or_default()),
            }
            self.at = end;
            if self.eat(b"\"") {
                return Ok(out);
            }
            out.push(self.escape().ok_or_else(|| self.malformed("a valid escape"))?);
        }
    }

    #[inline]
    fn escape(&mut self) -> Option<char> {
        const SHORT: [u8; 256] = {
            let mut table = [0; 256];
            let (letters, characters) = (b"\"\\/ntrbf", b"\"\\/\n\t\r\x08\x0c");
            let mut at = 0;
            while at < letters.len() {
                table[letters[at] as usize] = characters[at];
                at += 1;
            }
            table
        };
        let character = SHORT[usize::from(*self.text.as_bytes().get(self.at + 1)?)] & 0x7F;
        if character == 0 {
            let first = self.code_unit()?;
            return char::from_u32(first.into())
                .or_else(|| char::decode_utf16([first, self.code_unit()?]).next()?.ok());
        }
        self.at += 2;
        Some(character.into())
    }

    #[inline]
    fn code_unit(&mut self) -> Option<u16> {
        let digits = self.text.as_bytes().get(self.at..self.at + 6)?.strip_prefix(b"\\u")?;
        let unit = digits.iter().try_fold(0, |sum, &digit| Some(sum << 4 | char::from(digit).to_digit(16)? as u16))?;
        self.at += 6;
        Some(unit)
    }
}
