//! Writing the SDK's `AttributeValue`.

use std::mem;

use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue;

use super::{Container, Item, Sink};
use crate::schema::KeyType;

/// Builds an [`Item`], or one value that has no name.
#[derive(Default)]
pub struct ValueSink {
    item: Item,
    unnamed: Option<AttributeValue>,
    name: String,
    /// The open containers, each with the name that it will get.
    open: Vec<(String, AttributeValue)>,
}

impl ValueSink {
    pub(crate) fn with_capacity(attributes: usize) -> Self {
        Self { item: Item::with_capacity(attributes), ..Self::default() }
    }

    pub(crate) fn into_item(self) -> Item {
        self.item
    }

    pub(crate) fn into_value(self) -> Option<AttributeValue> {
        self.unnamed
    }

    #[inline]
    fn push(&mut self, value: AttributeValue) {
        match (self.open.last_mut(), value) {
            (None, value) if self.name.is_empty() => self.unnamed = Some(value),
            (None, value) => drop(self.item.insert(mem::take(&mut self.name), value)),
            (Some((_, AttributeValue::M(map))), value) => drop(map.insert(mem::take(&mut self.name), value)),
            (Some((_, AttributeValue::L(list))), value) => list.push(value),
            (Some((_, AttributeValue::Ss(set))), AttributeValue::S(member))
            | (Some((_, AttributeValue::Ns(set))), AttributeValue::N(member)) => set.push(member),
            (Some((_, AttributeValue::Bs(set))), AttributeValue::B(member)) => set.push(member),
            (Some(_), _) => debug_assert!(false, "the encoder writes a set's members in the set's type"),
        }
    }
}

impl Sink for ValueSink {
    #[inline]
    fn name(&mut self, name: &str) {
        self.name = name.into();
    }

    #[inline]
    fn text(&mut self, text: &str) {
        self.push(AttributeValue::S(text.into()));
    }

    #[inline]
    fn number(&mut self, digits: &str) {
        self.push(AttributeValue::N(digits.into()));
    }

    fn binary(&mut self, bytes: &[u8]) {
        self.push(AttributeValue::B(Blob::new(bytes)));
    }

    fn boolean(&mut self, value: bool) {
        self.push(AttributeValue::Bool(value));
    }

    fn null(&mut self) {
        self.push(AttributeValue::Null(true));
    }

    fn open(&mut self, container: Container) {
        let empty = match container {
            Container::List => AttributeValue::L(Vec::new()),
            Container::Map => AttributeValue::M(Item::new()),
            Container::Set(KeyType::Text) => AttributeValue::Ss(Vec::new()),
            Container::Set(KeyType::Number) => AttributeValue::Ns(Vec::new()),
            Container::Set(KeyType::Binary) => AttributeValue::Bs(Vec::new()),
        };
        self.open.push((mem::take(&mut self.name), empty));
    }

    fn close(&mut self, _: Container) {
        if let Some((name, value)) = self.open.pop() {
            self.name = name;
            self.push(value);
        }
    }
}
