//! What `#[derive(Entity)]` says. Fields are referred to by their position in [`EntityDef::fields`].

use super::{Shape, TimeSpelling};

/// An entity: its key templates and fields.
#[derive(Debug, Clone, Copy)]
pub struct EntityDef {
    /// The name of the Rust type, for messages. It is never stored.
    pub name: &'static str,
    /// The value of the table's type attribute.
    pub type_name: Option<&'static str>,
    /// Whether it may share primary keys with other entities that say so too.
    pub shared_keys: bool,
    /// The template of the partition key.
    pub pk: Template,
    /// The template of the sort key.
    pub sk: Option<Template>,
    /// The indexes that hold it.
    pub indexes: &'static [EntityIndex],
    /// The fields that are not skipped, then the computed ones.
    pub fields: &'static [FieldDef],
    /// The marker items of its `unique` fields.
    pub markers: &'static [MarkerDef],
}

/// An entity's keys on one index.
#[derive(Debug, Clone, Copy)]
pub struct EntityIndex {
    /// The name of the generated query function.
    pub method: &'static str,
    /// The name of the index in DynamoDB.
    pub name: &'static str,
    /// True if declared as `gsi`.
    pub global: bool,
    /// One template for each partition attribute. For an LSI, the entity's own.
    pub pk: &'static [Template],
    /// One template for each sort attribute.
    pub sk: &'static [Template],
    /// A `bool` field that must be true for the index to hold the item.
    pub when: Option<usize>,
}

/// The marker item that reserves the value of a `unique` field.
#[derive(Debug, Clone, Copy)]
pub struct MarkerDef {
    /// The unique field.
    pub field: usize,
    /// The template of the marker's partition key.
    pub pk: Template,
    /// The template of its sort key. `None` repeats `pk`, if the table has a sort key.
    pub sk: Option<Template>,
}

impl MarkerDef {
    /// The attributes in which a marker holds its owner's partition key and sort key.
    pub const OWNER: [&'static str; 2] = ["unique_owner_pk", "unique_owner_sk"];
}

/// A key template, such as `ORDER#{at:010}#{id}`.
#[derive(Debug, Clone, Copy)]
pub struct Template {
    /// As it was written.
    pub text: &'static str,
    /// The literal before the first placeholder.
    pub head: &'static str,
    /// The placeholders, each with the literal after it.
    pub parts: &'static [Placeholder],
}

impl Template {
    /// Whether the key is one field and nothing else.
    pub(crate) const fn is_bare(&self) -> bool {
        self.head.is_empty() && self.parts.len() == 1 && self.parts[0].tail.is_empty()
    }
}

/// One `{field:format}` of a template.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placeholder {
    /// The field.
    pub field: usize,
    /// What follows the colon.
    pub format: Format,
    /// Whether `desc` reverses the order.
    pub descending: bool,
    /// The literal up to the next placeholder or the end.
    pub tail: &'static str,
}

/// The format of a placeholder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// `{x}`
    Default,
    /// `{x:raw}`
    Raw,
    /// `{x:plain}`
    Plain,
    /// `{x:010}`
    Padded(u8),
    /// `{x:signed10}`
    Signed(u8),
    /// `{x:millis}` and the other time spellings.
    Time(TimeSpelling),
    /// `{x:hash8}`: the shard that a hash of the field picks.
    Hash(u16),
    /// `{x:shard8}`: the field is the shard.
    Shard(u16),
}

/// A field of an entity, or a computed attribute.
#[derive(Debug, Clone, Copy)]
pub struct FieldDef {
    /// The Rust name.
    pub name: &'static str,
    /// The Rust type, as it was written.
    pub rust_type: &'static str,
    /// The attribute that stores it. Empty for a `ttl` field that leaves the name to the table.
    pub attribute: &'static str,
    /// Other attributes that it is read from.
    pub aliases: &'static [&'static str],
    /// How it is stored.
    pub stored: Stored,
    /// How it describes itself as a key part. Set if a template or `when` names it, or its role needs its value.
    pub part: Option<PartDef>,
    /// The time spelling that the field names.
    pub time: Option<TimeSpelling>,
    /// What an absent attribute reads as.
    pub default: FieldDefault,
    /// Whether it has `skip_serializing_if`.
    pub skips: bool,
    /// What the library does with it.
    pub role: Role,
}

impl FieldDef {
    /// A required attribute with no options.
    pub const fn new(name: &'static str, rust_type: &'static str, attribute: &'static str, stored: Stored) -> Self {
        Self {
            name,
            rust_type,
            attribute,
            aliases: &[],
            stored,
            part: None,
            time: None,
            default: FieldDefault::None,
            skips: false,
            role: Role::Plain,
        }
    }

    /// Whether it has an attribute of its own.
    pub(crate) const fn has_attribute(&self) -> bool {
        !matches!(self.stored, Stored::KeyOnly | Stored::Flattened)
    }
}

/// How a field is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stored {
    /// One string, number, binary or boolean.
    Scalar(PartDef),
    /// A native set of these.
    Set(Shape),
    /// Whatever its `Serialize` writes.
    Serde {
        /// Whether the type is an `Option`.
        optional: bool,
    },
    /// Whatever its `with` functions write.
    Custom,
    /// Only inside keys.
    KeyOnly,
    /// As attributes of the item, one for each of its own fields.
    Flattened,
}

impl Stored {
    /// The same, inside `Option` if `optional` is set.
    pub const fn optional(self, optional: bool) -> Self {
        match self {
            Self::Scalar(part) if optional => Self::Scalar(PartDef { optional, ..part }),
            Self::Serde { .. } if optional => Self::Serde { optional },
            _ => self,
        }
    }
}

/// A field's type as a key part.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PartDef {
    /// The values that it has.
    pub shape: Shape,
    /// Whether it is inside `Option`.
    pub optional: bool,
}

/// What an absent attribute reads as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldDefault {
    /// `None` or an empty set, where the type has one; else the item is invalid.
    None,
    /// The type's `Default`.
    OfType,
    /// The value of a function, or of the field in the struct's default.
    Function,
}

/// What the library does with a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Nothing.
    Plain,
    /// Checks it, and raises it on every write.
    Version,
    /// Stores it as the table's TTL.
    Ttl,
    /// Sets it when the item is created.
    CreatedAt,
    /// Sets it on every write.
    UpdatedAt,
    /// Follows it to the item's parent in a tree.
    Parent,
    /// Computes it from these fields.
    Computed(&'static [usize]),
}
