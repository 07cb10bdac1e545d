//! The members of a collection must lie in one partition.

use std::slice;

use super::keys::{declared, index_names, index_word, table_index};
use super::message::Verdict;
use super::template::Bound;
use super::text::{is, same};
use crate::schema::{EntityDef, IndexDef, TableDef, Template};

pub(super) const fn check(table: &TableDef, name: &str, index: Option<&str>, members: &[&EntityDef]) -> Verdict {
    let index = match index {
        None => None,
        Some(index) => match table_index(table, index) {
            None => refuse!(
                "collection `{}`: table `{}` has no index `{}`",
                "name one that it has: {}",
                name,
                table.rust_name,
                index,
                index_names(table).or_none(),
            ),
            found => found,
        },
    };
    let mut later = members;
    while let [member, rest @ ..] = later {
        later = rest;
        if let Some(index) = index
            && declared(member, index.name).is_none()
        {
            refuse!(
                "collection `{}` reads index `{}`, which `{}` does not declare",
                "add `{}(.., name = \"{}\", ..)` to the entity, or remove the member",
                name,
                index.name,
                member.name,
                index_word(index.global),
                index.name,
            );
        }
        each!(other in later => {
            if is_same_entity(member, other) {
                refuse!(
                    "collection `{}` has two members for `{}`, but each row goes to one member",
                    "remove one of them",
                    name, member.name,
                );
            }
        });
        check!(check_partition(table, name, index, members[0], member));
    }
    Ok(())
}

/// Types from two modules can have one name, but then their keys or their type names differ.
const fn is_same_entity(a: &EntityDef, b: &EntityDef) -> bool {
    same(a.name, b.name)
        && same(a.pk.text, b.pk.text)
        && !matches!((&a.sk, &b.sk), (Some(a), Some(b)) if !same(a.text, b.text))
        && !matches!(a.type_name, Some(name) if !is(b.type_name, name))
}

const fn partition<'a>(entity: &'a EntityDef, index: Option<&IndexDef>) -> &'a [Template] {
    let Some(index) = index else { return slice::from_ref(&entity.pk) };
    match declared(entity, index.name) {
        Some(index) => index.pk,
        None => &[],
    }
}

const fn check_partition(
    table: &TableDef,
    name: &str,
    index: Option<&IndexDef>,
    first: &EntityDef,
    member: &EntityDef,
) -> Verdict {
    let attributes = match index {
        Some(index) => index.pk,
        None => slice::from_ref(&table.pk),
    };
    let (mut ours, mut theirs) = (partition(first, index), partition(member, index));
    each!(attribute in attributes => {
        let ([a, a_rest @ ..], [b, b_rest @ ..]) = (ours, theirs) else { break };
        (ours, theirs) = (a_rest, b_rest);
        let one = Bound { entity: first, template: a, attribute };
        if !one.is_like(&Bound { entity: member, template: b, attribute }, false) {
            refuse!(
                "collection `{}`: its members share no partition, since `{}` is \"{}\" for `{}` and \"{}\" for `{}`",
                "give both the same literals, and parts of the same types and formats; the field names may differ",
                name, attribute.name, a.text, first.name, b.text, member.name,
            );
        }
    });
    Ok(())
}
