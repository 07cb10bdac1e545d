//! Deciding which members of a selection share a query.
//!
//! A key condition has no OR, so one query reads all that lies between its members. They share one only where no
//! declared item can lie there.

use super::place::Place;
use crate::expr::KeyPlan;
use crate::key::{KeyRange, KeyValue, Part, Pattern};
use crate::model::{Model, Table};
use crate::schema::KeyAttribute;

/// What the planner knows of a selected member.
pub(super) struct Wanted<'a> {
    pub(super) model: &'static Model,
    pub(super) keys: &'a KeyPlan,
    pub(super) is_limited: bool,
    /// Whether it has a key condition of its own.
    pub(super) is_narrowed: bool,
}

/// Where the items of an entity, or its unique markers, can lie in the first sort attribute.
struct Occupant {
    model: &'static Model,
    range: KeyRange,
}

impl Wanted<'_> {
    fn range(&self) -> KeyRange {
        self.keys.ranges.first().map(|(_, range)| range.clone()).unwrap_or_default()
    }

    /// Queries are joined on the first sort attribute, which loses what a member asks of the later ones.
    fn goes_alone(&self, occupants: &[Occupant]) -> bool {
        let range = self.range();
        let is_deep = self.keys.ranges.iter().skip(1).any(|(_, range)| *range != KeyRange::default());
        let overlaps = |other: &Occupant| {
            !std::ptr::eq(other.model, self.model) && !other.range.is_before(&range) && !range.is_before(&other.range)
        };
        self.is_limited || (is_deep && (self.is_narrowed || occupants.iter().any(overlaps)))
    }
}

/// The range of the items that have these templates in one partition; `None` if that is not a partition of theirs.
fn range_in(partition: &[(KeyAttribute, KeyValue)], keys: &[&Pattern]) -> Option<KeyRange> {
    let mut parts: Vec<(usize, Part<'_>)> = Vec::new();
    for ((_, value), pattern) in partition.iter().zip(keys) {
        let values = pattern.pieces.iter().zip(pattern.parse(value.borrowed())?);
        parts.extend(values.filter(|(piece, _)| piece.shards().is_none()).map(|(piece, part)| (piece.field, part)));
    }
    let Some(sort) = keys.get(partition.len()) else { return Some(KeyRange::default()) };
    let known = |field| parts.iter().find(|(own, _)| *own == field).map(|(_, part)| part.borrowed());
    // A part that the sort key cannot spell leaves no item here.
    KeyRange::of(sort, &known, None).ok().flatten()
}

/// Everything that the model lets lie in the members' partitions.
fn occupants<T: Table>(place: &Place, members: &[Wanted<'_>]) -> Vec<Occupant> {
    let mut occupants = Vec::new();
    for model in T::MODELS.iter().map(|model| model()) {
        let own = place.blank(model).map(|keys| keys.patterns(model).1.concat());
        let markers = model.markers.iter().filter(|_| place.index.is_none());
        for keys in own.into_iter().chain(markers.map(|marker| marker.keys.iter().collect())) {
            // Shards differ only in their number, so the first that fits stands for all.
            let mut partitions = members.iter().flat_map(|member| &member.keys.partitions);
            occupants.extend(partitions.find_map(|at| range_in(at, &keys)).map(|range| Occupant { model, range }));
        }
    }
    occupants
}

/// Whether an item can lie after `before` and ahead of `after`, which starts no earlier.
fn is_gap_occupied<T: Table>(before: &KeyRange, after: &KeyRange, occupants: &[Occupant]) -> bool {
    let has_gap = before.is_before(after) && before.high != after.low;
    let reaches_in = |other: &KeyRange| {
        let joined = KeyRange { low: before.low.clone(), ..before.hull(other) };
        other.low < after.low && joined != *before
    };
    has_gap && (T::DEF.partial || occupants.iter().any(|other| reaches_in(&other.range)))
}

/// The positions in `members` that each query reads, in key order. Every member must have a partition.
pub(super) fn group<T: Table>(place: &Place, members: &[Wanted<'_>]) -> Vec<Vec<usize>> {
    let occupants = if members.len() > 1 { occupants::<T>(place, members) } else { Vec::new() };
    let mut sorted: Vec<(usize, KeyRange)> = members.iter().map(Wanted::range).enumerate().collect();
    sorted.sort_by(|(_, a), (_, b)| a.low.cmp(&b.low));

    let mut groups: Vec<Vec<usize>> = Vec::new();
    // The last group that others may join, and its range.
    let mut open: Option<(usize, KeyRange)> = None;
    for (member, range) in sorted {
        match &mut open {
            _ if members[member].goes_alone(&occupants) => groups.push(vec![member]),
            Some((group, hull)) if !is_gap_occupied::<T>(hull, &range, &occupants) => {
                groups[*group].push(member);
                *hull = hull.hull(&range);
            }
            _ => {
                open = Some((groups.len(), range));
                groups.push(vec![member]);
            }
        }
    }
    groups
}
