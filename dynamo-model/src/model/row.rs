//! Reading one item as an entity.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use smallvec::{SmallVec, smallvec};

use super::entity_key::{KeyParts, misfit, parse_keys};
use super::identity::describe;
use super::names::Meaning;
use super::{KeyField, Model, Overrides};
use crate::codec::{Container, Decoder, Gathered, Gatherer, Item, Source, Token, flatten, scalar};
use crate::error::{Error, ErrorKind, Result};
use crate::key::{KeyRef, Part, PartTest, Piece, Span, number};
use crate::schema::{Role, Shape};

/// What generated code reads an entity from. One serves every row of a page.
pub struct Row<'de, S> {
    pub(crate) decoder: Decoder<S>,
    pub(crate) model: &'static Model,
    /// The values of [`Model::kept`].
    kept: SmallVec<[Option<Token<'de>>; 6]>,
    /// Where the parts of the table's keys lie.
    spans: SmallVec<[Span; 8]>,
    /// The values that were passed to be read later, for a source that can; and a bit for each that is still to be.
    gathered: Option<Box<[Gathered; Gatherer::SLOTS]>>,
    waiting: u128,
    /// Whether the end of the row has been reached.
    ended: bool,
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

/// Attached to the error of an item whose attributes contradict its primary key.
pub(crate) struct Contradiction;

/// What an item says of a field, outside an ordinary attribute.
enum Found<'a> {
    Nothing,
    Null,
    Value(Part<'a>),
}

impl<'de, S: Source<'de>> Row<'de, S> {
    #[inline]
    pub(crate) fn new(model: &'static Model, source: S) -> Self {
        Self {
            decoder: Decoder::new(source),
            model,
            kept: model.kept.iter().map(|_| None).collect(),
            spans: smallvec![(0, 0); model.span_starts[model.primary]],
            gathered: None,
            waiting: 0,
            ended: false,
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
        self.gathered.get_or_insert_with(|| Box::new([Gathered::default(); Gatherer::SLOTS]));
        (self.waiting, self.ended) = (0, false);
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

    /// The next attribute that is a field. Its value must then be read or skipped.
    #[inline(always)]
    pub fn next_field(&mut self) -> Result<Option<usize>> {
        if !self.ended && self.next_in_source()? {
            return Ok(Some(self.due));
        }
        Ok(self.recall().map(|slot| {
            self.due = slot - self.model.kept.len();
            self.due
        }))
    }

    /// Makes the first gathered value that is waiting the one that is due, and gives its slot.
    #[inline(always)]
    fn recall(&mut self) -> Option<usize> {
        let slot = self.waiting.trailing_zeros() as usize;
        self.decoder.source.recall(*self.gathered.as_ref()?.get(slot)?);
        self.waiting &= self.waiting - 1;
        Some(slot)
    }

    /// Goes on to the next field that cannot be gathered. False at the end of the row.
    fn next_in_source(&mut self) -> Result<bool> {
        loop {
            if let Some(gathered) = &mut self.gathered {
                self.waiting |= self.decoder.source.gather(&self.model.gatherer, gathered);
            }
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
                return Ok(true);
            }
        }
        self.ended = true;
        while (self.waiting.trailing_zeros() as usize) < self.kept.len()
            && let Some(position) = self.recall()
        {
            self.keep(position)?;
        }
        self.check_identity().map(|()| false)
    }

    #[inline(always)]
    fn keep(&mut self, position: usize) -> Result<()> {
        if let Some(text) = self.decoder.source.plain(b'S') {
            self.kept[position] = Some(Token::Text(Cow::Borrowed(text)));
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
        let is_kept = |at: usize| self.kept[at].is_some() || self.waiting.unbounded_shr(at as u32) & 1 == 1;
        let earlier = || slot.def.aliases.iter().take_while(|&&other| other != alias);
        let is_better = |name: &str| name == slot.attribute || earlier().any(|&other| other == name);
        Ok(!(self.named.contains(&field)
            || slot.kept.is_some_and(is_kept)
            || self.decoder.source.has_later(&is_better)?))
    }

    /// Splits the table's keys, and checks the type attribute.
    fn check_identity(&mut self) -> Result<()> {
        let model = self.model;
        for (position, pattern) in model.table_keys().iter().enumerate() {
            let spans = &mut self.spans[model.span_starts[position]..];
            if !self.kept[position].as_ref().and_then(Token::as_key).is_some_and(|key| pattern.split(key, spans)) {
                return Err(self.bad_key(position));
            }
        }
        let Some(position) = model.kept_type else { return Ok(()) };
        match &self.kept[position] {
            Some(Token::Text(name)) if Some(&**name) == model.def.type_name => Ok(()),
            None if !model.def.shared_keys => Ok(()),
            _ => Err(Error::item(format!("expected `{}`", model.def.type_name.unwrap_or_default()))
                .within(model.kept[position])),
        }
    }

    #[cold]
    fn bad_key(&self, position: usize) -> Error {
        match self.kept[position] {
            None => Error::item("it is missing").within(self.model.kept[position]),
            Some(_) => misfit(&self.model.keys[position]).with_kind(ErrorKind::InvalidItem),
        }
    }

    /// Reads the attribute that is due.
    #[inline(always)]
    pub fn value<T>(&mut self, decode: impl FnOnce(&mut Decoder<S>) -> Result<T>) -> Result<T> {
        let slot = &self.model.fields[self.due];
        self.decoder.time = slot.time;
        decode(&mut self.decoder).map_err(|error| error.within(slot.attribute))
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
        found.map_or_else(|| self.model.absent(field, omitted), Ok)
    }

    /// The value of a flattened field.
    pub fn flattened<T: DeserializeOwned>(&mut self, field: usize) -> Result<T> {
        let name = self.model.def.fields[field].name;
        flatten::read(self.rest.get_or_insert_default())
            .map_err(|error| error.prefixed(format_args!("in the flattened `{name}`")))
    }

    #[inline(always)]
    pub(super) fn resolve<T: KeyField>(&mut self, field: usize, found: Option<T>) -> Result<T> {
        // Nearly always, text or digits stand once in the table's keys, as they are, and the query has settled them.
        let slot = &self.model.fields[field];
        let part = match (T::PART.shape, self.sole_text(field)) {
            (Shape::Text | Shape::Words { .. }, Some((piece, text))) if piece.reads_as_it_is(text) => {
                Part::Text(Cow::Borrowed(text))
            }
            (Shape::Integer { .. }, Some((piece, text))) if piece.is_padded() => {
                match number::digits(text.as_bytes()) {
                    Some(value) => Part::Integer(value.into()),
                    None => return self.resolve_any(field, found),
                }
            }
            _ => return self.resolve_any(field, found),
        };
        let found = match found {
            None if !slot.def.has_attribute() => T::from_part(Some(part.borrowed())),
            found => found,
        };
        if found.as_ref().is_some_and(|value| value.to_part().is_some_and(|own| own == part)) {
            self.checked += 1;
            return found.ok_or_else(|| self.contradiction(field, false));
        }
        self.resolve_any(field, found.filter(|_| slot.def.has_attribute()))
    }

    /// The stored text of a field that stands once in the table's keys, and that the query does not test.
    #[inline(always)]
    fn sole_text(&self, field: usize) -> Option<(&'static Piece, &str)> {
        let model = self.model;
        let slot = &model.fields[field];
        let &(key, position) = slot.homes.first().filter(|_| slot.primary_homes == 1)?;
        let (Some(Token::Text(text)), (start, end)) = (&self.kept[key], self.spans[model.span_starts[key] + position])
        else {
            return None;
        };
        let is_tested = self.tests.iter().any(|test| test.0 == field);
        Some((&model.keys[key].pieces[position], text.get(start..end).filter(|_| !is_tested)?))
    }

    #[inline(never)]
    fn resolve_any<T: KeyField>(&mut self, field: usize, found: Option<T>) -> Result<T> {
        let slot = &self.model.fields[field];
        self.decoder.irregular |=
            found.is_none() && slot.kept.is_none() && slot.primary_homes > 0 && slot.def.has_attribute();
        let value = if slot.primary_homes > 0 {
            self.checked += 1;
            let part = self.primary_part(field)?;
            let from_key = found.is_none();
            match found.or_else(|| T::from_part(Some(part.borrowed()))) {
                Some(value) if value.to_part().is_some_and(|own| own == part) => value,
                _ => return Err(self.contradiction(field, from_key)),
            }
        } else {
            match found {
                Some(value) if slot.kept.is_none_or(|position| self.kept[position].is_none()) => value,
                _ => self.recover(field)?,
            }
        };
        if !self.tests.is_empty() {
            self.test(field, value.to_part());
        }
        Ok(value)
    }

    /// The value of a field that is not in the table's keys, and was not found as an ordinary attribute.
    fn recover<T: KeyField>(&mut self, field: usize) -> Result<T> {
        let model = self.model;
        let mut irregular = false;
        let value = match self.index_part(field, &mut irregular)? {
            Found::Nothing => Some(model.absent(field, || T::from_part(None))?),
            Found::Null => T::from_part(None),
            Found::Value(part) => T::from_part(Some(part)),
        };
        self.decoder.irregular |= irregular;
        value.ok_or_else(|| scalar::misfit(T::PART.shape).within(model.label(field)))
    }

    /// Checks a computed part of the primary key against the fields that it comes from.
    pub fn check_computed(&mut self, field: usize, value: Option<Part<'_>>) -> Result<()> {
        if self.model.fields[field].primary_homes > 0 {
            self.checked += 1;
            if value != Some(self.primary_part(field)?) {
                return Err(self.contradiction(field, false));
            }
        }
        self.test(field, value);
        Ok(())
    }

    #[cold]
    fn contradiction(&self, field: usize, from_key: bool) -> Error {
        let slot = &self.model.fields[field];
        let key = slot.homes[0].0;
        let name = self.model.kept[key];
        match slot.def.role {
            _ if from_key => return self.bad_key(key),
            Role::Computed(_) => {
                Error::item(format!("`{}`, computed from the attributes, contradicts it", slot.def.name)).within(name)
            }
            _ => Error::item(format!("it contradicts the key `{name}`")).within(slot.attribute),
        }
        .attach(Contradiction)
    }

    pub(super) fn key(&self, position: usize) -> Option<KeyRef<'_>> {
        self.kept[position].as_ref()?.as_key()
    }

    #[inline(always)]
    fn primary_part(&self, field: usize) -> Result<Part<'_>> {
        let model = self.model;
        let slot = &model.fields[field];
        let read = |(key, position): (usize, usize)| {
            model.keys[key].read(self.key(key)?, position, self.spans[model.span_starts[key] + position])
        };
        let part = read(slot.homes[0]).ok_or_else(|| self.bad_key(slot.homes[0].0))?;
        match slot.homes[1..slot.primary_homes].iter().find(|&&home| read(home).as_ref() != Some(&part)) {
            Some(&(key, _)) => Err(self.bad_key(key)),
            None => Ok(part),
        }
    }

    fn index_part(&self, field: usize, irregular: &mut bool) -> Result<Found<'_>> {
        let slot = &self.model.fields[field];
        if let Some((_, part)) = self.overrides.iter().find(|(overridden, _)| *overridden == field) {
            return Ok(part.as_ref().map_or(Found::Null, |part| Found::Value(part.borrowed())));
        }
        if let (Some(token), Some(part)) = (slot.kept.and_then(|position| self.kept[position].as_ref()), slot.def.part)
        {
            let token = match token {
                Token::Null => return Ok(Found::Null),
                Token::Text(text) => Token::Text(Cow::Borrowed(text)),
                Token::Number(digits) => Token::Number(Cow::Borrowed(digits)),
                other => other.clone(),
            };
            return scalar::read(token, part.shape, slot.time, irregular)
                .map(Found::Value)
                .map_err(|error| error.within(slot.attribute));
        }
        let mut unreadable = None;
        for &(position, place) in &slot.homes {
            let Some(key) = self.key(position) else { continue };
            *irregular |= slot.def.has_attribute();
            let pattern = &self.model.keys[position];
            let mut spans: SmallVec<[Span; 8]> = smallvec![(0, 0); pattern.pieces.len()];
            if let Some(part) = pattern.split(key, &mut spans).then(|| pattern.read(key, place, spans[place])).flatten()
            {
                return Ok(Found::Value(part));
            }
            unreadable = Some(position);
        }
        // To read the only copy of a value as `None` would lose it at the next write.
        unreadable
            .filter(|_| !slot.def.has_attribute())
            .map_or(Ok(Found::Nothing), |position| Err(self.bad_key(position)))
    }

    #[inline]
    fn test(&mut self, field: usize, value: Option<Part<'_>>) {
        for (_, test, made) in self.tests.iter_mut().filter(|test| test.0 == field) {
            *made = true;
            self.unwanted |= !value.as_ref().is_some_and(|value| test.accepts(value));
        }
    }

    /// Makes the tests of fields that were not decoded, on the keys.
    fn test_keys(&mut self) -> Result<()> {
        for (field, test, _) in self.tests.iter().filter(|test| !test.2) {
            let found = match self.model.fields[*field].primary_homes {
                0 => self.index_part(*field, &mut false)?,
                _ => Found::Value(self.primary_part(*field)?),
            };
            if matches!(&found, Found::Value(part) if !test.accepts(part)) {
                drop(found);
                self.unwanted = true;
                break;
            }
        }
        Ok(())
    }

    /// The parts of the table's keys, once every attribute has been passed.
    pub(crate) fn key_parts(&self) -> Result<KeyParts<'_>> {
        let keys: SmallVec<[KeyRef<'_>; 2]> =
            (0..self.model.primary).map_while(|position| self.key(position)).collect();
        parse_keys(self.model.table_keys(), &keys).map_err(|error| error.with_kind(ErrorKind::InvalidItem))
    }

    /// The digits of the row's TTL.
    #[inline]
    pub(super) fn expiry(&self) -> Option<&str> {
        match self.kept[self.model.kept_ttl?].as_ref()? {
            Token::Number(digits) => Some(digits),
            _ => None,
        }
    }
}
