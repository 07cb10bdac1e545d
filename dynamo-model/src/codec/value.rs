//! Questions about `AttributeValue`s, answered as DynamoDB would.

use std::cmp::Ordering;
use std::collections::HashSet;

use aws_sdk_dynamodb::types::AttributeValue;

use super::{Container, Decoder, Encoder, Item, Sink, ValueSink, ValueSource};
use crate::error::Result;
use crate::key::{KeyValue, number};
use crate::schema::KeyType;

/// DynamoDB's name for the value's type.
pub(crate) fn type_code(value: &AttributeValue) -> &'static str {
    match value {
        AttributeValue::S(_) => "S",
        AttributeValue::N(_) => "N",
        AttributeValue::B(_) => "B",
        AttributeValue::Ss(_) => "SS",
        AttributeValue::Ns(_) => "NS",
        AttributeValue::Bs(_) => "BS",
        AttributeValue::L(_) => "L",
        AttributeValue::M(_) => "M",
        AttributeValue::Bool(_) => "BOOL",
        _ => "NULL",
    }
}

/// The order of two strings, numbers or binaries.
pub(crate) fn compare(a: &AttributeValue, b: &AttributeValue) -> Option<Ordering> {
    match (a, b) {
        (AttributeValue::S(a), AttributeValue::S(b)) => Some(a.cmp(b)),
        (AttributeValue::N(a), AttributeValue::N(b)) => number::compare(a, b),
        (AttributeValue::B(a), AttributeValue::B(b)) => Some(a.as_ref().cmp(b.as_ref())),
        _ => None,
    }
}

/// Equality, with numbers compared by value and sets in any order.
pub(crate) fn same(a: &AttributeValue, b: &AttributeValue) -> bool {
    match (a, b) {
        (AttributeValue::N(_), _) => compare(a, b) == Some(Ordering::Equal),
        (AttributeValue::L(a), AttributeValue::L(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (AttributeValue::M(a), AttributeValue::M(b)) => same_items(a, b),
        _ => a == b || members(a).is_some_and(|a| Some(a) == members(b)),
    }
}

/// [`same`] for items or maps.
pub(crate) fn same_items(a: &Item, b: &Item) -> bool {
    a.len() == b.len() && a.iter().all(|(name, a)| b.get(name).is_some_and(|b| same(a, b)))
}

/// The members of a set.
pub(crate) fn members(set: &AttributeValue) -> Option<HashSet<KeyValue>> {
    use crate::key::KeyRef;
    Some(match set {
        AttributeValue::Ss(set) => set.iter().map(|member| KeyRef::Text(member).to_value()).collect(),
        AttributeValue::Ns(set) => set.iter().map(|member| KeyRef::Number(member).to_value()).collect(),
        AttributeValue::Bs(set) => set.iter().map(|member| KeyRef::Binary(member.as_ref()).to_value()).collect(),
        _ => return None,
    })
}

/// The set of these members, which are of one type; `None` if there are none.
pub(crate) fn set_of(members: &HashSet<KeyValue>) -> Option<AttributeValue> {
    let kind: KeyType = members.iter().next()?.kind();
    let mut sink = ValueSink::default();
    sink.open(Container::Set(kind));
    members.iter().filter(|member| member.kind() == kind).for_each(|member| sink.key(member));
    sink.close(Container::Set(kind));
    sink.into_value()
}

/// The value that a codec stores as no attribute, if it has one: what it reads from `NULL` or an empty list, and
/// then omits.
pub(crate) fn omitted<T>(
    decode: impl Fn(&mut Decoder<ValueSource>) -> Result<T>,
    encode: impl Fn(&T, &mut Encoder<ValueSink>) -> Result<()>,
) -> Option<T> {
    [AttributeValue::Null(true), AttributeValue::L(Vec::new())].into_iter().find_map(|empty| {
        let value = decode(&mut Decoder::new(ValueSource::of_value(empty))).ok()?;
        matches!(Encoder::top_level(|out| encode(&value, out)), Ok(None)).then_some(value)
    })
}

/// Takes any value and keeps none, for measuring.
struct Discard;

impl Sink for Discard {
    fn name(&mut self, _: &str) {}
    fn text(&mut self, _: &str) {}
    fn number(&mut self, _: &str) {}
    fn binary(&mut self, _: &[u8]) {}
    fn boolean(&mut self, _: bool) {}
    fn null(&mut self) {}
    fn open(&mut self, _: Container) {}
    fn close(&mut self, _: Container) {}
}

/// The size of an item as DynamoDB counts it, or the limit that it breaks.
pub(crate) fn size(item: &Item) -> Result<usize> {
    let mut encoder = Encoder::new(Discard);
    encoder.entries(item)?;
    Ok(encoder.size)
}
