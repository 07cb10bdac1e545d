//! Reading DynamoDB JSON, borrowing text that has no escapes.
//!
//! A general JSON parser spends most of its time on the `{"S":` around each value, which this reader matches in one
//! comparison. DynamoDB sends no white space; other servers and files do, and take the slower branches.

mod string;

use std::borrow::Cow;

use super::scan::matches;
use super::{Container, Decoder, Gathered, Gatherer, Item, Source, Token};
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
    /// The value that is due, if it is one that was passed earlier.
    recalled: Gathered,
}

impl<'de> JsonSource<'de> {
    pub(crate) fn new(bytes: &'de [u8]) -> Result<Self> {
        let text =
            simdutf8::basic::from_utf8(bytes).map_err(|_| Error::new(ErrorKind::Service, "the JSON is not UTF-8"))?;
        Ok(Self { text, at: 0, fresh: false, set: None, recalled: Gathered::NONE })
    }

    /// Goes to where `other` is, between two values. Copying the whole would wait on the stores of its small fields.
    #[inline(always)]
    pub(crate) fn join(&mut self, other: &Self) {
        *self = other.at(other.at);
    }

    /// The same text from `position` on.
    #[inline(always)]
    pub(crate) fn at(&self, position: usize) -> Self {
        Self { text: self.text, at: position, fresh: false, set: None, recalled: Gathered::NONE }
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

    #[inline]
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

    #[inline(always)]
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

    /// Reads a string that has no escapes, if `lead` comes next and `trail` straight after it.
    #[inline(always)]
    fn plain_between(&mut self, lead: &[u8], trail: &[u8]) -> Option<&'de str> {
        let bytes = self.text.as_bytes();
        let start = self.at + lead.len();
        if bytes.get(self.at..start)? != lead {
            return None;
        }
        let end = self.next_special(start);
        let text = self.text.get(start..end).filter(|_| bytes.get(end..end + trail.len()) == Some(trail))?;
        self.at = end + trail.len();
        Some(text)
    }

    #[inline(never)]
    fn next_plain<const KIND: u8>(&mut self) -> Option<&'de str> {
        match self.set {
            _ if self.recalled != Gathered::NONE => None,
            None => self.plain_between(&[b'{', b'"', KIND, b'"', b':', b'"'], b"\"}"),
            Some(set) if set == if KIND == b'S' { KeyType::Text } else { KeyType::Number } => {
                self.plain_between(b"\"", b"\"")
            }
            Some(_) => None,
        }
    }

    #[inline(never)]
    fn next_token(&mut self) -> Result<Token<'de>> {
        let token = if let Some(kind) = self.set {
            return self.scalar(kind);
        } else if self.eat(br#"{"S":""#) {
            Token::Text(self.rest_of_string()?)
        } else if self.eat(br#"{"N":""#) {
            Token::Number(self.rest_of_string()?)
        } else if self.eat(br#"{"B":"#) {
            self.scalar(KeyType::Binary)?
        } else {
            return self.other_token();
        };
        self.expect(b'}')?;
        Ok(token)
    }

    fn other_token(&mut self) -> Result<Token<'de>> {
        if let Some(container) = self.plain_open() {
            return Ok(Token::Open(container));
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
    const GATHERS: bool = true;

    #[inline(always)]
    fn plain_name(&mut self) -> Option<&'de str> {
        let name = if self.fresh { self.plain_between(b"\"", b"\":") } else { self.plain_between(b",\"", b"\":") }?;
        self.fresh = false;
        Some(name)
    }

    #[inline(always)]
    fn plain(&mut self, kind: u8) -> Option<&'de str> {
        if self.recalled.kind() == kind {
            return self.text.get(std::mem::take(&mut self.recalled).range());
        }
        if kind == b'S' { self.next_plain::<b'S'>() } else { self.next_plain::<b'N'>() }
    }

    #[inline]
    fn next_name(&mut self) -> Result<Option<Cow<'de, str>>> {
        if !self.more(b'}')? {
            return Ok(None);
        }
        self.expect(b'"')?;
        let name = self.rest_of_string()?;
        self.expect(b':')?;
        Ok(Some(name))
    }

    #[inline]
    fn next_element(&mut self) -> Result<bool> {
        self.more(b']')
    }

    #[inline]
    fn token(&mut self) -> Result<Token<'de>> {
        if self.recalled == Gathered::NONE {
            return self.next_token();
        }
        if let Some(value) = self.plain_bool() {
            return Ok(Token::Bool(value));
        }
        let recalled = std::mem::take(&mut self.recalled);
        match (recalled.kind(), self.text.get(recalled.range())) {
            (b'S', Some(text)) => Ok(Token::Text(Cow::Borrowed(text))),
            (b'N', Some(digits)) => Ok(Token::Number(Cow::Borrowed(digits))),
            _ => Err(self.malformed("a boolean to end before")),
        }
    }

    #[inline(always)]
    fn plain_bool(&mut self) -> Option<bool> {
        let word = self.text.as_bytes().get(self.recalled.range()).filter(|_| self.recalled.kind() == b'B')?;
        // Its last letter has been seen, and the choice of word is made without a branch.
        (word.first_chunk()? == [b"\":true", b"\":fals"][word.len() & 1]).then(|| {
            self.recalled = Gathered::NONE;
            word.len() & 1 == 0
        })
    }

    #[inline(always)]
    fn plain_open(&mut self) -> Option<Container> {
        let container = match () {
            () if self.recalled != Gathered::NONE || self.set.is_some() => return None,
            () if self.eat(br#"{"M":{"#) => Container::Map,
            () if self.eat(br#"{"L":["#) => Container::List,
            () if self.eat(br#"{"SS":["#) => Container::Set(*self.set.insert(KeyType::Text)),
            () if self.eat(br#"{"NS":["#) => Container::Set(*self.set.insert(KeyType::Number)),
            () => return None,
        };
        self.fresh = true;
        Some(container)
    }

    #[inline(always)]
    fn take_end(&mut self) -> bool {
        let is_end = self.eat(b"}");
        self.fresh &= !is_end;
        is_end
    }

    #[inline(always)]
    fn gather(&mut self, names: &Gatherer, slots: &mut [Gathered]) {
        let (from, lead) = if self.fresh { (self.at.saturating_sub(1), b'{') } else { (self.at, b',') };
        let at = names.gather(self.text.as_bytes(), from, lead, slots);
        if at != from {
            (self.at, self.fresh) = (at, false);
        }
    }

    #[inline(always)]
    fn recall(&mut self, value: Gathered) {
        self.recalled = value;
    }

    fn set_size(&self) -> Option<usize> {
        let windows = self.set.and(self.text.as_bytes().get(self.at..))?.as_chunks().0;
        let mut members = 1;
        for window in windows {
            let (commas, ends) = (matches(window, *b","), matches(window, *b"]"));
            members += (commas & (ends.wrapping_sub(1) ^ ends)).count_ones() as usize;
            if ends != 0 {
                return Some(members);
            }
        }
        None
    }

    #[inline]
    fn take_null(&mut self) -> Result<bool> {
        let next = self.text.as_bytes().get(self.at..).unwrap_or_default();
        if self.recalled != Gathered::NONE || self.set.is_some() || matches!(next, [b'{', b'"', _, b'"', ..]) {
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
        if std::mem::take(&mut self.recalled) != Gathered::NONE {
            return Ok(());
        }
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

    fn has_later(&mut self, is_wanted: &dyn Fn(&str) -> bool) -> Result<bool> {
        let mut ahead = *self;
        loop {
            ahead.skip()?;
            match ahead.next_name()? {
                Some(name) if !is_wanted(&name) => {}
                name => return Ok(name.is_some()),
            }
        }
    }

    #[inline]
    fn close(&mut self) -> Result<()> {
        self.set = None;
        self.expect(b'}')
    }
}
