//! The rules for writing values, over any back end.

use aws_sdk_dynamodb::types::AttributeValue;

use super::ValueSink;
use crate::error::{Error, Result};
use crate::key::{Integer, KeyValue, number};
use crate::schema::{KeyType, TimeSpelling, limits};

/// A value that holds others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Container {
    /// `L`
    List,
    /// `M`
    Map,
    /// `SS`, `NS` or `BS`
    Set(KeyType),
}

/// Where the attributes of one item go. It checks nothing.
pub trait Sink {
    /// Names the next value of the item or of the open map.
    fn name(&mut self, name: &str);
    /// Writes `S`.
    fn text(&mut self, text: &str);
    /// Writes `N`.
    fn number(&mut self, digits: &str);
    /// Writes `B`.
    fn binary(&mut self, bytes: &[u8]);
    /// Writes `BOOL`.
    fn boolean(&mut self, value: bool);
    /// Writes `NULL`.
    fn null(&mut self);
    /// Starts a container.
    fn open(&mut self, container: Container);
    /// Ends the innermost container.
    fn close(&mut self, container: Container);

    /// Writes a composed key.
    fn key(&mut self, value: &KeyValue) {
        match value {
            KeyValue::Text(text) => self.text(text),
            KeyValue::Number(digits) => self.number(digits),
            KeyValue::Binary(bytes) => self.binary(bytes),
        }
    }
}

/// Writes values to a [`Sink`], refusing what DynamoDB would.
pub struct Encoder<S> {
    pub(crate) sink: S,
    /// The bytes written, as DynamoDB counts them.
    pub(crate) size: usize,
    depth: usize,
    /// The name of the top-level attribute, until its value starts. While it waits, the attribute can be omitted.
    pending: Option<&'static str>,
    /// The time spelling that the field names.
    pub(crate) time: Option<TimeSpelling>,
    /// Whether a time is cut to its spelling, where it would be refused.
    pub(crate) cuts_time: bool,
}

impl<S: Sink> Encoder<S> {
    pub(crate) fn new(sink: S) -> Self {
        Self { sink, size: 0, depth: 0, pending: None, time: None, cuts_time: false }
    }

    /// Writes a top-level attribute. False if `write` omitted it.
    #[inline]
    pub(crate) fn attribute(
        &mut self,
        name: &'static str,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        self.pending = Some(name);
        write(self).map_err(|error| if name.is_empty() { error } else { error.within(name) })?;
        Ok(self.pending.take().is_none())
    }

    /// Whether `write` gives a top-level attribute a value. Nothing is written.
    pub(crate) fn would_write(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> bool {
        // With no room left, the first value to start is refused before it reaches the sink.
        let size = std::mem::replace(&mut self.size, limits::ITEM_BYTES + 1);
        self.pending = Some("");
        let refused = write(self).is_err();
        (self.size, self.pending) = (size, None);
        refused
    }

    /// Starts a value of `size` bytes.
    #[inline]
    fn start(&mut self, size: usize) -> Result<()> {
        let name = self.pending.take();
        self.size += size + name.map_or(0, str::len);
        if self.size > limits::ITEM_BYTES {
            return Err(Error::item("with it, the item is larger than DynamoDB's 400 KB"));
        }
        if self.depth >= limits::NESTING {
            return Err(Error::item("it is nested deeper than DynamoDB's 32 levels"));
        }
        if let Some(name) = name {
            self.sink.name(name);
        }
        Ok(())
    }

    /// Names the next value of the item or of the open map.
    #[inline]
    pub(crate) fn name(&mut self, name: &str) -> Result<()> {
        if name.is_empty() || name.len() > limits::NAME_BYTES {
            return Err(Error::item("the name of an attribute or map entry has 1 byte to 64 KB"));
        }
        self.size += name.len() + self.depth.min(1);
        self.sink.name(name);
        Ok(())
    }

    /// Counts the byte that each element of a list costs.
    #[inline]
    pub(crate) fn element(&mut self) {
        self.size += 1;
    }

    #[inline]
    pub(crate) fn text(&mut self, text: &str) -> Result<()> {
        self.start(text.len()).map(|()| self.sink.text(text))
    }

    pub(crate) fn number(&mut self, digits: &str) -> Result<()> {
        self.start(number::check(digits)?).map(|()| self.sink.number(digits))
    }

    #[inline]
    pub(crate) fn integer(&mut self, value: Integer) -> Result<()> {
        let mut buffer = itoa::Buffer::new();
        let digits = value.digits(&mut buffer);
        if digits.len() > limits::DIGITS {
            return self.number(digits);
        }
        let significant = digits.as_bytes().iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1);
        self.start(significant.div_ceil(2) + 1).map(|()| self.sink.number(digits))
    }

    pub(crate) fn binary(&mut self, bytes: &[u8]) -> Result<()> {
        self.start(bytes.len()).map(|()| self.sink.binary(bytes))
    }

    #[inline]
    pub(crate) fn boolean(&mut self, value: bool) -> Result<()> {
        self.start(1).map(|()| self.sink.boolean(value))
    }

    pub(crate) fn null(&mut self) -> Result<()> {
        self.start(1).map(|()| self.sink.null())
    }

    #[inline]
    pub(crate) fn key(&mut self, value: &KeyValue) -> Result<()> {
        match value {
            KeyValue::Number(digits) => self.number(digits),
            _ => self.start(value.as_bytes().len()).map(|()| self.sink.key(value)),
        }
    }

    /// Writes `None`: nothing at the top level, `NULL` inside a value.
    #[inline]
    pub(crate) fn none(&mut self) -> Result<()> {
        if self.pending.is_some() { Ok(()) } else { self.null() }
    }

    /// Writes an empty set, which DynamoDB does not have: nothing at the top level, an empty list inside a value.
    pub(crate) fn empty_set(&mut self) -> Result<()> {
        if self.pending.is_none() {
            self.open(Container::List)?;
            self.close(Container::List);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn open(&mut self, container: Container) -> Result<()> {
        let nests = !matches!(container, Container::Set(_));
        self.start(3 * usize::from(nests))?;
        self.depth += usize::from(nests);
        self.sink.open(container);
        Ok(())
    }

    #[inline]
    pub(crate) fn close(&mut self, container: Container) {
        self.depth -= usize::from(!matches!(container, Container::Set(_)));
        self.sink.close(container);
    }

    /// Writes a value that is in the SDK's form.
    pub(crate) fn value(&mut self, value: &AttributeValue) -> Result<()> {
        match value {
            AttributeValue::S(text) => self.text(text),
            AttributeValue::N(digits) => self.number(digits),
            AttributeValue::B(bytes) => self.binary(bytes.as_ref()),
            AttributeValue::Bool(value) => self.boolean(*value),
            AttributeValue::Null(_) => self.null(),
            AttributeValue::Ss(set) => self.set(KeyType::Text, set.iter(), |member, out| out.text(member)),
            AttributeValue::Ns(set) => self.set(KeyType::Number, set.iter(), |member, out| out.number(member)),
            AttributeValue::Bs(set) => self.set(KeyType::Binary, set.iter(), |member, out| out.binary(member.as_ref())),
            AttributeValue::L(list) => {
                self.open(Container::List)?;
                for (position, element) in list.iter().enumerate() {
                    self.element();
                    self.value(element).map_err(|error| error.within(format_args!("[{position}]")))?;
                }
                self.close(Container::List);
                Ok(())
            }
            AttributeValue::M(map) => {
                self.open(Container::Map)?;
                self.entries(map)?;
                self.close(Container::Map);
                Ok(())
            }
            _ => Err(Error::item("the value has a type that this SDK does not know")),
        }
    }

    /// Writes the entries of the open map, or the attributes of the item.
    pub(crate) fn entries<'v>(
        &mut self,
        map: impl IntoIterator<Item = (&'v String, &'v AttributeValue)>,
    ) -> Result<()> {
        map.into_iter().try_for_each(|(name, value)| {
            self.name(name)?;
            self.value(value).map_err(|error| error.within(name))
        })
    }

    /// Writes a set whose members are distinct.
    #[inline]
    pub(crate) fn set<T>(
        &mut self,
        kind: KeyType,
        mut members: impl ExactSizeIterator<Item = T>,
        write: impl Fn(T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        if members.len() == 0 {
            return self.empty_set();
        }
        self.open(Container::Set(kind))?;
        members.try_for_each(|member| write(member, self))?;
        self.close(Container::Set(kind));
        Ok(())
    }
}

impl Encoder<ValueSink> {
    /// One value as a top-level attribute holds it; `None` if it is omitted.
    pub(crate) fn top_level(write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Option<AttributeValue>> {
        let mut encoder = Self::new(ValueSink::default());
        encoder.attribute("", write)?;
        Ok(encoder.sink.into_value())
    }

    /// One value as it is held inside another; `None` if `write` wrote nothing.
    pub(crate) fn nested(write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Option<AttributeValue>> {
        let mut encoder = Self::new(ValueSink::default());
        write(&mut encoder)?;
        Ok(encoder.sink.into_value())
    }
}
