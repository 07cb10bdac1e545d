//! Conditions on one entity.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, Not};

use super::Node;
use crate::error::Result;

/// A condition on the fields of `E`, for `filter` and `when`.
///
/// Make one from a [`Field`](crate::Field), and join them with `&`, `|` and `!`. It means what the same test would
/// on the decoded entity.
#[must_use]
pub struct Condition<E> {
    pub(crate) node: Result<Node>,
    entity: PhantomData<fn() -> E>,
}

impl<E> Condition<E> {
    pub(crate) fn new(node: Result<Node>) -> Self {
        Self { node, entity: PhantomData }
    }

    /// The condition that every item meets, from which to build one up with `&`.
    pub fn always() -> Self {
        Self::new(Ok(Node::Always(true)))
    }
}

impl<E> Clone for Condition<E> {
    fn clone(&self) -> Self {
        Self::new(self.node.clone())
    }
}

/// It shows no values.
impl<E> fmt::Debug for Condition<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Condition").finish_non_exhaustive()
    }
}

impl<E> BitAnd for Condition<E> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::new(self.node.and_then(|node| Ok(node & other.node?)))
    }
}

impl<E> BitOr for Condition<E> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::new(self.node.and_then(|node| Ok(node | other.node?)))
    }
}

impl<E> Not for Condition<E> {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(self.node.map(Not::not))
    }
}
