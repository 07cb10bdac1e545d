//! Reading the SDK's `AttributeValue`. Strings are moved out, not copied.

use std::borrow::Cow;
use std::collections::hash_map;
use std::vec;

use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue;

use super::{Container, Item, Source, Token};
use crate::error::{Error, Result};
use crate::schema::KeyType;

/// Takes an [`Item`], or one value, apart.
pub struct ValueSource {
    item: hash_map::IntoIter<String, AttributeValue>,
    due: Option<AttributeValue>,
    open: Vec<Open>,
}

enum Open {
    Map(hash_map::IntoIter<String, AttributeValue>),
    List(vec::IntoIter<AttributeValue>),
    Texts(vec::IntoIter<String>, fn(String) -> AttributeValue),
    Blobs(vec::IntoIter<Blob>),
}

impl ValueSource {
    #[inline]
    pub(crate) fn of_item(item: Item) -> Self {
        Self { item: item.into_iter(), due: None, open: Vec::new() }
    }

    pub(crate) fn of_value(value: AttributeValue) -> Self {
        Self { item: hash_map::IntoIter::default(), due: Some(value), open: Vec::new() }
    }

    fn enter<'de>(&mut self, value: Option<AttributeValue>) -> Result<Token<'de>> {
        let (container, open) = match value {
            Some(AttributeValue::M(map)) => (Container::Map, Open::Map(map.into_iter())),
            Some(AttributeValue::L(list)) => (Container::List, Open::List(list.into_iter())),
            Some(AttributeValue::Ss(set)) => {
                (Container::Set(KeyType::Text), Open::Texts(set.into_iter(), AttributeValue::S))
            }
            Some(AttributeValue::Ns(set)) => {
                (Container::Set(KeyType::Number), Open::Texts(set.into_iter(), AttributeValue::N))
            }
            Some(AttributeValue::Bs(set)) => (Container::Set(KeyType::Binary), Open::Blobs(set.into_iter())),
            Some(AttributeValue::B(bytes)) => return Ok(Token::Binary(bytes.into_inner())),
            Some(AttributeValue::Bool(value)) => return Ok(Token::Bool(value)),
            Some(AttributeValue::Null(_)) => return Ok(Token::Null),
            _ => return Err(Error::item("the value has a type that this SDK does not know")),
        };
        self.open.push(open);
        Ok(Token::Open(container))
    }
}

impl<'de> Source<'de> for ValueSource {
    #[inline]
    fn next_name(&mut self) -> Result<Option<Cow<'de, str>>> {
        let entry = match self.open.last_mut() {
            Some(Open::Map(map)) => map.next(),
            _ => self.item.next(),
        };
        Ok(entry.map(|(name, value)| {
            self.due = Some(value);
            Cow::Owned(name)
        }))
    }

    #[inline]
    fn next_element(&mut self) -> Result<bool> {
        self.due = match self.open.last_mut() {
            Some(Open::List(list)) => list.next(),
            Some(Open::Texts(set, wrap)) => set.next().map(wrap),
            Some(Open::Blobs(set)) => set.next().map(AttributeValue::B),
            _ => None,
        };
        Ok(self.due.is_some())
    }

    #[inline]
    fn token(&mut self) -> Result<Token<'de>> {
        match self.due.take() {
            Some(AttributeValue::S(text)) => Ok(Token::Text(text.into())),
            Some(AttributeValue::N(digits)) => Ok(Token::Number(digits.into())),
            other => self.enter(other),
        }
    }

    #[inline]
    fn take_null(&mut self) -> Result<bool> {
        Ok(matches!(self.due, Some(AttributeValue::Null(_))))
    }

    #[inline]
    fn skip(&mut self) -> Result<()> {
        self.due = None;
        Ok(())
    }

    fn has_later(&mut self, is_wanted: &dyn Fn(&str) -> bool) -> Result<bool> {
        let later: Item = self.item.by_ref().collect();
        let found = later.keys().any(|name| is_wanted(name));
        self.item = later.into_iter();
        Ok(found)
    }

    #[inline]
    fn close(&mut self) -> Result<()> {
        self.open.pop();
        Ok(())
    }

    fn recover(&mut self) -> bool {
        self.open.clear();
        true
    }
}
