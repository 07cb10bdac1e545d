//! Reading one item as an entity.

mod keys;

use std::borrow::Cow;

#[cfg(feature = "admin")]
pub(crate) use keys::Contradiction;
use serde::de::DeserializeOwned;

use super::identity::describe;
use super::names::Meaning;
use super::{Model, Overrides};
use crate::codec::{Container, Decoder, Gathered, Item, Source, Token, flatten};
use crate::error::{Error, Result};
use crate::key::{PartTest, Span};

/// What generated code reads an entity from. One serves every row of a page.
pub struct Row<'de, S> {
    pub(crate) decoder: Decoder<S>,
    pub(crate) model: &'static Model,
    /// The values of [`Model::kept`].
    kept: Box<[Option<Token<'de>>]>,
    /// Where the parts of the table's keys lie.
    spans: Box<[Span]>,
    /// The values that were passed to be read later, for a source that can: each field's, then each kept one.
    gathered: Box<[Gathered]>,
    /// The field whose attribute is due.
    due: usize,
    /// The fields with aliases whose attribute has been found.
    named: Vec<u16>,
    /// The attributes that no field has, for flattened fields.
    rest: Option<Item>,
    /// How many fields of the primary key have been checked against it.
    checked: usize,
    /// What the query asks of key parts, and whether each test has been made.
    pub(super) tests: Vec<(usize, PartTest, bool)>,
    /// Whether a test failed.
    pub(super) unwanted: bool,
    pub(super) overrides: Overrides,
}

impl<'de, S: Source<'de>> Row<'de, S> {
    #[inline]
    pub(crate) fn new(model: &'static Model, source: S) -> Self {
        Self {
            decoder: Decoder::new(source),
            model,
            kept: model.kept.iter().map(|_| None).collect(),
            spans: vec![(0, 0); model.span_starts[model.primary]].into(),
            gathered: vec![Gathered::NONE; if S::GATHERS { model.fields.len() + model.kept.len() } else { 0 }].into(),
            due: 0,
            named: Vec::new(),
            rest: None,
            checked: 0,
            tests: Vec::new(),
            unwanted: false,
            overrides: Vec::new(),
        }
    }

    /// Makes ready for the next row.
    #[inline(always)]
    pub(super) fn restart(&mut self, source: S) {
        self.decoder = Decoder::new(source);
        self.kept.iter_mut().for_each(|value| *value = None);
        self.tests.iter_mut().for_each(|test| test.2 = false);
        self.named.clear();
        self.gathered.fill(Gathered::NONE);
        (self.rest, self.checked, self.unwanted) = (None, 0, false);
    }

    /// Reads the only row, and names it in an error.
    #[inline]
    pub(crate) fn read<T>(&mut self, decode: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.attempt(decode).map_err(|error| {
            // The keys may come after the attribute that failed.
            if self.decoder.source.recover() {
                while let Ok(Some(_)) = self.next_field() {}
            }
            let key = describe(self.kept[..self.model.primary].iter().map(|value| value.as_ref()?.as_key()));
            key.iter().fold(error.of(self.model.def.name), Error::at)
        })
    }

    /// Reads a row whose attributes come next.
    #[inline(always)]
    pub(super) fn attempt<T>(&mut self, decode: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = decode(self)?;
        if self.checked != self.model.primary_fields.len() || self.model.hashed {
            self.key_parts()?;
        }
        if self.tests.iter().any(|test| !test.2) {
            self.test_keys()?;
        }
        Ok(value)
    }

    /// The next attribute that is a field, and is not left for [`found`](Self::found). Its value must then be read or
    /// skipped.
    #[inline(never)]
    pub fn next_field(&mut self) -> Result<Option<usize>> {
        loop {
            self.decoder.source.gather(&self.model.gatherer, &mut self.gathered);
            if self.decoder.source.take_end() {
                break;
            }
            let name = match self.decoder.source.plain_name() {
                Some(name) => Cow::Borrowed(name),
                None => match self.decoder.source.next_name()? {
                    Some(name) => name,
                    None => break,
                },
            };
            let field = match self.model.names.get(&name) {
                Some(Meaning::Field(field)) => Some(field),
                Some(Meaning::Kept(position)) => self.keep(position.into()).map(|()| None)?,
                meaning => self.other_attribute(name, meaning)?,
            };
            if let Some(field) = field {
                self.due = field.into();
                return Ok(Some(self.due));
            }
        }
        for position in 0..self.kept.len() {
            if self.recall(self.model.fields.len() + position) {
                self.keep(position)?;
            }
        }
        self.check_identity().map(|()| None)
    }

    #[inline(always)]
    fn gathered(&self, slot: usize) -> Option<Gathered> {
        self.gathered.get(slot).copied().filter(|&value| S::GATHERS && value != Gathered::NONE)
    }

    /// Makes the value that was gathered in `slot` the one that is due, if there is one.
    #[inline(always)]
    fn recall(&mut self, slot: usize) -> bool {
        self.gathered(slot).map(|value| self.decoder.source.recall(value)).is_some()
    }

    #[inline(always)]
    fn keep(&mut self, position: usize) -> Result<()> {
        if let Some(text) = self.decoder.source.plain(b'S') {
            // Emptied first, so that the token is built in its place and not copied there.
            self.kept[position] = None;
            self.kept[position].get_or_insert(Token::Text(Cow::Borrowed(text)));
            return Ok(());
        }
        let token = self.decoder.source.token()?;
        if let Token::Open(container) = token {
            self.pass_over(container)?;
        }
        self.kept[position] = Some(token);
        Ok(())
    }

    #[cold]
    fn pass_over(&mut self, container: Container) -> Result<()> {
        self.decoder.inside(|decoder| {
            while if container == Container::Map {
                decoder.source.next_name()?.is_some()
            } else {
                decoder.source.next_element()?
            } {
                decoder.source.skip()?;
            }
            Ok(())
        })
    }

    fn other_attribute(&mut self, name: Cow<'de, str>, meaning: Option<Meaning>) -> Result<Option<u16>> {
        match meaning {
            Some(Meaning::Aliased(field)) => {
                self.named.push(field);
                return Ok(Some(field));
            }
            Some(Meaning::Alias(field)) if self.is_preferred(field, &name)? => {
                self.named.push(field);
                self.decoder.irregular = true;
                return Ok(Some(field));
            }
            None if self.model.flattens => {
                let value = self.decoder.value().map_err(|error| error.within(&name))?;
                self.rest.get_or_insert_default().insert(name.into_owned(), value);
            }
            _ => self.decoder.source.skip()?,
        }
        Ok(None)
    }

    /// Whether a field is read from `alias`. Attributes come in any order, so its own name counts first wherever it
    /// stands, and then its aliases as they are declared.
    #[cold]
    fn is_preferred(&mut self, field: u16, alias: &str) -> Result<bool> {
        let slot = &self.model.fields[usize::from(field)];
        let is_kept = |at: usize| self.kept[at].is_some() || self.gathered(self.model.fields.len() + at).is_some();
        let earlier = || slot.def.aliases.iter().take_while(|&&other| other != alias);
        let is_better = |name: &str| name == slot.attribute || earlier().any(|&other| other == name);
        Ok(!(self.named.contains(&field)
            || slot.kept.is_some_and(is_kept)
            || self.decoder.source.has_later(&is_better)?))
    }

    /// Reads the attribute that is due.
    #[inline]
    pub fn value<T>(&mut self, decode: impl FnOnce(&mut Decoder<S>) -> Result<T>) -> Result<T> {
        self.value_of(self.due, decode)
    }

    #[inline(always)]
    fn value_of<T>(&mut self, field: usize, decode: impl FnOnce(&mut Decoder<S>) -> Result<T>) -> Result<T> {
        let slot = &self.model.fields[field];
        self.decoder.time = slot.time;
        decode(&mut self.decoder).map_err(|error| error.within(slot.attribute))
    }

    /// At the end of the row, makes a field's attribute the one that is due, if it was gathered.
    #[inline(always)]
    pub fn recall_field(&mut self, field: usize) -> bool {
        self.due = field;
        self.recall(field)
    }

    /// The value of a field's attribute, at the end of the row: gathered, or else `read` on the way.
    #[inline(always)]
    pub fn found<T>(
        &mut self,
        field: usize,
        read: Option<T>,
        decode: fn(&mut Decoder<S>) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.recall(field) { self.value_of(field, decode).map(Some) } else { Ok(read) }
    }

    /// Passes over the attribute that is due.
    pub fn skip(&mut self) -> Result<()> {
        self.decoder.source.skip()
    }

    /// Passes over every attribute that is left.
    pub(crate) fn pass(&mut self) -> Result<()> {
        while self.next_field()?.is_some() {
            self.skip()?;
        }
        Ok(())
    }

    /// The value of a field that is in no key: as `found`, or what its absence means.
    #[inline(always)]
    pub fn finish<T: 'static>(
        &mut self,
        field: usize,
        found: Option<T>,
        omitted: impl FnOnce() -> Option<T>,
    ) -> Result<T> {
        match found {
            Some(value) => Ok(value),
            None => self.model.absent(field, omitted),
        }
    }

    /// The value of a flattened field.
    pub fn flattened<T: DeserializeOwned>(&mut self, field: usize) -> Result<T> {
        let name = self.model.def.fields[field].name;
        flatten::read(self.rest.get_or_insert_default())
            .map_err(|error| error.prefixed(format_args!("in the flattened `{name}`")))
    }
}
