//! Whether the model still reads, and finds, the items that were stored under a snapshot.

use std::fs::File;
use std::path::Path;
use std::{fmt, io};

use encoding_rs_io::DecodeReaderBytes;
use serde::Serialize;

use super::Schema;
use super::snapshot::{Attribute, Entity, Keys, Part, Snapshot, Template};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Table;

/// How the model has changed since a snapshot. `Display` gives a report for people.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[must_use = "a check that found faults is still `Ok`; assert that it `passes()`"]
pub struct Check {
    /// The changes after which stored items would not be read, or not be found.
    pub stranded: Vec<String>,
    /// The changes that stored items lack until a backfill has run.
    pub needs_backfill: Vec<String>,
    /// Whether the model differs from the snapshot in any way, harmless or not.
    pub changed: bool,
}

/// Compares the model of `T` with the snapshot in the file at `path`, as [`SchemaFormat::Json`](super::SchemaFormat)
/// wrote it.
///
/// # Errors
/// `Io` if the file cannot be read as text; `InvalidRequest` if it is no snapshot, or one of an unknown version.
pub fn check<T: Table>(path: impl AsRef<Path>) -> Result<Check> {
    let path = path.as_ref();
    // PowerShell's `>` writes UTF-16.
    let text = File::open(path).map(DecodeReaderBytes::new).and_then(io::read_to_string);
    let text = text.map_err(|error| Error::new(ErrorKind::Io, error.to_string()));
    let check = text.and_then(|text| Schema::of::<T>().check(&text));
    check.map_err(|error| error.prefixed(path.display()).during("check"))
}

impl Schema {
    /// Like [`check`], for the text of a snapshot.
    ///
    /// # Errors
    /// `InvalidRequest` if it is no snapshot, or one of an unknown version.
    pub fn check(&self, snapshot: &str) -> Result<Check> {
        let (old, new) = (Snapshot::parse(snapshot)?, Snapshot::of(self));
        let mut check = Check { stranded: table_changes(&old, &new), changed: old != new, ..Check::default() };
        for entity in &old.entities {
            let Some(successor) = successor(entity, &old, &new) else {
                check.stranded.push(format!("{}: no entity has its keys any more", entity.label));
                continue;
            };
            let pair = Pair { old: entity, new: successor };
            let named = |change| format!("{}: {change}", successor.label);
            check.stranded.extend(pair.stranded(&old, &new).into_iter().map(named));
            check.needs_backfill.extend(pair.needs_backfill().into_iter().map(named));
        }
        Ok(check)
    }
}

impl Check {
    /// Whether no change strands stored items.
    pub fn passes(&self) -> bool {
        self.stranded.is_empty()
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (title, changes) in [("Strands stored items", &self.stranded), ("Needs a backfill", &self.needs_backfill)] {
            if !changes.is_empty() {
                writeln!(f, "{title}:")?;
                changes.iter().try_for_each(|change| writeln!(f, "  {change}"))?;
            }
        }
        f.write_str(match (self.passes(), self.changed) {
            (false, _) => "Undo the change, or migrate the items and then write a new snapshot.",
            (true, true) => "The model has changed since the snapshot, and strands no item.",
            (true, false) => "The model matches the snapshot.",
        })
    }
}

fn table_changes(old: &Snapshot, new: &Snapshot) -> Vec<String> {
    let mut changes = Vec::new();
    let mut compare = |what: &str, old: String, new: String| {
        changes.extend((old != new).then(|| format!("{what} was {old}, and is {new}")));
    };
    compare("the table's name", format!("`{}`", old.table.name), format!("`{}`", new.table.name));
    compare("the table's key", old.table.key.to_string(), new.table.key.to_string());
    for (old, new) in old.table.indexes.iter().filter_map(|old| Some((old, new.table.index(&old.name)?))) {
        compare(&format!("the key of the index `{}`", old.name), old.key.to_string(), new.key.to_string());
    }
    if let Some((old, new)) = old.type_attribute.as_ref().zip(new.type_attribute.as_ref()) {
        compare("the type attribute", format!("`{old}`"), format!("`{new}`"));
    }
    changes
}

/// The entity that reads the items of `entity` now: the one with its table keys. Where there is none, one of the same
/// name is given, which fails the comparison with a better message.
fn successor<'a>(entity: &Entity, old: &Snapshot, new: &'a Snapshot) -> Option<&'a Entity> {
    let has_keys = |other: &&Entity| {
        old.table.key.attributes().all(|key| {
            entity
                .keys
                .get(&key.name)
                .zip(other.keys.get(&key.name))
                .is_some_and(|(old, new)| respelled(old, new).is_none())
        })
    };
    let alike = new.entities.iter().filter(has_keys);
    let best = alike.max_by_key(|other| (other.type_name == entity.type_name, other.label == entity.label));
    best.or_else(|| new.entities.iter().find(|other| other.label == entity.label))
}

/// Why `new` does not spell every key as `old` did.
fn respelled(old: &Template, new: &Template) -> Option<String> {
    let literals = |template: &Template| Vec::from_iter(template.parts.iter().map(|part| part.tail.clone()));
    if old.head != new.head || literals(old) != literals(new) {
        return Some(format!("was `{}`, and is `{}`", old.label, new.label));
    }
    old.parts.iter().zip(&new.parts).find_map(|(old, new)| {
        let why = match old.spelling == new.spelling {
            true => new.values.loses(&old.values)?,
            false => format!("it was spelled `{}`, and is spelled `{}`", old.spelling, new.spelling),
        };
        Some(format!("changes its part `{}`: {why}", new.label))
    })
}

fn parts(keys: &Keys) -> impl Iterator<Item = &Part> {
    keys.values().flat_map(|template| &template.parts)
}

impl Entity {
    fn has_field(&self, label: &str) -> bool {
        parts(&self.keys).any(|part| part.label == label) || self.attributes.values().any(|own| own.label == label)
    }

    /// The attribute that is read from `name`, and its own name.
    fn reader_of(&self, name: &str) -> Option<(&String, &Attribute)> {
        self.attributes
            .iter()
            .find(|(own, attribute)| *own == name || attribute.aliases.iter().any(|alias| alias == name))
    }

    fn writes(&self, name: &str) -> bool {
        self.attributes.contains_key(name) || self.keys.contains_key(name)
    }
}

/// An entity as it was, and as it is.
struct Pair<'a> {
    old: &'a Entity,
    new: &'a Entity,
}

impl Pair<'_> {
    fn stranded(&self, old: &Snapshot, new: &Snapshot) -> Vec<String> {
        let mut changes = Vec::new();
        match (&self.old.type_name, &self.new.type_name) {
            (Some(old), Some(new)) if old != new => changes.push(format!("its type name was `{old}`, and is `{new}`")),
            (None, _) if self.new.shared_keys => {
                changes.push("it shares its keys, and stored items name no type".into())
            }
            _ => {}
        }
        if let Some(name) =
            new.type_attribute.as_ref().filter(|name| old.type_attribute.is_none() && self.old.writes(name))
        {
            changes.push(format!("`{name}` held other data, and is the type attribute"));
        }
        if self.new.flattened > self.old.flattened {
            changes.push("it has a new flattened field, whose attributes stored items may lack".into());
        }
        changes.extend(self.old.keys.iter().filter_map(|(name, old)| self.old_key(name, old)));
        changes.extend(self.new.keys.iter().filter_map(|(name, new)| self.new_key(name, new)));
        changes.extend(self.old.attributes.iter().filter_map(|(name, old)| self.old_attribute(name, old)));
        changes.extend(self.new.attributes.iter().filter_map(|(name, new)| self.new_attribute(name, new)));
        changes.extend(self.old.markers.iter().filter_map(|old| self.old_marker(old)));
        changes
    }

    fn needs_backfill(&self) -> Vec<String> {
        let mut changes = Vec::new();
        // A key that is a field's own attribute is on every item that has a value for it.
        let keys =
            self.new.keys.keys().filter(|name| !self.old.writes(name) && !self.new.attributes.contains_key(*name));
        changes.extend(keys.map(|name| format!("the index key `{name}` is new")));
        let switched =
            self.new.indexes.iter().filter(|&(name, when)| self.old.indexes.get(name).is_some_and(|old| old != when));
        changes.extend(switched.map(|(name, _)| format!("another condition puts it in the index `{name}`")));
        let computed = self.new.attributes.iter().filter(|(name, new)| new.computed && !self.old.writes(name));
        changes.extend(computed.map(|(name, _)| format!("the computed attribute `{name}` is new")));
        let markers =
            self.new.markers.iter().filter(|new| !self.old.markers.iter().any(|old| self.same_marker(old, new)));
        changes.extend(
            markers.filter_map(|new| parts(new).next()).map(|part| format!("`{}` has a new unique marker", part.label)),
        );
        changes
    }

    /// Whether two parts hold the same value. Attributes decide where both have one. A field's name is no proof, since
    /// it may be renamed; but one that is still in use elsewhere shows that fields have changed places.
    fn same_value(&self, old: &Part, new: &Part) -> bool {
        match (&old.attribute, &new.attribute) {
            (Some(was), Some(is)) => was == is || self.new.reader_of(was).is_some_and(|(own, _)| own == is),
            (Some(was), None) if self.new.reader_of(was).is_some() => false,
            (None, Some(is)) if self.old.attributes.contains_key(is) => false,
            _ => old.label == new.label || !(self.new.has_field(&old.label) || self.old.has_field(&new.label)),
        }
    }

    fn changed_template(&self, old: &Template, new: &Template) -> Option<String> {
        respelled(old, new).or_else(|| {
            let (old, new) = old.parts.iter().zip(&new.parts).find(|(old, new)| !self.same_value(old, new))?;
            let name = |part: &Part| part.attribute.clone().unwrap_or_else(|| part.label.clone());
            Some(format!("held `{}` where it holds `{}`", name(old), name(new)))
        })
    }

    /// The old and new part at each place in the keys that both entities have.
    fn kept_parts(&self) -> impl Iterator<Item = (&Part, &Part)> {
        let kept = self.old.keys.iter().filter_map(|(name, old)| Some((old, self.new.keys.get(name)?)));
        kept.flat_map(|(old, new)| old.parts.iter().zip(&new.parts))
    }

    /// Whether stored items hold a field of the new entity in one of their keys.
    fn is_in_a_kept_key(&self, label: &str) -> bool {
        self.kept_parts().any(|(_, new)| new.label == label)
    }

    fn old_key(&self, name: &str, old: &Template) -> Option<String> {
        let Some(new) = self.new.keys.get(name) else {
            let is_lost = |part: &&Part| {
                part.attribute.is_none() && self.new.has_field(&part.label) && !self.is_in_a_kept_key(&part.label)
            };
            let part = old.parts.iter().find(is_lost).filter(|_| self.new.reader_of(name).is_none())?;
            return Some(format!("the key `{name}` is gone, and held the only copy of `{}`", part.label));
        };
        let why = self.changed_template(old, new).or_else(|| {
            let mut parts = old.parts.iter().zip(&new.parts);
            let (_, part) = parts.find(|(old, new)| new.required && !old.required && new.attribute.is_none())?;
            Some(format!("could be absent, and its part `{}` is required", part.label))
        })?;
        Some(format!("the key `{name}` {why}"))
    }

    fn new_key(&self, name: &str, new: &Template) -> Option<String> {
        if self.old.keys.contains_key(name) {
            return None;
        }
        if self.old.attributes.contains_key(name) && !self.new.attributes.contains_key(name) {
            return Some(format!("`{name}` held a field, and is an index key"));
        }
        let is_missing = |part: &&Part| {
            let was_stored = self.old.attributes.values().any(|old| old.label == part.label && !old.computed);
            part.attribute.is_none() && (part.required || was_stored) && !self.is_in_a_kept_key(&part.label)
        };
        let part = new.parts.iter().find(is_missing)?;
        Some(format!("`{}` is kept only in the new key `{name}`, which stored items lack", part.label))
    }

    fn old_attribute(&self, name: &str, old: &Attribute) -> Option<String> {
        let mut others =
            self.new.attributes.iter().filter(|(own, _)| *own != name && self.old.attributes.contains_key(*own));
        if let Some((other, _)) =
            others.find(|(_, new)| new.label == old.label && !new.aliases.iter().any(|alias| alias == name))
        {
            return Some(format!(
                "`{}` was stored in `{name}`, and is read from `{other}`, which held another field",
                old.label
            ));
        }
        let Some((_, new)) = self.new.reader_of(name) else {
            // A field that is removed while a like one is added cannot be told from a renamed one.
            let mut added = self.new.attributes.iter().filter(|(name, new)| self.is_added(name, new));
            let is_like = |new: &Attribute| !self.old.has_field(&new.label) && new.values.loses(&old.values).is_none();
            let (renamed, _) = added.find(|(_, new)| new.label == old.label || is_like(new))?;
            return Some(format!(
                "the attribute `{name}` seems to be renamed `{renamed}`; add `alias = \"{name}\"`, or if the two are \
                 unrelated, record the removal in the snapshot first"
            ));
        };
        let why = new.values.loses(&old.values).or_else(|| {
            let alias = old.aliases.iter().find(|alias| self.new.reader_of(alias).is_none());
            let optional = (new.required && !old.required).then(|| "it could be absent, and is required".into());
            optional.or(alias.map(|alias| format!("its alias `{alias}` is gone")))
        })?;
        Some(format!("the attribute `{name}` changes: {why}"))
    }

    /// Whether no stored item has the attribute, under any of its names.
    fn is_added(&self, name: &str, new: &Attribute) -> bool {
        !self.old.writes(name) && !new.aliases.iter().any(|alias| self.old.writes(alias))
    }

    fn new_attribute(&self, name: &str, new: &Attribute) -> Option<String> {
        (new.required && self.is_added(name, new) && !self.is_in_a_kept_key(&new.label))
            .then(|| format!("the new attribute `{name}` is required; make it an `Option`, or give it a `default`"))
    }

    fn same_marker(&self, old: &Keys, new: &Keys) -> bool {
        old.values().zip(new.values()).all(|(old, new)| self.changed_template(old, new).is_none())
    }

    fn old_marker(&self, old: &Keys) -> Option<String> {
        if self.new.markers.iter().any(|new| self.same_marker(old, new)) {
            return None;
        }
        let is_alike = |new: &&Keys| parts(old).any(|old| parts(new).any(|new| self.same_value(old, new)));
        let new = self.new.markers.iter().find(is_alike)?;
        let why = old.values().zip(new.values()).find_map(|(old, new)| self.changed_template(old, new))?;
        Some(format!("the key of a unique marker {why}"))
    }
}
