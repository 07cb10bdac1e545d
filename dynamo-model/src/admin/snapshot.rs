//! The JSON snapshot: all that stored items depend on.
//!
//! Users commit it, so it is a stored format: a change to these types needs a new [`VERSION`] and a reader for the
//! old one. Members called `label` hold Rust names. Nothing is looked up by them alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Schema;
use super::structure::Structure;
use super::values::{Values, outline};
use crate::error::{Error, Result};
use crate::key::{Pattern, Piece};
use crate::model::Model;
use crate::schema::{FieldDefault, Role, Shape, Spelling, Stored};

const VERSION: u64 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Snapshot {
    pub snapshot_version: u64,
    pub table: Structure,
    pub type_attribute: Option<String>,
    pub entities: Vec<Entity>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entity {
    pub label: String,
    pub type_name: Option<String>,
    pub shared_keys: bool,
    /// The templates of the table's and the indexes' keys, by attribute.
    pub keys: Keys,
    /// The indexes that hold it, each with the attribute or `key_only` field that switches it on.
    pub indexes: BTreeMap<String, Option<String>>,
    pub attributes: BTreeMap<String, Attribute>,
    /// How many flattened fields may need attributes, which only their `Deserialize` knows.
    pub flattened: usize,
    /// The keys of each unique field's marker.
    pub markers: Vec<Keys>,
}

pub(super) type Keys = BTreeMap<String, Template>;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Template {
    /// As it was written.
    pub label: String,
    pub head: String,
    pub parts: Vec<Part>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Part {
    pub label: String,
    /// The attribute that holds the same value.
    pub attribute: Option<String>,
    pub spelling: String,
    pub values: Values,
    /// Whether an item that has neither this key nor another copy of the value does not decode.
    pub required: bool,
    pub tail: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Attribute {
    pub label: String,
    pub values: Values,
    /// Whether an item that has neither this attribute nor a key with its value does not decode.
    pub required: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub computed: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
}

impl Snapshot {
    pub fn of(schema: &Schema) -> Self {
        Self {
            snapshot_version: VERSION,
            table: Structure::of_model(schema.def),
            type_attribute: schema.def.type_attribute.map(Into::into),
            entities: schema.models.iter().map(|model| Entity::of(model)).collect(),
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "a JSON object")]
        struct Header {
            snapshot_version: u64,
        }
        let text = text.trim_start_matches('\u{feff}');
        let refuse =
            |error| Error::request(format!("it is not a snapshot as `schema --format json` writes it: {error}"));
        match serde_json::from_str::<Header>(text).map_err(refuse)?.snapshot_version {
            VERSION => serde_json::from_str(text).map_err(refuse),
            other => Err(Error::request(format!(
                "it is a snapshot of version {other}, and this release of dynamo-model reads version {VERSION}"
            ))),
        }
    }
}

impl Entity {
    fn of(model: &Model) -> Self {
        let keys = |patterns: &[Pattern]| -> Keys {
            patterns.iter().map(|pattern| (pattern.attribute.name.into(), Template::of(model, pattern))).collect()
        };
        let attributes = model.fields.iter().enumerate().filter_map(|(field, slot)| {
            let attribute = Attribute {
                label: slot.def.name.into(),
                values: Values::of_field(model, field)?,
                required: is_required(model, field),
                computed: matches!(slot.def.role, Role::Computed(_)),
                aliases: slot.def.aliases.iter().map(|&alias| alias.into()).collect(),
            };
            Some((slot.attribute.into(), attribute))
        });
        let indexes = model.indexes.iter();
        let flattened = model.def.fields.iter().filter(|field| field.stored == Stored::Flattened);
        Self {
            label: model.def.name.into(),
            type_name: model.def.type_name.map(Into::into),
            shared_keys: model.def.shared_keys,
            keys: keys(&model.keys),
            indexes: indexes
                .map(|index| (index.def.name.into(), index.when.map(|when| model.label(when).into())))
                .collect(),
            attributes: attributes.collect(),
            flattened: flattened.filter(|field| !outline(field.rust_type).starts_with("map")).count(),
            markers: model.markers.iter().map(|marker| keys(&marker.keys)).collect(),
        }
    }
}

/// Whether the field needs a value from outside the table's key.
pub(super) fn is_required(model: &Model, field: usize) -> bool {
    let slot = &model.fields[field];
    let optional = match slot.def.stored {
        Stored::Scalar(part) => part.optional,
        Stored::Serde { optional } => optional,
        Stored::Set(_) => true,
        Stored::KeyOnly | Stored::Custom | Stored::Flattened => slot.def.part.is_some_and(|part| part.optional),
    };
    let is_computed = matches!(slot.def.role, Role::Computed(_));
    !optional && !is_computed && slot.def.default == FieldDefault::None && slot.primary_homes == 0
}

impl Template {
    fn of(model: &Model, pattern: &Pattern) -> Self {
        let part = |piece: &Piece| {
            let slot = &model.fields[piece.field];
            // A key holds only words, never their aliases.
            let shape = match piece.shape {
                Shape::Words { words, .. } => Shape::Words { words, aliases: &[] },
                shape => shape,
            };
            let unit = match piece.spelling {
                Spelling::Time { unit, .. } | Spelling::Epoch(unit) => Some(unit),
                _ => None,
            };
            Part {
                label: piece.name.into(),
                attribute: slot.def.has_attribute().then(|| slot.attribute.into()),
                spelling: spelling(piece) + if piece.descending { ", descending" } else { "" },
                values: Values::of(shape, unit),
                required: is_required(model, piece.field),
                tail: piece.tail.into(),
            }
        };
        let parts = pattern.pieces.iter().map(part).collect();
        Self { label: pattern.template.text.into(), head: pattern.template.head.into(), parts }
    }
}

fn spelling(piece: &Piece) -> String {
    match piece.spelling {
        Spelling::Escaped => format!("escaped {}", char::from(piece.separator)),
        Spelling::Verbatim => "raw".into(),
        Spelling::Words(_) | Spelling::Bool => "word".into(),
        Spelling::Fixed { .. } | Spelling::Uuid | Spelling::Ulid => "fixed".into(),
        Spelling::Plain => "plain".into(),
        Spelling::Padded(width) => format!("padded {width}"),
        Spelling::Signed(width) => format!("signed {width}"),
        Spelling::Time { unit, .. } => unit.name().into(),
        Spelling::Shard { count, hashed: true } => format!("hash {count}"),
        Spelling::Shard { count, hashed: false } => format!("shard {count}"),
        Spelling::Number | Spelling::Epoch(_) => "number".into(),
        Spelling::Binary => "binary".into(),
    }
}
