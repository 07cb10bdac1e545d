//! A row's keys: checking its attributes against them, and taking fields from them.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use super::Row;
use crate::codec::{Source, Token, scalar};
use crate::error::{Error, ErrorKind, Result};
use crate::key::{KeyRef, Part, Piece, Span, number};
use crate::model::KeyField;
use crate::model::entity_key::{KeyParts, misfit, parse_keys};
use crate::schema::{Role, Shape};

/// Attached to the error of an item whose attributes contradict its primary key.
pub(crate) struct Contradiction;

/// What an item says of a field, outside an ordinary attribute.
enum Found<'a> {
    Nothing,
    Null,
    Value(Part<'a>),
}

impl<'de, S: Source<'de>> Row<'de, S> {
    /// Splits the table's keys, and checks the type attribute.
    pub(super) fn check_identity(&mut self) -> Result<()> {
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

    #[inline(always)]
    pub(in crate::model) fn resolve<T: KeyField>(&mut self, field: usize, found: Option<T>) -> Result<T> {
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

    pub(in crate::model) fn key(&self, position: usize) -> Option<KeyRef<'_>> {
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
    pub(super) fn test_keys(&mut self) -> Result<()> {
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
    pub(in crate::model) fn expiry(&self) -> Option<&str> {
        match self.kept[self.model.kept_ttl?].as_ref()? {
            Token::Number(digits) => Some(digits),
            _ => None,
        }
    }
}
