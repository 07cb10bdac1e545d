//! Batch writes of any size, and what batch reads share with them. Their requests are written straight to JSON.

mod chunk;
mod report;
mod write;

pub use report::{BatchEntry, BatchReport, Unfinished};
pub use write::{Batch, BatchWrite};

use crate::codec::{Encoder, JsonSink, Sink};
use crate::error::Result;
use crate::key::ItemKey;
use crate::schema::TableDef;

/// The requests of a batch that are under way at once, unless the caller says otherwise.
pub(super) const CONCURRENCY: usize = 64;

/// Starts the body of a batch request, up to the table's entry.
pub(super) fn open_body(table: &str, capacity: usize) -> Vec<u8> {
    let mut body = Vec::with_capacity(capacity + table.len() + 128);
    body.extend_from_slice(br#"{"RequestItems":{"#);
    JsonSink::new(&mut body).name(table);
    body
}

/// Appends a key as one JSON object.
pub(super) fn write_key(table: &TableDef, key: &ItemKey, out: &mut Vec<u8>) -> Result<()> {
    JsonSink::new(out).start("{");
    let mut encoder = Encoder::new(JsonSink::new(out));
    for (attribute, value) in table.primary_key().zip(key.values()) {
        encoder.attribute(attribute.name, |out| out.key(value))?;
    }
    out.push(b'}');
    Ok(())
}
