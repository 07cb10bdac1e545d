//! Reading some fields of an entity, each exactly as the entity reads it.
//!
//! The derive of a projection sees only a field's name and type. How the entity stores it comes from the form in the
//! type of `E::fields()`, which picks among the methods of one name below.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::codec::{Decoder, JsonSource, Native, Probe, ValueSource, ViaSerde};
use crate::error::Result;
use crate::expr::form::{Custom, Direct, Flattened, KeyOnly};
use crate::model::{KeyField, Row};

/// A row of a reply.
pub type JsonRow<'de> = Row<'de, JsonSource<'de>>;

/// One field of a projection while its row is read. `F` is the field's form.
pub struct Picked<T, F> {
    field: usize,
    found: Option<T>,
    form: PhantomData<F>,
}

impl<T, F> Picked<T, F> {
    pub(crate) fn new(field: usize) -> Self {
        Self { field, found: None, form: PhantomData }
    }

    #[inline(always)]
    fn keep(&mut self, value: Result<T>) -> Result<()> {
        value.map(|value| self.found = Some(value))
    }
}

impl<T: KeyField, F> Picked<T, F> {
    /// Checks the value against the keys, or takes it from them, if the field is a key part.
    #[inline]
    pub fn resolve(&mut self, row: &mut JsonRow<'_>) -> Result<()> {
        if row.model.def.fields[self.field].part.is_some() {
            self.found = Some(T::resolve(row, self.field, self.found.take())?);
        }
        Ok(())
    }
}

/// A field whose type cannot be a key part.
pub trait OutsideKeys {
    /// Does nothing.
    fn resolve(&mut self, _: &mut JsonRow<'_>) -> Result<()> {
        Ok(())
    }
}

impl<T, F> OutsideKeys for Picked<T, F> {}

impl<T: Native + 'static> Picked<T, Direct> {
    /// Reads the attribute that is due.
    #[inline]
    pub fn read(&mut self, row: &mut JsonRow<'_>) -> Result<()> {
        self.keep(row.value(T::decode))
    }

    /// The value, once every attribute has been passed.
    #[inline]
    pub fn finish(self, row: &mut JsonRow<'_>) -> Result<T> {
        row.finish(self.field, self.found, T::absent)
    }
}

impl<T: 'static> Picked<T, Custom> {
    /// Reads the attribute that is due, with the entity's `with` function.
    pub fn read(&mut self, row: &mut JsonRow<'_>) -> Result<()> {
        let (model, field) = (row.model, self.field);
        self.keep(row.value(|json| {
            let mut decoder = Decoder::new(ValueSource::of_value(json.value()?));
            decoder.time = json.time;
            model.decode_custom(field, &mut decoder)
        }))
    }

    /// The value, once every attribute has been passed.
    pub fn finish(self, row: &mut JsonRow<'_>) -> Result<T> {
        row.finish(self.field, self.found, || None)
    }
}

impl<T: 'static> Picked<T, KeyOnly> {
    /// No attribute is this field's.
    pub fn read(&mut self, row: &mut JsonRow<'_>) -> Result<()> {
        row.skip()
    }

    /// The value that was taken from the keys.
    #[inline]
    pub fn finish(self, row: &mut JsonRow<'_>) -> Result<T> {
        row.finish(self.field, self.found, || None)
    }
}

impl<T: DeserializeOwned> Picked<T, Flattened> {
    /// The row keeps this field's attributes.
    pub fn read(&mut self, row: &mut JsonRow<'_>) -> Result<()> {
        row.skip()
    }

    /// The value, once every attribute has been passed.
    pub fn finish(self, row: &mut JsonRow<'_>) -> Result<T> {
        // The whole item was fetched, but the attributes that a filter names may have been skipped unseen.
        row.decoder.irregular = true;
        row.flattened(self.field)
    }
}

/// A field that is stored by plain serde.
pub trait PickedViaSerde<T> {
    /// Reads the attribute that is due.
    fn read(&mut self, row: &mut JsonRow<'_>) -> Result<()>;
    /// The value, once every attribute has been passed.
    fn finish(self, row: &mut JsonRow<'_>) -> Result<T>;
}

impl<T: Serialize + DeserializeOwned + 'static> PickedViaSerde<T> for Picked<T, Direct> {
    #[inline]
    fn read(&mut self, row: &mut JsonRow<'_>) -> Result<()> {
        self.keep(row.value(<Probe<T> as ViaSerde<T>>::decode))
    }

    #[inline]
    fn finish(self, row: &mut JsonRow<'_>) -> Result<T> {
        row.finish(self.field, self.found, <Probe<T> as ViaSerde<T>>::absent)
    }
}
