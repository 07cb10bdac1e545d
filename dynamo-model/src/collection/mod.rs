//! Reading several entities from the partition that they share.

mod member;
mod outline;
mod place;
mod planner;
mod read;
mod select;

#[cfg(feature = "graphql")]
pub(crate) use member::Extent;
pub use member::{Gathered, Member, Pick, Selected};
pub use outline::SelectionPlan;
pub use read::ReadCollection;
pub use select::Select;

use crate::error::Result;
use crate::model::Table;
use crate::schema::{EntityDef, TableDef, rules};

/// Entities that share a partition of the table or of one index. Implement it with
/// [`derive(Collection)`](macro@crate::Collection).
///
/// A struct is read by [`Db::collection`](crate::Db::collection) and [`Db::select`](crate::Db::select), an enum by
/// [`Db::query_all`](crate::Db::query_all) and [`Db::scan`](crate::Db::scan).
#[diagnostic::on_unimplemented(message = "`{Self}` is not a collection", note = "add `#[derive(Collection)]` to it")]
pub trait Collection: Send + Sized + 'static {
    /// The table that holds it.
    type Table: Table;
    /// What its index can do; see [`Via`](crate::bounds::Via).
    type Via;

    #[doc(hidden)]
    type Slot;
    #[doc(hidden)]
    const NAME: &'static str;
    #[doc(hidden)]
    const HYDRATES: bool;
}

/// A collection that is a struct, with a member for each entity.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a struct of members",
    note = "add `#[derive(Collection)]` to a struct; read an enum with `db.query_all`"
)]
pub trait Members: Collection {
    /// The generated result of a selection, such as `AccountSelection`.
    type Selection: Send + 'static;

    #[doc(hidden)]
    fn picks() -> Vec<Pick<Self::Table>>;
    #[doc(hidden)]
    fn whole(rows: &mut Gathered<Self::Table>) -> Result<Self>;
    #[doc(hidden)]
    fn selection(rows: &mut Gathered<Self::Table>) -> Result<Self::Selection>;
}

/// An entity of the collection `C`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a member of the collection `{C}`",
    note = "name the partition with the key condition of one of its members"
)]
pub trait MemberOf<C> {}

/// The index of a key condition, where a collection reads the index `S`.
#[diagnostic::on_unimplemented(
    message = "this key condition is on another index than the collection",
    note = "use the query function of the index in the collection's `#[dynamo(index = \"..\")]`, or `primary` if it names none"
)]
pub trait SameIndex<S> {}

#[diagnostic::do_not_recommend]
impl<S> SameIndex<S> for S {}

/// Whether the named index is a GSI.
pub const fn is_global(table: &TableDef, index: &str) -> bool {
    let slot = rules::slot(table, index);
    slot <= table.indexes.len() && table.indexes[slot - 1].global
}

/// Whether the entity declares the named index, and that lacks some of its attributes.
pub const fn is_partial(table: &TableDef, entity: &EntityDef, index: &str) -> bool {
    let mut position = 0;
    while position < entity.indexes.len() {
        if rules::slot(table, entity.indexes[position].name) == rules::slot(table, index) {
            return rules::reach(table, entity, position) != rules::WHOLE;
        }
        position += 1;
    }
    false
}
