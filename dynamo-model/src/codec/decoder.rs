//! The rules for reading values, over any back end.

use std::borrow::Cow;

use aws_sdk_dynamodb::types::AttributeValue;

use super::{Container, Gathered, Gatherer, Item, Sink, ValueSink};
use crate::error::{Error, Result};
use crate::key::KeyRef;
use crate::schema::{TimeSpelling, limits};

/// A scalar, or the start of a container.
#[derive(Debug, Clone)]
#[repr(usize)]
pub enum Token<'de> {
    /// `S`
    Text(Cow<'de, str>),
    /// `N`
    Number(Cow<'de, str>),
    /// `B`
    Binary(Vec<u8>),
    /// `BOOL`
    Bool(bool),
    /// `NULL`
    Null,
    /// A container, whose contents come next.
    Open(Container),
}

impl Token<'_> {
    #[inline]
    pub(crate) fn as_key(&self) -> Option<KeyRef<'_>> {
        match self {
            Self::Text(text) => Some(KeyRef::Text(text)),
            Self::Number(digits) => Some(KeyRef::Number(digits)),
            Self::Binary(bytes) => Some(KeyRef::Binary(bytes)),
            _ => None,
        }
    }

    /// The error for finding this where `expected` should be.
    #[cold]
    pub(crate) fn mismatch(&self, expected: impl std::fmt::Display) -> Error {
        let found = match self {
            Self::Text(_) => "a string",
            Self::Number(_) => "a number",
            Self::Binary(_) => "binary",
            Self::Bool(_) => "a boolean",
            Self::Null => "NULL",
            Self::Open(Container::List) => "a list",
            Self::Open(Container::Map) => "a map",
            Self::Open(Container::Set(_)) => "a set",
        };
        Error::item(format!("expected {expected}, found {found}"))
    }
}

/// The attributes of one item, in any order.
pub trait Source<'de> {
    /// Whether it can [`gather`](Self::gather).
    const GATHERS: bool = false;

    /// The name of the next value of the item or of the open map; `None` at its end.
    fn next_name(&mut self) -> Result<Option<Cow<'de, str>>>;
    /// Whether the open list or set has another element.
    fn next_element(&mut self) -> Result<bool>;
    /// Reads the value that is due.
    fn token(&mut self) -> Result<Token<'de>>;
    /// Reads the value that is due, if it is `NULL`.
    fn take_null(&mut self) -> Result<bool>;
    /// Passes over the value that is due.
    fn skip(&mut self) -> Result<()>;
    /// Whether the item has one of these attributes after the one that is due. It does not move.
    fn has_later(&mut self, is_wanted: &dyn Fn(&str) -> bool) -> Result<bool>;
    /// Leaves a container whose end has been reached.
    fn close(&mut self) -> Result<()>;
    /// Reads the value that is due, if it is a string (`S`) or number (`N`) that can be borrowed as it is. Unlike a
    /// token, the result fits in registers, which halves the time that such a value takes.
    #[inline(always)]
    fn plain(&mut self, _kind: u8) -> Option<&'de str> {
        None
    }
    /// Likewise for a boolean.
    #[inline(always)]
    fn plain_bool(&mut self) -> Option<bool> {
        None
    }
    /// Likewise for the start of a container.
    #[inline(always)]
    fn plain_open(&mut self) -> Option<Container> {
        None
    }
    /// Likewise for the name of a map's next entry.
    #[inline(always)]
    fn plain_name(&mut self) -> Option<&'de str> {
        None
    }
    /// Reads the end of the item or of the open map, if that is quick to see.
    #[inline(always)]
    fn take_end(&mut self) -> bool {
        false
    }
    /// Passes as many plain attributes of the item as it can do quickly, and notes each in its slot.
    #[inline(always)]
    fn gather(&mut self, _: &Gatherer, _: &mut [Gathered]) {}
    /// Makes a gathered value the one that is due.
    #[inline(always)]
    fn recall(&mut self, _: Gathered) {}
    /// How many members the open set has at most, if that is quick to tell.
    fn set_size(&self) -> Option<usize> {
        None
    }
    /// After an error, goes back to the top level of the item. False if it cannot.
    fn recover(&mut self) -> bool {
        false
    }
}

/// Reads values from a [`Source`].
pub struct Decoder<S> {
    pub(crate) source: S,
    depth: usize,
    /// The time spelling that the field names.
    pub(crate) time: Option<TimeSpelling>,
    /// Set when a value was stored in another form than we write, which a server-side filter may have misjudged.
    pub(crate) irregular: bool,
}

impl<'de, S: Source<'de>> Decoder<S> {
    #[inline]
    pub(crate) fn new(source: S) -> Self {
        Self { source, depth: 0, time: None, irregular: false }
    }

    /// Reads the value that is due, which is probably a container.
    #[inline(always)]
    pub(crate) fn opening(&mut self) -> Result<Token<'de>> {
        self.source.plain_open().map_or_else(|| self.source.token(), |container| Ok(Token::Open(container)))
    }

    /// Reads the contents of the container that has just been opened.
    #[inline]
    pub(crate) fn inside<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(Error::item("it is nested deeper than DynamoDB's 32 levels"));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        let value = value?;
        self.source.close()?;
        Ok(value)
    }

    /// Reads each element of the list or set that has just been opened.
    #[inline]
    pub(crate) fn elements(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.inside(|decoder| {
            let mut position = 0;
            while decoder.source.next_element()? {
                read(decoder).map_err(|error| error.within(format_args!("[{position}]")))?;
                position += 1;
            }
            Ok(())
        })
    }

    /// Reads the value that is due, in the SDK's form.
    pub(crate) fn value(&mut self) -> Result<AttributeValue> {
        let mut sink = ValueSink::default();
        self.copy(&mut sink)?;
        Ok(sink.into_value().unwrap_or(AttributeValue::Null(true)))
    }

    /// Reads the rest of the item, in the SDK's form.
    pub(crate) fn item(&mut self) -> Result<Item> {
        let mut sink = ValueSink::default();
        self.copy_entries(&mut sink)?;
        Ok(sink.into_item())
    }

    fn copy_entries(&mut self, sink: &mut ValueSink) -> Result<()> {
        while let Some(name) = self.source.next_name()? {
            if name.is_empty() && self.depth == 0 {
                return Err(Error::item("an attribute has an empty name"));
            }
            sink.name(&name);
            self.copy(sink).map_err(|error| error.within(&name))?;
        }
        Ok(())
    }

    fn copy(&mut self, sink: &mut ValueSink) -> Result<()> {
        match self.source.token()? {
            Token::Text(text) => sink.text(&text),
            Token::Number(digits) => sink.number(&digits),
            Token::Binary(bytes) => sink.binary(&bytes),
            Token::Bool(value) => sink.boolean(value),
            Token::Null => sink.null(),
            Token::Open(container) => {
                sink.open(container);
                match container {
                    Container::Map => self.inside(|decoder| decoder.copy_entries(sink))?,
                    _ => self.elements(|decoder| decoder.copy(sink))?,
                }
                sink.close(container);
            }
        }
        Ok(())
    }
}
