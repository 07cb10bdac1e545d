//! Reading DynamoDB JSON, borrowing text that has no escapes.
//!
//! A general JSON parser spends most of its time on the `{"S":` around each value, which this reader matches in one
//! comparison. DynamoDB sends no white space; other servers and files do, and take the slower branches.

use std::borrow::Cow;

use super::{Container, Decoder, Item, Source, Token};
use crate::error::{Error, ErrorKind, Result};
use crate::schema::KeyType;

/// A position in DynamoDB JSON. It also reads the plain JSON around items.
#[derive(Clone, Copy)]
pub struct JsonSource<'de> {
    text: &'de str,
    at: usize,
    /// Whether an object or array has just been opened, so that no comma is due.
    fresh: bool,
    /// The type of the open set, whose members have no `{"S":` of their own.
    set: Option<KeyType>,
}

impl<'de> JsonSource<'de> {
    pub(crate) fn new(bytes: &'de [u8]) -> Result<Self> {
        let text =
            simdutf8::basic::from_utf8(bytes).map_err(|_| Error::new(ErrorKind::Service, "the JSON is not UTF-8"))?;
        Ok(Self { text, at: 0, fresh: false, set: None })
    }

    /// The bytes read so far.
    pub(crate) fn position(&self) -> usize {
        self.at
    }

    #[cold]
    fn malformed(&self, expected: &str) -> Error {
        Error::new(ErrorKind::Service, format!("malformed DynamoDB JSON: expected {expected} at byte {}", self.at))
    }

    #[inline(always)]
    fn eat<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        let found = self.text.as_bytes().get(self.at..self.at + N).is_some_and(|next| next == bytes);
        self.at += if found { N } else { 0 };
        found
    }

    /// The next byte that is not white space.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(&[byte]) { Ok(()) } else { self.expect_after_space(byte) }
    }

    #[cold]
    fn expect_after_space(&mut self, byte: u8) -> Result<()> {
        self.peek();
        if self.eat(&[byte]) { Ok(()) } else { Err(self.malformed(&format!("`{}`", char::from(byte)))) }
    }

    /// Enters an object, whose members [`next_name`](Source::next_name) gives.
    #[inline]
    pub(crate) fn open_object(&mut self) -> Result<()> {
        self.fresh = true;
        self.expect(b'{')
    }

    /// Enters an array, whose elements [`next_element`](Source::next_element) announces.
    #[inline]
    fn open_array(&mut self) -> Result<()> {
        self.fresh = true;
        self.expect(b'[')
    }

    /// Reads a plain object. `read` takes the value of each member.
    #[inline]
    pub(crate) fn members(&mut self, mut read: impl FnMut(&str, &mut Self) -> Result<()>) -> Result<()> {
        self.open_object()?;
        while let Some(name) = self.next_name()? {
            read(&name, self)?;
        }
        Ok(())
    }

    /// Reads a plain array. `read` takes each element.
    #[inline]
    pub(crate) fn elements(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.open_array()?;
        while self.next_element()? {
            read(self)?;
        }
        Ok(())
    }

    /// Reads the value that is due, if it is `{}`.
    pub(crate) fn take_empty_object(&mut self) -> bool {
        let mut ahead = *self;
        let is_empty = ahead.open_object().is_ok() && ahead.peek() == Some(b'}');
        is_empty && self.skip().is_ok()
    }

    /// Reads an item, and keeps only these attributes.
    pub(crate) fn pick(&mut self, names: &[&str]) -> Result<Item> {
        let mut picked = Item::with_capacity(names.len());
        self.members(|name, json| {
            if !names.contains(&name) {
                return json.skip();
            }
            let mut decoder = Decoder::new(*json);
            picked.insert(name.into(), decoder.value()?);
            *json = decoder.source;
            Ok(())
        })?;
        Ok(picked)
    }

    /// Whether a member or element comes before `end`.
    #[inline(always)]
    fn more(&mut self, end: u8) -> Result<bool> {
        let fresh = std::mem::take(&mut self.fresh);
        match self.peek() {
            Some(b',') if !fresh => self.at += 1,
            Some(byte) if byte == end => {
                self.at += 1;
                return Ok(false);
            }
            Some(_) if fresh => {}
            _ => return Err(self.malformed("a comma or the end of the container")),
        }
        Ok(true)
    }

    /// Checks that nothing but white space is left.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.peek().map_or(Ok(()), |_| Err(self.malformed("the end")))
    }

    /// Reads an item: an object of typed values. It moves only on success.
    pub(crate) fn item(&mut self) -> Result<Item> {
        let mut decoder = Decoder::new(*self);
        decoder.source.open_object()?;
        let item = decoder.item()?;
        *self = decoder.source;
        Ok(item)
    }

    /// Reads a plain JSON string.
    #[inline(always)]
    pub(crate) fn string(&mut self) -> Result<Cow<'de, str>> {
        self.expect(b'"')?;
        self.rest_of_string()
    }

    /// Reads a plain number, `true`, `false` or `null`, as its text.
    pub(crate) fn word(&mut self) -> Result<&'de str> {
        self.peek();
        let rest = &self.text.as_bytes()[self.at..];
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let word = self.text.get(self.at..self.at + length).filter(|word| !word.is_empty());
        let word = word.ok_or_else(|| self.malformed("a value"))?;
        self.at += length;
        Ok(word)
    }

    /// The position of the next `"` or `\`, or of the end.
    #[inline(always)]
    fn next_special(&self, mut at: usize) -> usize {
        const ONES: u64 = u64::MAX / 255;
        let bytes = self.text.as_bytes();
        let zero_bytes = |word: u64| word.wrapping_sub(ONES) & !word & (ONES << 7);
        // Most strings end within a few words, before a call to `memchr` would have started.
        for _ in 0..6 {
            let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) else { break };
            let word = u64::from_le_bytes(*word);
            let found = zero_bytes(word ^ (ONES * u64::from(b'"'))) | zero_bytes(word ^ (ONES * u64::from(b'\\')));
            if found != 0 {
                return at + found.trailing_zeros() as usize / 8;
            }
            at += 8;
        }
        bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)).map_or(bytes.len(), |found| at + found)
    }

    #[inline(always)]
    fn rest_of_string(&mut self) -> Result<Cow<'de, str>> {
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
    fn end_of_string(&self) -> Result<usize> {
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

    fn unescape(&mut self) -> Result<String> {
        let mut out = String::with_capacity(self.end_of_string()? - self.at);
        loop {
            let end = self.next_special(self.at);
            out.push_str(self.text.get(self.at..end).unwrap_or_default());
            self.at = end;
            if self.eat(b"\"") {
                return Ok(out);
            }
            out.push(self.escape().ok_or_else(|| self.malformed("a valid escape"))?);
        }
    }

    #[inline]
    fn escape(&mut self) -> Option<char> {
        let character = match *self.text.as_bytes().get(self.at + 1)? {
            byte @ (b'"' | b'\\' | b'/') => byte.into(),
            b'n' => '\n',
            b't' => '\t',
            b'r' => '\r',
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            _ => {
                let first = self.code_unit()?;
                return char::from_u32(first.into())
                    .or_else(|| char::decode_utf16([first, self.code_unit()?]).next()?.ok());
            }
        };
        self.at += 2;
        Some(character)
    }

    #[inline]
    fn code_unit(&mut self) -> Option<u16> {
        let digits = self.text.as_bytes().get(self.at..self.at + 6)?.strip_prefix(b"\\u")?;
        let unit = digits.iter().try_fold(0, |sum, &digit| Some(sum << 4 | char::from(digit).to_digit(16)? as u16))?;
        self.at += 6;
        Some(unit)
    }

    fn scalar(&mut self, kind: KeyType) -> Result<Token<'de>> {
        let text = self.string()?;
        Ok(match kind {
            KeyType::Text => Token::Text(text),
            KeyType::Number => Token::Number(text),
            KeyType::Binary => {
                Token::Binary(base64_simd::STANDARD.decode_to_vec(&*text).map_err(|_| self.malformed("base64 to end"))?)
            }
        })
    }

    fn open(&mut self, container: Container) -> Result<Token<'de>> {
        if container == Container::Map {
            self.open_object()?
        } else {
            self.open_array()?
        }
        if let Container::Set(kind) = container {
            self.set = Some(kind);
        }
        Ok(Token::Open(container))
    }

    fn other_token(&mut self) -> Result<Token<'de>> {
        if let Some(kind) = self.set {
            return self.scalar(kind);
        } else if self.eat(br#"{"M":"#) {
            return self.open(Container::Map);
        } else if self.eat(br#"{"L":"#) {
            return self.open(Container::List);
        } else if self.eat(br#"{"BOOL":true}"#) {
            return Ok(Token::Bool(true));
        } else if self.eat(br#"{"BOOL":false}"#) {
            return Ok(Token::Bool(false));
        }
        self.expect(b'{')?;
        let tag = self.string()?;
        self.expect(b':')?;
        let token = match &*tag {
            "S" => self.scalar(KeyType::Text)?,
            "N" => self.scalar(KeyType::Number)?,
            "B" => self.scalar(KeyType::Binary)?,
            "BOOL" => Token::Bool(self.word()?.parse().map_err(|_| self.malformed("a boolean to end"))?),
            "NULL" if self.word()? == "true" => Token::Null,
            "M" => return self.open(Container::Map),
            "L" => return self.open(Container::List),
            "SS" => return self.open(Container::Set(KeyType::Text)),
            "NS" => return self.open(Container::Set(KeyType::Number)),
            "BS" => return self.open(Container::Set(KeyType::Binary)),
            _ => return Err(self.malformed("a type such as \"S\" or \"N\" to end")),
        };
        self.expect(b'}')?;
        Ok(token)
    }
}

impl<'de> Source<'de> for JsonSource<'de> {
    #[inline(always)]
    fn next_name(&mut self) -> Result<Option<Cow<'de, str>>> {
        if self.fresh || !self.eat(b",\"") {
            if !self.more(b'}')? {
                return Ok(None);
            }
            self.expect(b'"')?;
        }
        let name = self.rest_of_string()?;
        self.expect(b':')?;
        Ok(Some(name))
    }

    #[inline]
    fn next_element(&mut self) -> Result<bool> {
        self.more(b']')
    }

    #[inline(always)]
    fn token(&mut self) -> Result<Token<'de>> {
        let token = if self.set.is_some() {
            return self.other_token();
        } else if self.eat(br#"{"S":""#) {
            Token::Text(self.rest_of_string()?)
        } else if self.eat(br#"{"N":""#) {
            Token::Number(self.rest_of_string()?)
        } else {
            return self.other_token();
        };
        self.expect(b'}')?;
        Ok(token)
    }

    #[inline]
    fn take_null(&mut self) -> Result<bool> {
        let next = self.text.as_bytes().get(self.at..).unwrap_or_default();
        if self.set.is_some() || matches!(next, [b'{', b'"', _, b'"', ..]) {
            return Ok(false);
        }
        let mut ahead = *self;
        let is_null = ahead.expect(b'{').is_ok() && ahead.string()? == "NULL";
        if is_null {
            self.other_token()?;
        }
        Ok(is_null)
    }

    /// Passes over any JSON value, typed or plain, looking only at its strings and brackets.
    fn skip(&mut self) -> Result<()> {
        let mut depth = 0usize;
        loop {
            match self.peek() {
                Some(b'"') => {
                    self.at += 1;
                    self.at = self.end_of_string()? + 1;
                }
                Some(b'{' | b'[') => (depth, self.at) = (depth + 1, self.at + 1),
                Some(b'}' | b']') if depth > 0 => (depth, self.at) = (depth - 1, self.at + 1),
                Some(b',' | b':') if depth > 0 => self.at += 1,
                _ => _ = self.word()?,
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    #[inline]
    fn close(&mut self) -> Result<()> {
        self.set = None;
        self.expect(b'}')
    }
}
