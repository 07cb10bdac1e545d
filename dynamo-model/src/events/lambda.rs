//! The JSON with which Lambda invokes a function on a DynamoDB stream.

use std::time::{Duration, UNIX_EPOCH};

use super::Event;
use super::record::{Operation, Record, TTL_PRINCIPAL, unreadable};
use crate::codec::{JsonSource, Source};
use crate::error::{Error, Result};
use crate::model::{Identity, Outcome, RowReader, Rows, Table};

/// Reads the payload of a Lambda invocation, `{"Records": [..]}`, straight from its bytes. The events are in the
/// order of their records.
///
/// # Errors
/// `InvalidItem` for the whole if it is not such JSON. `InvalidItem` in the place of a record that does not decode,
/// with its [`sequence_number`](Error::sequence_number).
pub fn from_lambda<V: Rows>(payload: &[u8]) -> Result<Vec<Result<Event<V>>>> {
    read_payload(payload).map_err(unreadable)
}

fn read_payload<V: Rows>(payload: &[u8]) -> Result<Vec<Result<Event<V>>>> {
    let readers = V::readers();
    let mut rows = RowReader::new(&readers, None);
    let mut events = None;
    let mut json = JsonSource::new(payload)?;
    present_members(&mut json, |name, json| {
        if name != "Records" {
            return json.skip();
        }
        let events = events.get_or_insert_with(Vec::new);
        json.elements(|json| {
            let record = contained(json, |json| read_record(json, &mut rows))?;
            events
                .extend(record.map_or_else(|error| Some(Err(unreadable(error))), |record| record.into_event(&readers)));
            Ok(())
        })
    })?;
    json.finish()?;
    events.ok_or_else(|| Error::item("the payload has no `Records`, so it is not from a stream"))
}

fn read_record<'de, V: Rows>(json: &mut JsonSource<'de>, rows: &mut RowReader<'_, 'de, V>) -> Result<Record<V>> {
    let mut record =
        Record { operation: None, by_ttl: false, sequence_number: None, time: None, key: None, images: [None, None] };
    present_members(json, |name, json| match name {
        "eventName" => json.string().map(|name| record.operation = Operation::named(&name)),
        "dynamodb" => present_members(json, |name, json| read_member(name, json, rows, &mut record)),
        "userIdentity" => present_members(json, |name, json| match name {
            "principalId" | "PrincipalId" => json.string().map(|principal| record.by_ttl = principal == TTL_PRINCIPAL),
            _ => json.skip(),
        }),
        _ => json.skip(),
    })?;
    Ok(record)
}

/// Reads one member of a record's `dynamodb`.
fn read_member<'de, V: Rows>(
    name: &str,
    json: &mut JsonSource<'de>,
    rows: &mut RowReader<'_, 'de, V>,
    record: &mut Record<V>,
) -> Result<()> {
    match name {
        "SequenceNumber" => record.sequence_number = Some(json.string()?.into_owned()),
        "ApproximateCreationDateTime" => {
            let seconds = contained(json, JsonSource::word)?.ok().and_then(|word| word.parse().ok());
            record.time =
                seconds.and_then(|seconds| UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(seconds).ok()?));
        }
        "Keys" => {
            record.key = Identity::of_json(V::Table::DEF, *json).ok().and_then(|identity| identity.key(V::Table::DEF));
            json.skip()?;
        }
        // Libraries that parse a payload and write it again put `{}` for an image that it lacks.
        "OldImage" | "NewImage" if json.take_empty_object() => {}
        "OldImage" | "NewImage" => {
            let image = contained(json, |json| rows.read(json))?.unwrap_or_else(Outcome::Invalid);
            record.images[usize::from(name == "NewImage")] = Some(image);
        }
        _ => json.skip()?,
    }
    Ok(())
}

/// Reads the members of an object, but for those that are `null`.
fn present_members<'de>(
    json: &mut JsonSource<'de>,
    mut read: impl FnMut(&str, &mut JsonSource<'de>) -> Result<()>,
) -> Result<()> {
    json.members(|name, json| if json.peek() == Some(b'n') { json.skip() } else { read(name, json) })
}

/// Reads a value, and goes past it even if `read` fails. The outer error means that the JSON itself is broken.
fn contained<'de, T>(
    json: &mut JsonSource<'de>,
    read: impl FnOnce(&mut JsonSource<'de>) -> Result<T>,
) -> Result<Result<T>> {
    let start = *json;
    let value = read(json);
    if value.is_err() {
        *json = start;
        json.skip()?;
    }
    Ok(value)
}
