//! A table as DynamoDB knows it. The model, a snapshot and a live table each give one, so that they can be compared.

use std::fmt;

use aws_sdk_dynamodb::types::{
    BillingMode, KeySchemaElement, KeyType, Projection, ProjectionType, ProvisionedThroughputDescription,
    TableDescription,
};
use serde::{Deserialize, Serialize};

use crate::schema::{Billing, KeyAttribute, TableDef};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Structure {
    pub name: String,
    pub key: Key,
    pub indexes: Vec<Index>,
    pub ttl: Option<String>,
    pub stream: Option<String>,
    /// `None` is on-demand billing.
    pub provisioned: Option<Capacity>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Key {
    pub partition: Vec<Attribute>,
    pub sort: Vec<Attribute>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Attribute {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Index {
    pub name: String,
    pub global: bool,
    pub key: Key,
    pub projection: Copied,
}

/// What an index copies besides keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Copied {
    All,
    KeysOnly,
    /// Sorted, and not empty.
    Include(Vec<String>),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Capacity {
    pub read: u32,
    pub write: u32,
}

impl Structure {
    pub fn of_model(table: &TableDef) -> Self {
        let indexes = table.indexes.iter().map(|index| Index {
            name: index.name.into(),
            global: index.global,
            key: Key::new(index.pk, index.sk),
            projection: Copied::new(table.included(index)),
        });
        Self {
            name: table.name.into(),
            key: Key::new(&[table.pk], table.sk.as_slice()),
            indexes: indexes.collect(),
            ttl: table.ttl.map(Into::into),
            stream: table.stream.map(|view| view.code().into()),
            provisioned: match table.billing {
                Billing::OnDemand => None,
                Billing::Provisioned { read, write } => Some(Capacity { read, write }),
            },
        }
    }

    pub fn of_live(table: &TableDescription, ttl: Option<String>) -> Self {
        let key = |schema: &[KeySchemaElement]| {
            let attribute = |element: &KeySchemaElement| {
                let name = element.attribute_name();
                let defined = table.attribute_definitions().iter().find(|defined| defined.attribute_name() == name);
                Attribute {
                    name: name.into(),
                    kind: defined.map_or("?", |found| found.attribute_type().as_str()).into(),
                }
            };
            let with = |role| schema.iter().filter(|element| *element.key_type() == role).map(attribute).collect();
            Key { partition: with(KeyType::Hash), sort: with(KeyType::Range) }
        };
        let index = |global, name: Option<&str>, schema: &[KeySchemaElement], projection: Option<&Projection>| {
            let is_key = |name: &str| table.key_schema().iter().chain(schema).any(|key| key.attribute_name() == name);
            let included =
                projection.filter(|projection| projection.projection_type() != Some(&ProjectionType::All)).map(
                    |projection| projection.non_key_attributes().iter().filter(|name| !is_key(name)).cloned().collect(),
                );
            Index { name: name.unwrap_or_default().into(), global, key: key(schema), projection: Copied::new(included) }
        };
        let global = table.global_secondary_indexes().iter();
        let global = global.map(|gsi| index(true, gsi.index_name(), gsi.key_schema(), gsi.projection()));
        let local = table.local_secondary_indexes().iter();
        let local = local.map(|lsi| index(false, lsi.index_name(), lsi.key_schema(), lsi.projection()));
        let stream = table.stream_specification().filter(|stream| stream.stream_enabled());
        // A table that has always been provisioned has no billing summary.
        let mode = table.billing_mode_summary().and_then(|summary| summary.billing_mode());
        Self {
            name: table.table_name().unwrap_or_default().into(),
            key: key(table.key_schema()),
            indexes: global.chain(local).collect(),
            ttl,
            stream: stream.and_then(|stream| stream.stream_view_type()).map(|view| view.as_str().into()),
            provisioned: Capacity::of_live(table.provisioned_throughput())
                .filter(|_| mode != Some(&BillingMode::PayPerRequest)),
        }
    }

    pub fn index(&self, name: &str) -> Option<&Index> {
        self.indexes.iter().find(|index| index.name == name)
    }

    /// Every key attribute of the table and its indexes, once each.
    pub fn key_attributes(&self) -> Vec<&Attribute> {
        let mut all = Vec::new();
        for attribute in self.key.attributes().chain(self.indexes.iter().flat_map(|index| index.key.attributes())) {
            if !all.contains(&attribute) {
                all.push(attribute);
            }
        }
        all
    }

    /// DynamoDB's name for the billing mode.
    pub fn billing_mode(&self) -> &'static str {
        if self.provisioned.is_some() { "PROVISIONED" } else { "PAY_PER_REQUEST" }
    }

    pub fn billing(&self) -> String {
        self.provisioned.map_or_else(|| "on demand".into(), |capacity| capacity.to_string())
    }
}

impl Key {
    fn new(partition: &[KeyAttribute], sort: &[KeyAttribute]) -> Self {
        let attribute = |key: &KeyAttribute| Attribute { name: key.name.into(), kind: key.kind.code().into() };
        Self { partition: partition.iter().map(attribute).collect(), sort: sort.iter().map(attribute).collect() }
    }

    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.partition.iter().chain(&self.sort)
    }

    /// Each attribute's name, with DynamoDB's word for its role.
    pub fn roles(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let partition = self.partition.iter().map(|key| (&*key.name, "HASH"));
        partition.chain(self.sort.iter().map(|key| (&*key.name, "RANGE")))
    }

    pub fn is_multi_attribute(&self) -> bool {
        self.partition.len() > 1 || self.sort.len() > 1
    }
}

impl Index {
    pub fn kind(&self) -> &'static str {
        if self.global { "GSI" } else { "LSI" }
    }
}

impl Copied {
    fn new(included: Option<Vec<String>>) -> Self {
        let Some(mut names) = included else { return Self::All };
        names.sort();
        if names.is_empty() { Self::KeysOnly } else { Self::Include(names) }
    }

    /// DynamoDB's name for the projection type.
    pub fn code(&self) -> &'static str {
        match self {
            Self::All => "ALL",
            Self::KeysOnly => "KEYS_ONLY",
            Self::Include(_) => "INCLUDE",
        }
    }

    pub fn included(&self) -> Option<&[String]> {
        if let Self::Include(names) = self { Some(names) } else { None }
    }
}

impl Capacity {
    /// `None` for the zeros of an on-demand table.
    pub fn of_live(throughput: Option<&ProvisionedThroughputDescription>) -> Option<Self> {
        let units = |units: Option<i64>| u32::try_from(units?).ok().filter(|&units| units > 0);
        Some(Self {
            read: units(throughput?.read_capacity_units())?,
            write: units(throughput?.write_capacity_units())?,
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |keys: &[Attribute]| {
            keys.iter().map(|key| format!("`{}` ({})", key.name, key.kind)).collect::<Vec<_>>().join(" + ")
        };
        f.write_str(&list(&self.partition))?;
        if self.sort.is_empty() { Ok(()) } else { write!(f, " / {}", list(&self.sort)) }
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {} with {}", self.kind(), self.key, self.projection)
    }
}

impl fmt::Display for Copied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all attributes"),
            Self::KeysOnly => f.write_str("keys only"),
            Self::Include(names) => write!(f, "keys and {}", names.join(", ")),
        }
    }
}

impl fmt::Display for Capacity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} read and {} write units", self.read, self.write)
    }
}
