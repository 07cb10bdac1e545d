//! Telling whose a row is, by its table key.

use std::borrow::Cow;

use aws_sdk_dynamodb::types::AttributeValue;
use smallvec::{SmallVec, smallvec};

use super::Model;
use super::entity_key::parse_keys;
use crate::codec::{Item, JsonSource, Source, Token};
use crate::error::{Error, ErrorKind, Result};
use crate::key::{ItemKey, KeyRef, Span};
use crate::schema::{TableDef, limits};

/// The table key and type attribute of a row.
pub(crate) struct Identity<'a> {
    /// The partition key, the sort key and the type.
    values: [Option<Token<'a>>; 3],
}

fn names(table: &TableDef) -> [Option<&'static str>; 3] {
    [Some(table.pk.name), table.sk.map(|sk| sk.name), table.type_attribute]
}

/// The key that has these values, if none is missing.
pub(super) fn describe<'a>(values: impl Iterator<Item = Option<KeyRef<'a>>>) -> Option<ItemKey> {
    let mut values = values.map(|value| value.map(KeyRef::to_value));
    Some(ItemKey { pk: values.next()??, sk: values.next().map_or(Some(None), |sk| sk.map(Some))? })
}

impl<'a> Identity<'a> {
    /// Reads the row that `source` is at, as far as it needs.
    pub(crate) fn of_json(table: &TableDef, mut source: JsonSource<'a>) -> Result<Self> {
        let names = names(table);
        let mut identity = Self { values: [None, None, None] };
        let mut left = names.iter().flatten().count();
        source.open_object()?;
        while left > 0
            && let Some(name) = source.next_name()?
        {
            let Some(position) = names.iter().position(|known| *known == Some(&name)) else {
                source.skip()?;
                continue;
            };
            let before = source;
            if let Token::Open(_) = identity.values[position].insert(source.token()?) {
                source = before;
                source.skip()?;
            }
            left -= 1;
        }
        Ok(identity)
    }

    pub(crate) fn of_item(table: &TableDef, item: &'a Item) -> Self {
        let token = |name: Option<&str>| match item.get(name?)? {
            AttributeValue::S(text) => Some(Token::Text(Cow::Borrowed(text))),
            AttributeValue::N(digits) => Some(Token::Number(Cow::Borrowed(digits))),
            AttributeValue::B(bytes) => Some(Token::Binary(bytes.as_ref().to_vec())),
            _ => None,
        };
        Self { values: names(table).map(token) }
    }

    fn keys(&self) -> SmallVec<[KeyRef<'_>; 2]> {
        self.values[..2].iter().map_while(|value| value.as_ref()?.as_key()).collect()
    }

    pub(crate) fn key(&self, table: &TableDef) -> Option<ItemKey> {
        describe(self.values[..table.primary_key().count()].iter().map(|value| value.as_ref()?.as_key()))
    }

    /// Whether the literals and widths of the entity's templates fit. It is quick, and true of every row that is its.
    pub(super) fn resembles(&self, model: &Model) -> bool {
        let mut spans: SmallVec<[Span; 8]> = smallvec![(0, 0); model.span_starts[model.primary]];
        let keys = self.keys();
        keys.len() == model.primary
            && model.table_keys().iter().zip(keys).all(|(pattern, key)| pattern.split(key, &mut spans))
    }

    /// Whether the row is the entity's, though it may not decode.
    pub(crate) fn is(&self, model: &Model) -> bool {
        let is_typed = || matches!(&self.values[2], Some(Token::Text(name)) if Some(&**name) == model.def.type_name);
        self.resembles(model)
            && (!model.def.shared_keys || is_typed())
            && parse_keys(model.table_keys(), &self.keys()).is_ok()
    }

    /// The entity and unique field whose marker the row is.
    pub(crate) fn marker(&self, family: &[fn() -> &'static Model]) -> Option<(&'static Model, usize)> {
        let keys = self.keys();
        family.iter().map(|model| model()).find_map(|model| {
            model
                .markers
                .iter()
                .find(|marker| parse_keys(&marker.keys, &keys).is_ok())
                .map(|marker| (model, marker.field))
        })
    }

    /// For a row that is not `wanted`'s: an error if it looks as if it should be, and is nobody else's.
    pub(crate) fn check_foreign(&self, wanted: &Model) -> Result<()> {
        let keys = self.keys();
        let lacks_literals =
            || !wanted.table_keys().iter().zip(&keys).all(|(pattern, &key)| pattern.holds_literals(key));
        let is_declared = || wanted.family.iter().any(|model| self.is(model())) || self.marker(wanted.family).is_some();
        if keys.len() == wanted.primary && (wanted.table.partial || lacks_literals() || is_declared()) {
            return Ok(());
        }
        let error = match parse_keys(wanted.table_keys(), &keys) {
            Err(error) => error.with_kind(ErrorKind::InvalidItem),
            Ok(_) => wanted
                .table
                .type_attribute
                .iter()
                .fold(Error::item("it names no entity that can have this key"), Error::within),
        };
        Err(self.blame(error, wanted))
    }

    /// Names the row in `error`.
    pub(crate) fn blame(&self, error: Error, model: &Model) -> Error {
        self.key(model.table).iter().fold(error.of(model.def.name), Error::at)
    }
}

/// Whether a TTL has passed. As in DynamoDB, one that lies over five years back has not.
fn is_expired(digits: &str, now: i64) -> bool {
    digits.parse::<f64>().is_ok_and(|ttl| ((now - limits::TTL_HORIZON_SECONDS) as f64..=now as f64).contains(&ttl))
}

impl Model {
    /// Whether a row of this entity, with this TTL, is hidden at `now`.
    #[inline]
    pub(super) fn hides(&self, ttl: Option<&str>, now: Option<i64>) -> bool {
        ttl.zip(now).is_some_and(|(digits, now)| is_expired(digits, now))
    }

    /// Whether an item of this entity, or one of its markers, has expired at `now`.
    pub(crate) fn is_expired(&self, item: &Item, now: i64) -> bool {
        self.hides(self.kept_ttl.and_then(|ttl| item.get(self.kept[ttl])?.as_n().ok()).map(String::as_str), Some(now))
    }
}
