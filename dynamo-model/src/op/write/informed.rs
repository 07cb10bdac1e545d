//! Plans made from the stored item, under a guard that it has not changed.

use std::time::SystemTime;

use super::intent::{Intent, Kind, Plan};
use super::merge::{difference, merge};
use super::step::{Effect, Purpose, Step};
use crate::codec::{Item, Token, scalar, value};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::{Action, Change, Node, Path};
use crate::key::{Integer, KeyValue, Part};
use crate::model::{Encoded, Mode, Model, Overrides};
use crate::schema::{Role, Stored};
use crate::wire::Connection;

const LENIENT: Mode<'static> = Mode { stamps: &[], lenient: true };

/// So many attributes always fit a guard's 4 KB and 300 operators. Beyond them, a version stands for them all.
const GUARDED: usize = 120;

impl Model {
    /// The stored value of the field that has `role`.
    fn stored_part(&self, role: Role, item: &Item) -> Option<(usize, Part<'static>)> {
        let field = self.field_with(role)?;
        let slot = &self.fields[field];
        let token = match [slot.attribute]
            .iter()
            .chain(slot.def.aliases)
            .find_map(|&name| item.get(name))
            .and_then(KeyValue::from_attribute)?
        {
            KeyValue::Text(text) => Token::Text(text.into()),
            KeyValue::Number(digits) => Token::Number(digits.into()),
            KeyValue::Binary(_) => return None,
        };
        Some((field, scalar::read(token, slot.def.part?.shape, slot.time, &mut false).ok()?))
    }

    fn stored_version(&self, item: Option<&Item>) -> Integer {
        match item.and_then(|item| self.stored_part(Role::Version, item)) {
            Some((_, Part::Integer(version))) => version,
            _ => 0.into(),
        }
    }

    /// That the item is still `stored`, in what the model knows and in `others`.
    pub(crate) fn guard<'n>(&self, stored: Option<&'n Item>, others: impl IntoIterator<Item = &'n str>) -> Node {
        let Some(stored) = stored else { return !self.exists() };
        let mut names = Vec::from_iter(others);
        names.extend(self.attributes().chain(self.flattened_names()).map(|name| name as &str));
        // A flattened map takes any attribute.
        names.extend(stored.keys().map(String::as_str).filter(|_| self.flattens));
        names.retain(|name| !self.kept[..self.primary].contains(name));
        names.sort_unstable();
        names.dedup();
        if let Some(version) = self.field_with(Role::Version).filter(|_| names.len() > GUARDED) {
            names = vec![self.fields[version].attribute];
        }
        self.exists()
            & Node::all(names.into_iter().map(|name| Node::unchanged(Path::of(name.to_owned()), stored.get(name))))
    }

    /// What these changes make of `item`, which is stored as we write it, and the entity that it then is.
    fn apply(&self, actions: &[Action], mut item: Item, mode: Mode<'_>) -> Result<(Item, Encoded)> {
        let has_place = |action: &Action| self.fields[action.site.field].def.stored != Stored::KeyOnly;
        let mut overrides = Overrides::new();
        for action in actions {
            let (field, def) = (action.site.field, self.fields[action.site.field].def);
            if has_place(action) {
                action.apply(&mut item)?;
            }
            // A key still spells the old value, which must not stand in for an attribute that is gone.
            overrides.retain(|(other, _)| *other != field);
            match &action.change {
                Change::Set(assigned) | Change::SetIfAbsent(assigned)
                    if def.part.is_some() && (!has_place(action) || action.site.path.get(&item).is_none()) =>
                {
                    overrides.push((field, assigned.part.clone()));
                }
                _ => {}
            }
        }
        let new = (self.reread)(item.clone(), overrides, mode)?;
        // What a change wrote and the entity omits, such as an emptied list, must not pass for unknown.
        for Action { site, .. } in actions.iter().filter(|action| has_place(action)) {
            let mut starts = (1..=site.path.0.len()).map(|length| site.path.start(length));
            if let Some(omitted) = starts.find(|start| start.get(&new.item).is_none()) {
                omitted.put(&mut item, None);
            }
        }
        Ok((item, new))
    }

    /// `stored` as we would write it, which is `base` and all that is unknown. A default that only fills a gap is
    /// left out where `set_if_absent` is to find that gap.
    fn start_of_update(&self, actions: &[Action], stored: &Item, base: &Item) -> Item {
        let mut item = merge(self, stored, base, base);
        for Action { site, .. } in actions.iter().filter(|action| matches!(action.change, Change::SetIfAbsent(_))) {
            let is_aliased = self.fields[site.field].def.aliases.iter().any(|&alias| stored.contains_key(alias));
            let is_default = site.path.get(base).zip(site.default()).is_some_and(|(a, b)| value::same(a, b));
            if is_default && !is_aliased && site.path.get(stored).is_none() {
                site.path.put(&mut item, None);
            }
        }
        item
    }
}

impl Intent<'_> {
    /// The plan for an item that is `stored`, or the reason why there is none.
    pub(super) fn informed(&mut self, stored: Option<&Item>, now: SystemTime) -> Result<Plan> {
        let model = self.model;
        let ours = stored.filter(|stored| model.typed().holds_for(stored));
        let live = ours.filter(|stored| !model.is_expired(stored, Connection::second_of(now)));
        let version = model.stored_version(live);
        self.check(stored.is_some() && ours.is_none(), live, version)?;

        let reread = |item: &Item| (model.reread)(item.clone(), Vec::new(), LENIENT);
        let needs_base =
            !model.markers.is_empty() || (live.is_some() && matches!(self.kind, Kind::Update(..) | Kind::Modify(_)));
        let base = ours.filter(|_| needs_base && !matches!(self.kind, Kind::Check)).map(reread).transpose()?;
        let mut stamps = self.stamps(now, if live.is_some() { Some(version) } else { self.version }, live.is_none())?;
        if let (Kind::Put(_) | Kind::Modify(_), Some(live)) = (&self.kind, live) {
            stamps.extend(
                model
                    .stored_part(Role::CreatedAt, live)
                    .or_else(|| model.time_stamp(Role::CreatedAt, now).filter(|_| matches!(self.kind, Kind::Put(_)))),
            );
        }
        let mode = Mode { stamps: &stamps, lenient: false };

        let (target, new) = match (&mut self.kind, live.zip(base.as_ref())) {
            (Kind::Delete, _) if ours.is_some() => {
                let mut steps = vec![self.step(Effect::Delete, self.guard(stored, None))];
                steps.extend(self.marker_steps(base.as_ref(), None, now));
                return Ok(Plan { steps, new: None });
            }
            (Kind::Delete | Kind::Check, _) => {
                return Ok(Plan { steps: vec![self.step(Effect::Check, self.guard(stored, None))], new: None });
            }
            (Kind::Create(entity) | Kind::Put(entity), _) => (None, entity.encoded(mode)?),
            (Kind::Update(actions, Some(start)), None) => {
                (None, model.apply(actions, start.encoded(mode)?.item, mode)?.1)
            }
            (Kind::Update(actions, _), Some((live, base))) => {
                let (changed, new) = model.apply(actions, model.start_of_update(actions, live, &base.item), mode)?;
                // What the changes left in place and `new` lacks is unknown, but for what the model saw before.
                let mut seen = new.item.clone();
                seen.extend(
                    base.item
                        .iter()
                        .filter(|(name, _)| !new.item.contains_key(*name))
                        .map(|(name, value)| (name.clone(), value.clone())),
                );
                (Some(merge(model, &changed, &seen, &new.item)), new)
            }
            (Kind::Modify(rewrite), Some((live, base))) => {
                let new = rewrite(live.clone(), mode)?;
                (Some(merge(model, live, &base.item, &new.item)), new)
            }
            (Kind::Update(..) | Kind::Modify(_), None) => return Err(not_found()),
        };

        // A node that does not decode has no parent to keep, and a put may mend it.
        let replaced = live.filter(|_| matches!(self.kind, Kind::Put(_)) && model.field_with(Role::Parent).is_some());
        replaced.and_then(|node| reread(node).ok()).map_or(Ok(()), |node| self.check_tree(&node, &new))?;
        let mut steps = match (&target, live.zip(base.as_ref())) {
            (Some(target), Some((live, base))) => {
                self.check_tree(base, &new)?;
                self.change(live, target, &new, now)?
            }
            _ => vec![self.step(Effect::Put(new.item.clone()), self.guard(stored, None))],
        };
        steps.extend(self.marker_steps(base.as_ref(), Some(&new), now));
        Ok(Plan { steps, new: Some(target.unwrap_or(new.item)) })
    }

    /// That the item is still `stored` in all that the plan rests on, and in each attribute that `also` has.
    fn guard(&self, stored: Option<&Item>, also: Option<&Item>) -> Node {
        let actions = if let Kind::Update(actions, _) = &self.kind { &actions[..] } else { &[] };
        // Only a flattened map has attributes that the model cannot list.
        let is_flattened = |action: &&Action| self.model.fields[action.site.field].def.stored == Stored::Flattened;
        let changed = actions.iter().filter(is_flattened).map(|action| action.site.path.attribute());
        let also = also.into_iter().flat_map(Item::keys).map(String::as_str);
        self.model.guard(stored, self.condition.attributes().into_iter().chain(changed).chain(also))
    }

    /// Refuses the write if the stored item rules it out.
    fn check(&self, is_anothers: bool, live: Option<&Item>, version: Integer) -> Result<()> {
        let model = self.model;
        let exists = |message| Err(Error::new(ErrorKind::AlreadyExists, message));
        match &self.kind {
            Kind::Create(_) | Kind::Put(_) | Kind::Update(_, Some(_)) if is_anothers => {
                return exists("an item of another entity has this key");
            }
            Kind::Create(_) if live.is_some() => return exists("an item already has this key"),
            Kind::Update(_, None) | Kind::Modify(_) if live.is_none() => return Err(not_found()),
            Kind::Create(_) => {}
            _ if self.version.is_some_and(|in_hand| in_hand != version) => {
                let cause = if live.is_some() {
                    "the item has another version than the one in hand"
                } else {
                    "the item is gone"
                };
                return Err(Error::new(ErrorKind::VersionConflict, cause));
            }
            _ => {}
        }
        match live
            .map_or_else(|| self.condition.holds_for(&Item::new()), |live| self.condition.holds_for_entity(model, live))
        {
            true => Ok(()),
            false => Err(Error::new(ErrorKind::ConditionFailed, "the condition does not hold")),
        }
    }

    fn check_tree(&self, base: &Encoded, new: &Encoded) -> Result<()> {
        let Some(parent) = self.model.field_with(Role::Parent).map(|field| self.model.label(field)) else {
            return Ok(());
        };
        if new.key != self.key {
            return Err(Error::request("the key of a tree node cannot change, since its children name it"));
        }
        if !self.reparents && base.item.get(parent) != new.item.get(parent) {
            return Err(Error::request("a new parent could make a cycle; use `db.reparent`").within(parent));
        }
        Ok(())
    }

    /// The steps that turn `stored` into `target`: the difference, or a move.
    pub(crate) fn change(&self, stored: &Item, target: &Item, new: &Encoded, now: SystemTime) -> Result<Vec<Step>> {
        let model = self.model;
        value::size(target)?;
        if new.key == self.key {
            let clauses = difference(stored, target);
            let effect = if clauses.is_empty() { Effect::Check } else { Effect::Update(clauses) };
            return Ok(vec![self.step(effect, self.guard(Some(stored), Some(target).filter(|_| model.flattens)))]);
        }
        let condition = !model.exists() | (model.expired(now) & model.typed());
        let arrival =
            Step { key: new.key.clone(), effect: Effect::Put(target.clone()), condition, purpose: Purpose::Arrival };
        Ok(vec![self.step(Effect::Delete, self.guard(Some(stored), Some(stored))), arrival])
    }
}

fn not_found() -> Error {
    Error::new(ErrorKind::NotFound, "there is no such item")
}
