//! Finding the faults of one item, its markers included.

use super::access::{Access, Owner, view};
use super::derived::Derived;
use super::finding::{Fault, Finding};
use super::job::{Audit, Job};
use crate::codec::{Item, value};
use crate::db::Db;
use crate::error::{Error, Result};
use crate::key::{ItemKey, KeyValue};
use crate::model::{Encoded, Model, Table};
use crate::schema::MarkerDef;

/// How often an item that keeps changing is examined anew.
const LOOKS: usize = 4;

/// Reads the whole table, expired items too, counts the items of each entity and finds every [`Fault`]. It writes
/// nothing, and can run beside writers.
///
/// An item with `unique` fields costs a further read for each, and so does each marker.
pub fn audit<'a, T: Table>(db: &Db<T>) -> Audit<'a> {
    Job::new(Access::new(db, "audit"), None)
}

/// The faults of an item, and what their repair needs besides its own attributes.
#[derive(Default)]
pub(super) struct Diagnosis {
    pub(super) findings: Vec<Finding>,
    /// The markers to write for it.
    pub(super) claims: Vec<ItemKey>,
    /// The markers to delete first, each with the owner that it names.
    pub(super) releases: Vec<(ItemKey, ItemKey)>,
    /// Whether a finding comes of comparing it with another item.
    spans_items: bool,
}

impl Diagnosis {
    fn of_marker(&mut self, fault: Fault, key: &ItemKey, (model, field): (&Model, usize), message: String) {
        let finding = Finding::new(fault, key, &Error::item(message).within(model.label(field)).of(model.def.name));
        self.spans_items = true;
        self.findings.push(finding);
    }

    fn is_repairable(&mut self) {
        let last = self.findings.pop();
        self.findings.extend(last.map(Finding::repairable));
    }
}

impl Access {
    /// The faults of the item, which is replaced if it is found to have changed.
    pub(super) async fn diagnose(&self, owner: Owner, key: &ItemKey, item: &mut Item) -> Result<Diagnosis> {
        let mut diagnosis = self.examine(owner, key, item).await?;
        let (Owner::Entity(model) | Owner::Marker(model, _)) = owner else { return Ok(diagnosis) };
        // Two items are not read at one moment, so a difference counts only if this one has not changed meanwhile.
        for _ in 0..LOOKS {
            if !diagnosis.spans_items {
                break;
            }
            match self.get(model, key).await? {
                Some(now) if value::same_items(&now, item) => break,
                Some(now) => *item = now,
                None => return Ok(Diagnosis::default()),
            }
            diagnosis = self.examine(self.owner(item), key, item).await?;
        }
        Ok(diagnosis)
    }

    async fn examine(&self, owner: Owner, key: &ItemKey, item: &Item) -> Result<Diagnosis> {
        let mut diagnosis = Diagnosis::default();
        match owner {
            Owner::Nobody if self.table.partial => {}
            Owner::Nobody => diagnosis.findings.push(Finding::new(Fault::NoEntity, key, &self.misfit(item))),
            Owner::Marker(model, _) if self.is_expired(model, item) => {}
            Owner::Marker(model, field) => match named_owner(model, item) {
                None => {
                    diagnosis.of_marker(Fault::StaleMarker, key, (model, field), "the marker names no owner".into())
                }
                Some(named) if self.holds(self.get(model, &named).await?.as_ref(), key) => {}
                Some(named) => {
                    let message = format!("the marker's owner {named} is gone, or has another value");
                    diagnosis.of_marker(Fault::StaleMarker, key, (model, field), message);
                    diagnosis.is_repairable();
                    diagnosis.releases.push((key.clone(), named));
                }
            },
            Owner::Entity(model) => match Derived::of(model, key, item) {
                Err(finding) => diagnosis.findings.push(*finding),
                Ok(derived) => {
                    diagnosis.findings = derived.findings;
                    // An expired item reserves nothing.
                    if !self.is_expired(model, item) {
                        self.examine_markers(model, &derived.fresh, &mut diagnosis).await?;
                    }
                }
            },
        }
        Ok(diagnosis)
    }

    async fn examine_markers(&self, model: &Model, fresh: &Encoded, diagnosis: &mut Diagnosis) -> Result<()> {
        for (field, key) in &fresh.markers {
            let marker = self.get(model, key).await?.filter(|marker| !self.is_expired(model, marker));
            let (fault, message) = match marker.as_ref().map(|marker| (marker, named_owner(model, marker))) {
                None => (Fault::MissingMarker, "no marker reserves its value".into()),
                Some((marker, Some(named))) if named == fresh.key => {
                    let ttl = |item: &Item| KeyValue::from_attribute(item.get(model.kept[model.kept_ttl?])?);
                    if ttl(marker) == ttl(&fresh.item) {
                        continue;
                    }
                    (Fault::StaleMarker, "its marker has another TTL".into())
                }
                Some((_, Some(named))) if self.holds(self.get(model, &named).await?.as_ref(), key) => {
                    (Fault::Duplicate, format!("{named} holds the same value"))
                }
                Some((_, Some(named))) => {
                    diagnosis.releases.push((key.clone(), named.clone()));
                    (Fault::MissingMarker, format!("its marker names {named}, which does not have the value"))
                }
                Some((_, None)) => (Fault::Duplicate, "its value is reserved by a marker that names no owner".into()),
            };
            diagnosis.of_marker(fault, &fresh.key, (model, *field), message);
            if fault != Fault::Duplicate {
                diagnosis.is_repairable();
                diagnosis.claims.push(key.clone());
            }
        }
        Ok(())
    }

    /// Whether `item` has the value that `marker` reserves. One that cannot be read may have it.
    pub(super) fn holds(&self, item: Option<&Item>, marker: &ItemKey) -> bool {
        item.is_some_and(|item| match self.owner(item) {
            Owner::Entity(model) if self.is_expired(model, item) => false,
            Owner::Entity(model) => {
                view(model, item).map_or(true, |seen| seen.markers.iter().any(|(_, held)| held == marker))
            }
            Owner::Marker(..) => false,
            Owner::Nobody => true,
        })
    }
}

/// The key of the owner that a marker names, if the table could have such a key.
fn named_owner(model: &Model, marker: &Item) -> Option<ItemKey> {
    let mut values = model.table_keys().iter().zip(MarkerDef::OWNER).map(|(key, name)| {
        let value = KeyValue::from_attribute(marker.get(name)?)?;
        (value.kind() == key.attribute.kind && key.check_length(value.as_bytes().len()).is_ok()).then_some(value)
    });
    Some(ItemKey { pk: values.next()??, sk: values.next().map_or(Some(None), |sk| sk.map(Some))? })
}
