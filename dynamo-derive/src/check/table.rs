//! Rules on a table's names and indexes.

use syn::{Data, DeriveInput, Fields, LitStr};

use crate::ast::refuse_generics;
use crate::attr::table::{Index, Key, Table};
use crate::errors::{Errors, repeats};

pub fn shape(input: &DeriveInput, errors: &Errors) {
    refuse_generics(input, "Table", errors);
    if !matches!(&input.data, Data::Struct(data) if matches!(data.fields, Fields::Unit)) {
        errors.at(&input.ident, format!("`#[derive(Table)]` needs a unit struct: `struct {};`", input.ident));
    }
}

pub fn check(table: &Table, errors: &Errors) {
    let complete = errors.is_empty();
    resource_name(&table.name, "a table", errors);
    attribute_names(table, errors);
    distinct_keys([&table.pk].into_iter().chain(&table.sk), errors);
    separator(table, errors);
    index_counts(table, errors);
    for index in &table.indexes {
        resource_name(&index.name, "an index", errors);
        index_options(index, errors);
        distinct_keys(index.pk.iter().chain(&index.sk), errors);
    }
    if let Some(local) = table.indexes.iter().find(|index| !index.global).filter(|_| complete && table.sk.is_none()) {
        errors
            .at(&local.name, "an LSI needs a table with a sort key; give the table an `sk`, or make the index a `gsi`");
    }
    for (_, index) in repeats(&table.indexes, |index| index.name.value()) {
        errors.at(&index.name, format!("two indexes are named `{}`; rename one", index.name.value()));
    }
    let names: Vec<_> = table.entities.iter().filter_map(|path| path.segments.last()).map(|last| &last.ident).collect();
    for (_, name) in repeats(&names, |name| *name) {
        errors.at(
            name,
            format!("`{name}` is listed twice; remove one, or import it under another name if they are two types"),
        );
    }
}

fn resource_name(name: &LitStr, what: &str, errors: &Errors) {
    let text = name.value();
    if !(3..=255).contains(&text.len())
        || !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
    {
        errors.at(
            name,
            format!("the name of {what} has 3 to 255 characters, each an ASCII letter, a digit, `_`, `-` or `.`"),
        );
    }
}

fn attribute_names(table: &Table, errors: &Errors) {
    let index_keys = table.indexes.iter().flat_map(|index| index.pk.iter().chain(&index.sk));
    let keys = [&table.pk].into_iter().chain(&table.sk).chain(index_keys).map(|key| &key.name);
    let included = table.indexes.iter().flat_map(|index| index.include.iter().flatten());
    for name in keys.chain(included).chain(&table.type_attribute).chain(&table.ttl) {
        if !(1..=255).contains(&name.value().len()) {
            errors.at(name, "the name of this attribute must have 1 to 255 bytes");
        }
    }
}

fn distinct_keys<'a>(keys: impl Iterator<Item = &'a Key>, errors: &Errors) {
    for (_, key) in repeats(&keys.collect::<Vec<_>>(), |key| key.name.value()) {
        errors.at(&key.name, format!("`{}` is in this key twice; use another attribute", key.name.value()));
    }
}

fn separator(table: &Table, errors: &Errors) {
    let Some(separator) = &table.separator else { return };
    if !matches!(separator.value().as_bytes(), [byte] if byte.is_ascii_punctuation() && *byte != b'%') {
        errors.at(separator, "a separator is one ASCII punctuation character other than `%`, such as `#`, `:` or `|`");
    }
}

fn index_counts(table: &Table, errors: &Errors) {
    for (global, kind, limit) in [(true, "GSIs", 20), (false, "LSIs", 5)] {
        if let Some(extra) = table.indexes.iter().filter(|index| index.global == global).nth(limit) {
            errors.at(&extra.name, format!("a table has at most {limit} {kind}; let several entities share one index"));
        }
    }
    if let Some(extra) = table.indexes.iter().flat_map(|index| index.include.iter().flatten()).nth(100) {
        errors.at(
            extra,
            "the indexes of a table `include` at most 100 attributes in all; let one index project everything",
        );
    }
}

fn index_options(index: &Index, errors: &Errors) {
    for keys in [&index.pk, &index.sk] {
        super::key_count(keys, |key| &key.name, errors);
    }
    if let (Some(keys_only), Some(_)) = (&index.keys_only, &index.include) {
        errors.at(keys_only, "`include` projects the keys too; remove `keys_only` or `include`");
    }
    for (_, name) in repeats(index.include.as_deref().unwrap_or_default(), LitStr::value) {
        errors.at(name, format!("`{}` is included twice; remove one", name.value()));
    }
}
