//! Reading part of an entity.

mod picked;

pub use picked::{JsonRow, OutsideKeys, Picked, PickedViaSerde};

use crate::error::Result;
use crate::expr::{Field, Via};
use crate::model::{Entity, Reader};
use crate::op::read::{Get, Query, Scanning};
use crate::schema::rules;

/// Some of an entity's fields. Implement it with [`derive(Projection)`](macro@crate::Projection).
///
/// `project` on a [`Get`] or a [`Query`] reads one. Nothing writes one, so a partial value cannot replace a whole item.
#[doc = example!(
    "#[derive(Projection)]"
    "#[dynamo(entity = Order)]"
    "struct Total { id: u32, cents: u32 }"
    ""
    r#"let totals: Vec<Total> = db.query(Order::primary("ada")).project().all().await?;"#
)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a projection",
    note = "add `#[derive(Projection)]` and `#[dynamo(entity = ..)]` to it"
)]
pub trait Projection: Send + Sized + 'static {
    /// The entity whose fields it has.
    type Entity: Entity;

    #[doc(hidden)]
    const FIELDS: &'static [usize];
    #[doc(hidden)]
    fn decode(row: &mut JsonRow<'_>) -> Result<Self>;
}

/// A projection that is checked against the index which `REACH` stands for, or any projection if that index is whole.
#[diagnostic::on_unimplemented(
    message = "the projection `{Self}` does not name this index, which holds only some attributes",
    note = "add `#[dynamo(index = ..)]` with the index's query function to `{Self}`, or call `.hydrate()` first"
)]
pub trait HeldBy<const REACH: usize> {}

#[diagnostic::do_not_recommend]
impl<P> HeldBy<{ rules::WHOLE }> for P {}

/// The type of a projection's field, where the entity's field has the type `T`.
#[diagnostic::on_unimplemented(
    message = "this field is `{Self}` in the projection, but `{T}` in the entity",
    note = "give it the entity's type, so that both read the same value"
)]
pub trait SameType<T> {}

#[diagnostic::do_not_recommend]
impl<T> SameType<T> for T {}

#[doc(hidden)]
impl<E, T, F, A> Field<E, T, F, A> {
    pub fn picked<P: SameType<T>>(&self) -> Picked<P, F> {
        Picked::new(self.position())
    }
}

/// The reader of `P`, and the attributes that it needs.
fn reading<P: Projection>() -> (Reader<P>, Option<Vec<&'static str>>) {
    let model = P::Entity::model();
    (Reader::new(model, |row, out| P::decode(row).map(|value| out.push(value))), model.attributes_for(P::FIELDS))
}

impl<E: Entity> Get<E> {
    /// Fetches only the attributes of `P`. The read units are those of the whole item.
    pub fn project<P: Projection<Entity = E>>(self) -> Get<E, P> {
        let (reader, attributes) = reading();
        self.read_as(reader, attributes)
    }
}

impl<E: Entity, const GLOBAL: bool, const REACH: usize> Query<E, Via<GLOBAL, REACH>> {
    /// Fetches only the attributes of `P`. The read units are those of the rows as the table or index holds them.
    ///
    /// On an index that holds only some attributes, `P` must name that index.
    pub fn project<P: Projection<Entity = E> + HeldBy<REACH>>(self) -> Query<E, Via<GLOBAL, { rules::WHOLE }>, P> {
        let (reader, attributes) = reading();
        self.read_as(reader, attributes)
    }
}

impl<E: Entity> Query<E, Scanning> {
    /// Fetches only the attributes of `P`. The read units are those of the whole items.
    pub fn project<P: Projection<Entity = E>>(self) -> Query<E, Scanning, P> {
        let (reader, attributes) = reading();
        self.read_as(reader, attributes)
    }
}
