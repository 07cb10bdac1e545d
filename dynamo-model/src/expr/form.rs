//! How a [`Field`](crate::Field) is stored, which decides the conditions and changes that it has.

use super::Site;

/// A top-level attribute, stored as its type decides.
#[derive(Debug, Clone, Copy)]
pub struct Direct;

/// A top-level attribute, stored by `with` functions.
#[derive(Debug, Clone, Copy)]
pub struct Custom;

/// Stored only inside keys.
#[derive(Debug, Clone, Copy)]
pub struct KeyOnly;

/// Stored as the attributes of its own fields.
#[derive(Debug, Clone, Copy)]
pub struct Flattened;

/// A value inside an attribute, stored by plain serde.
#[derive(Debug, Clone)]
pub struct Inside(Site);

/// A value inside an attribute, stored by `with` functions.
#[derive(Debug, Clone)]
pub struct InsideCustom(Site);

/// One of the forms in this module.
pub trait Form {
    #[doc(hidden)]
    fn site(&self) -> Option<&Site> {
        None
    }
}

/// A form that is one stored value.
#[diagnostic::on_unimplemented(
    message = "this field has no attribute of its own, so it has no conditions",
    note = "put a `key_only` field in the key condition, or remove `key_only`; reach into a flattened one with `.fields()`"
)]
pub trait Attribute: Form {}

/// A form whose insides are laid out by serde.
#[diagnostic::on_unimplemented(
    message = "the stored form of this field is not known, so there is no path into it",
    note = "a field with `with` functions or `key_only` is read and set whole"
)]
pub trait Transparent: Form {}

/// A form that can be given a value.
#[diagnostic::on_unimplemented(
    message = "a flattened field cannot be set whole",
    note = "set its own fields through `.fields()`, or use `db.modify(key, |item| ..)`"
)]
pub trait Assignable: Form {}

#[doc(hidden)]
pub trait TopLevel: Form {
    const FORM: Self;
}

#[doc(hidden)]
pub trait Child: Form {
    fn at(site: Site) -> Self;
}

macro_rules! implement {
    ($($trait:ident: $($form:ty),*;)*) => {$($(#[diagnostic::do_not_recommend] impl $trait for $form {})*)*};
}

implement! {
    Form: Direct, Custom, KeyOnly, Flattened;
    Attribute: Direct, Custom, Inside, InsideCustom;
    Transparent: Direct, Flattened, Inside;
    Assignable: Direct, Custom, KeyOnly, Inside, InsideCustom;
}

impl TopLevel for Direct {
    const FORM: Self = Self;
}

impl TopLevel for Custom {
    const FORM: Self = Self;
}

macro_rules! children {
    ($($form:ty),*) => {$(
        impl Form for $form {
            fn site(&self) -> Option<&Site> {
                Some(&self.0)
            }
        }

        impl Child for $form {
            fn at(site: Site) -> Self {
                Self(site)
            }
        }
    )*};
}

children!(Inside, InsideCustom);
