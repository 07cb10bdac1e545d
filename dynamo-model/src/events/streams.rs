//! The records of the SDK for DynamoDB Streams.
//!
//! That SDK has an `AttributeValue` of its own. An image is written as DynamoDB JSON into one buffer that every
//! image reuses, and read like the row of a query, so no map is built and the records stay the caller's.

use std::collections::HashMap;
use std::time::SystemTime;

use aws_sdk_dynamodbstreams::types::{self, AttributeValue};

use super::Event;
use super::record::{Operation, Record, TTL_PRINCIPAL};
use crate::codec::{Container, JsonSink, JsonSource, Sink};
use crate::error::{Error, Result};
use crate::key::{ItemKey, KeyRef};
use crate::model::{Outcome, Reader, RowReader, Rows, Table};
use crate::schema::{KeyAttribute, KeyType, TableDef};

type Image = HashMap<String, AttributeValue>;

/// Reads the records that `GetRecords` gives. The events are in the order of their records.
///
/// # Errors
/// `InvalidItem` in the place of a record that does not decode, with its [`sequence_number`](Error::sequence_number).
pub fn from_records<'a, V: Rows>(records: impl IntoIterator<Item = &'a types::Record>) -> Vec<Result<Event<V>>> {
    let (readers, mut buffer) = (V::readers(), Vec::new());
    let events = records.into_iter().filter_map(|record| {
        let body = record.dynamodb();
        let mut read = |image: Option<&Image>| {
            image.map(|image| read_image(image, &readers, &mut buffer).unwrap_or_else(Outcome::Invalid))
        };
        let record = Record {
            operation: record.event_name().and_then(|name| Operation::named(name.as_str())),
            // Only a deletion by TTL has an identity, and dynoxide's reaches this SDK with no principal.
            by_ttl: record.user_identity().is_some_and(|user| user.principal_id().is_none_or(|id| id == TTL_PRINCIPAL)),
            sequence_number: body.and_then(|body| body.sequence_number.clone()),
            time: body.and_then(|body| SystemTime::try_from(body.approximate_creation_date_time?).ok()),
            key: body.and_then(|body| read_key(V::Table::DEF, body.keys()?)),
            images: [read(body.and_then(|body| body.old_image())), read(body.and_then(|body| body.new_image()))],
        };
        record.into_event(&readers)
    });
    events.collect()
}

fn read_key(table: &TableDef, keys: &Image) -> Option<ItemKey> {
    let value = |key: KeyAttribute| match keys.get(key.name)? {
        AttributeValue::S(text) => Some(KeyRef::Text(text).to_value()),
        AttributeValue::N(digits) => Some(KeyRef::Number(digits).to_value()),
        AttributeValue::B(bytes) => Some(KeyRef::Binary(bytes.as_ref()).to_value()),
        _ => None,
    };
    Some(ItemKey { pk: value(table.pk)?, sk: table.sk.map_or(Some(None), |sk| value(sk).map(Some))? })
}

fn read_image<V>(image: &Image, readers: &[Reader<V>], buffer: &mut Vec<u8>) -> Result<Outcome<V>> {
    buffer.clear();
    buffer.push(b'{');
    write_entries(image, &mut JsonSink::new(buffer))?;
    buffer.push(b'}');
    RowReader::new(readers, None).read(&mut JsonSource::new(buffer)?)
}

fn write_entries(entries: &Image, out: &mut JsonSink<'_>) -> Result<()> {
    entries.iter().try_for_each(|(name, value)| {
        out.name(name);
        write_value(value, out).map_err(|error| error.within(name))
    })
}

fn write_value(value: &AttributeValue, out: &mut JsonSink<'_>) -> Result<()> {
    match value {
        AttributeValue::S(text) => out.text(text),
        AttributeValue::N(digits) => write_number(digits, out)?,
        AttributeValue::B(bytes) => out.binary(bytes.as_ref()),
        AttributeValue::Bool(value) => out.boolean(*value),
        AttributeValue::Null(_) => out.null(),
        AttributeValue::M(map) => write_each(Container::Map, [map], out, write_entries)?,
        AttributeValue::L(list) => write_each(Container::List, list, out, write_value)?,
        AttributeValue::Ss(set) => write_each(Container::Set(KeyType::Text), set, out, |text, out| {
            out.text(text);
            Ok(())
        })?,
        AttributeValue::Ns(set) => {
            write_each(Container::Set(KeyType::Number), set.iter().map(String::as_str), out, write_number)?
        }
        AttributeValue::Bs(set) => write_each(Container::Set(KeyType::Binary), set, out, |bytes, out| {
            out.binary(bytes.as_ref());
            Ok(())
        })?,
        _ => return Err(Error::item("the value has a type that this SDK does not know")),
    }
    Ok(())
}

/// The sink does not escape a number, so one with other characters could change the JSON around it.
fn write_number(digits: &str, out: &mut JsonSink<'_>) -> Result<()> {
    if !digits.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) {
        return Err(Error::item("it is not a number"));
    }
    out.number(digits);
    Ok(())
}

fn write_each<'a, T>(
    container: Container,
    contents: impl IntoIterator<Item = T>,
    out: &mut JsonSink<'a>,
    write: impl Fn(T, &mut JsonSink<'a>) -> Result<()>,
) -> Result<()> {
    out.open(container);
    contents.into_iter().try_for_each(|value| write(value, out))?;
    out.close(container);
    Ok(())
}
