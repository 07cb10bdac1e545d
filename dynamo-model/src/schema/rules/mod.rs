//! The rules that a model must meet to compile. The derives call them from `const` items.
//!
//! Each check panics with one message, and one mistake fails one check: a check that finds a fault stays silent if
//! the table, or an entity that it only refers to, is broken, since that item's own check fails the build.
//!
//! The compiler interprets this code, and a call costs it far more than a pattern does. So the loops walk slices by
//! pattern, and whatever only a message needs is worked out after the rule has failed.

#![allow(clippy::result_large_err, reason = "a `const fn` cannot box its message")]

/// A `for` loop over a slice.
macro_rules! each {
    ($item:ident in $slice:expr => $body:block) => {{
        let mut rest: &[_] = $slice;
        while let [$item, others @ ..] = rest {
            rest = others;
            $body
        }
    }};
}

/// The `?` operator for a [`Verdict`].
macro_rules! check {
    ($verdict:expr) => {
        if let Err(message) = $verdict {
            return Err(message);
        }
    };
}

/// Returns a broken rule: the problem, the fix, and a value for each `{}` in them.
macro_rules! refuse {
    ($problem:literal, $fix:literal $(, $value:expr)* $(,)?) => {
        return Err($crate::schema::rules::message::Message::new(concat!($problem, "\nhelp: ", $fix), &[$($value),*]))
    };
}

mod attribute;
mod automaton;
mod collection;
mod collision;
mod field;
mod index;
mod keys;
mod message;
mod overlap;
mod projection;
mod table;
mod template;
#[cfg(test)]
mod tests;
mod text;

use super::{EntityDef, TableDef};
use keys::Keys;
use message::Verdict;

/// The [`reach`] of the table, and of an index from which whole entities can be read.
pub const WHOLE: usize = usize::MAX;

/// The position of an index that does not exist.
const UNKNOWN: usize = usize::MAX - 1;

/// Checks a table's keys and its special attributes.
#[track_caller]
pub const fn check_table(table: &TableDef) {
    if let Err(message) = table::check(table) {
        message.raise()
    }
}

/// Checks the entity at `position`: by itself, and against the entities before it.
#[track_caller]
pub const fn check_entity(table: &TableDef, entities: &[&EntityDef], position: usize) {
    let entity = entities[position];
    let verdict = match check_alone(table, entity) {
        Ok(()) => collision::check(table, entity, entities.split_at(position).0),
        broken => broken,
    };
    report(verdict, table, &[]);
}

/// Checks that the index which `entity` calls `method` holds each of `fields`.
#[track_caller]
pub const fn check_projection(
    table: &TableDef,
    entity: &EntityDef,
    projection_name: &str,
    method: &str,
    fields: &[usize],
) {
    report(projection::check(table, entity, projection_name, method, fields), table, &[entity]);
}

/// Checks that the entity's index at `entity_index` holds every node that has a parent.
#[track_caller]
pub const fn check_tree(table: &TableDef, entity: &EntityDef, entity_index: usize) {
    report(index::check_tree(entity, &entity.indexes[entity_index]), table, &[entity]);
}

/// Checks that `members` share a partition of the named index, or else of the table.
#[track_caller]
pub const fn check_collection(
    table: &TableDef,
    collection_name: &str,
    index_name: Option<&str>,
    members: &[&EntityDef],
) {
    report(collection::check(table, collection_name, index_name, members), table, members);
}

/// One more than the position of the named index in the table; 0 stands for the table itself.
pub const fn slot(table: &TableDef, index_name: &str) -> usize {
    let mut slot = 0;
    each!(index in table.indexes => {
        slot += 1;
        if text::same(index.name, index_name) {
            return slot;
        }
    });
    UNKNOWN
}

/// [`WHOLE`] if the entity's index at `entity_index` holds all that the entity stores or needs; else `entity_index`.
pub const fn reach(table: &TableDef, entity: &EntityDef, entity_index: usize) -> usize {
    if projection::is_partial(table, entity, entity_index) { entity_index } else { WHOLE }
}

/// The position among the entity's indexes of the one called `method`, or `usize::MAX - 1`.
pub const fn entity_index(entity: &EntityDef, method: &str) -> usize {
    let mut position = 0;
    each!(index in entity.indexes => {
        if text::same(index.method, method) {
            return position;
        }
        position += 1;
    });
    UNKNOWN
}

/// The rules that need no other entity. Each relies on those before it.
const fn check_alone(table: &TableDef, entity: &EntityDef) -> Verdict {
    check!(table::check_member(table, entity));
    check!(index::check_declarations(table, entity));
    let mut keys = Keys::EMPTY;
    let keys = keys.of(table, entity);
    check!(template::check(table, entity, keys));
    check!(field::check(table, entity, keys));
    check!(attribute::check(table, entity, keys));
    index::check_membership(table, entity, keys)
}

/// Raises a fault, unless it may follow from one in the table or in `entities`.
#[track_caller]
const fn report(verdict: Verdict, table: &TableDef, entities: &[&EntityDef]) {
    let Err(message) = &verdict else { return };
    each!(entity in entities => {
        if check_alone(table, entity).is_err() {
            return;
        }
    });
    if table::check(table).is_ok() {
        message.raise()
    }
}
