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

/// An access that lets an update change the field.
#[diagnostic::on_unimplemented(
    message = "this field has no setter, since it is `{Self}`",
    label = "an update cannot change this field",
    note = "`InPrimaryKey`: a change moves the item; use `db.modify(key, |item| ..)`, which moves it atomically",
    note = "`Managed`: every write sets a version, a timestamp or a computed attribute; set the inputs of a computed one",
    note = "`ParentLink`: a change could make a cycle; use `db.reparent(key, parent)`"
)]
pub trait Writable {}

#[diagnostic::do_not_recommend]
impl Writable for Settable {}
