//! One change of an update: as a clause for the server, and as a step on an item in hand.

use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue;

use super::capability::{Addend, List, Set, write_members};
use super::form::Form;
use super::{Clause, Comparison, Field, Node, Site, Test};
use crate::codec::{Item, value};
use crate::error::{Error, ErrorKind, Result};
use crate::key::{Arg, number};
use crate::model::{Assigned, Entity};

/// What an update does at one place.
#[derive(Debug, Clone)]
pub enum Change {
    /// Stores or removes a value.
    Set(Assigned),
    /// The same, unless a value other than NULL is stored.
    SetIfAbsent(Assigned),
    /// Adds to an integer.
    Add {
        /// What to add.
        amount: i128,
        /// The least result.
        min: i128,
        /// The greatest result.
        max: i128,
    },
    /// Adds to a float.
    AddFloat {
        /// What to add.
        amount: f64,
        /// Whether it is an `f32`.
        single: bool,
    },
    /// Appends to a list.
    Append(Vec<AttributeValue>),
    /// Adds members to a set. `None` is no members.
    Insert(Option<AttributeValue>),
    /// Takes members from a set.
    Delete(Option<AttributeValue>),
}

#[derive(Debug, Clone)]
pub(crate) struct Action {
    pub(crate) site: Site,
    pub(crate) change: Change,
}

impl<E: Entity, T: 'static, F: Form, A> Field<E, T, F, A> {
    fn action(&self, change: Result<Change>) -> Result<Action> {
        let site = self.site();
        let change = site
            .check()
            .and(change)
            .map_err(|error| if error.attribute().is_some() { error } else { error.within(&site.path) })?;
        Ok(Action { site, change })
    }

    pub(crate) fn assigning(&self, value: &T, change: fn(Assigned) -> Change) -> Result<Action> {
        self.action(self.assign(value).map(change))
    }

    pub(crate) fn adding(&self, addend: impl Addend<T, F>, negate: bool) -> Result<Action> {
        let mut change = None;
        let members = self.written(|out| addend.change(out).map(|amount| change = amount));
        self.action(members.map(|members| match change {
            Some(Change::Add { amount, min, max }) if negate => Change::Add { amount: -amount, min, max },
            Some(Change::AddFloat { amount, single }) if negate => Change::AddFloat { amount: -amount, single },
            Some(change) => change,
            None => Change::Insert(members),
        }))
    }

    pub(crate) fn deleting(&self, members: impl IntoIterator<Item: Arg<T::Member>>) -> Result<Action>
    where
        T: Set<F>,
    {
        self.action(self.written(|out| write_members(members, out)).map(Change::Delete))
    }

    pub(crate) fn appending(&self, elements: impl IntoIterator<Item: Arg<T::Element>>) -> Result<Action>
    where
        T: List,
    {
        let list = self.written(|out| serde::Serializer::collect_seq(out, elements.into_iter().map(Arg::into_value)));
        self.action(
            list.map(|list| Change::Append(if let Some(AttributeValue::L(list)) = list { list } else { Vec::new() })),
        )
    }
}

fn integer(value: Option<&AttributeValue>) -> Option<i128> {
    value.map_or(Some(0), |value| number::integer(value.as_n().ok()?)?.get())
}

fn digits(value: impl ToString) -> AttributeValue {
    AttributeValue::N(value.to_string())
}

impl Action {
    /// The clause that makes the change without a look at the item, and the condition under which it is right.
    /// `None` if there is no such clause. With `required`, an absent value makes the item invalid.
    pub(crate) fn blind(&self, required: bool) -> Option<(Clause, Node)> {
        let path = || self.site.path.clone();
        let default = self.site.default();
        let absent = || if required { Node::Always(false) } else { !Node::exists(path()) };
        let (clause, guard) = match &self.change {
            Change::Set(assigned) => (Clause::assign(assigned.value.clone()), Node::Always(true)),
            _ if self.site.skips => return None,
            Change::SetIfAbsent(assigned) => {
                (Clause::SetIfAbsent(assigned.value.clone()?), !Node::has_type(path(), "NULL"))
            }
            &Change::Add { amount, min, max } => {
                let start = integer(default)?;
                let (low, high) = (min.saturating_sub(amount).max(min), max.saturating_sub(amount).min(max));
                // Not BETWEEN, which moto finds false for a stored zero.
                let bounds = [(Comparison::Ge, low), (Comparison::Le, high)];
                let in_range =
                    Node::all(bounds.map(|(side, end)| Node::Test(path(), Test::Compare(side, digits(end)))));
                let from_start = absent() & Node::Always((low..=high).contains(&start));
                (low <= high).then(|| (Clause::Add(digits(start), digits(amount)), in_range | from_start))?
            }
            // DynamoDB's decimal sum is not always a value that the float has.
            Change::AddFloat { .. } => return None,
            Change::Append(list) => {
                let start = default.map_or(Some(Vec::new()), |default| default.as_l().ok().cloned())?;
                (
                    Clause::Append(AttributeValue::L(start), AttributeValue::L(list.clone())),
                    Node::has_type(path(), "L") | absent(),
                )
            }
            Change::Insert(set) | Change::Delete(set) => {
                let set = set.clone().filter(|_| default.is_none())?;
                let guard = Node::has_type(path(), value::type_code(&set)) | absent();
                (
                    if matches!(self.change, Change::Insert(_)) { Clause::Insert(set) } else { Clause::Delete(set) },
                    guard,
                )
            }
        };
        Some((clause, self.site.is_writable() & guard))
    }

    /// Makes the change in an item that is stored as we write it.
    pub(crate) fn apply(&self, item: &mut Item) -> Result<()> {
        // A map that serde omits is still there in the entity, as its default.
        for (outer, default) in &self.site.outer_defaults {
            if outer.get(item).is_none() {
                outer.put(item, Some(default.clone()));
            }
        }
        let path = &self.site.path;
        let stored = path.get(item);
        let current = stored.or(self.site.default()).filter(|value| !value.is_null());
        if matches!(self.change, Change::SetIfAbsent(_)) && stored.is_some_and(|value| !value.is_null()) {
            return Ok(());
        }
        let new = changed(&self.change, current).map_err(|error| error.within(path))?;
        let removes = new.is_none();
        if path.put(item, new).is_none() && !removes {
            return Err(
                Error::request("the map or list element that it goes in does not exist; set that whole").within(path)
            );
        }
        Ok(())
    }
}

fn changed(change: &Change, current: Option<&AttributeValue>) -> Result<Option<AttributeValue>> {
    let out_of_range = || Error::new(ErrorKind::OutOfRange, "the result would leave the range of its type");
    Ok(match (change, current) {
        (&Change::Add { amount, min, max }, _) => {
            let sum = integer(current).and_then(|current| current.checked_add(amount));
            Some(digits(sum.filter(|sum| (min..=max).contains(sum)).ok_or_else(out_of_range)?))
        }
        (&Change::AddFloat { amount, single }, _) => {
            let current = current.and_then(|current| current.as_n().ok()).map_or("0", String::as_str);
            let sum = match single {
                true => current.parse().map(|current: f32| (current + amount as f32).to_string()),
                false => current.parse().map(|current: f64| (current + amount).to_string()),
            };
            Some(digits(sum.ok().filter(|sum| number::check(sum).is_ok()).ok_or_else(out_of_range)?))
        }
        (Change::Append(list), Some(AttributeValue::B(bytes))) => {
            let more = list.iter().filter_map(|byte| byte.as_n().ok()?.parse::<u8>().ok());
            Some(AttributeValue::B(Blob::new(bytes.as_ref().iter().copied().chain(more).collect::<Vec<u8>>())))
        }
        (Change::Append(list), _) => Some(AttributeValue::L(
            current.and_then(|current| current.as_l().ok()).into_iter().flatten().chain(list).cloned().collect(),
        )),
        (Change::Insert(set) | Change::Delete(set), _) => {
            let [current, given] = [current, set.as_ref()].map(|set| set.and_then(value::members).unwrap_or_default());
            let members =
                value::set_of(&if matches!(change, Change::Insert(_)) { &current | &given } else { &current - &given });
            // An empty list reads as an empty set, where no attribute would read as the default.
            Some(members.unwrap_or(AttributeValue::L(Vec::new())))
        }
        (Change::Set(assigned) | Change::SetIfAbsent(assigned), _) => assigned.value.clone(),
    })
}
