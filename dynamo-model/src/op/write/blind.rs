//! Plans made without a look at the item.

use std::time::SystemTime;

use aws_sdk_dynamodb::types::AttributeValue;

use super::intent::{Intent, Kind, Plan};
use super::step::Effect;
use crate::error::Result;
use crate::expr::{Action, Change, Clause, Comparison, Node, Path, Test};
use crate::key::{Integer, Part};
use crate::model::{Assigned, IndexSlot, Mode, Model};
use crate::schema::{FieldDefault, PartDef, Role, Shape, Stored};

fn number(value: impl ToString) -> AttributeValue {
    AttributeValue::N(value.to_string())
}

impl Intent<'_> {
    /// A plan whose condition holds only where it is right; `None` if the item must be read first.
    pub(super) fn blind(&self, now: SystemTime, keeps_new: bool) -> Result<Option<Plan>> {
        let model = self.model;
        let has_markers = !model.markers.is_empty();
        let mut condition = self.condition.surely(model);
        if !matches!(self.kind, Kind::Create(_)) {
            condition = condition & self.has_version();
        }
        // An expired item counts as none, which only an informed plan can weigh against a condition.
        if condition.constant().is_none() || matches!(self.kind, Kind::Update(..)) {
            condition = condition & !model.expired(now);
        }
        let ours_or_none = || !model.exists() | model.typed();
        let (mut markers, mut new) = (Vec::new(), None);
        let effect = match &self.kind {
            Kind::Create(entity) => {
                let encoded =
                    entity.encoded(Mode { stamps: &self.stamps(now, self.version, true)?, lenient: false })?;
                markers = self.marker_steps(None, Some(&encoded), now);
                condition = !model.exists() & condition;
                new = keeps_new.then(|| encoded.item.clone());
                Effect::Put(encoded.item)
            }
            Kind::Put(_) | Kind::Delete if has_markers => return Ok(None),
            Kind::Put(entity) => {
                let item =
                    entity.encoded(Mode { stamps: &self.stamps(now, self.version, false)?, lenient: false })?.item;
                if let Some(field) = model.field_with(Role::CreatedAt) {
                    // The plan keeps the time in hand, which is right if it is the stored one.
                    let attribute = model.fields[field].attribute;
                    let same = item
                        .get(attribute)
                        .map_or(Node::Always(false), |time| Node::equals(Path::of(attribute), time.clone()));
                    condition = condition & same & !model.expired(now);
                }
                if let Some(field) = model.field_with(Role::Parent) {
                    // Only `reparent` may change the parent of a stored node.
                    let attribute = model.fields[field].attribute;
                    let same = Node::Field(field, Box::new(Node::unchanged(Path::of(attribute), item.get(attribute))));
                    condition = condition & (!model.exists() | same.surely(model));
                }
                condition = condition & ours_or_none();
                new = keeps_new.then(|| item.clone());
                Effect::Put(item)
            }
            Kind::Delete => {
                condition = condition & ours_or_none();
                Effect::Delete
            }
            Kind::Check if condition.constant().is_some() => return Ok(None),
            Kind::Check => {
                condition = condition & ours_or_none();
                Effect::Check
            }
            Kind::Update(actions, _) => {
                let Some(update) = BlindUpdate::of(self, actions, now)? else { return Ok(None) };
                condition = model.exists() & model.typed() & condition & update.guard;
                Effect::Update(update.clauses)
            }
            Kind::Modify(_) => return Ok(None),
        };
        if condition.constant() == Some(false) {
            return Ok(None);
        }
        markers.insert(0, self.step(effect, condition));
        Ok(Some(Plan { steps: markers, new }))
    }

    /// That the stored version is surely the one in hand. An item without one is at version 0.
    fn has_version(&self) -> Node {
        let (Some(version), Some(field)) = (self.version, self.model.field_with(Role::Version)) else {
            return Node::Always(true);
        };
        let slot = &self.model.fields[field];
        let absent = !Node::exists(Path::of(slot.attribute)) & Node::Always(version == 0.into());
        Node::Field(field, Box::new(Node::equals(Path::of(slot.attribute), number(version)) | absent))
            .surely(self.model)
    }
}

/// An update in one request: the caller's changes, and all that follows from them.
struct BlindUpdate {
    model: &'static Model,
    /// The value of each field after the update, where it is known.
    known: Vec<Option<Assigned>>,
    changed: Vec<bool>,
    clauses: Vec<(Path, Clause)>,
    guard: Node,
}

impl BlindUpdate {
    /// `None` if the update does not name all that it needs.
    fn of(intent: &Intent<'_>, actions: &[Action], now: SystemTime) -> Result<Option<Self>> {
        let model = intent.model;
        let count = model.fields.len();
        let mut update = Self {
            model,
            known: vec![None; count],
            changed: vec![false; count],
            clauses: Vec::new(),
            guard: Node::Always(true),
        };
        let overlaps = |(position, action): (usize, &Action)| {
            actions[..position].iter().any(|other| other.site.path.overlaps(&action.site.path))
        };
        if actions.iter().enumerate().any(overlaps) || !actions.iter().all(|action| update.act(action)) {
            return Ok(None);
        }
        if model.keys.len() > model.primary
            || model.def.fields.iter().any(|field| matches!(field.role, Role::Computed(_)))
        {
            for (field, part) in model.parse_key(&intent.key)?.0 {
                update.known[field] = Some(Assigned { value: None, part: Some(part.into_owned()) });
            }
        }
        let is_whole =
            update.stamp(intent.version, now)? && update.compute()? && update.index()? && !update.touches_marker();
        Ok((is_whole && !update.clauses.is_empty()).then_some(update))
    }

    fn assign(&mut self, field: usize, assigned: Assigned) {
        let slot = &self.model.fields[field];
        if slot.def.has_attribute() {
            self.clauses.push((Path::of(slot.attribute), Clause::assign(assigned.value.clone())));
            self.clauses.extend(slot.def.aliases.iter().map(|&alias| (Path::of(alias), Clause::Remove)));
        }
        (self.known[field], self.changed[field]) = (Some(assigned), true);
    }

    fn require(&mut self, guard: Node) {
        self.guard = std::mem::replace(&mut self.guard, Node::Always(true)) & guard;
    }

    fn act(&mut self, action: &Action) -> bool {
        let field = action.site.field;
        let def = self.model.fields[field].def;
        let is_top = action.site.path.0.len() == 1;
        match &action.change {
            _ if def.stored == Stored::Flattened => return false,
            Change::Set(assigned) if is_top => self.assign(field, assigned.clone()),
            _ if !def.aliases.is_empty() || def.skips || action.site.inside_skipped => return false,
            // Bytes are binary, to which DynamoDB cannot append.
            Change::Append(_) if matches!(def.stored, Stored::Scalar(_)) => return false,
            _ => {
                let has_no_empty = matches!(
                    def.stored,
                    Stored::Scalar(PartDef { optional: false, .. }) | Stored::Serde { optional: false }
                );
                let Some((clause, guard)) = action.blind(is_top && has_no_empty && def.default == FieldDefault::None)
                else {
                    return false;
                };
                self.clauses.push((action.site.path.clone(), clause));
                self.require(guard);
                self.changed[field] = true;
            }
        }
        true
    }

    fn stamp(&mut self, version: Option<Integer>, now: SystemTime) -> Result<bool> {
        let model = self.model;
        let mut stamps = Vec::from_iter(model.time_stamp(Role::UpdatedAt, now));
        if let Some(field) = model.field_with(Role::Version) {
            let slot = &model.fields[field];
            let Some(PartDef { shape: Shape::Integer { max, .. }, .. }) = slot.def.part else { return Ok(false) };
            let max = max.min(10u128.pow(37));
            match version.map(|version| version.next().filter(|&next| next <= max.into())) {
                Some(Some(next)) => stamps.push((field, Part::Integer(next))),
                None if slot.def.aliases.is_empty() => {
                    let path = Path::of(slot.attribute);
                    self.require(
                        !Node::exists(path.clone())
                            | Node::Test(path.clone(), Test::Compare(Comparison::Lt, number(max))),
                    );
                    self.clauses.push((path, Clause::Add(number(0), number(1))));
                    self.changed[field] = true;
                }
                _ => return Ok(false),
            }
        }
        for (field, part) in stamps {
            let Some(PartDef { shape, .. }) = model.fields[field].def.part else { return Ok(false) };
            let value = model.attribute_value(field, &part, |part, out| out.part(part, shape))?;
            self.assign(field, Assigned { value, part: Some(part) });
        }
        Ok(true)
    }

    fn compute(&mut self) -> Result<bool> {
        for (field, def) in self.model.def.fields.iter().enumerate() {
            let Role::Computed(inputs) = def.role else { continue };
            let is_known = inputs.iter().all(|&input| self.known[input].is_some());
            match (inputs.iter().any(|&input| self.changed[input]), is_known) {
                (true, true) => self.assign(field, self.model.compute(field, &self.known)?),
                (true, false) => return Ok(false),
                (false, true) if self.known[field].is_none() => {
                    self.known[field] = Some(self.model.compute(field, &self.known)?)
                }
                (false, _) => {}
            }
        }
        Ok(true)
    }

    /// Whether the index holds the item after the update, if that is known.
    fn is_held(&self, index: &IndexSlot) -> Option<bool> {
        let part = |field: usize| self.known[field].as_ref().map(|known| known.part.as_ref());
        let switched_on = index.when.map(|field| part(field).map(|part| part == Some(&Part::Bool(true))));
        let votes: Vec<_> =
            index.optional.iter().map(|&field| part(field).map(|part| part.is_some())).chain(switched_on).collect();
        if votes.contains(&Some(false)) { Some(false) } else { votes.iter().all(Option::is_some).then_some(true) }
    }

    fn index(&mut self) -> Result<bool> {
        let model = self.model;
        for (position, pattern) in model.keys.iter().enumerate().skip(model.primary) {
            let users = || model.indexes.iter().filter(|index| index.keys.contains(&position));
            let switches = users().flat_map(|index| index.optional.iter().copied().chain(index.when));
            if model.is_a_field(position) || !pattern.fields().chain(switches).any(|field| self.changed[field]) {
                continue;
            }
            let held: Vec<_> = users().map(|index| self.is_held(index)).collect();
            let clause = if held.contains(&Some(true)) {
                let key = pattern.compose(&|field| self.known[field].as_ref()?.part.as_ref().map(Part::borrowed))?;
                let Some(key) = key else { return Ok(false) };
                Clause::Set(key.into())
            } else if held.contains(&None) {
                return Ok(false);
            } else {
                // Another program may have left a field's only copy in this key.
                let unknown =
                    pattern.fields().filter(|&field| self.known[field].is_none()).map(|field| &model.fields[field]);
                let copies =
                    unknown.filter(|slot| slot.def.has_attribute() && !matches!(slot.def.role, Role::Computed(_)));
                let are_stored = Node::all(copies.map(|slot| Node::exists(Path::of(slot.attribute))));
                self.require(!Node::exists(Path::of(pattern.attribute.name)) | are_stored);
                Clause::Remove
            };
            self.clauses.push((Path::of(pattern.attribute.name), clause));
        }
        Ok(true)
    }

    fn touches_marker(&self) -> bool {
        let ttl = self.model.field_with(Role::Ttl);
        self.model
            .markers
            .iter()
            .any(|marker| marker.keys.iter().flat_map(|key| key.fields()).chain(ttl).any(|field| self.changed[field]))
    }
}
