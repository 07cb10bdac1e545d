//! Rules on an entity's keys.

use heck::ToUpperCamelCase;

use crate::ast::entity::{Entity, Marker, Template, Tree, placeholders, spelled};
use crate::ast::field::Storage;
use crate::ast::name_of;
use crate::attr::field::Role;
use crate::errors::{Errors, quoted, repeats};

/// The functions that every entity has.
const RESERVED: [&str; 6] = ["primary", "key", "fields", "to_key", "to_item", "from_item"];

pub fn check(entity: &Entity, errors: &Errors) {
    // A template or option that did not parse may be the one that uses a field.
    let complete = errors.is_empty();
    index_names(entity, errors);
    shards(entity, errors);
    let roles_fit = primary_key(entity, errors);
    if complete {
        key_only_fields(entity, errors);
        entity.markers.iter().for_each(|marker| unique(entity, marker, errors));
        entity.tree.iter().filter(|_| roles_fit).for_each(|tree| tree_keys(entity, tree, errors));
    }
}

fn index_names(entity: &Entity, errors: &Errors) {
    // Each function has a type named after it, so names that differ only in case or underscores clash too.
    let type_name = |name: &str| name.to_upper_camel_case();
    for index in &entity.indexes {
        let method = &index.method;
        if RESERVED.iter().any(|name| type_name(name) == type_name(&name_of(method))) {
            errors.at(
                method,
                format!("every entity has a function `{method}`; name this one after its key, as in `by_email`"),
            );
        }
        for keys in [&index.pk, &index.sk] {
            super::key_count(keys, |key| &key.written, errors);
        }
    }
    for (_, index) in repeats(&entity.indexes, |index| type_name(&name_of(&index.method))) {
        errors.at(&index.method, format!("two indexes have the query function `{}`; rename one", index.method));
    }
}

fn shards(entity: &Entity, errors: &Errors) {
    fn sharded<'a>(keys: impl IntoIterator<Item = &'a Template>) -> impl Iterator<Item = (&'a Template, &'a str)> {
        let parts = keys.into_iter().flat_map(|key| key.parts.iter().map(move |part| (key, part)));
        parts.filter(|(_, part)| part.format.is_sharded()).map(|(key, part)| (key, part.written.as_str()))
    }
    let global = entity.indexes.iter().filter(|index| index.global).map(|index| &index.pk[..]);
    for partition in std::iter::once(std::slice::from_ref(&entity.pk)).chain(global) {
        if let Some((key, part)) = sharded(partition).nth(1) {
            errors.at(
                &key.written,
                format!("a partition key has one shard part; remove `{part}`, or raise the first one's count"),
            );
        }
    }
    for (key, part) in sharded(entity.sk.iter().chain(entity.indexes.iter().flat_map(|index| &index.sk))) {
        errors.at(
            &key.written,
            format!("`{part}` picks a partition, so it cannot be in a sort key; move it to the partition key"),
        );
    }
    for (key, part) in sharded(entity.markers.iter().flat_map(Marker::templates)) {
        errors.at(&key.written, format!("a `unique` marker is one item, so it has no shards; remove `{part}`"));
    }
}

/// Returns whether the primary key is free of roles.
fn primary_key(entity: &Entity, errors: &Errors) -> bool {
    let primary = entity.primary_fields();
    for part in entity.pk.parts.iter().filter(|part| !primary.contains(&part.field) && errors.is_empty()) {
        let (hash, name) = (&part.written, entity.fields[part.field].name());
        errors.at(
            &entity.pk.written,
            format!("`{name}` cannot be read back from `{hash}`; put `{{{name}}}` in the primary key too"),
        );
    }
    let mut free = true;
    for (number, field) in entity.fields.iter().enumerate().filter(|(number, _)| entity.moves_item(*number)) {
        let Some((option, role)) = &field.role else { continue };
        let why = match role {
            Role::Parent => "is the parent in a tree, which a move changes".into(),
            _ => format!("is `{option}`, which the library manages"),
        };
        let route = if primary.contains(&number) { "be in" } else { "be an input of" };
        errors
            .at(option, format!("`{}` {why}, so it cannot {route} the primary key; use an index for it", field.ident));
        free = false;
    }
    free
}

fn key_only_fields(entity: &Entity, errors: &Errors) {
    for (number, field) in entity.fields.iter().enumerate() {
        let ident = &field.ident;
        let named = placeholders(entity.templates()).any(|part| part.field == number);
        let kept = match field.computed {
            Some(_) => field.is_part,
            None => spelled(entity.keys()).any(|part| part.field == number),
        };
        let reported = entity.pk.parts.iter().any(|part| part.field == number);
        if field.storage == Storage::KeyOnly && !kept && !reported {
            let place = if named { "only in a hash or a `unique` marker" } else { "in no key" };
            errors.at(
                ident,
                format!(
                    "`{ident}` is `key_only` but {place}, so nothing would store it; \
                     put `{{{}}}` in a key, or remove `key_only`",
                    field.name()
                ),
            );
        }
    }
}

fn unique(entity: &Entity, marker: &Marker, errors: &Errors) {
    if !placeholders(marker.templates()).any(|part| entity.feeds(marker.field, part.field)) {
        let name = entity.fields[marker.field].name();
        errors.at(
            &marker.pk.written,
            format!("this marker does not hold `{name}`, so it cannot keep it unique; add `{{{name}}}`"),
        );
    }
}

fn tree_keys(entity: &Entity, tree: &Tree, errors: &Errors) {
    let [id, method] = &tree.written;
    let mut wanted = entity.primary_fields();
    if !wanted.contains(&tree.id) {
        return errors.at(id, format!("a tree finds an item by its id, so `{id}` must be in the primary key"));
    }
    wanted.retain(|field| *field != tree.id);
    wanted.push(tree.parent);
    let index = &entity.indexes[tree.index];
    let fits = placeholders(&index.pk).all(|part| wanted.contains(&part.field) && !part.format.is_sharded())
        && wanted.iter().all(|field| placeholders(&index.pk).any(|part| part.field == *field));
    if !fits {
        let parts = quoted(wanted.iter().map(|field| format!("{{{}}}", entity.fields[*field].name())));
        errors.at(
            method,
            format!(
                "a tree finds children through `{method}`, so its partition key must hold {parts} and no other part"
            ),
        );
    }
    if index.when.is_some() {
        errors.at(method, format!("a tree needs every child in `{method}`; remove its `when`"));
    }
}
