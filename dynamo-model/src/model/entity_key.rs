//! The generated key types, and the runtime behind them.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Entity, Model};
use crate::error::{Error, Result};
use crate::key::{ItemKey, KeyRef, KeyValue, Part, Parts, Pattern};
use crate::schema::KeyType;

/// Names one item: its key, or the entity itself, or a reference to either.
///
/// Given the entity, a write also checks its `version`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name an item",
    note = "pass `Entity::key(..)`, or the entity"
)]
pub trait Locate {
    /// The entity of the item.
    type Entity: Entity;
    #[doc(hidden)]
    const IN_HAND: bool = false;
    #[doc(hidden)]
    fn part(&self, field: usize) -> Option<Part<'_>>;

    /// The composed table key.
    ///
    /// # Errors
    /// `InvalidKey` if a part cannot be spelled, or a key is empty or too long.
    fn item_key(&self) -> Result<ItemKey> {
        Self::Entity::model().item_key(&|field| self.part(field))
    }
}

#[diagnostic::do_not_recommend]
impl<L: Locate> Locate for &L {
    type Entity = L::Entity;
    const IN_HAND: bool = L::IN_HAND;

    fn part(&self, field: usize) -> Option<Part<'_>> {
        L::part(self, field)
    }
}

/// The generated type of an entity's primary key.
pub trait EntityKey: Locate + Clone + fmt::Debug + Eq + Hash + Send + Sync + 'static {
    #[doc(hidden)]
    fn from_parts(parts: &KeyParts<'_>) -> Result<Self>;

    /// The parts of a composed table key.
    ///
    /// # Errors
    /// `InvalidKey` unless composing the parts would give exactly `key`.
    fn from_item_key(key: &ItemKey) -> Result<Self> {
        let model = Self::Entity::model();
        let parsed = model.parse_key(key).and_then(|parts| Self::from_parts(&parts));
        let exact = parsed.and_then(|parsed| match parsed.item_key()? == *key {
            true => Ok(parsed),
            false => Err(Error::bad_key("a part is not spelled as its type spells it")),
        });
        exact.map_err(|error| error.of(model.def.name).at(key))
    }
}

/// The values of the fields that a key names.
pub struct KeyParts<'a>(pub(crate) Vec<(usize, Part<'a>)>);

impl<'a> KeyParts<'a> {
    pub(crate) fn find(&self, field: usize) -> Option<&Part<'a>> {
        self.0.iter().find(|(known, _)| *known == field).map(|(_, part)| part)
    }

    /// The value of one field.
    pub fn get<T>(&self, field: usize, from_part: fn(Option<Part<'_>>) -> Option<T>) -> Result<T> {
        from_part(self.find(field).map(Part::borrowed))
            .ok_or_else(|| Error::bad_key("a part has a value that its type does not"))
    }
}

#[cold]
pub(super) fn misfit(pattern: &Pattern) -> Error {
    Error::bad_key(format!("it does not fit the template `{}`", pattern.template.text)).within(pattern.attribute.name)
}

/// Parses the keys of one item. A field that stands twice must agree with itself, and a hash with its field.
pub(super) fn parse_keys<'a>(patterns: &[Pattern], keys: &[KeyRef<'a>]) -> Result<KeyParts<'a>> {
    let (mut parts, mut hashes) = (KeyParts(Vec::new()), Vec::new());
    for (position, pattern) in patterns.iter().enumerate() {
        let parsed = keys.get(position).and_then(|&key| pattern.parse(key)).ok_or_else(|| misfit(pattern))?;
        for (piece, part) in pattern.pieces.iter().zip(parsed) {
            match parts.find(piece.field) {
                _ if piece.is_hashed() => hashes.push((pattern, piece, part)),
                Some(known) if *known != part => return Err(misfit(pattern)),
                Some(_) => {}
                None => parts.0.push((piece.field, part)),
            }
        }
    }
    for (pattern, piece, shard) in hashes {
        if parts
            .find(piece.field)
            .is_some_and(|value| piece.shard_of(value).map(|right| Part::Integer(right.into())).ok() != Some(shard))
        {
            return Err(misfit(pattern));
        }
    }
    Ok(parts)
}

/// Composes the keys of one item; `None` if a part is missing.
pub(super) fn compose_keys(patterns: &[Pattern], parts: Parts<'_, '_>) -> Result<Option<ItemKey>> {
    let Some(pk) = patterns[0].compose(parts)? else { return Ok(None) };
    Ok(match patterns.get(1) {
        Some(pattern) => pattern.compose(parts)?.map(|sk| ItemKey { pk, sk: Some(sk) }),
        None => Some(ItemKey { pk, sk: None }),
    })
}

fn incomplete() -> Error {
    Error::bad_key("a part of the primary key has no value")
}

impl Model {
    pub(crate) fn table_keys(&self) -> &[Pattern] {
        &self.keys[..self.primary]
    }

    pub(crate) fn parse_key<'a>(&self, key: &'a ItemKey) -> Result<KeyParts<'a>> {
        parse_keys(self.table_keys(), &key.values().map(KeyValue::borrowed).collect::<Vec<_>>())
    }

    pub(crate) fn item_key(&self, parts: Parts<'_, '_>) -> Result<ItemKey> {
        compose_keys(self.table_keys(), parts)
            .and_then(|key| key.ok_or_else(incomplete))
            .map_err(|error| error.of(self.def.name))
    }
}

/// The partition key (0) or sort key (1).
#[inline]
pub fn compose<K: EntityKey>(key: &K, which: usize) -> Result<KeyValue> {
    let model = K::Entity::model();
    let composed = model.keys[which].compose_in(None, |field| key.part(field));
    composed.and_then(|key| key.ok_or_else(incomplete)).map_err(|error| error.of(model.def.name))
}

/// Parses a key. Text stands for the digits of a number key.
pub fn parse<K: EntityKey>(pk: KeyValue, sk: Option<KeyValue>) -> Result<K> {
    let typed = |value: KeyValue, which: usize| match (&value, K::Entity::model().keys[which].attribute.kind) {
        (KeyValue::Text(digits) | KeyValue::Number(digits), KeyType::Number) => KeyRef::Number(digits).to_value(),
        _ => value,
    };
    K::from_item_key(&ItemKey { pk: typed(pk, 0), sk: sk.map(|sk| typed(sk, 1)) })
}

fn parts<K: EntityKey>(key: &K) -> impl Iterator<Item = Option<Part<'_>>> {
    K::Entity::model().primary_fields.iter().map(|&field| key.part(field))
}

/// `Debug` for a key, whose parts need not have it.
pub fn key_debug<K: EntityKey>(key: &K, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let model = K::Entity::model();
    let mut shown = f.debug_struct(name);
    for &field in &model.primary_fields {
        if let Some(part) = key.part(field) {
            shown.field(model.def.fields[field].name, &part);
        }
    }
    shown.finish()
}

/// `PartialEq` for a key.
pub fn key_eq<K: EntityKey>(a: &K, b: &K) -> bool {
    parts(a).eq(parts(b))
}

/// `Hash` for a key.
pub fn key_hash<K: EntityKey, H: Hasher>(key: &K, state: &mut H) {
    parts(key).for_each(|part| part.hash(state));
}
