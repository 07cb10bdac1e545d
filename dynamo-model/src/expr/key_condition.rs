//! What a generated query chain collects, and the key conditions that it comes to.

use std::ops::Bound;

use super::{Comparison, Node, Path, Test};
use crate::error::Result;
use crate::key::{KeyRange, KeyValue, Part, PartTest, Pattern};
use crate::model::{Entity, Model};
use crate::schema::{IndexDef, KeyAttribute, rules};

/// A key condition on one entity and index: the generated chain that `E::primary(..)` or an index's function starts.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a key condition",
    note = "start one with `Entity::primary(..)` or the name of one of its indexes; `db.get` takes a whole key"
)]
pub trait KeyQuery {
    /// The entity that it finds.
    type Entity: Entity;
    /// What the index can do; see [`Via`].
    type Via;

    #[doc(hidden)]
    type Slot;
    #[doc(hidden)]
    fn into_condition(self) -> KeyCondition;
}

/// A key condition that names a partition and no sort parts.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has sort parts, which would not apply to the other members of a collection",
    note = "pass only the partition; give one member a range with `.matching(..)` in a selection"
)]
pub trait Partition: KeyQuery {}

/// The table (0), or one of its indexes, as a type.
pub struct Slot<const POSITION: usize>;

/// The state of a key condition that can take no more sort parts.
#[derive(Debug, Clone, Copy)]
pub struct Complete;

/// What an index can do, as a type: whether it is a GSI, and whether it holds all that is asked of it.
#[derive(Debug, Clone, Copy)]
pub struct Via<const GLOBAL: bool, const REACH: usize>;

/// The table or an LSI.
#[diagnostic::on_unimplemented(
    message = "a global secondary index has no consistent reads",
    note = "remove `.consistent()`, or query the table or an LSI"
)]
pub trait Consistent {}

#[diagnostic::do_not_recommend]
impl<const REACH: usize> Consistent for Via<false, REACH> {}

/// An index that holds every attribute that the query's result needs.
#[diagnostic::on_unimplemented(
    message = "this index does not hold every attribute of the entity",
    note = "ask for `.keys()` or `.project::<P>()`, or fetch the whole items with `.hydrate()`"
)]
pub trait Holds {}

#[diagnostic::do_not_recommend]
impl<const GLOBAL: bool> Holds for Via<GLOBAL, { rules::WHOLE }> {}

/// A range of a `{n:plain}` part, of which there are none.
#[diagnostic::on_unimplemented(
    message = "a `plain` integer is not stored in order, so it has no ranges",
    note = "pad it in the template, as in `{{n:010}}`"
)]
pub trait PlainRange<T> {
    /// The lower and upper end.
    fn ends(&self) -> [Bound<Part<'_>>; 2];
}

/// The index of a query, and what it asks of each field.
#[derive(Debug, Clone)]
pub struct KeyCondition {
    /// A position among the entity's indexes; `None` is the table.
    pub(crate) index: Option<usize>,
    pub(crate) tests: Vec<(usize, PartTest)>,
}

impl KeyCondition {
    /// Asks nothing yet.
    pub fn on(index: Option<usize>) -> Self {
        Self { index, tests: Vec::new() }
    }

    fn and(mut self, field: usize, test: PartTest) -> Self {
        self.tests.push((field, test));
        self
    }

    /// The field has this value.
    pub fn is(self, field: usize, value: Part<'_>) -> Self {
        self.and(field, PartTest::Is(value.into_owned()))
    }

    /// The field is in this range.
    pub fn within(self, field: usize, ends: [Bound<Part<'_>>; 2]) -> Self {
        self.and(field, PartTest::In(ends.map(|end| end.map(Part::into_owned))))
    }

    /// The field starts so.
    pub fn starting_with(self, field: usize, prefix: Part<'_>) -> Self {
        self.and(field, PartTest::StartsWith(prefix.into_owned()))
    }

    /// The index, and the patterns of its partition and sort attributes.
    pub(crate) fn patterns(&self, model: &'static Model) -> (Option<&'static IndexDef>, [Vec<&'static Pattern>; 2]) {
        let index = self.index.map(|index| &model.indexes[index]);
        let mut partition: Vec<_> = match index {
            Some(index) => index.keys.iter().map(|&key| &model.keys[key]).collect(),
            None => model.table_keys().iter().collect(),
        };
        let sort = partition.split_off(index.map_or(1, |index| index.def.pk.len()));
        (index.map(|index| index.def), [partition, sort])
    }

    /// The tests that the client must repeat on each row. On the table, the key condition settles equalities; an
    /// index key may be stale.
    pub(crate) fn client_tests(&self) -> Vec<(usize, PartTest)> {
        self.tests
            .iter()
            .filter(|(_, test)| self.index.is_some() || !matches!(test, PartTest::Is(_)))
            .cloned()
            .collect()
    }

    pub(crate) fn plan(&self, model: &'static Model) -> Result<KeyPlan> {
        let test_of = |field| self.tests.iter().find(|(tested, _)| *tested == field).map(|(_, test)| test);
        let known = |field| if let PartTest::Is(value) = test_of(field)? { Some(value.borrowed()) } else { None };
        let (index, [partition, sort]) = self.patterns(model);

        let mut partitions = vec![Vec::new()];
        for pattern in partition {
            let shards =
                pattern.pieces.iter().find_map(|piece| piece.shards().filter(|_| known(piece.field).is_none()));
            let mut values = Vec::new();
            for shard in 0..shards.unwrap_or(1) {
                values
                    .extend(pattern.compose_in(shards.map(|_| shard), known)?.map(|value| (pattern.attribute, value)));
            }
            partitions = partitions
                .iter()
                .flat_map(|start| values.iter().map(move |value| [&start[..], std::slice::from_ref(value)].concat()))
                .collect();
        }

        let mut ranges = Vec::new();
        for pattern in sort {
            let open = pattern.fields().find(|&field| known(field).is_none());
            match KeyRange::of(pattern, &known, open.and_then(test_of))? {
                Some(range) => ranges.push((pattern.attribute, range)),
                None => partitions.clear(),
            }
            if open.is_some() {
                break;
            }
        }
        Ok(KeyPlan { index, partitions, ranges })
    }
}

/// The stored keys that a query reads.
#[derive(Debug, Clone)]
pub(crate) struct KeyPlan {
    pub(crate) index: Option<&'static IndexDef>,
    /// The values of the partition attributes, once for each shard. None if no key can match.
    pub(crate) partitions: Vec<Vec<(KeyAttribute, KeyValue)>>,
    /// The leading sort attributes. Each but the last has one value.
    pub(crate) ranges: Vec<(KeyAttribute, KeyRange)>,
}

impl KeyPlan {
    /// The key condition for one of the partitions.
    pub(crate) fn condition(&self, partition: usize) -> Node {
        let equal = self.partitions[partition]
            .iter()
            .map(|(key, value)| Node::equals(Path::of(key.name), value.clone().into()));
        let sorted = self.ranges.iter().filter_map(|(key, range)| {
            let operand = |value: &KeyValue| value.clone().into();
            let test = match (range.only(), range.prefix(), &range.low, &range.high) {
                (Some(only), ..) => Test::Compare(Comparison::Eq, operand(only)),
                (_, Some(prefix), ..) => Test::BeginsWith(operand(prefix)),
                (.., Some(low), Some(high)) => Test::Between(operand(low), operand(high)),
                (.., Some(low), None) => Test::Compare(Comparison::Ge, operand(low)),
                (.., None, Some(high)) => {
                    Test::Compare(if range.high_excluded { Comparison::Lt } else { Comparison::Le }, operand(high))
                }
                (.., None, None) => return None,
            };
            Some(Node::Test(Path::of(key.name), test))
        });
        Node::all(equal.chain(sorted))
    }
}
