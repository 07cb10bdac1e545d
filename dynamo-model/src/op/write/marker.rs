//! The marker items that keep a field unique.

use std::time::SystemTime;

use super::intent::Intent;
use super::step::{Effect, Purpose, Step};
use crate::codec::Item;
use crate::expr::{Node, Path};
use crate::key::ItemKey;
use crate::model::{Encoded, Model};
use crate::schema::MarkerDef;

impl Model {
    /// The marker with the key `marker`, for `owner`: it holds the owner's key and TTL.
    pub(crate) fn marker_item(&self, marker: &ItemKey, owner: &Encoded) -> Item {
        let mut item = marker.to_item(self.table);
        item.extend(
            MarkerDef::OWNER.iter().zip(owner.key.values()).map(|(&name, value)| (name.into(), value.clone().into())),
        );
        let ttl = self.kept_ttl.and_then(|ttl| owner.item.get_key_value(self.kept[ttl]));
        item.extend(ttl.map(|(name, value)| (name.clone(), value.clone())));
        item
    }
}

impl Intent<'_> {
    /// The steps that turn the markers of `old` into those of `new`.
    pub(crate) fn marker_steps(&self, old: Option<&Encoded>, new: Option<&Encoded>, now: SystemTime) -> Vec<Step> {
        let model = self.model;
        let free_or_ours = || {
            let owner = MarkerDef::OWNER.iter().zip(self.key.values());
            !model.exists() | Node::all(owner.map(|(&name, value)| Node::equals(Path::of(name), value.clone().into())))
        };
        let holds = |item: Option<&Encoded>, key: &ItemKey| {
            item.is_some_and(|item| item.markers.iter().any(|(_, held)| held == key))
        };
        let mut steps = Vec::new();
        for (new, (field, key)) in new.iter().flat_map(|new| new.markers.iter().map(move |marker| (new, marker))) {
            let marker = model.marker_item(key, new);
            if !holds(old, key) || old.is_some_and(|old| model.marker_item(key, old) != marker) {
                let condition = free_or_ours() | model.expired(now);
                steps.push(Step {
                    key: key.clone(),
                    effect: Effect::Put(marker),
                    condition,
                    purpose: Purpose::Claim(*field),
                });
            }
        }
        for (_, key) in old.iter().flat_map(|old| &old.markers) {
            if !holds(new, key) && !self.foreign_markers.contains(key) {
                steps.push(Step {
                    key: key.clone(),
                    effect: Effect::Delete,
                    condition: free_or_ours(),
                    purpose: Purpose::Release(key.clone()),
                });
            }
        }
        steps
    }
}
