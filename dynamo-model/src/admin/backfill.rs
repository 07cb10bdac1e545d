//! Repairing the faults of one item.

use std::time::SystemTime;

use super::access::{Access, Owner, Pace, is_of_item};
use super::audit::Diagnosis;
use super::derived::Derived;
use super::finding::{Repair, Verdict};
use super::job::{Backfill, Job};
use crate::codec::Item;
use crate::db::Db;
use crate::error::Result;
use crate::key::ItemKey;
use crate::model::{Encoded, Model, Table};
use crate::op::write::{Effect, Intent, Seen};

/// An [`audit`](super::audit()) that also repairs index keys, computed attributes and markers. It is a dry run until
/// it is told to [`write`](Job::write).
///
/// A repair changes no other attribute, so versions and timestamps stay as they are. It applies only if the item is
/// still as it was read; else the item is read and repaired anew.
pub fn backfill<'a, T: Table>(db: &Db<T>) -> Backfill<'a> {
    Job::new(Access::new(db, "backfill"), None)
}

impl Access {
    /// Finds the item's faults, and with a pace for writes repairs them.
    pub(super) async fn mend(
        &self,
        owner: Owner,
        key: &ItemKey,
        mut item: Item,
        writes: Option<&Pace>,
    ) -> Result<Verdict> {
        let diagnosis = self.diagnose(owner, key, &mut item).await?;
        let pending = diagnosis.findings.iter().any(|finding| finding.repair == Repair::Possible);
        let (Some(pace), true, Owner::Entity(model) | Owner::Marker(model, _)) = (writes, pending, owner) else {
            return Ok(Verdict { findings: diagnosis.findings, pending, changed: false });
        };
        self.wait(pace, 1).await;
        let repaired = match self.repair(model, key, item, &diagnosis).await {
            Err(error) if !is_of_item(&error) => return Err(error),
            repaired => repaired,
        };
        let mut findings = diagnosis.findings;
        for finding in findings.iter_mut().filter(|finding| finding.repair == Repair::Possible) {
            finding.repair = if repaired.is_ok() { Repair::Done } else { Repair::Failed };
            if let Err(error) = &repaired {
                finding.message = format!("{}, and the repair failed: {}", finding.message, error.parts().2);
            }
        }
        Ok(Verdict { findings, pending: false, changed: repaired.unwrap_or(false) })
    }

    async fn repair(&self, model: &'static Model, key: &ItemKey, item: Item, diagnosis: &Diagnosis) -> Result<bool> {
        let mut changed = false;
        for (marker, owner) in &diagnosis.releases {
            changed |= self.release(model, marker, owner).await?;
        }
        let planner = |intent: &Intent<'_>, stored: Option<&Item>, now: SystemTime| {
            let Some((stored, Ok(mut derived))) = stored.map(|stored| (stored, Derived::of(model, key, stored))) else {
                return Ok(Vec::new());
            };
            derived.fresh.markers.retain(|(_, marker)| diagnosis.claims.contains(marker));
            let (claims, target) = (intent.marker_steps(None, Some(&derived.fresh), now), derived.target(stored));
            if claims.is_empty() && target.is_none() {
                return Ok(claims);
            }
            let mut steps = intent.change(stored, target.as_ref().unwrap_or(stored), &derived.fresh, now)?;
            steps.extend(claims);
            Ok(steps)
        };
        Ok(self.write(model, key, Seen::Item(Some(item)), &planner).await? || changed)
    }

    /// Deletes a marker, as long as it names `owner` and that does not have the value.
    async fn release(&self, model: &'static Model, marker: &ItemKey, owner: &ItemKey) -> Result<bool> {
        let former = Encoded { item: Item::new(), key: owner.clone(), markers: vec![(0, marker.clone())] };
        let planner = |intent: &Intent<'_>, stored: Option<&Item>, now: SystemTime| {
            let mut steps = intent.marker_steps(Some(&former), None, now);
            if steps.is_empty() || self.holds(stored, marker) {
                return Ok(Vec::new());
            }
            steps.insert(0, intent.step(Effect::Check, self.guard(model, stored)));
            Ok(steps)
        };
        self.write(model, owner, Seen::Stale, &planner).await
    }
}
