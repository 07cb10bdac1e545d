//! Writing one entity as an item.

use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;
use smallvec::SmallVec;

use super::entity_key::compose_keys;
use super::{Entity, IndexSlot, Model};
use crate::codec::{Encoder, Item, JsonSink, Sink, ValueSink, flatten};
use crate::error::{Error, Result};
use crate::key::{ItemKey, Part, Parts, time};
use crate::schema::{Role, Spelling, TimeSpelling};

/// The values that a write gives its version and timestamp fields.
pub(crate) type Stamps = Vec<(usize, Part<'static>)>;

/// How to encode.
#[derive(Default, Clone, Copy)]
pub(crate) struct Mode<'a> {
    pub(crate) stamps: &'a [(usize, Part<'static>)],
    /// For an item that is already stored, and may hold what we would refuse to write: times are cut to their
    /// spelling, and an index key or marker that cannot be spelled is left out.
    pub(crate) lenient: bool,
}

/// An entity as it is stored.
pub(crate) struct Encoded {
    pub(crate) item: Item,
    pub(crate) key: ItemKey,
    /// Each unique field that has a value, and the key of its marker.
    pub(crate) markers: Vec<(usize, ItemKey)>,
}

/// What generated code writes an entity to.
pub struct Writer<'a, S> {
    out: Encoder<S>,
    pub(super) model: &'static Model,
    mode: Mode<'a>,
    key: Option<ItemKey>,
    markers: Vec<(usize, ItemKey)>,
    flattened: Vec<String>,
}

pub(crate) fn encode<E: Entity>(entity: &E, mode: Mode<'_>) -> Result<Encoded> {
    let model = E::model();
    let (sink, key, markers) = write(entity, ValueSink::with_capacity(model.fields.len() + model.kept.len()), mode)?;
    Ok(Encoded { item: sink.into_item(), key, markers })
}

/// Appends the entity as one JSON object.
pub(crate) fn encode_json<E: Entity>(entity: &E, mode: Mode<'_>, out: &mut Vec<u8>) -> Result<ItemKey> {
    out.push(b'{');
    let (_, key, _) = write(entity, JsonSink::new(out), mode)?;
    out.push(b'}');
    Ok(key)
}

type Written<S> = (S, ItemKey, Vec<(usize, ItemKey)>);

#[inline]
fn write<E: Entity, S: Sink>(entity: &E, sink: S, mode: Mode<'_>) -> Result<Written<S>> {
    let mut writer = Writer {
        out: Encoder::new(sink),
        model: E::model(),
        mode,
        key: None,
        markers: Vec::new(),
        flattened: Vec::new(),
    };
    let written =
        entity.encode(&mut writer).and_then(|()| writer.key.ok_or_else(|| Error::bad_key("the entity wrote no key")));
    match written {
        Ok(key) => Ok((writer.out.sink, key, writer.markers)),
        Err(error) => Err(entity.item_key().iter().fold(error.of(E::DEF.name), Error::at)),
    }
}

impl<S: Sink> Writer<'_, S> {
    pub(super) fn stamp(&self, field: usize) -> Option<Part<'static>> {
        self.mode.stamps.iter().find(|(stamped, _)| *stamped == field).map(|(_, part)| part.clone())
    }

    /// Writes a field's attribute.
    #[inline]
    pub fn field<T: 'static>(
        &mut self,
        field: usize,
        value: &T,
        encode: impl Fn(&T, &mut Encoder<S>) -> Result<()>,
    ) -> Result<()> {
        let slot = &self.model.fields[field];
        self.out.cuts_time = self.mode.lenient || matches!(slot.def.role, Role::Ttl);
        self.model.write_field(&mut self.out, field, slot.attribute, value, encode).map(drop)
    }

    /// Writes the attributes of a flattened field.
    pub fn flattened<T: Serialize>(&mut self, field: usize, value: &T) -> Result<()> {
        let attributes = flatten::attributes(value)?;
        if let Some(name) =
            attributes.keys().find(|&name| self.model.names.get(name).is_some() || self.flattened.contains(name))
        {
            let owner = self.model.def.fields[field].name;
            return Err(Error::item(format!("the flattened `{owner}` writes it, and so does another field or a key"))
                .within(name));
        }
        self.out.entries(&attributes)?;
        self.flattened.extend(attributes.into_keys());
        Ok(())
    }

    /// Writes the table's keys, those of each index that holds the item, and the type attribute.
    pub fn keys(&mut self, parts: Parts<'_, '_>) -> Result<()> {
        let model = self.model;
        let key = model.item_key(parts)?;
        let holding: SmallVec<[&IndexSlot; 8]> = model.indexes.iter().filter(|index| index.holds(parts)).collect();
        for (position, pattern) in model.keys.iter().enumerate() {
            let composed;
            let value = match key.values().nth(position) {
                Some(value) => value,
                None if !holding.iter().any(|index| index.keys.contains(&position)) => continue,
                None => {
                    composed = self.tolerate(pattern.compose(parts))?;
                    let Some(value) = &composed else { continue };
                    value
                }
            };
            if !model.is_a_field(position) {
                self.out.attribute(pattern.attribute.name, |out| out.key(value))?;
            }
        }
        if let (Some(attribute), Some(name)) = (model.table.type_attribute, model.def.type_name) {
            self.out.attribute(attribute, |out| out.text(name))?;
        }
        for marker in &model.markers {
            let key = self.tolerate(compose_keys(&marker.keys, parts))?;
            self.markers.extend(key.map(|key| (marker.field, key)));
        }
        self.key = Some(key);
        Ok(())
    }

    fn tolerate<T>(&self, composed: Result<Option<T>>) -> Result<Option<T>> {
        composed.or_else(|error| if self.mode.lenient { Ok(None) } else { Err(error) })
    }
}

impl IndexSlot {
    /// Whether the index holds an item with these values.
    #[inline]
    pub(crate) fn holds(&self, parts: Parts<'_, '_>) -> bool {
        self.when.is_none_or(|field| parts(field) == Some(Part::Bool(true)))
            && self.optional.iter().all(|&field| parts(field).is_some())
    }
}

impl Model {
    /// The stamp of the field that has `role`: `now`, as finely as the field and its keys spell it.
    pub(crate) fn time_stamp(&self, role: Role, now: SystemTime) -> Option<(usize, Part<'static>)> {
        let field = self.field_with(role)?;
        let slot = &self.fields[field];
        let shape = slot.def.part?.shape;
        let now = now.duration_since(UNIX_EPOCH).unwrap_or_default();
        if !shape.is_time() {
            return Some((field, Part::Integer(now.as_secs().into())));
        }
        let in_keys = slot.homes.iter().filter_map(|&(key, position)| match self.keys[key].pieces[position].spelling {
            Spelling::Time { unit, .. } | Spelling::Epoch(unit) if unit != TimeSpelling::Date => Some(unit),
            _ => None,
        });
        let units = in_keys.chain([shape.default_time()]).chain(slot.time);
        let (seconds, nanos) = units
            .fold((now.as_secs() as i64, now.subsec_nanos()), |(seconds, nanos), unit| time::cut(seconds, nanos, unit));
        Some((field, Part::Time { seconds, nanos }))
    }
}
