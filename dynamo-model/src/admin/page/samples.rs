//! Sample items, grouped by partition on the table and on each index.

use std::collections::BTreeMap;

use aws_sdk_dynamodb::types::AttributeValue;

use super::html::Html;
use super::{Place, places};
use crate::admin::Schema;
use crate::admin::structure::{Attribute, Copied};
use crate::codec::Item;
use crate::codec::value::members;
use crate::key::KeyValue;
use crate::model::Identity;

/// The most characters of one value that the page shows.
const SHOWN: usize = 160;

pub(super) fn section(html: &mut Html, schema: &Schema) {
    for place in places(schema) {
        let values = |keys: &[Attribute], item: &Item| -> Option<Vec<KeyValue>> {
            let value = |key: &Attribute| {
                KeyValue::from_attribute(item.get(&key.name)?).filter(|value| value.kind().code() == key.kind)
            };
            keys.iter().map(value).collect()
        };
        let mut partitions = BTreeMap::<_, Vec<_>>::new();
        for item in &schema.samples {
            if let Some((partition, sort)) = values(&place.key.partition, item).zip(values(&place.key.sort, item)) {
                partitions.entry(partition).or_default().push((sort, item));
            }
        }
        partitions.values_mut().for_each(|items| items.sort_by(|a, b| a.0.cmp(&b.0)));
        html.element("h3", |html| place.title(html));
        match partitions.is_empty() {
            true => html.leaf("p class=note", "No sample item has these keys."),
            false => table(html, schema, &place, &partitions),
        }
    }
}

type Partitions<'a> = BTreeMap<Vec<KeyValue>, Vec<(Vec<KeyValue>, &'a Item)>>;

fn table(html: &mut Html, schema: &Schema, place: &Place<'_>, partitions: &Partitions<'_>) {
    let head = |html: &mut Html| {
        for (role, keys) in [("Partition key", &place.key.partition), ("Sort key", &place.key.sort)] {
            for key in keys {
                html.element("th", |html| {
                    html.text(role);
                    html.leaf("code", &key.name);
                });
            }
        }
        html.headings(&["Entity", "Attributes"]);
    };
    html.table(head, |html| {
        for (partition, items) in partitions {
            for (row, (sort, item)) in items.iter().enumerate() {
                html.element(if row == 0 { "tr class=first" } else { "tr" }, |html| {
                    for value in partition.iter().filter(|_| row == 0) {
                        html.numbered("td class=partition rowspan={}", items.len(), |html| {
                            html.leaf("code", value.to_string())
                        });
                    }
                    sort.iter()
                        .for_each(|value| html.element("td class=sort", |html| html.leaf("code", value.to_string())));
                    html.element("td", |html| owner(html, schema, item));
                    html.element("td class=cells", |html| {
                        html.element("dl", |html| attributes(html, schema, place, item))
                    });
                });
            }
        }
    });
}

fn owner(html: &mut Html, schema: &Schema, item: &Item) {
    let marker = || Identity::of_item(schema.def, item).marker(schema.models.first()?.family);
    match schema.entity_of(item) {
        Some(entity) => html.badge(entity, schema.models[entity].def.name),
        None => html.leaf("span class=note", if marker().is_some() { "unique marker" } else { "no entity" }),
    }
}

/// The attributes that `place` holds besides its own keys: data first, then the keys of other places.
fn attributes(html: &mut Html, schema: &Schema, place: &Place<'_>, item: &Item) {
    let is_projected = |name: &String| {
        place.index.is_none_or(|index| index.projection == Copied::All)
            || place.index.and_then(|index| index.projection.included()).is_some_and(|names| names.contains(name))
            || schema.table.key.attributes().any(|key| key.name == *name)
    };
    let keys = schema.table.key_attributes();
    let shown =
        item.iter().filter(|(name, _)| is_projected(name) && place.key.attributes().all(|key| key.name != **name));
    let shown = shown.map(|(name, value)| ((keys.iter().any(|key| key.name == *name), name), value));
    for ((is_key, name), value) in BTreeMap::from_iter(shown) {
        html.element(if is_key { "div class=key" } else { "div" }, |html| {
            let text = value.as_s().map_or_else(|_| nested(value), Clone::clone);
            let cut = text.char_indices().nth(SHOWN).map(|(end, _)| format!("{}…", &text[..end]));
            html.leaf("dt", name);
            html.leaf("dd", cut.unwrap_or(text));
        });
    }
}

/// A value in a short form for people.
fn nested(value: &AttributeValue) -> String {
    let list = |entries: Vec<String>| entries.join(", ");
    match value {
        AttributeValue::Bool(value) => value.to_string(),
        AttributeValue::L(values) => format!("[{}]", list(values.iter().map(nested).collect())),
        AttributeValue::M(entries) => {
            let entries = BTreeMap::from_iter(entries).into_iter();
            format!("{{{}}}", list(entries.map(|(name, value)| format!("{name}: {}", nested(value))).collect()))
        }
        _ => match (KeyValue::from_attribute(value), members(value)) {
            (Some(scalar), _) => format!("{scalar:?}"),
            (_, Some(set)) => format!("{:?}", std::collections::BTreeSet::from_iter(set)),
            _ => "null".into(),
        },
    }
}
