//! Replacing the items of one entity by those of another.

use std::time::SystemTime;

use super::access::{Access, Owner, Pace, is_of_item, view};
use super::finding::{Fault, Finding, Verdict};
use super::job::{Backfill, Job};
use crate::codec::Item;
use crate::db::Db;
use crate::error::Result;
use crate::key::ItemKey;
use crate::model::{Encoded, Entity, Mode, Model, Table, encode};
use crate::op::write::{Intent, Seen, Step, merge};

/// Replaces each `Old` by the `New` that `convert` makes of it; `None` leaves the item as it is. It is a dry run until
/// it is told to [`write`](Job::write).
///
/// One transaction deletes the old item, stores the new one and moves the markers, if the old item is still as it was
/// read; else `convert` is called again. The new item is stored as it is given, version and timestamps too, with the
/// attributes that `Old` does not know. Expired items are left to expire.
///
/// An item that does not decode, or whose new key or unique value is taken, stays and is reported as
/// [`Fault::NotMigrated`]. `Old` and `New` must differ, or a resumed job could convert an item twice.
pub fn migrate<'a, T: Table, Old: Entity<Table = T>, New: Entity<Table = T>>(
    db: &Db<T>,
    convert: impl Fn(Old) -> Option<New> + Send + Sync + 'a,
) -> Backfill<'a> {
    let convert = move |item| convert(Old::from_item(item)?).map(|new| encode(&new, Mode::default())).transpose();
    let migration = Migration { old: Old::model(), new: New::model(), convert: Box::new(convert) };
    Job::new(Access::new(db, "migrate"), Some(migration))
}

pub(super) struct Migration<'a> {
    pub(super) old: &'static Model,
    pub(super) new: &'static Model,
    convert: Box<dyn Fn(Item) -> Result<Option<Encoded>> + Send + Sync + 'a>,
}

impl Migration<'_> {
    fn wants(&self, access: &Access, item: &Item) -> bool {
        matches!(access.owner(item), Owner::Entity(model) if std::ptr::eq(model, self.old))
            && !access.is_expired(self.old, item)
    }

    /// Migrates the item if it is an old one, and there is a pace for writes.
    pub(super) async fn visit(
        &self,
        access: &Access,
        key: &ItemKey,
        item: Item,
        writes: Option<&Pace>,
    ) -> Result<Verdict> {
        if !self.wants(access, &item) {
            return Ok(Verdict::default());
        }
        let planner = |intent: &Intent<'_>, stored: Option<&Item>, now: SystemTime| {
            let stored = stored.filter(|stored| self.wants(access, stored));
            stored.map_or(Ok(Vec::new()), |stored| self.steps(access, intent, stored, now))
        };
        let outcome = match writes {
            Some(pace) => {
                access.wait(pace, 1).await;
                // The intent has the new model, by whose fields a refused claim is named.
                access.write(self.new, key, Seen::Item(Some(item)), &planner).await
            }
            None => planner(&access.intent(self.new, key), Some(&item), access.call.connection.now())
                .map(|steps| !steps.is_empty()),
        };
        match outcome {
            Ok(due) => {
                Ok(Verdict { findings: Vec::new(), pending: due && writes.is_none(), changed: due && writes.is_some() })
            }
            Err(error) if is_of_item(&error) => {
                Ok(Finding { entity: Some(self.old.def.name), ..Finding::new(Fault::NotMigrated, key, &error) }.into())
            }
            Err(error) => Err(error),
        }
    }

    fn steps(&self, access: &Access, intent: &Intent<'_>, stored: &Item, now: SystemTime) -> Result<Vec<Step>> {
        let base = view(self.old, stored)?;
        let Some(new) = (self.convert)(stored.clone())? else { return Ok(Vec::new()) };
        // An alias or a NULL of the old entity is not in its view, and would pass for unknown.
        let mut rest = stored.clone();
        self.old.attributes().filter(|&name| !base.item.contains_key(name)).for_each(|name| _ = rest.remove(name));
        let target = merge(self.new, &rest, &base.item, &new.item);
        let mut steps = access.intent(self.old, &intent.key).change(stored, &target, &new, now)?;
        steps.extend(intent.marker_steps(Some(&base), None, now));
        steps.extend(access.intent(self.new, &new.key).marker_steps(None, Some(&new), now));
        Ok(steps)
    }
}
