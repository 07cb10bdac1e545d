//! A condition on stored values, and its evaluation on the client.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, Not};

use aws_sdk_dynamodb::types::AttributeValue;

use super::Path;
use crate::codec::{Item, value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Eq,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Comparison {
    pub(crate) fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        }
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Eq => "=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
        }
    }
}

/// A test of one value. Each is false where there is no value.
#[derive(Debug, Clone)]
pub(crate) enum Test {
    Exists,
    Type(&'static str),
    Compare(Comparison, AttributeValue),
    Between(AttributeValue, AttributeValue),
    In(Vec<AttributeValue>),
    BeginsWith(AttributeValue),
    Contains(AttributeValue),
    Size(Comparison, usize),
}

impl Test {
    fn holds(&self, stored: &AttributeValue) -> bool {
        use AttributeValue::{B, Bs, L, M, N, Ns, S, Ss};
        let compares = |comparison: Comparison, operand| {
            value::compare(stored, operand).is_some_and(|order| comparison.holds(order))
        };
        match (self, stored) {
            (Self::Exists, _) => true,
            (Self::Type(code), _) => value::type_code(stored) == *code,
            (Self::Compare(Comparison::Eq, operand), _) => value::same(stored, operand),
            (Self::Compare(comparison, operand), _) => compares(*comparison, operand),
            (Self::Between(low, high), _) => compares(Comparison::Ge, low) && compares(Comparison::Le, high),
            (Self::In(operands), _) => operands.iter().any(|operand| value::same(stored, operand)),
            (Self::BeginsWith(S(prefix)), S(text)) => text.starts_with(prefix),
            (Self::BeginsWith(B(prefix)), B(bytes)) => bytes.as_ref().starts_with(prefix.as_ref()),
            (Self::Contains(S(part)), S(text)) => text.contains(part),
            (Self::Contains(element), L(list)) => list.iter().any(|stored| value::same(stored, element)),
            (Self::Contains(S(member)), Ss(set)) => set.contains(member),
            (Self::Contains(member @ N(_)), Ns(set)) => {
                set.iter().any(|stored| value::same(&N(stored.clone()), member))
            }
            (Self::Contains(B(member)), Bs(set)) => set.contains(member),
            (Self::Size(comparison, size), _) => {
                let stored = match stored {
                    S(text) => text.len(),
                    B(bytes) => bytes.as_ref().len(),
                    Ss(set) | Ns(set) => set.len(),
                    Bs(set) => set.len(),
                    L(list) => list.len(),
                    M(map) => map.len(),
                    _ => return false,
                };
                comparison.holds(stored.cmp(size))
            }
            _ => false,
        }
    }
}

/// Built with `&`, `|` and `!`, which fold constants, so that `Always` stands only at the root.
#[derive(Debug, Clone)]
pub(crate) enum Node {
    Always(bool),
    Test(Path, Test),
    All(Vec<Node>),
    Any(Vec<Node>),
    Not(Box<Node>),
    /// A condition on the field at this position, which is exact if the field is stored as we write it.
    Field(usize, Box<Node>),
}

impl Node {
    pub(crate) fn exists(path: Path) -> Self {
        Self::Test(path, Test::Exists)
    }

    pub(crate) fn has_type(path: Path, code: &'static str) -> Self {
        Self::Test(path, Test::Type(code))
    }

    pub(crate) fn equals(path: Path, value: AttributeValue) -> Self {
        match value {
            AttributeValue::Null(_) => Self::has_type(path, "NULL"),
            value => Self::Test(path, Test::Compare(Comparison::Eq, value)),
        }
    }

    /// That the value is still `value`, or still absent.
    pub(crate) fn unchanged(path: Path, value: Option<&AttributeValue>) -> Self {
        match value {
            Some(value) => Self::equals(path, value.clone()),
            None => !Self::exists(path),
        }
    }

    pub(crate) fn all(nodes: impl IntoIterator<Item = Self>) -> Self {
        nodes.into_iter().fold(Self::Always(true), BitAnd::bitand)
    }

    pub(crate) fn any(nodes: impl IntoIterator<Item = Self>) -> Self {
        nodes.into_iter().fold(Self::Always(false), BitOr::bitor)
    }

    pub(crate) fn constant(&self) -> Option<bool> {
        if let Self::Always(value) = self { Some(*value) } else { None }
    }

    pub(crate) fn holds_for(&self, item: &Item) -> bool {
        self.holds(&|path| path.get(item))
    }

    pub(crate) fn holds<'a>(&self, stored: &dyn Fn(&Path) -> Option<&'a AttributeValue>) -> bool {
        match self {
            Self::Always(value) => *value,
            Self::Test(path, test) => stored(path).is_some_and(|stored| test.holds(stored)),
            Self::All(nodes) => nodes.iter().all(|node| node.holds(stored)),
            Self::Any(nodes) => nodes.iter().any(|node| node.holds(stored)),
            Self::Not(node) => !node.holds(stored),
            Self::Field(_, node) => node.holds(stored),
        }
    }

    /// The attributes that it tests, with repeats.
    pub(crate) fn attributes(&self) -> Vec<&str> {
        match self {
            Self::Always(_) => Vec::new(),
            Self::Test(path, _) => vec![path.attribute()],
            Self::All(nodes) | Self::Any(nodes) => nodes.iter().flat_map(Self::attributes).collect(),
            Self::Not(node) | Self::Field(_, node) => node.attributes(),
        }
    }

    /// The same condition with each field's part replaced. `replace` is told whether it stands under an even number
    /// of negations.
    pub(crate) fn map_fields(&self, positive: bool, replace: &mut dyn FnMut(usize, Node, bool) -> Node) -> Self {
        match self {
            Self::Field(field, node) => replace(*field, (**node).clone(), positive),
            Self::All(nodes) => Self::all(nodes.iter().map(|node| node.map_fields(positive, replace))),
            Self::Any(nodes) => Self::any(nodes.iter().map(|node| node.map_fields(positive, replace))),
            Self::Not(node) => !node.map_fields(!positive, replace),
            leaf => leaf.clone(),
        }
    }

    /// `self` and `other` under AND, or under OR.
    fn join(self, other: Self, and: bool) -> Self {
        let members = |node| match node {
            Self::All(nodes) if and => nodes,
            Self::Any(nodes) if !and => nodes,
            node => vec![node],
        };
        match (self, other) {
            (Self::Always(value), node) | (node, Self::Always(value)) => {
                if value == and {
                    node
                } else {
                    Self::Always(value)
                }
            }
            (left, right) => {
                let mut nodes = members(left);
                nodes.append(&mut members(right));
                if and { Self::All(nodes) } else { Self::Any(nodes) }
            }
        }
    }
}

impl BitAnd for Node {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.join(other, true)
    }
}

impl BitOr for Node {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.join(other, false)
    }
}

impl Not for Node {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Always(value) => Self::Always(!value),
            Self::Not(node) => *node,
            node => Self::Not(Box::new(node)),
        }
    }
}
