//! The conditions that a field has.

use std::marker::PhantomData;
use std::ops::Bound::{self, Excluded, Included, Unbounded};

use aws_sdk_dynamodb::types::AttributeValue;

use super::capability::{Comparable, Measurable, Needle, Sortable, Textual};
use super::form::{Attribute, Form};
use super::{Comparison, Condition, Field, Node, Site, Test};
use crate::codec::value;
use crate::error::Result;
use crate::key::{Arg, Part, PartArg, PrefixArg, storable_ends};
use crate::model::Entity;
use crate::schema::Shape;

fn has_value(site: &Site) -> Node {
    Node::exists(site.path.clone()) & !Node::has_type(site.path.clone(), "NULL")
}

fn condition<E>(site: &Site, stored: Result<Node>, if_empty: bool) -> Condition<E> {
    let checked = stored.and_then(|stored| site.check().map(|()| site.condition(stored, if_empty)));
    Condition::new(checked.map_err(|error| error.within(&site.path)))
}

macro_rules! comparisons {
    ($($(#[$doc:meta])* $name:ident($($end:ident),*) => $low:expr, $high:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self, $($end: impl PartArg<T>),*) -> Condition<E>
        where
            F: Attribute,
            T: Sortable<F>,
        {
            $(let $end = $end.as_part();)*
            self.within(&[$low, $high], T::SHAPE)
        }
    )*};
}

/// On an `Option`, every condition but `eq`, `ne` and `is_in` is false for `None`, as with `is_some_and`.
impl<E: Entity, T: 'static, F: Form, A> Field<E, T, F, A> {
    /// The field equals `value`.
    pub fn eq(&self, value: impl Arg<T>) -> Condition<E>
    where
        F: Attribute,
        T: Comparable<F>,
    {
        self.is_in([value])
    }

    /// The field does not equal `value`.
    pub fn ne(&self, value: impl Arg<T>) -> Condition<E>
    where
        F: Attribute,
        T: Comparable<F>,
    {
        !self.eq(value)
    }

    /// The field equals one of `values`.
    pub fn is_in(&self, values: impl IntoIterator<Item: Arg<T>>) -> Condition<E>
    where
        F: Attribute,
        T: Comparable<F>,
    {
        let site = self.site();
        // No stored value equals one that cannot be stored.
        let operands: Vec<_> = values.into_iter().filter_map(|value| self.operand(&value.into_value()).ok()).collect();
        let if_empty = operands.contains(&None);
        let operands: Vec<_> = operands.into_iter().flatten().collect();
        // IN takes only scalars.
        let stored =
            match operands.len() > 1 && operands.iter().all(|operand| value::compare(operand, operand).is_some()) {
                true => Node::Test(site.path.clone(), Test::In(operands)),
                false => Node::any(operands.into_iter().map(|operand| Node::equals(site.path.clone(), operand))),
            };
        condition(&site, Ok(stored), if_empty)
    }

    comparisons! {
        /// The field is less than `value`.
        lt(value) => Unbounded, Excluded(value);
        /// The field is at most `value`.
        le(value) => Unbounded, Included(value);
        /// The field is greater than `value`.
        gt(value) => Excluded(value), Unbounded;
        /// The field is at least `value`.
        ge(value) => Included(value), Unbounded;
        /// The field is in `low..=high`.
        between(low, high) => Included(low), Included(high);
    }

    fn within(&self, ends: &[Bound<Part<'_>>; 2], shape: Shape) -> Condition<E> {
        let site = self.site();
        let test = |test| Node::Test(site.path.clone(), test);
        let operand =
            |part: &Part<'_>| Ok(self.written(|out| out.part(part, shape))?.unwrap_or(AttributeValue::Null(true)));
        let compare =
            |comparison, part: &Part<'_>| operand(part).map(|operand| test(Test::Compare(comparison, operand)));
        let side = |end: &Bound<Part<'_>>, included, excluded| match end {
            Included(part) => compare(included, part),
            Excluded(part) => compare(excluded, part),
            Unbounded => Ok(Node::Always(true)),
        };
        let stored = match &storable_ends(ends, shape, self.time()) {
            None => Ok(Node::Always(false)),
            Some([Unbounded, Unbounded]) => Ok(has_value(&site)),
            Some([Included(low), Included(high)]) => {
                operand(low).and_then(|low| Ok(test(Test::Between(low, operand(high)?))))
            }
            Some([low, high]) => side(low, Comparison::Ge, Comparison::Gt)
                .and_then(|low| Ok(low & side(high, Comparison::Le, Comparison::Lt)?)),
        };
        condition(&site, stored, false)
    }

    /// The text, or the bytes, start with `prefix`.
    pub fn starts_with(&self, prefix: impl PrefixArg<T>) -> Condition<E>
    where
        F: Attribute,
        T: Textual<F>,
    {
        self.searching(self.written(|out| out.part(&prefix.as_prefix(), Shape::Text)), Test::BeginsWith, true)
    }

    /// The text has `needle` in it, or the set or list has it as a member.
    pub fn contains<N: Needle<T, F>>(&self, needle: N) -> Condition<E>
    where
        F: Attribute,
    {
        // No stored member equals one that cannot be stored.
        self.searching(self.written(|out| needle.write(out)).or(Ok(None)), Test::Contains, N::IS_SUBSTRING)
    }

    fn searching(
        &self,
        operand: Result<Option<AttributeValue>>,
        test: fn(AttributeValue) -> Test,
        is_piece: bool,
    ) -> Condition<E> {
        let site = self.site();
        let stored = operand.map(|operand| match operand {
            None => Node::Always(false),
            Some(AttributeValue::S(text)) if is_piece && text.is_empty() => has_value(&site),
            Some(AttributeValue::B(bytes)) if is_piece && bytes.as_ref().is_empty() => has_value(&site),
            Some(operand) => Node::Test(site.path.clone(), test(operand)),
        });
        condition(&site, stored, false)
    }

    /// The field has a value: an `Option` is `Some`, a set is not empty, a map has this entry.
    pub fn exists(&self) -> Condition<E>
    where
        F: Attribute,
    {
        let site = self.site();
        condition(&site, Ok(has_value(&site)), false)
    }

    /// The `len()` of a list, map, set or byte vector, to be compared.
    pub fn size(&self) -> Size<E>
    where
        F: Attribute,
        T: Measurable<F>,
    {
        Size { site: self.site(), empty_is_omitted: T::EMPTY_IS_OMITTED, entity: PhantomData }
    }
}

/// The size of a field, from [`Field::size`].
#[derive(Debug)]
pub struct Size<E> {
    site: Site,
    empty_is_omitted: bool,
    entity: PhantomData<fn() -> E>,
}

macro_rules! sizes {
    ($($(#[$doc:meta])* $name:ident: $comparison:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self, size: usize) -> Condition<E> {
            // moto fails on the size of no value.
            let stored = has_value(&self.site) & Node::Test(self.site.path.clone(), Test::Size(Comparison::$comparison, size));
            condition(&self.site, Ok(stored), self.empty_is_omitted && Comparison::$comparison.holds(0.cmp(&size)))
        }
    )*};
}

impl<E> Size<E> {
    sizes! {
        /// It is `size`.
        eq: Eq;
        /// It is less than `size`.
        lt: Lt;
        /// It is at most `size`.
        le: Le;
        /// It is greater than `size`.
        gt: Gt;
        /// It is at least `size`.
        ge: Ge;
    }

    /// It is not `size`.
    pub fn ne(&self, size: usize) -> Condition<E> {
        !self.eq(size)
    }

    /// It is in `low..=high`.
    pub fn between(&self, low: usize, high: usize) -> Condition<E> {
        self.ge(low) & self.le(high)
    }
}
