//! What can be read from an index that copies only some attributes.

use super::keys::{Key, Keys, attribute_of, index_key, is_table_key, table_index};
use super::message::{Message, Verdict};
use super::text::{is_among, same};
use super::{UNKNOWN, entity_index};
use crate::schema::{EntityDef, IndexDef, Projected, Role, Stored, TableDef};

/// Whether the rows of `index` have this attribute.
pub(super) const fn projects(table: &TableDef, index: &IndexDef, attribute: &str) -> bool {
    match index.projected {
        Projected::All => true,
        Projected::Include(names) if is_among(attribute, names) => true,
        _ => is_table_key(table, attribute) || index_key(index, attribute).is_some(),
    }
}

/// The table's side of an entity's index, if it exists and leaves attributes out.
const fn narrow_index(table: &TableDef, entity: &EntityDef, position: usize) -> Option<&'static IndexDef> {
    if position >= entity.indexes.len() {
        return None;
    }
    match table_index(table, entity.indexes[position].name) {
        Some(IndexDef { projected: Projected::All, .. }) => None,
        index => index,
    }
}

/// Whether the entity's index at `position` lacks something of the entity.
pub(super) const fn is_partial(table: &TableDef, entity: &EntityDef, position: usize) -> bool {
    let Some(index) = narrow_index(table, entity, position) else { return false };
    let mut keys = Keys::EMPTY;
    let keys = keys.of(table, entity);
    let mut position = 0;
    each!(field in entity.fields => {
        let needed = !matches!((field.stored, field.role), (Stored::KeyOnly, Role::Computed(_)));
        if needed && !holds(table, entity, keys, index, position) {
            return true;
        }
        position += 1;
    });
    matches!(table.type_attribute, Some(attribute) if !projects(table, index, attribute))
}

pub(super) const fn check(table: &TableDef, entity: &EntityDef, name: &str, method: &str, fields: &[usize]) -> Verdict {
    let position = entity_index(entity, method);
    if position == UNKNOWN {
        let mut methods = Message::new("", &[]);
        each!(index in entity.indexes => { methods.list(index.method) });
        refuse!(
            "projection `{}`: `{}` has no index called `{}`",
            "name one that it declares: {}",
            name,
            entity.name,
            method,
            methods.or_none(),
        );
    }
    let Some(index) = narrow_index(table, entity, position) else { return Ok(()) };
    let mut keys = Keys::EMPTY;
    let keys = keys.of(table, entity);
    each!(position in fields => {
        if !holds(table, entity, keys, index, *position) {
            let fix = match missing_name(table, entity, index, *position) {
                Some(attribute) => Message::new("add `include(\"{}\")` to the index", &[attribute]),
                None => Message::new("let the index project every attribute", &[]),
            };
            refuse!(
                "projection `{}` reads `{}.{}`, which index `{}` does not hold",
                "remove the field from the projection, or {}",
                name, entity.name, entity.fields[*position].name, index.name, fix.as_str(),
            );
        }
    });
    Ok(())
}

/// Whether every row of `index` gives the value of a field.
const fn holds(table: &TableDef, entity: &EntityDef, keys: &[Key<'_>], index: &IndexDef, field: usize) -> bool {
    if entity.fields[field].has_attribute() && missing_name(table, entity, index, field).is_none() {
        return true;
    }
    each!(key in keys => {
        if key.spells(field) && projects(table, index, key.attribute.name) {
            // The key of another index counts only if nothing can switch that index off.
            let own = matches!(key.index, Some(own) if same(own.name, index.name));
            if own || key.switch(entity, field).is_none() {
                return true;
            }
        }
    });
    false
}

/// A name of a field that `index` does not project. Aliases count: an item that uses one would seem to lack the field.
const fn missing_name(table: &TableDef, entity: &EntityDef, index: &IndexDef, field: usize) -> Option<&'static str> {
    let field = &entity.fields[field];
    let Some(attribute) = attribute_of(table, field) else { return None };
    if !projects(table, index, attribute) {
        return Some(attribute);
    }
    each!(alias in field.aliases => {
        if !projects(table, index, alias) {
            return Some(*alias);
        }
    });
    None
}
