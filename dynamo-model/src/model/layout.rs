//! An entity's constant data joined with its table's, worked out once.

use super::names::{Meaning, Names};
use super::{Encoded, Entity, Hook, Mode, Row, Table, encode};
use crate::codec::{Gatherer, Item, ValueSource};
use crate::error::Result;
use crate::key::{Part, Pattern};
use crate::schema::{
    EntityDef, FieldDef, IndexDef, KeyAttribute, Role, Spelling, TableDef, Template, TimeSpelling, limits,
};

/// New values for `key_only` fields, which have no attribute to hold them.
pub(crate) type Overrides = Vec<(usize, Option<Part<'static>>)>;

/// Everything that the runtime knows of one entity.
pub struct Model {
    pub(crate) table: &'static TableDef,
    pub(crate) def: &'static EntityDef,
    /// Every entity of the table, this one included.
    pub(crate) family: &'static [fn() -> &'static Model],
    pub(crate) hooks: &'static [(usize, Hook)],
    /// The table's keys, then those of the entity's indexes; each attribute once.
    pub(crate) keys: Vec<Pattern>,
    /// How many of `keys` are the table's.
    pub(crate) primary: usize,
    /// The fields that the table's keys name, in template order.
    pub(crate) primary_fields: Vec<usize>,
    pub(crate) indexes: Vec<IndexSlot>,
    pub(crate) fields: Vec<FieldSlot>,
    pub(crate) markers: Vec<Marker>,
    /// The attributes that a row keeps: `keys`, then the TTL and the type attribute.
    pub(crate) kept: Vec<&'static str>,
    pub(crate) kept_ttl: Option<usize>,
    pub(crate) kept_type: Option<usize>,
    /// Where each key's spans start in a row's list of them, and at the end their number.
    pub(super) span_starts: Vec<usize>,
    pub(super) names: Names,
    /// The slot of a field is its position; those of the kept attributes follow.
    pub(super) gatherer: Gatherer,
    /// Whether a table key holds a hash, which only a parse of the whole key can check.
    pub(super) hashed: bool,
    pub(crate) flattens: bool,
    /// Decodes an item and encodes it afresh.
    pub(crate) reread: fn(Item, Overrides, Mode<'_>) -> Result<Encoded>,
}

/// One index of an entity.
pub(crate) struct IndexSlot {
    pub(crate) def: &'static IndexDef,
    /// Positions in [`Model::keys`]: the partition attributes, then the sort attributes.
    pub(crate) keys: Vec<usize>,
    pub(crate) when: Option<usize>,
    /// The fields that take the item out of the index when they are `None`.
    pub(crate) optional: Vec<usize>,
}

pub(crate) struct FieldSlot {
    pub(crate) def: &'static FieldDef,
    pub(crate) attribute: &'static str,
    pub(crate) time: Option<TimeSpelling>,
    /// Each key and position in it that spells the field's value, the table's keys first.
    pub(crate) homes: Vec<(usize, usize)>,
    /// How many of `homes` are in the table's keys.
    pub(crate) primary_homes: usize,
    /// Its place in [`Model::kept`], if it is stored under one of those names.
    pub(crate) kept: Option<usize>,
    /// The most bytes that it may have, if its attribute is a key of the table or of any index.
    pub(crate) key_limit: Option<usize>,
}

/// The keys of a unique field's marker item.
pub(crate) struct Marker {
    pub(crate) field: usize,
    pub(crate) keys: Vec<Pattern>,
}

/// The most bytes that an attribute may have, if it is a key.
fn key_limit(table: &TableDef, name: &str) -> Option<usize> {
    let mut sorts = table.sk.iter().chain(table.indexes.iter().flat_map(|index| index.sk));
    if sorts.any(|key| key.name == name) {
        return Some(limits::SORT_KEY_BYTES);
    }
    table.key_attributes().iter().any(|key| key.name == name).then_some(limits::PARTITION_KEY_BYTES)
}

fn position_or_push<T>(list: &mut Vec<T>, is: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> usize {
    list.iter().position(is).unwrap_or_else(|| {
        list.push(make());
        list.len() - 1
    })
}

impl Model {
    /// The model of `E`.
    pub fn of<E: Entity>() -> Self {
        Self::new(E::Table::DEF, E::DEF, E::Table::MODELS, E::HOOKS, |item, overrides, mode| {
            let mut row = Row::new(E::model(), ValueSource::of_item(item));
            row.overrides = overrides;
            encode(&row.read(E::decode)?, mode)
        })
    }

    fn new(
        table: &'static TableDef,
        def: &'static EntityDef,
        family: &'static [fn() -> &'static Model],
        hooks: &'static [(usize, Hook)],
        reread: fn(Item, Overrides, Mode<'_>) -> Result<Encoded>,
    ) -> Self {
        let pattern = |(attribute, template): (KeyAttribute, Template)| {
            let limit = key_limit(table, attribute.name).unwrap_or(limits::SORT_KEY_BYTES);
            Pattern::new(template, def, attribute, table.separator, limit)
        };
        let table_keys =
            |pk, sk: Option<Template>| table.primary_key().zip([pk, sk.unwrap_or(pk)]).map(pattern).collect();
        let mut keys: Vec<Pattern> = table_keys(def.pk, def.sk);
        let primary = keys.len();
        let mut primary_fields = Vec::new();
        for field in keys.iter().flat_map(Pattern::fields) {
            position_or_push(&mut primary_fields, |&known| known == field, || field);
        }

        let mut indexes = Vec::new();
        for own in def.indexes {
            let Some(index) = table.indexes.iter().find(|index| index.name == own.name) else {
                unreachable!("the index `{}` passed the compile-time rules", own.name)
            };
            let slots = index.key().zip(own.pk.iter().chain(own.sk).copied());
            let slots: Vec<usize> = slots
                .map(|key| position_or_push(&mut keys, |known| known.attribute == key.0, || pattern(key)))
                .collect();
            let fields = slots.iter().flat_map(|&key| keys[key].fields());
            let optional = fields.filter(|&field| def.fields[field].part.is_some_and(|part| part.optional)).collect();
            indexes.push(IndexSlot { def: index, keys: slots, when: own.when, optional });
        }

        let mut kept: Vec<&'static str> = keys.iter().map(|key| key.attribute.name).collect();
        let mut keep = |name| position_or_push(&mut kept, |&known| known == name, || name);
        let kept_ttl = table.ttl.filter(|_| def.fields.iter().any(|field| field.role == Role::Ttl)).map(&mut keep);
        let kept_type = table.type_attribute.map(keep);
        let fields: Vec<_> =
            (0..def.fields.len()).map(|field| FieldSlot::new(table, def, field, &keys, &kept)).collect();
        let ends = keys.iter().scan(0, |end, key| {
            *end += key.pieces.len();
            Some(*end)
        });
        Self {
            table,
            def,
            family,
            hooks,
            primary,
            primary_fields,
            indexes,
            markers: def
                .markers
                .iter()
                .map(|marker| Marker { field: marker.field, keys: table_keys(marker.pk, marker.sk) })
                .collect(),
            names: names(table, &kept, &fields),
            gatherer: gatherer(&kept, &fields),
            span_starts: std::iter::once(0).chain(ends).collect(),
            hashed: keys[0].pieces.iter().any(|piece| piece.is_hashed()),
            flattens: def.fields.iter().any(|field| field.stored == crate::schema::Stored::Flattened),
            fields,
            kept,
            kept_ttl,
            kept_type,
            keys,
            reread,
        }
    }

    /// The field that has this role.
    pub(crate) fn field_with(&self, role: Role) -> Option<usize> {
        self.def.fields.iter().position(|field| field.role == role)
    }

    /// Whether a key is a field's own attribute, and so is written as that.
    pub(crate) fn is_a_field(&self, key: usize) -> bool {
        self.keys[key].pieces.first().is_some_and(|piece| self.fields[piece.field].kept == Some(key))
    }

    /// Every attribute that the entity reads or writes by name.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = &'static str> {
        let own = self.fields.iter().filter(|field| field.def.has_attribute());
        let own =
            own.flat_map(|field| field.kept.is_none().then_some(&field.attribute).into_iter().chain(field.def.aliases));
        self.kept.iter().chain(own).copied()
    }

    /// The name by which errors call a field: its attribute, or the key that holds it.
    pub(crate) fn label(&self, field: usize) -> &'static str {
        let slot = &self.fields[field];
        match slot.homes.first() {
            Some(&(key, _)) if !slot.def.has_attribute() => self.keys[key].attribute.name,
            _ => slot.attribute,
        }
    }
}

impl FieldSlot {
    fn new(table: &TableDef, entity: &'static EntityDef, field: usize, keys: &[Pattern], kept: &[&str]) -> Self {
        let def = &entity.fields[field];
        let is_ttl = def.role == Role::Ttl;
        let attribute = table.ttl.filter(|_| is_ttl).unwrap_or(def.attribute);
        let pieces = keys
            .iter()
            .enumerate()
            .flat_map(|(key, pattern)| (0..).zip(&pattern.pieces).map(move |piece| (key, piece)));
        let homes: Vec<_> = pieces
            .filter(|(_, (_, piece))| piece.field == field && !piece.is_hashed())
            .map(|(key, (position, _))| (key, position))
            .collect();
        let kept = kept.iter().position(|&name| def.has_attribute() && name == attribute);
        // A field that is a key attribute is spelled as that key's template says.
        let time = match kept.and_then(|key| keys.get(key)?.pieces.first()).map(|piece| piece.spelling) {
            Some(Spelling::Time { unit, .. } | Spelling::Epoch(unit)) => Some(unit),
            _ => def.time.or(is_ttl.then_some(TimeSpelling::EpochSeconds)),
        };
        let primary_homes = homes.iter().filter(|(key, _)| *key < table.primary_key().count()).count();
        let key_limit = key_limit(table, attribute).filter(|_| def.has_attribute());
        Self { def, attribute, time, homes, primary_homes, kept, key_limit }
    }
}

fn names(table: &TableDef, kept: &[&'static str], fields: &[FieldSlot]) -> Names {
    let mut entries: Vec<_> = kept.iter().zip(0..).map(|(&name, position)| (name, Meaning::Kept(position))).collect();
    for (slot, field) in fields.iter().zip(0..).filter(|(slot, _)| slot.def.has_attribute()) {
        let aliases = slot.def.aliases;
        entries
            .push((slot.attribute, if aliases.is_empty() { Meaning::Field(field) } else { Meaning::Aliased(field) }));
        entries.extend(aliases.iter().map(|&alias| (alias, Meaning::Alias(field))));
    }
    entries.extend(
        table.key_attributes().iter().map(|key| key.name).chain(table.ttl).map(|name| (name, Meaning::Foreign)),
    );
    Names::new(&entries)
}

fn gatherer(kept: &[&'static str], fields: &[FieldSlot]) -> Gatherer {
    let is_plain = |slot: &FieldSlot| slot.def.has_attribute() && slot.kept.is_none() && slot.def.aliases.is_empty();
    let plain = fields.iter().zip(0..).filter(|(slot, _)| is_plain(slot)).map(|(slot, at)| (slot.attribute, at));
    Gatherer::new(&Vec::from_iter(plain.chain(kept.iter().copied().zip(fields.len()..))))
}
