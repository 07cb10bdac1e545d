//! The place of a value in an item.

use std::borrow::Cow;
use std::fmt;

use aws_sdk_dynamodb::types::AttributeValue;

use crate::codec::Item;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Name(Cow<'static, str>),
    Index(usize),
}

impl Step {
    pub(crate) fn inside<'a>(&self, value: &'a AttributeValue) -> Option<&'a AttributeValue> {
        match (self, value) {
            (Self::Name(name), AttributeValue::M(map)) => map.get(&**name),
            (Self::Index(index), AttributeValue::L(list)) => list.get(*index),
            _ => None,
        }
    }

    /// The type of the value that the step goes into.
    pub(crate) fn container(&self) -> &'static str {
        if matches!(self, Self::Name(_)) { "M" } else { "L" }
    }
}

/// An attribute's name, then the steps inside it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Path(pub(crate) Vec<Step>);

impl Path {
    pub(crate) fn of(attribute: impl Into<Cow<'static, str>>) -> Self {
        Self(vec![Step::Name(attribute.into())])
    }

    pub(crate) fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub(crate) fn entry(&self, name: &str) -> Self {
        self.then(Step::Name(name.to_owned().into()))
    }

    /// The first `length` steps.
    pub(crate) fn start(&self, length: usize) -> Self {
        Self(self.0[..length].into())
    }

    pub(crate) fn attribute(&self) -> &str {
        match self.0.first() {
            Some(Step::Name(name)) => name,
            _ => "",
        }
    }

    /// Whether one is the other, or inside it.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a == b)
    }

    pub(crate) fn get<'a>(&self, item: &'a Item) -> Option<&'a AttributeValue> {
        self.0.iter().skip(1).try_fold(item.get(self.attribute())?, |value, step| step.inside(value))
    }

    /// Stores or removes the value here. `None` if the map or list element that it goes in does not exist.
    pub(crate) fn put(&self, item: &mut Item, value: Option<AttributeValue>) -> Option<()> {
        let (last, parents) = self.0.split_last()?;
        let map = match parents.split_first() {
            None => item,
            Some((_, steps)) => {
                let parent =
                    steps.iter().try_fold(item.get_mut(self.attribute())?, |value, step| match (step, value) {
                        (Step::Name(name), AttributeValue::M(map)) => map.get_mut(&**name),
                        (Step::Index(index), AttributeValue::L(list)) => list.get_mut(*index),
                        _ => None,
                    })?;
                match (last, parent) {
                    (Step::Name(_), AttributeValue::M(map)) => map,
                    (Step::Index(index), AttributeValue::L(list)) => {
                        return value.zip(list.get_mut(*index)).map(|(new, old)| *old = new);
                    }
                    _ => return None,
                }
            }
        };
        let Step::Name(name) = last else { return None };
        match value {
            Some(value) => map.insert(name.to_string(), value),
            None => map.remove(&**name),
        };
        Some(())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Name(name) if position == 0 => f.write_str(name),
            Step::Name(name) => write!(f, ".{name}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}
