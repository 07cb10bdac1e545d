//! The table as `CreateTable` and CloudFormation take it. The two differ only in the stream and TTL.

use serde_json::{Value, json};

use super::structure::{Attribute, Capacity, Index, Key, Structure};

/// The object without its null members and empty lists, which AWS refuses.
pub(super) fn present(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    }
    object
}

pub(super) fn attribute(attribute: &Attribute) -> Value {
    json!({ "AttributeName": attribute.name, "AttributeType": attribute.kind })
}

pub(super) fn projection(index: &Index) -> Value {
    present(json!({ "ProjectionType": index.projection.code(), "NonKeyAttributes": index.projection.included() }))
}

pub(super) fn throughput(capacity: Capacity) -> Value {
    json!({ "ReadCapacityUnits": capacity.read, "WriteCapacityUnits": capacity.write })
}

fn key_schema(key: &Key) -> Value {
    key.roles().map(|(name, role)| json!({ "AttributeName": name, "KeyType": role })).collect()
}

fn properties(table: &Structure, stream: Option<Value>, ttl: Option<Value>) -> Value {
    let indexes = |global: bool| -> Value {
        let definition = |index: &Index| {
            present(json!({
                "IndexName": index.name,
                "KeySchema": key_schema(&index.key),
                "Projection": projection(index),
                "ProvisionedThroughput": table.provisioned.filter(|_| global).map(throughput),
            }))
        };
        table.indexes.iter().filter(|index| index.global == global).map(definition).collect()
    };
    present(json!({
        "TableName": table.name,
        "KeySchema": key_schema(&table.key),
        "AttributeDefinitions": table.key_attributes().into_iter().map(attribute).collect::<Value>(),
        "GlobalSecondaryIndexes": indexes(true),
        "LocalSecondaryIndexes": indexes(false),
        "BillingMode": table.billing_mode(),
        "ProvisionedThroughput": table.provisioned.map(throughput),
        "StreamSpecification": stream,
        "TimeToLiveSpecification": ttl,
    }))
}

pub(super) fn create_table(table: &Structure) -> Value {
    properties(table, table.stream.as_ref().map(|view| json!({ "StreamEnabled": true, "StreamViewType": view })), None)
}

pub(super) fn cloudformation(table: &Structure) -> Value {
    let stream = table.stream.as_ref().map(|view| json!({ "StreamViewType": view }));
    let ttl = table.ttl.as_ref().map(|name| json!({ "AttributeName": name, "Enabled": true }));
    json!({
        "AWSTemplateFormatVersion": "2010-09-09",
        // A new logical ID would replace the table, so it comes from no name that can change.
        "Resources": { "Table": {
            "Type": "AWS::DynamoDB::Table",
            "DeletionPolicy": "Retain",
            "UpdateReplacePolicy": "Retain",
            "Properties": properties(table, stream, ttl),
        } },
    })
}
