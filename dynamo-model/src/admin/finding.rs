//! What an audit, a backfill or a migration reports.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use crate::error::Error;
use crate::key::ItemKey;

/// What is wrong with an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// Its key is that of no entity and no marker.
    NoEntity,
    /// It has an entity's key, and does not decode.
    Undecodable,
    /// An attribute contradicts the primary key.
    Contradiction,
    /// A value cannot be spelled in its index key or marker.
    Unspellable,
    /// It lacks the key of an index that should hold it.
    MissingIndexKey,
    /// An index key is not the one that its fields give, or the index should not hold it.
    StaleIndexKey,
    /// A computed attribute is missing, or is not what its inputs give.
    StaleComputed,
    /// No marker reserves the value of a `unique` field for it.
    MissingMarker,
    /// A marker reserves a value that its owner does not have, or has another TTL than its owner.
    StaleMarker,
    /// Another item holds the value of a `unique` field.
    Duplicate,
    /// A migration could not replace it.
    NotMigrated,
}

/// Whether a backfill mends a fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Repair {
    /// It would, were it told to write.
    Possible,
    /// It has.
    Done,
    /// It does not: someone has to decide.
    Manual,
    /// It tried; the message says why it could not.
    Failed,
}

/// One fault of one item. Like an [`Error`], it shows no attribute values but the table key.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub fault: Fault,
    /// The item's table key.
    #[serde(serialize_with = "key_texts")]
    pub key: ItemKey,
    /// The Rust name of the item's entity; of a marker, its owner's.
    pub entity: Option<&'static str>,
    /// The attribute concerned.
    pub attribute: Option<String>,
    /// The cause, for people.
    pub message: String,
    /// Whether a backfill mends it.
    pub repair: Repair,
}

fn key_texts<S: Serializer>(key: &ItemKey, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(key.values().map(ToString::to_string))
}

impl Finding {
    /// A fault that a backfill does not mend, with `cause`'s entity, attribute and message.
    pub(super) fn new(fault: Fault, key: &ItemKey, cause: &Error) -> Self {
        let (entity, attribute, message) = cause.parts();
        let (attribute, message) = (attribute.map(Into::into), message.into());
        Self { fault, key: key.clone(), entity, attribute, message, repair: Repair::Manual }
    }

    pub(super) fn repairable(self) -> Self {
        Self { repair: Repair::Possible, ..self }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entity.iter().try_for_each(|entity| write!(f, "{entity} "))?;
        write!(f, "{}: ", self.key)?;
        self.attribute.iter().try_for_each(|attribute| write!(f, "attribute `{}`: ", attribute.escape_debug()))?;
        f.write_str(&self.message)?;
        f.write_str(match self.repair {
            Repair::Possible => " [repairable]",
            Repair::Done => " [repaired]",
            Repair::Manual | Repair::Failed => "",
        })
    }
}

/// What an audit, a backfill or a migration met and did. The counts of a resumed job include its earlier runs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use = "it says whether items are left faulty"]
pub struct Report {
    /// Every item that was read.
    pub items: u64,
    /// The items of each entity, by its Rust name.
    pub entities: BTreeMap<String, u64>,
    /// The marker items of `unique` fields.
    pub markers: u64,
    /// The items that fit no entity. On a `partial` table they are no fault.
    pub unmodelled: u64,
    /// The items that are left with a fault.
    pub faulty: u64,
    /// The items that a dry run or an audit would have changed.
    pub pending: u64,
    /// The items that were repaired or migrated.
    pub changed: u64,
    /// The first 1,000 findings of this run; [`Job::on_finding`](super::Job::on_finding) gets them all.
    #[serde(skip)]
    pub findings: Vec<Finding>,
}

impl Report {
    /// Whether no item is left with a fault.
    pub fn is_clean(&self) -> bool {
        self.faulty == 0
    }
}

/// What became of one item.
#[derive(Default)]
pub(super) struct Verdict {
    pub(super) findings: Vec<Finding>,
    pub(super) pending: bool,
    pub(super) changed: bool,
}

impl From<Finding> for Verdict {
    fn from(finding: Finding) -> Self {
        Self { findings: vec![finding], ..Self::default() }
    }
}
