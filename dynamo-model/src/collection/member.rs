//! One member of a collection: what is asked of it, and taking its rows out of a reply.

use std::fmt;
use std::marker::PhantomData;

use super::{Collection, SameIndex};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::{KeyCondition, KeyQuery};
use crate::model::{Entity, Lists, Reader, Table};
use crate::schema::EntityDef;

/// An item, after the number of its member.
pub(super) type Tagged<T> = (usize, <T as Table>::Item);

/// A member of a selection's result. It tells a member that was not asked for from one that has no items.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Selected<T> {
    /// It was not selected, so nothing is known of it.
    No,
    /// It was selected, and this is what the partition holds.
    Yes(T),
}

impl<T> Selected<T> {
    /// What was read, if it was selected.
    pub fn get(&self) -> Option<&T> {
        if let Self::Yes(value) = self { Some(value) } else { None }
    }

    /// Like [`get`](Self::get), by value.
    pub fn into_option(self) -> Option<T> {
        if let Self::Yes(value) = self { Some(value) } else { None }
    }
}

/// Which of a member's items are wanted, in its order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    All,
    First(usize),
    Last(usize),
}

/// What is asked of one member, whatever its entity.
pub struct Pick<T: Table> {
    pub(super) number: usize,
    pub(super) name: &'static str,
    pub(super) reader: fn() -> Reader<Tagged<T>>,
    pub(super) matching: Option<KeyCondition>,
    pub(super) descending: bool,
    pub(crate) extent: Extent,
}

impl<T: Table> Clone for Pick<T> {
    fn clone(&self) -> Self {
        Self { matching: self.matching.clone(), ..*self }
    }
}

impl<T: Table> Pick<T> {
    /// For a limited member: its limit, and whether its query must go from the last key to the first.
    pub(super) fn limit(&self) -> Option<(usize, bool)> {
        match self.extent {
            Extent::All => None,
            Extent::First(limit) => Some((limit, self.descending)),
            Extent::Last(limit) => Some((limit, !self.descending)),
        }
    }
}

/// The member of the collection `C` that holds the entity `E`, from `C::members()`. Pass it to
/// [`Select::with`](crate::Select::with).
#[must_use = "a member does nothing until it is passed to `Select::with`"]
pub struct Member<C: Collection, E> {
    pub(crate) pick: Pick<C::Table>,
    def: &'static EntityDef,
    unwrap: fn(<C::Table as Table>::Item) -> Option<E>,
    collection: PhantomData<fn() -> C>,
}

impl<C: Collection, E> Clone for Member<C, E> {
    fn clone(&self) -> Self {
        Self { pick: self.pick.clone(), ..*self }
    }
}

impl<C: Collection, E> fmt::Debug for Member<C, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", C::NAME, self.pick.name)
    }
}

impl<C: Collection, E> Member<C, E> {
    /// Keeps the items that meet a key condition, which must name the selection's partition. It replaces an earlier
    /// one.
    pub fn matching(mut self, keys: impl KeyQuery<Entity = E, Slot: SameIndex<C::Slot>>) -> Self {
        self.pick.matching = Some(keys.into_condition());
        self
    }

    /// Gives the items from the last key to the first.
    pub fn descending(mut self) -> Self {
        self.pick.descending = true;
        self
    }

    /// Gives only the first items, in the member's order. It replaces an earlier `limit` or `last`.
    pub fn limit(mut self, items: usize) -> Self {
        self.pick.extent = Extent::First(items);
        self
    }

    /// Gives only the last items, still in the member's order. It replaces an earlier `limit` or `last`.
    pub fn last(mut self, items: usize) -> Self {
        self.pick.extent = Extent::Last(items);
        self
    }
}

/// All that a member needs of its entity, as one bound, so that a wrong type is one error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an entity of the table `{T}`",
    note = "a member is `E`, `Option<E>` or `Vec<E>`, where `E` is an entity of the first member's table"
)]
pub trait EntityOf<T: Table>: Entity {
    /// The entity as an item of its table.
    fn wrap(self) -> T::Item;
    /// The entity, if `item` is one.
    fn unwrap(item: T::Item) -> Option<Self>;
}

#[diagnostic::do_not_recommend]
impl<E: Entity<Table = T>, T: Lists<E, Item: From<E>>> EntityOf<T> for E {
    fn wrap(self) -> T::Item {
        self.into()
    }

    fn unwrap(item: T::Item) -> Option<Self> {
        T::unwrap(item)
    }
}

/// The rows of one partition, by member.
pub struct Gathered<T: Table> {
    /// `None` for a member that was not selected.
    pub(super) members: Vec<Option<Vec<T::Item>>>,
}

#[doc(hidden)]
impl<C: Collection, E> Member<C, E> {
    pub const fn new<const NUMBER: usize>(name: &'static str) -> Self
    where
        E: EntityOf<C::Table>,
    {
        let reader =
            || Reader::new(E::model(), |row, out| E::decode(row).map(|entity| out.push((NUMBER, entity.wrap()))));
        let pick = Pick { number: NUMBER, name, reader, matching: None, descending: false, extent: Extent::All };
        Self { pick, def: E::DEF, unwrap: E::unwrap, collection: PhantomData }
    }

    pub const fn def(&self) -> &'static EntityDef {
        self.def
    }

    pub fn into_pick(self) -> Pick<C::Table> {
        self.pick
    }

    pub fn many(&self, rows: &mut Gathered<C::Table>) -> Result<Vec<E>> {
        let items = rows.members[self.pick.number].take().unwrap_or_default();
        Ok(items.into_iter().filter_map(self.unwrap).collect())
    }

    pub fn optional(&self, rows: &mut Gathered<C::Table>) -> Result<Option<E>> {
        let mut items = self.many(rows)?;
        if items.len() > 1 {
            let message = format!("the partition holds {} items for `{self:?}`, which takes one", items.len());
            return Err(Error::item(message).of(self.def.name));
        }
        Ok(items.pop())
    }

    pub fn required(&self, rows: &mut Gathered<C::Table>) -> Result<E> {
        self.optional(rows)?.ok_or_else(|| {
            let message = format!("the partition holds other members, but no item for `{self:?}`");
            Error::new(ErrorKind::NotFound, message).of(self.def.name)
        })
    }

    pub fn selected<V>(
        &self,
        rows: &mut Gathered<C::Table>,
        take: fn(&Self, &mut Gathered<C::Table>) -> Result<V>,
    ) -> Result<Selected<V>> {
        if rows.members[self.pick.number].is_some() { take(self, rows).map(Selected::Yes) } else { Ok(Selected::No) }
    }
}
