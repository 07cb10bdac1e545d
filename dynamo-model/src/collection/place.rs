//! Carrying one entity's key condition over to the others in its partition.

use super::Collection;
use crate::error::{Error, Result};
use crate::expr::{KeyCondition, KeyPlan, KeyQuery};
use crate::key::{KeyRange, KeyValue, PartTest, Pattern, Piece};
use crate::model::{Entity, Model, Reader, Table};
use crate::op::read::{Plan, Source};
use crate::schema::{IndexDef, KeyAttribute};

/// A partition, and perhaps sort parts, as one member's key condition names them.
#[derive(Clone)]
pub(super) struct Place {
    model: &'static Model,
    keys: KeyCondition,
    pub(super) index: Option<&'static IndexDef>,
}

/// The pieces whose values a chain's first function takes.
fn arguments<'a>(partition: &'a [&'static Pattern]) -> impl Iterator<Item = &'static Piece> + 'a {
    partition.iter().flat_map(|pattern| &pattern.pieces).filter(|piece| piece.shards().is_none())
}

fn test_of(keys: &KeyCondition, field: usize) -> Option<&PartTest> {
    keys.tests.iter().find(|(tested, _)| *tested == field).map(|(_, test)| test)
}

/// Adds a test. False if the field already has a value that fails it.
fn constrain(keys: &mut KeyCondition, field: usize, test: &PartTest) -> bool {
    if let Some(PartTest::Is(value)) = test_of(keys, field) {
        return test.accepts(value);
    }
    keys.tests.push((field, test.clone()));
    true
}

impl Place {
    pub(super) fn new<K: KeyQuery>(keys: K) -> Self {
        let (model, keys) = (K::Entity::model(), keys.into_condition());
        Self { model, index: keys.patterns(model).0, keys }
    }

    /// A key condition of `model` on the same index that asks nothing yet; `None` if the index does not hold it.
    pub(super) fn blank(&self, model: &Model) -> Option<KeyCondition> {
        let Some(index) = self.index else { return Some(KeyCondition::on(None)) };
        model.indexes.iter().position(|own| own.def.name == index.name).map(|own| KeyCondition::on(Some(own)))
    }

    /// The same condition on the fields that `member` has in those places; `None` if no item of it can meet that.
    fn carry(&self, member: &'static Model) -> Result<Option<KeyCondition>> {
        let Some(mut keys) = self.blank(member) else { return Ok(None) };
        let ([partition, sort], [their_partition, their_sort]) =
            (self.keys.patterns(self.model).1, keys.patterns(member).1);
        let mut is_possible = true;
        let mut carry = |ours: &Piece, theirs: &Piece| {
            is_possible &= test_of(&self.keys, ours.field).is_none_or(|test| constrain(&mut keys, theirs.field, test));
        };
        arguments(&partition).zip(arguments(&their_partition)).for_each(|(ours, theirs)| carry(ours, theirs));

        let mut left: Vec<usize> = self.keys.tests.iter().map(|(field, _)| *field).collect();
        left.retain(|&field| arguments(&partition).all(|piece| piece.field != field));
        for (ours, theirs) in sort.iter().zip(&their_sort) {
            let mut pieces = 0;
            while !left.is_empty() && pieces < ours.pieces.len() {
                left.retain(|&field| field != ours.pieces[pieces].field);
                pieces += 1;
            }
            let is_alike = match left.is_empty() {
                true => pieces == 0 || ours.starts_like(theirs, pieces),
                false => ours.is_like(theirs),
            };
            if !is_alike {
                return Err(self.unlike(ours, member, theirs));
            }
            ours.pieces[..pieces].iter().zip(&theirs.pieces).for_each(|(ours, theirs)| carry(ours, theirs));
        }
        Ok(is_possible.then_some(keys))
    }

    fn unlike(&self, ours: &Pattern, member: &Model, theirs: &Pattern) -> Error {
        Error::request(format!(
            "the sort parts of `{}` (\"{}\") cannot apply to `{}` (\"{}\"); pass only the partition, or give one \
             member a range with `.matching(..)` in a selection",
            self.model.def.name, ours.template.text, member.def.name, theirs.template.text,
        ))
    }

    /// The stored keys that a member's items have here, with `reader` made to drop the others. `matching` is the
    /// member's own key condition.
    pub(super) fn keys_of<V>(&self, reader: &mut Reader<V>, matching: Option<&KeyCondition>) -> Result<KeyPlan> {
        let model = reader.model;
        let Some(carried) = self.carry(model)? else { return Ok(self.nowhere()) };
        let keys = matching.unwrap_or(&carried);
        let agrees = |(field, test): &(usize, PartTest)| matches!(test_of(keys, *field), Some(PartTest::Is(value)) if test.accepts(value));
        if matching.is_some() && !carried.tests.iter().all(agrees) {
            return Err(Error::request("`matching` names another partition than the selection").of(model.def.name));
        }
        // A query that members share settles only the partition, and on an index even that key may be stale.
        let [partition, _] = keys.patterns(model).1;
        let is_settled = |field| self.index.is_none() && arguments(&partition).any(|piece| piece.field == field);
        reader.tests = keys.tests.iter().filter(|(field, _)| !is_settled(*field)).cloned().collect();
        keys.plan(model).map_err(|error| error.of(model.def.name))
    }

    fn nowhere(&self) -> KeyPlan {
        KeyPlan { index: self.index, partitions: Vec::new(), ranges: Vec::new() }
    }

    /// The one query that reads all of these.
    pub(super) fn plan<'a, C: Collection>(&self, members: impl IntoIterator<Item = &'a KeyPlan>) -> Plan {
        let mut members = members.into_iter().filter(|keys| !keys.partitions.is_empty());
        let mut hull = members.next().cloned().unwrap_or_else(|| self.nowhere());
        for keys in members {
            for partition in &keys.partitions {
                if !hull.partitions.contains(partition) {
                    hull.partitions.push(partition.clone());
                }
            }
            hull.ranges = hull_of(&hull.ranges, &keys.ranges);
        }
        Plan { hydrates: C::HYDRATES, ..Plan::new(C::Table::DEF, Source::Query(hull)) }
    }

    /// The partition key, as errors show it; that of the first shard if there are several.
    pub(super) fn label(&self) -> Option<String> {
        let partition = self.keys.plan(self.model).ok()?.partitions.into_iter().next()?;
        let values: Vec<KeyValue> = partition.into_iter().map(|(_, value)| value).collect();
        Some(format!("{values:?}"))
    }
}

/// The least sort condition that holds both. Only its last attribute may have more than one value.
fn hull_of(a: &[(KeyAttribute, KeyRange)], b: &[(KeyAttribute, KeyRange)]) -> Vec<(KeyAttribute, KeyRange)> {
    let mut hull = Vec::new();
    for ((attribute, a), (_, b)) in a.iter().zip(b) {
        hull.push((*attribute, a.hull(b)));
        if a != b || a.only().is_none() {
            break;
        }
    }
    hull
}
