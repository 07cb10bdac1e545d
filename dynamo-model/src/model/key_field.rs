//! A field that is a key part, inside `Option` or not.

use super::{Row, Writer};
use crate::codec::{Sink, Source};
use crate::error::{Error, Result};
use crate::key::{KeyPart, Part};
use crate::schema::PartDef;

/// The type of a field that a template names.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a key",
    note = "use text, an integer, a time or an id, or `#[derive(KeyPart)]` on a newtype or an enum",
    note = "times and ids need their crate's feature: `jiff`, `chrono`, `time`, `uuid` or `ulid`"
)]
pub trait KeyField: Sized + 'static {
    /// Its description.
    const PART: PartDef;

    /// Its value; `None` for `None`.
    fn to_part(&self) -> Option<Part<'_>>;

    /// The field that has this value, if the type has it.
    fn from_part(part: Option<Part<'_>>) -> Option<Self>;

    /// A copy.
    fn duplicate(&self) -> Self;

    /// The field's value in `row`: `found` in its attribute, or else taken from the keys.
    #[inline(always)]
    fn resolve<'de, S: Source<'de>>(row: &mut Row<'de, S>, field: usize, found: Option<Self>) -> Result<Self> {
        row.resolve(field, found)
    }

    /// The version or time that this write gives the field, if it gives one.
    fn stamp<S: Sink>(out: &mut Writer<'_, S>, field: usize) -> Result<Option<Self>> {
        let Some(part) = out.stamp(field) else { return Ok(None) };
        let overflow =
            || Error::item("the next version or the present time does not fit its type").within(out.model.label(field));
        Self::from_part(Some(part)).map(Some).ok_or_else(overflow)
    }
}

#[diagnostic::do_not_recommend]
impl<T: KeyPart + 'static> KeyField for T {
    const PART: PartDef = PartDef { shape: T::SHAPE, optional: false };

    #[inline]
    fn to_part(&self) -> Option<Part<'_>> {
        Some(KeyPart::to_part(self))
    }

    #[inline]
    fn from_part(part: Option<Part<'_>>) -> Option<Self> {
        KeyPart::from_part(part?)
    }

    fn duplicate(&self) -> Self {
        self.clone()
    }
}

#[diagnostic::do_not_recommend]
impl<T: KeyPart + 'static> KeyField for Option<T> {
    const PART: PartDef = PartDef { shape: T::SHAPE, optional: true };

    #[inline]
    fn to_part(&self) -> Option<Part<'_>> {
        self.as_ref().map(KeyPart::to_part)
    }

    #[inline]
    fn from_part(part: Option<Part<'_>>) -> Option<Self> {
        part.map_or(Some(None), |part| KeyPart::from_part(part).map(Some))
    }

    fn duplicate(&self) -> Self {
        self.clone()
    }
}
