//! The typed handle of one field.

use std::fmt;
use std::marker::PhantomData;

use aws_sdk_dynamodb::types::AttributeValue;

use super::access::Settable;
use super::form::{Child, Direct, Flattened, Form, KeyOnly, TopLevel};
use super::path::Step;
use super::{Path, Site};
use crate::codec::{Encoder, ValueSink};
use crate::error::Result;
use crate::key::Part;
use crate::model::{Assigned, Entity};
use crate::schema::{Stored, TimeSpelling};

type Encode<T> = fn(&T, &mut Encoder<ValueSink>) -> Result<()>;
type ToPart<T> = fn(&T) -> Option<Part<'_>>;

/// A field of type `T` in the entity `E`, from `E::fields()`. It makes conditions, and names what an update changes.
///
/// `F` is [how it is stored](crate::form), and `A` [whether it may be set](crate::access). A field writes its
/// operands with the codec that writes the item, so the two cannot disagree.
pub struct Field<E, T, F = Direct, A = Settable> {
    form: F,
    field: usize,
    encode: Encode<T>,
    to_part: Option<ToPart<T>>,
    skip: Option<fn(&T) -> bool>,
    marker: PhantomData<fn() -> (E, A)>,
}

impl<E, T, F: Clone, A> Clone for Field<E, T, F, A> {
    fn clone(&self) -> Self {
        Self { form: self.form.clone(), ..*self }
    }
}

impl<E, T, F: Copy, A> Copy for Field<E, T, F, A> {}

impl<E: Entity, T, F: Form, A> fmt::Debug for Field<E, T, F, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form.site() {
            Some(site) => write!(f, "{}.{}", E::DEF.name, site.path),
            None => write!(f, "{}.{}", E::DEF.name, E::DEF.fields[self.field].name),
        }
    }
}

#[doc(hidden)]
impl<E, T, F, A> Field<E, T, F, A> {
    const fn of(form: F, field: usize, encode: Encode<T>) -> Self {
        Self { form, field, encode, to_part: None, skip: None, marker: PhantomData }
    }

    pub const fn new(field: usize, encode: Encode<T>) -> Self
    where
        F: TopLevel,
    {
        Self::of(F::FORM, field, encode)
    }

    pub fn child(parent: &Site, name: &'static str, encode: Encode<T>, default: Option<fn() -> T>) -> Self
    where
        F: Child,
    {
        let default = default.map(|default| Encoder::nested(|out| encode(&default(), out)).ok().flatten());
        Self::inside(parent.child(Step::Name(name.into()), default), encode)
    }

    pub(super) fn inside(site: Site, encode: Encode<T>) -> Self
    where
        F: Child,
    {
        let field = site.field;
        Self::of(F::at(site), field, encode)
    }

    pub const fn keyed(mut self, to_part: ToPart<T>) -> Self {
        self.to_part = Some(to_part);
        self
    }

    pub const fn skipping(mut self, skip: fn(&T) -> bool) -> Self {
        self.skip = Some(skip);
        self
    }

    /// Its position in `EntityDef::fields`.
    pub const fn position(&self) -> usize {
        self.field
    }
}

#[doc(hidden)]
impl<E, T, A> Field<E, T, KeyOnly, A> {
    pub const fn in_key(field: usize, to_part: ToPart<T>) -> Self {
        Self::of(KeyOnly, field, |_, _| Ok(())).keyed(to_part)
    }
}

#[doc(hidden)]
impl<E, T, A> Field<E, T, Flattened, A> {
    pub const fn flattened(field: usize) -> Self {
        Self::of(Flattened, field, |_, _| Ok(()))
    }
}

impl<E: Entity, T: 'static, F: Form, A> Field<E, T, F, A> {
    pub(super) fn site(&self) -> Site {
        let mut site = self.form.site().cloned().unwrap_or_else(|| {
            let model = E::model();
            let slot = &model.fields[self.field];
            let path = if slot.def.stored == Stored::Flattened { Path::default() } else { Path::of(slot.attribute) };
            let default = model.default(self.field).filter(|_| slot.def.has_attribute());
            let defaults = default.map(|default| (1, self.operand(&default).ok().flatten())).into_iter().collect();
            Site { field: self.field, path, defaults, skips: false, inside_skipped: false, outer_defaults: Vec::new() }
        });
        site.skips = self.skip.is_some();
        site
    }

    /// The time spelling of the field.
    pub(super) fn time(&self) -> Option<TimeSpelling> {
        E::model().fields[self.field].time.filter(|_| self.form.site().is_none())
    }

    /// What `write` gives in this field's place; `None` if that is nothing, or NULL.
    pub(super) fn written(
        &self,
        write: impl FnOnce(&mut Encoder<ValueSink>) -> Result<()>,
    ) -> Result<Option<AttributeValue>> {
        let value = match self.form.site() {
            Some(_) => Encoder::nested(write),
            None => Encoder::top_level(|out| {
                out.time = self.time();
                write(out)
            }),
        };
        Ok(value?.filter(|value| !value.is_null()))
    }

    /// `value` as a condition compares it.
    pub(super) fn operand(&self, value: &T) -> Result<Option<AttributeValue>> {
        self.written(|out| (self.encode)(value, out))
    }

    /// `value` as a write stores it.
    #[doc(hidden)]
    pub fn assign(&self, value: &T) -> Result<Assigned> {
        let stored = match self.form.site() {
            _ if self.skip.is_some_and(|skip| skip(value)) => None,
            Some(site) => Encoder::nested(|out| (self.encode)(value, out)).map_err(|error| error.within(&site.path))?,
            None if E::DEF.fields[self.field].has_attribute() => {
                E::model().attribute_value(self.field, value, self.encode)?
            }
            None => None,
        };
        Ok(Assigned { value: stored, part: self.to_part.and_then(|to_part| to_part(value)).map(Part::into_owned) })
    }
}
