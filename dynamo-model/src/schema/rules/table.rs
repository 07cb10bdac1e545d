//! A table's own attributes, and what they ask of each entity.

use super::keys::{MOST_KEYS, any_key, is_table_key, type_word};
use super::message::Verdict;
use super::text::is;
use crate::schema::{EntityDef, IndexDef, KeyAttribute, KeyType, TableDef};

pub(super) const fn check(table: &TableDef) -> Verdict {
    if let Some(sk) = &table.sk {
        check!(has_one_type(table, sk));
    }
    let mut keys = 2;
    each!(index in table.indexes => {
        check!(check_index(table, index));
        keys += index.pk.len() + index.sk.len();
    });
    if keys > MOST_KEYS {
        refuse!("table `{}` has more index keys than DynamoDB allows", "remove some indexes", table.rust_name);
    }
    check!(check_type_attribute(table));
    check_ttl(table)
}

const fn check_index(table: &TableDef, index: &IndexDef) -> Verdict {
    each!(attribute in index.pk => { check!(has_one_type(table, attribute)) });
    each!(attribute in index.sk => {
        if !index.global && is_table_key(table, attribute.name) {
            refuse!(
                "table `{}`: the LSI `{}` sorts by `{}`, which is a key of the table",
                "give the LSI a sort attribute of its own",
                table.rust_name, index.name, attribute.name,
            );
        }
        check!(has_one_type(table, attribute));
    });
    Ok(())
}

const fn has_one_type(table: &TableDef, attribute: &KeyAttribute) -> Verdict {
    if let Some(first) = any_key(table, attribute.name)
        && first.kind as u8 != attribute.kind as u8
    {
        refuse!(
            "table `{}`: `{}` is a {} in one key and a {} in another, but an attribute has one type",
            "declare it alike in every key, or use two attributes",
            table.rust_name,
            attribute.name,
            type_word(first.kind),
            type_word(attribute.kind),
        );
    }
    Ok(())
}

const fn check_type_attribute(table: &TableDef) -> Verdict {
    let Some(name) = table.type_attribute else { return Ok(()) };
    let other = match any_key(table, name) {
        Some(_) => "a key attribute",
        None if is(table.ttl, name) => "the TTL attribute",
        None => return Ok(()),
    };
    refuse!(
        "table `{}`: the type attribute `{}` is also {}",
        "give `type_attribute` a name of its own",
        table.rust_name,
        name,
        other,
    )
}

const fn check_ttl(table: &TableDef) -> Verdict {
    if let Some(name) = table.ttl
        && let Some(key) = any_key(table, name)
        && (is_table_key(table, name) || !matches!(key.kind, KeyType::Number))
    {
        refuse!(
            "table `{}`: the TTL attribute `{}` is also a key attribute, and it can only be a number key of an index",
            "give `ttl` a name of its own, or write the index's key as `number(\"{}\")`",
            table.rust_name,
            name,
            name,
        );
    }
    Ok(())
}

/// Checks that an entity has a sort key and a type name just where its table does.
pub(super) const fn check_member(table: &TableDef, entity: &EntityDef) -> Verdict {
    match (&table.sk, &entity.sk) {
        (Some(sk), None) => refuse!(
            "`{}` has no sort key template, but table `{}` has the sort key `{}`",
            "add `sk = \"..\"`; a literal such as `sk = \"META\"` will do",
            entity.name,
            table.rust_name,
            sk.name,
        ),
        (None, Some(_)) => refuse!(
            "`{}` has a sort key template, but table `{}` has no sort key",
            "remove `sk`, or give the table one",
            entity.name,
            table.rust_name,
        ),
        _ => {}
    }
    match (table.type_attribute, entity.type_name) {
        (Some(attribute), None) => refuse!(
            "`{}` has no `type_name`, but table `{}` names each item's entity in `{}`",
            "add `type_name = \"..\"` with the value to store there",
            entity.name,
            table.rust_name,
            attribute,
        ),
        (None, _) if entity.shared_keys => refuse!(
            "`{}` says `shared_keys`, but table `{}` has no type attribute to tell its items apart",
            "add `type_attribute = \"..\"` to the table, and a `type_name` to each entity",
            entity.name,
            table.rust_name,
        ),
        (None, Some(_)) => refuse!(
            "`{}` has a `type_name`, but table `{}` has no attribute to store it in",
            "add `type_attribute = \"..\"` to the table, or remove `type_name`",
            entity.name,
            table.rust_name,
        ),
        _ => Ok(()),
    }
}
