//! The user's own functions (defaults, `with` codecs, computed attributes), reached by a field's position.

use std::any::Any;

use aws_sdk_dynamodb::types::AttributeValue;

use super::Model;
use crate::codec::{Decoder, Encoder, Sink, ValueSink, ValueSource, value};
use crate::error::{Error, Result};
use crate::key::{self, Part};
use crate::schema::{FieldDefault, Role, Stored};

/// One of a field's functions. A `&mut dyn Any` is an `Option` of the field's type, to be filled.
pub enum Hook {
    /// Gives the default.
    Default(fn(&mut dyn Any)),
    /// Reads with the field's own codec.
    Decode(fn(&mut Decoder<ValueSource>, &mut dyn Any) -> Result<()>),
    /// Writes with the field's own codec.
    Encode(fn(&dyn Any, &mut Encoder<ValueSink>) -> Result<()>),
    /// Computes the attribute.
    Compute(fn(&Known<'_>) -> Result<Assigned>),
    /// Lists the attributes of a flattened field.
    Names(fn() -> &'static [&'static str]),
}

/// Puts `value` in a hook's slot.
#[inline]
pub fn fill<T: 'static>(slot: &mut dyn Any, value: T) {
    if let Some(slot) = slot.downcast_mut() {
        *slot = Some(value);
    }
}

/// Calls `write` with a hook's value.
pub fn with_value<T: 'static>(value: &dyn Any, write: impl FnOnce(&T) -> Result<()>) -> Result<()> {
    write(value.downcast_ref().ok_or_else(other_type)?)
}

fn other_type() -> Error {
    Error::item("the value is not of the field's type")
}

/// A new value of a field, in both the forms that an update needs.
#[derive(Debug, Clone, Default)]
pub struct Assigned {
    /// As its attribute; `None` removes that.
    pub(crate) value: Option<AttributeValue>,
    /// As a key part.
    pub(crate) part: Option<Part<'static>>,
}

/// The fields whose values an update names, by position.
pub struct Known<'a> {
    pub(crate) model: &'static Model,
    pub(crate) values: &'a [Option<Assigned>],
}

impl Known<'_> {
    /// The value of a field that is a key part.
    pub fn part<T>(&self, field: usize, from_part: fn(Option<Part<'_>>) -> Option<T>) -> Result<T> {
        self.values[field].as_ref().and_then(|known| from_part(known.part.clone())).ok_or_else(other_type)
    }

    /// The value of any other field.
    pub fn get<T: 'static>(&self, field: usize, decode: impl Fn(&mut Decoder<ValueSource>) -> Result<T>) -> Result<T> {
        let decode = |value| decode(&mut self.model.decoder(field, value));
        match self.values[field].as_ref().and_then(|known| known.value.clone()) {
            Some(value) => decode(value),
            None => self.model.absent(field, || {
                decode(AttributeValue::Null(true)).or_else(|_| decode(AttributeValue::L(Vec::new()))).ok()
            }),
        }
    }

    /// The value of a field that has its own codec.
    pub fn custom<T: 'static>(&self, field: usize) -> Result<T> {
        self.get(field, |decoder| self.model.decode_custom(field, decoder))
    }
}

impl Model {
    fn hook<T>(&self, field: usize, pick: impl Fn(&Hook) -> Option<T>) -> Option<T> {
        self.hooks.iter().filter(|(owner, _)| *owner == field).find_map(|(_, hook)| pick(hook))
    }

    /// The attributes that flattened structs and enums may have.
    pub(crate) fn flattened_names(&self) -> impl Iterator<Item = &'static str> {
        self.hooks.iter().flat_map(|(_, hook)| if let Hook::Names(names) = hook { names() } else { &[] }).copied()
    }

    fn decoder(&self, field: usize, value: AttributeValue) -> Decoder<ValueSource> {
        let mut decoder = Decoder::new(ValueSource::of_value(value));
        decoder.time = self.fields[field].time;
        decoder
    }

    pub(crate) fn default<T: 'static>(&self, field: usize) -> Option<T> {
        let mut slot = None;
        self.hook(field, |hook| if let Hook::Default(give) = hook { Some(*give) } else { None })?(&mut slot);
        slot
    }

    pub(crate) fn decode_custom<T: 'static>(&self, field: usize, decoder: &mut Decoder<ValueSource>) -> Result<T> {
        let mut slot = None;
        let decode = self.hook(field, |hook| if let Hook::Decode(decode) = hook { Some(*decode) } else { None });
        decode.ok_or_else(other_type)?(decoder, &mut slot)?;
        slot.ok_or_else(other_type)
    }

    pub(crate) fn compute(&'static self, field: usize, values: &[Option<Assigned>]) -> Result<Assigned> {
        let compute = self.hook(field, |hook| if let Hook::Compute(compute) = hook { Some(*compute) } else { None });
        compute.ok_or_else(other_type)?(&Known { model: self, values })
    }

    /// The value of a field that has no attribute: its default, or else what its codec omits.
    #[inline]
    pub(crate) fn absent<T: 'static>(&self, field: usize, omitted: impl FnOnce() -> Option<T>) -> Result<T> {
        let def = self.fields[field].def;
        let value = match (def.default, def.stored) {
            (FieldDefault::None, Stored::Custom) => self.omitted_by_custom(field),
            (FieldDefault::None, _) => omitted(),
            _ => self.default(field),
        };
        value.ok_or_else(|| self.missing(field))
    }

    #[cold]
    fn missing(&self, field: usize) -> Error {
        let slot = &self.fields[field];
        let message = match slot.def.has_attribute() {
            true => "it is missing".into(),
            false => {
                format!("it is missing or does not fit its template, and `{}` is stored nowhere else", slot.def.name)
            }
        };
        Error::item(message).within(self.label(field))
    }

    fn omitted_by_custom<T: 'static>(&self, field: usize) -> Option<T> {
        let encode = self.hook(field, |hook| if let Hook::Encode(encode) = hook { Some(*encode) } else { None })?;
        value::omitted(|decoder| self.decode_custom(field, decoder), |value, out| encode(value, out))
    }

    /// Writes a field's value under `name`. False if it is omitted.
    #[inline(always)]
    pub(crate) fn write_field<T: 'static, S: Sink>(
        &self,
        out: &mut Encoder<S>,
        field: usize,
        name: &'static str,
        value: &T,
        encode: impl Fn(&T, &mut Encoder<S>) -> Result<()>,
    ) -> Result<bool> {
        let slot = &self.fields[field];
        out.time = slot.time;
        let before = out.size;
        if out.attribute(name, |out| encode(value, out))? {
            return slot
                .key_limit
                .map_or(Ok(()), |limit| key::check_length(out.size - before - name.len(), limit))
                .map(|()| true)
                .map_err(|error| error.within(slot.attribute));
        }
        // An omitted value would read back as the default, so where that differs it is written as NULL.
        let differs = match slot.def.default {
            FieldDefault::None => false,
            _ => self.default(field).is_some_and(|default| out.would_write(|out| encode(&default, out))),
        };
        if differs && slot.key_limit.is_some() {
            return Err(Error::item(
                "a key attribute cannot hold NULL, and without it `None` would read as the default",
            )
            .within(slot.attribute));
        }
        if differs { out.attribute(name, Encoder::null) } else { Ok(false) }
    }

    /// A field's value as its attribute holds it.
    pub(crate) fn attribute_value<T: 'static>(
        &self,
        field: usize,
        value: &T,
        encode: impl Fn(&T, &mut Encoder<ValueSink>) -> Result<()>,
    ) -> Result<Option<AttributeValue>> {
        let slot = &self.fields[field];
        let mut out = Encoder::new(ValueSink::default());
        out.cuts_time = slot.def.role == Role::Ttl;
        self.write_field(&mut out, field, slot.attribute, value, encode)?;
        Ok(out.sink.into_item().remove(slot.attribute))
    }
}
