//! What `#[derive(Table)]` says.

/// A table: its keys and indexes, without its entities.
#[derive(Debug, Clone, Copy)]
pub struct TableDef {
    /// The name of the Rust type, for messages.
    pub rust_name: &'static str,
    /// The name in DynamoDB, unless the handle gives another.
    pub name: &'static str,
    /// The partition key.
    pub pk: KeyAttribute,
    /// The sort key.
    pub sk: Option<KeyAttribute>,
    /// The secondary indexes.
    pub indexes: &'static [IndexDef],
    /// The ASCII character between the parts of a key.
    pub separator: u8,
    /// The attribute that names each item's entity.
    pub type_attribute: Option<&'static str>,
    /// The attribute that holds each item's expiry, in epoch seconds.
    pub ttl: Option<&'static str>,
    /// Whether the table also holds items that no entity describes.
    pub partial: bool,
    /// What the table's stream records, if it has one.
    pub stream: Option<StreamView>,
    /// How the table is paid for.
    pub billing: Billing,
}

impl TableDef {
    /// The partition key, then the sort key if there is one.
    pub fn primary_key(&self) -> impl Iterator<Item = KeyAttribute> + use<> {
        std::iter::once(self.pk).chain(self.sk)
    }

    /// Every key attribute of the table and its indexes, once each.
    pub(crate) fn key_attributes(&self) -> Vec<KeyAttribute> {
        let mut all: Vec<_> = self.primary_key().collect();
        for attribute in self.indexes.iter().flat_map(IndexDef::key) {
            if !all.contains(&attribute) {
                all.push(attribute);
            }
        }
        all
    }
}

/// A key attribute of a table or index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeyAttribute {
    /// Its name.
    pub name: &'static str,
    /// Its type.
    pub kind: KeyType,
}

/// The three types that a key, or the members of a set, can have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyType {
    /// `S`
    Text,
    /// `N`
    Number,
    /// `B`
    Binary,
}

impl KeyType {
    /// DynamoDB's name for the type.
    pub const fn code(self) -> &'static str {
        match self {
            Self::Text => "S",
            Self::Number => "N",
            Self::Binary => "B",
        }
    }

    /// DynamoDB's name for a set of this type.
    pub(crate) const fn set_code(self) -> &'static str {
        match self {
            Self::Text => "SS",
            Self::Number => "NS",
            Self::Binary => "BS",
        }
    }
}

/// A secondary index.
#[derive(Debug, Clone, Copy)]
pub struct IndexDef {
    /// Its name in DynamoDB.
    pub name: &'static str,
    /// True for a GSI, false for an LSI.
    pub global: bool,
    /// One to four partition attributes. For an LSI, the table's.
    pub pk: &'static [KeyAttribute],
    /// Up to four sort attributes.
    pub sk: &'static [KeyAttribute],
    /// The attributes that it copies.
    pub projected: Projected,
}

impl IndexDef {
    /// The partition attributes, then the sort attributes.
    pub fn key(&self) -> impl Iterator<Item = KeyAttribute> + use<> {
        self.pk.iter().chain(self.sk).copied()
    }
}

/// The attributes that an index copies, besides its own keys and the table's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Projected {
    /// Every attribute.
    All,
    /// None.
    KeysOnly,
    /// These.
    Include(&'static [&'static str]),
}

/// What a stream record holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StreamView {
    /// The table key.
    KeysOnly,
    /// The item after the change.
    NewImage,
    /// The item before the change.
    OldImage,
    /// Both.
    NewAndOldImages,
}

impl StreamView {
    /// DynamoDB's name for the view type.
    pub const fn code(self) -> &'static str {
        match self {
            Self::KeysOnly => "KEYS_ONLY",
            Self::NewImage => "NEW_IMAGE",
            Self::OldImage => "OLD_IMAGE",
            Self::NewAndOldImages => "NEW_AND_OLD_IMAGES",
        }
    }
}

/// How a table is paid for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Billing {
    /// By the request.
    OnDemand,
    /// By reserved capacity, the same for the table and each GSI.
    Provisioned {
        /// Read capacity units.
        read: u32,
        /// Write capacity units.
        write: u32,
    },
}
