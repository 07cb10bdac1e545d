//! Turning a record, wherever it came from, into an event.

use std::time::SystemTime;

use super::{Change, Event};
use crate::error::{Error, ErrorKind, Result};
use crate::key::ItemKey;
use crate::model::{Identity, Model, Outcome, Reader, Rows, Table};

/// The principal of a deletion by TTL.
pub(super) const TTL_PRINCIPAL: &str = "dynamodb.amazonaws.com";

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Insert,
    Modify,
    Remove,
}

impl Operation {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "INSERT" => Some(Self::Insert),
            "MODIFY" => Some(Self::Modify),
            "REMOVE" => Some(Self::Remove),
            _ => None,
        }
    }
}

/// What a record holds. Any of it may be missing.
pub(super) struct Record<V> {
    pub(super) operation: Option<Operation>,
    pub(super) by_ttl: bool,
    pub(super) sequence_number: Option<String>,
    pub(super) time: Option<SystemTime>,
    pub(super) key: Option<ItemKey>,
    /// The old image and the new.
    pub(super) images: [Option<Outcome<V>>; 2],
}

struct SequenceNumber(String);

impl Error {
    /// For a stream record that does not decode, its sequence number, if it has one.
    pub fn sequence_number(&self) -> Option<&str> {
        self.attachment::<SequenceNumber>().map(|number| &*number.0)
    }
}

/// An error in reading records, whatever found it.
pub(super) fn unreadable(error: Error) -> Error {
    error.with_kind(ErrorKind::InvalidItem).during("events")
}

fn lacks(what: &str) -> Error {
    Error::item(format!("the stream record has no {what}"))
}

impl<V: Rows> Record<V> {
    /// `None` if the record is not of an entity that `readers` read.
    pub(super) fn into_event(mut self, readers: &[Reader<V>]) -> Option<Result<Event<V>>> {
        let change = self.change(readers).transpose()?;
        Some(match (change, self.key, self.sequence_number) {
            (Ok(change), Some(key), Some(sequence_number)) => {
                Ok(Event { sequence_number, time: self.time, key, change })
            }
            (change, key, number) => {
                let error = key.iter().fold(change.err().unwrap_or_else(|| lacks("`SequenceNumber`")), Error::at);
                Err(number.map(SequenceNumber).into_iter().fold(unreadable(error), Error::attach))
            }
        })
    }

    fn change(&mut self, readers: &[Reader<V>]) -> Result<Option<Change<V>>> {
        let key = self.key.as_ref().ok_or_else(|| lacks("`Keys` that are this table's"))?;
        let operation = self.operation.ok_or_else(|| lacks("`eventName` of INSERT, MODIFY or REMOVE"))?;
        let is_foreign = |image: &Option<Outcome<V>>| matches!(image, Some(Outcome::Skipped));
        let [was_foreign, is_foreign] = self.images.each_ref().map(is_foreign);
        let [old, new] = std::mem::take(&mut self.images).map(|image| match image {
            Some(Outcome::Found(value, _)) => Ok(Some(value)),
            Some(Outcome::Invalid(error)) => Err(error),
            _ => Ok(None),
        });
        let (new, old) = (new?, old.map_err(|error| error.prefixed("in the old image"))?);
        if old.is_none() && new.is_none() && (was_foreign || is_foreign || !is_wanted(key, readers)?) {
            return Ok(None);
        }
        // Where entities share keys, one can take the place of another.
        Ok(Some(match operation {
            Operation::Insert => Change::Insert { new },
            Operation::Modify if was_foreign => Change::Insert { new },
            Operation::Modify if is_foreign => Change::Remove { old },
            Operation::Modify => Change::Modify { old, new },
            Operation::Remove if self.by_ttl => Change::Expire { old },
            Operation::Remove => Change::Remove { old },
        }))
    }
}

/// Whether a record that has no image is of a wanted entity. With no type attribute to go by, a shared key counts.
fn is_wanted<V: Rows>(key: &ItemKey, readers: &[Reader<V>]) -> Result<bool> {
    let fits = |model: &Model| model.parse_key(key).is_ok();
    if readers.iter().any(|reader| fits(reader.model)) {
        return Ok(true);
    } else if !V::Table::MODELS.iter().any(|model| fits(model())) {
        let item = key.to_item(V::Table::DEF);
        let identity = Identity::of_item(V::Table::DEF, &item);
        readers.iter().try_for_each(|reader| identity.check_foreign(reader.model))?;
    }
    Ok(false)
}
