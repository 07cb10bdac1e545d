//! Where a field's value lies, and what it is when it is not there.

use aws_sdk_dynamodb::types::AttributeValue;

use super::path::Step;
use super::{Node, Path};
use crate::error::{Error, Result};

/// A place in an item, inside one field of an entity.
#[derive(Debug, Clone)]
pub struct Site {
    pub(crate) field: usize,
    pub(crate) path: Path,
    /// For each level of the path that has a default: its length, and the value here when that level is absent.
    pub(super) defaults: Vec<(usize, Option<AttributeValue>)>,
    /// Whether serde omits some values here, so that the result of a change must be seen before it is stored.
    pub(crate) skips: bool,
    /// The same for a value that holds this one.
    pub(crate) inside_skipped: bool,
    /// The defaults of the values that hold this one, outermost first.
    pub(super) outer_defaults: Vec<(Path, AttributeValue)>,
}

impl Site {
    pub(super) fn child(&self, step: Step, default: Option<Option<AttributeValue>>) -> Self {
        let inherited = self
            .defaults
            .iter()
            .map(|(level, value)| (*level, value.as_ref().and_then(|value| step.inside(value)).cloned()));
        // A default that omits this value leaves it to the value's own default.
        let inherited = inherited.map(|(level, value)| (level, value.or_else(|| default.clone().flatten())));
        let defaults = inherited.chain(default.clone().map(|value| (self.path.0.len() + 1, value))).collect();
        let own_default = self.default().map(|default| (self.path.clone(), default.clone()));
        Self {
            field: self.field,
            path: self.path.then(step),
            defaults,
            skips: false,
            inside_skipped: self.skips || self.inside_skipped,
            outer_defaults: self.outer_defaults.iter().cloned().chain(own_default).collect(),
        }
    }

    /// Refuses a path that no item can have.
    pub(super) fn check(&self) -> Result<()> {
        match self.path.0.iter().any(|step| matches!(step, Step::Name(name) if name.is_empty())) {
            true => Err(Error::request("the key of a map entry is a string that is not empty, a number or a boolean")),
            false => Ok(()),
        }
    }

    /// The value here when only it is absent.
    pub(crate) fn default(&self) -> Option<&AttributeValue> {
        self.defaults.iter().find(|(level, _)| *level == self.path.0.len())?.1.as_ref().filter(|value| !value.is_null())
    }

    /// That the map or list which holds the first `level` steps exists.
    fn has_parent(&self, level: usize) -> Node {
        match level {
            0 | 1 => Node::Always(true),
            _ => Node::has_type(self.path.start(level - 1), self.path.0[level - 1].container()),
        }
    }

    /// That a value can be stored here.
    pub(crate) fn is_writable(&self) -> Node {
        match self.path.0.last() {
            Some(Step::Index(_)) => Node::exists(self.path.clone()),
            _ => self.has_parent(self.path.0.len()),
        }
    }

    /// The condition that is `stored` where there is a value and `if_empty` for `None` or an omitted set, and that
    /// judges a default like a stored value. `stored` must be false for NULL.
    pub(super) fn condition(&self, stored: Node, if_empty: bool) -> Node {
        let holds = |value: &Option<AttributeValue>| match value {
            None | Some(AttributeValue::Null(_)) => if_empty,
            Some(value) => stored.holds(&|_| Some(value)),
        };
        let exceptions = self.defaults.iter().filter(|(_, value)| holds(value) != if_empty);
        let exception =
            Node::any(exceptions.map(|&(level, _)| !Node::exists(self.path.start(level)) & self.has_parent(level)));
        let empty = || !Node::exists(self.path.clone()) | Node::has_type(self.path.clone(), "NULL");
        match stored | if if_empty { empty() & !exception } else { exception } {
            constant @ Node::Always(_) => constant,
            node => Node::Field(self.field, Box::new(node)),
        }
    }
}
