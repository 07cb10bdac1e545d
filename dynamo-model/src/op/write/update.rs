//! The changes that an update can make.

use super::Update;
use super::intent::Kind;
use crate::error::Result;
use crate::expr::access::Writable;
use crate::expr::capability::{Addend, Amount, List, Removable, Set};
use crate::expr::form::{Assignable, Attribute, Form, Transparent};
use crate::expr::{Action, Change, Field};
use crate::key::Arg;
use crate::model::Entity;

/// Changes apply in the order given.
impl<E: Entity, R> Update<'_, E, R> {
    fn act(self, action: Result<Action>) -> Self {
        self.with(|intent| {
            if let Kind::Update(actions, _) = &mut intent.kind {
                actions.push(action?);
            }
            Ok(())
        })
    }

    /// Gives the field this value.
    pub fn set<T: 'static, F: Assignable, A: Writable>(self, field: Field<E, T, F, A>, value: impl Arg<T>) -> Self {
        self.act(field.assigning(&value.into_value(), Change::Set))
    }

    /// Gives the field this value, unless one is stored.
    pub fn set_if_absent<T: 'static, F: Attribute, A: Writable>(
        self,
        field: Field<E, T, F, A>,
        value: impl Arg<T>,
    ) -> Self {
        self.act(field.assigning(&value.into_value(), Change::SetIfAbsent))
    }

    /// Makes an `Option` `None`, empties a set, or takes an entry out of a map.
    pub fn remove<T: Removable + 'static, F: Assignable, A: Writable>(self, field: Field<E, T, F, A>) -> Self {
        self.act(field.assigning(&T::default(), Change::Set))
    }

    /// Adds an amount to a number, or members to a set.
    ///
    /// A number that is not stored starts from its default, or zero. A result outside its type is `OutOfRange`.
    /// Floats are added as Rust adds them, for which the item is read first.
    #[allow(clippy::should_implement_trait, reason = "it is DynamoDB's word, and takes a field")]
    pub fn add<T: 'static, F: Form, A: Writable>(self, field: Field<E, T, F, A>, addend: impl Addend<T, F>) -> Self {
        self.act(field.adding(addend, false))
    }

    /// Takes an amount from a number. As with [`add`](Self::add), an unsigned one cannot go below zero.
    #[allow(clippy::should_implement_trait, reason = "it takes a field")]
    pub fn sub<T: 'static, F: Form, A: Writable>(self, field: Field<E, T, F, A>, amount: impl Amount<T, F>) -> Self {
        self.act(field.adding(amount, true))
    }

    /// Takes members out of a set.
    pub fn delete<T: Set<F> + 'static, F: Form, A: Writable>(
        self,
        field: Field<E, T, F, A>,
        members: impl IntoIterator<Item: Arg<T::Member>>,
    ) -> Self {
        self.act(field.deleting(members))
    }

    /// Adds elements to the end of a list.
    pub fn append<T: List + 'static, F: Transparent + Attribute, A: Writable>(
        self,
        field: Field<E, T, F, A>,
        elements: impl IntoIterator<Item: Arg<T::Element>>,
    ) -> Self {
        self.act(field.appending(elements))
    }
}
