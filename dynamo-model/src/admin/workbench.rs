//! The table as a NoSQL Workbench model, with a facet for each entity.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::infrastructure::{attribute, present, projection, throughput};
use super::structure::{Attribute, Index, Key};
use super::values::Values;
use super::{Schema, SchemaFormat};
use crate::codec::value::type_code;
use crate::codec::{Item, JsonSink};
use crate::model::Model;

/// Whether the format can describe the index.
pub(super) fn holds(index: &Index) -> bool {
    index.global && !index.key.is_multi_attribute()
}

fn key_attributes(key: &Key) -> Value {
    present(json!({ "PartitionKey": key.partition.first().map(attribute), "SortKey": key.sort.first().map(attribute) }))
}

/// The item in DynamoDB JSON, unless DynamoDB could not hold it.
fn item_json(item: &Item) -> Option<Value> {
    let mut text = Vec::new();
    JsonSink::item(&mut text, item).ok()?;
    let mut json: Value = serde_json::from_slice(&text).ok()?;
    json.sort_all_objects();
    Some(json)
}

/// The attributes that an entity writes, and their types.
fn declared(model: &Model) -> impl Iterator<Item = (&str, &'static str)> {
    let keys = model.keys.iter().map(|key| (key.attribute.name, key.attribute.kind.code()));
    let fields = (0..model.fields.len())
        .filter_map(|field| Some((model.fields[field].attribute, Values::of_field(model, field)?.type_code())));
    fields.chain(keys).chain(model.table.type_attribute.map(|name| (name, "S")))
}

/// The names and types of the attributes outside the table's key. A sample's type wins over the model's guess.
fn non_key<'a>(schema: &Schema, models: &[&'a Model], items: &[&'a Item]) -> BTreeMap<&'a str, &'static str> {
    let sampled = items.iter().copied().flatten().map(|(name, value)| (&**name, type_code(value)));
    let all = models.iter().flat_map(|model| declared(model)).chain(sampled);
    all.filter(|(name, _)| schema.table.key.attributes().all(|key| key.name != *name)).collect()
}

pub(super) fn model(schema: &Schema) -> Value {
    let table = &schema.table;
    let items_of =
        |entity| -> Vec<&Item> { schema.samples.iter().filter(|item| schema.entity_of(item) == entity).collect() };
    let data = |items: &[&Item]| -> Value { items.iter().copied().filter_map(item_json).collect() };
    let facets = schema.models.iter().enumerate().map(|(position, &model)| {
        let items = items_of(Some(position));
        let aliases = json!({ "PartitionKeyAlias": model.def.pk.text, "SortKeyAlias": model.def.sk.map(|sk| sk.text) });
        json!({
            "FacetName": model.def.name,
            "KeyAttributeAlias": present(aliases),
            "TableData": data(&items),
            "NonKeyAttributes": Vec::from_iter(non_key(schema, &[model], &items).into_keys()),
            "DataAccess": { "MySql": {} },
        })
    });
    let indexes = table.indexes.iter().filter(|index| holds(index)).map(|index| {
        json!({ "IndexName": index.name, "KeyAttributes": key_attributes(&index.key), "Projection": projection(index) })
    });
    let attributes = non_key(schema, &schema.models, &Vec::from_iter(&schema.samples)).into_iter();
    let attributes = attributes.map(|(name, kind)| attribute(&Attribute { name: name.into(), kind: kind.into() }));
    json!({
        "ModelName": table.name,
        // No dates, so that the same model gives the same file.
        "ModelMetadata": {
            "Author": "",
            "DateCreated": "",
            "DateLastModified": "",
            "Description": schema.omissions(SchemaFormat::Workbench).join("; "),
            "AWSService": "Amazon DynamoDB",
            "Version": "3.0",
        },
        "DataModel": [present(json!({
            "TableName": table.name,
            "KeyAttributes": key_attributes(&table.key),
            "NonKeyAttributes": attributes.collect::<Value>(),
            "TableFacets": facets.collect::<Value>(),
            "GlobalSecondaryIndexes": indexes.collect::<Value>(),
            "TableData": data(&items_of(None)),
            "DataAccess": { "MySql": {} },
            "BillingMode": table.billing_mode(),
            "ProvisionedCapacitySettings": table.provisioned.map(|units| json!({ "ProvisionedThroughput": throughput(units) })),
        }))],
    })
}
