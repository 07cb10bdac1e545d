//! Whether an update may change a [`Field`](crate::Field).

/// An update may change it.
#[derive(Debug, Clone, Copy)]
pub struct Settable;

/// It decides the primary key, so a change moves the item.
#[derive(Debug, Clone, Copy)]
pub struct InPrimaryKey;

/// The library writes it: a version, a timestamp or a computed attribute.
#[derive(Debug, Clone, Copy)]
pub struct Managed;

/// It names the item's parent in a tree.
#[derive(Debug, Clone, Copy)]
pub struct ParentLink;

/// Any access but [`InPrimaryKey`].
#[diagnostic::on_unimplemented(
    message = "a part of the primary key has no setter, since changing it moves the item",
    note = "use `db.modify(key, |item| ..)`, which moves it atomically"
)]
pub trait NotInPrimaryKey {}

/// Any access but [`Managed`].
#[diagnostic::on_unimplemented(
    message = "a version, a timestamp or a computed attribute has no setter, since every write sets it",
    note = "remove this change; for a computed attribute, set its inputs"
)]
pub trait NotManaged {}

/// Any access but [`ParentLink`].
#[diagnostic::on_unimplemented(
    message = "the parent of a tree node has no setter, since changing it could make a cycle",
    note = "use `db.reparent(key, parent)`"
)]
pub trait NotParentLink {}

/// An access that lets an update change the field. Each way of lacking it has a message of its own.
#[diagnostic::on_unimplemented(
    message = "this field has no setter, since it is `{Self}`",
    label = "an update cannot change this field",
    note = "`InPrimaryKey`: a change moves the item; use `db.modify(key, |item| ..)`, which moves it atomically",
    note = "`Managed`: every write sets a version, a timestamp or a computed attribute; set the inputs of a computed one",
    note = "`ParentLink`: a change could make a cycle; use `db.reparent(key, parent)`"
)]
pub trait Writable {}

impl<A: NotInPrimaryKey + NotManaged + NotParentLink> Writable for A {}

macro_rules! implement {
    ($($trait:ident: $($access:ty),*;)*) => {$($(#[diagnostic::do_not_recommend] impl $trait for $access {})*)*};
}

implement! {
    NotInPrimaryKey: Settable, Managed, ParentLink;
    NotManaged: Settable, InPrimaryKey, ParentLink;
    NotParentLink: Settable, InPrimaryKey, Managed;
}
