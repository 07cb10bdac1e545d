//! Comparing the attributes that follow from an item's fields, its index keys and computed attributes, with what the
//! model would write.

use super::access::view;
use super::finding::{Fault, Finding};
use crate::codec::{Item, value};
use crate::error::Error;
use crate::key::{ItemKey, KeyValue, Part};
use crate::model::{Contradiction, Encoded, Mode, Model};
use crate::schema::Role;

/// An item that decodes.
pub(super) struct Derived {
    /// The item as a put would write it.
    pub(super) fresh: Encoded,
    pub(super) findings: Vec<Finding>,
    /// The attributes that can take their value from `fresh`.
    mended: Vec<&'static str>,
}

impl Derived {
    /// The one finding of an item that has no fresh form is the error.
    pub(super) fn of(model: &Model, key: &ItemKey, stored: &Item) -> Result<Self, Box<Finding>> {
        let finding = |fault, cause: Error| Finding::new(fault, key, &cause.of(model.def.name));
        let strict = |item| (model.reread)(item, Vec::new(), Mode::default());
        let (fresh, is_exact) = match strict(stored.clone()) {
            Ok(fresh) => (fresh, true),
            Err(_) => {
                let seen = view(model, stored).map_err(|error| match error.attachment::<Contradiction>() {
                    Some(_) => finding(Fault::Contradiction, error),
                    None => finding(Fault::Undecodable, error),
                })?;
                // A time that is finer than its spelling is no fault. Its keys are those that an update would write.
                let cut = stored.clone().into_iter().chain(seen.item).collect();
                (strict(cut).map_err(|error| finding(Fault::Unspellable, error))?, false)
            }
        };
        if fresh.key != *key {
            return Err(finding(Fault::Contradiction, Error::item("its fields give another primary key")).into());
        }

        let computed = model.fields.iter().filter(|slot| matches!(slot.def.role, Role::Computed(_)));
        let computed: Vec<_> = computed.filter(|slot| slot.def.has_attribute()).map(|slot| slot.attribute).collect();
        let keys = (model.primary..model.keys.len()).map(|position| (model.kept[position], Some(position)));
        let keys = keys.filter(|(name, _)| !computed.contains(name));
        let (mut findings, mut mended) = (Vec::new(), Vec::new());
        for (name, position) in keys.chain(computed.iter().map(|&name| (name, None))) {
            let (fault, message) = match (stored.get(name), fresh.item.get(name), position) {
                (None, None, _) => continue,
                (Some(stored), Some(fresh), _) if value::same(stored, fresh) => continue,
                (None, _, None) => (Fault::StaleComputed, "the computed attribute is missing"),
                (_, _, None) => (Fault::StaleComputed, "it is not what its inputs compute"),
                (None, ..) => (Fault::MissingIndexKey, "the index key is missing"),
                (_, None, _) => (Fault::StaleIndexKey, "its index should not hold the item"),
                _ => (Fault::StaleIndexKey, "the index key is not the one that the fields give"),
            };
            let lost = position.filter(|_| stored.contains_key(name)).and_then(|position| {
                let is_cut = !is_exact && model.is_a_field(position);
                model.keys[position].fields().find(|&field| is_cut || is_lost(model, field, position, stored, &fresh))
            });
            findings.push(match lost.map(|field| model.def.fields[field].name) {
                Some(field) => {
                    let message = format!("{message}, and a repair would lose its value of `{field}`");
                    finding(fault, Error::item(message).within(name))
                }
                None => {
                    mended.push(name);
                    finding(fault, Error::item(message).within(name)).repairable()
                }
            });
        }

        // Such attributes may be another program's data, or a newer deployment's keys, so they stay.
        let foreign = model.table.indexes.iter().filter(|index| index.key().all(|key| stored.contains_key(key.name)));
        findings.extend(foreign.filter_map(|index| {
            let unknown = index.key().find(|key| !model.attributes().any(|known| known == key.name))?;
            let message = format!("it puts the item in `{}`, which the entity does not declare", index.name);
            Some(finding(Fault::StaleIndexKey, Error::item(message).within(unknown.name)))
        }));
        Ok(Self { fresh, findings, mended })
    }

    /// `stored` with every repair that is possible; `None` if there is none.
    pub(super) fn target(&self, stored: &Item) -> Option<Item> {
        let mut target = (!self.mended.is_empty()).then(|| stored.clone())?;
        for &name in &self.mended {
            match self.fresh.item.get(name) {
                Some(value) => target.insert(name.into(), value.clone()),
                None => target.remove(name),
            };
        }
        Some(target)
    }
}

/// Whether the stored key at `position` says something of `field` that no attribute says, and no fresh key will.
fn is_lost(model: &Model, field: usize, position: usize, stored: &Item, fresh: &Encoded) -> bool {
    let slot = &model.fields[field];
    let is_stored = |name: &&str| slot.def.has_attribute() && stored.contains_key(*name);
    if slot.primary_homes > 0
        || matches!(slot.def.role, Role::Computed(_))
        || [slot.attribute].iter().chain(slot.def.aliases).any(is_stored)
    {
        return false;
    }
    let part = |item: &Item, (key, place): (usize, usize)| -> Option<Part<'static>> {
        let value = KeyValue::from_attribute(item.get(model.kept[key])?)?;
        Some(model.keys[key].parse(value.borrowed())?.swap_remove(place).into_owned())
    };
    slot.homes.iter().filter(|home| home.0 == position).any(|&home| match part(stored, home) {
        Some(held) => !slot.homes.iter().any(|&home| part(&fresh.item, home).as_ref() == Some(&held)),
        None => !slot.homes.iter().any(|&home| part(stored, home).is_some()),
    })
}
