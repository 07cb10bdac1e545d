//! Up to 25 writes, sent until all are processed.

use std::ops::Range;

use super::open_body;
use crate::codec::{JsonSink, Source};
use crate::error::{Error, ErrorKind, Result};
use crate::key::ItemKey;
use crate::model::Identity;
use crate::schema::{TableDef, limits};
use crate::wire::{Backoff, Call, Reply, Request, Resend};

/// A chunk is closed with this much room left for its last entry, whose JSON is longer than its 400 KB.
const ROOM: usize = 4 * 1024 * 1024;

pub(super) struct Entry<T> {
    pub(super) value: T,
    pub(super) position: usize,
    pub(super) key: ItemKey,
    pub(super) hash: u64,
    /// Its JSON in the chunk's buffer. It is empty once a later entry has the same key, whose fate it then shares.
    json: Range<usize>,
}

pub(super) struct Chunk<T> {
    /// The entries that are not known to be written.
    pub(super) entries: Vec<Entry<T>>,
    pub(super) buffer: Vec<u8>,
    /// Whether a lost request may have written them.
    pub(super) unsure: bool,
}

impl<T> Chunk<T> {
    pub(super) fn new() -> Self {
        Self { entries: Vec::new(), buffer: Vec::new(), unsure: false }
    }

    pub(super) fn is_full(&self) -> bool {
        self.entries.len() == limits::BATCH_WRITE || self.buffer.len() > limits::REQUEST_BYTES - ROOM
    }

    /// Adds an entry whose JSON has been appended to the buffer from `start`.
    pub(super) fn push(&mut self, value: T, position: usize, key: ItemKey, hash: u64, start: usize) {
        if self.entries.is_empty() {
            self.entries.reserve(limits::BATCH_WRITE);
            self.buffer.reserve(self.buffer.len().min(2048) * (limits::BATCH_WRITE + 2));
        }
        self.entries
            .iter_mut()
            .filter(|earlier| earlier.hash == hash && earlier.key == key)
            .for_each(|earlier| earlier.json = 0..0);
        self.entries.push(Entry { value, position, key, hash, json: start..self.buffer.len() });
    }

    pub(super) fn request(&self, table: &str) -> Request {
        let mut body = open_body(table, self.buffer.len() + self.entries.len());
        body.push(b'[');
        for entry in self.entries.iter().filter(|entry| !entry.json.is_empty()) {
            JsonSink::new(&mut body).start("");
            body.extend_from_slice(&self.buffer[entry.json.clone()]);
        }
        body.extend_from_slice(b"]}}");
        Request::BatchWriteItem { table: table.into(), body }
    }

    /// Sends it until no entry is left, or gives up with those that are.
    pub(super) async fn send(&mut self, call: &Call, table: &TableDef) -> Result<()> {
        let mut backoff = Backoff::new(&call.connection);
        loop {
            let refusal = match call.send(self.request(&call.connection.table), Resend::Safe).await {
                Ok(reply) => {
                    let before = self.entries.len();
                    self.unsure |= reply.unsure;
                    self.keep_unprocessed(call, table, &reply).inspect_err(|_| self.unsure = true)?;
                    if self.entries.is_empty() {
                        return Ok(());
                    } else if self.entries.len() < before {
                        backoff.progressed();
                    }
                    Error::new(ErrorKind::Throttled, "DynamoDB kept leaving writes unprocessed")
                }
                Err(failure) => {
                    self.unsure |= failure.unsure;
                    if failure.passing().is_none() {
                        return Err(failure.error);
                    }
                    failure.error
                }
            };
            if !backoff.wait().await {
                return Err(refusal);
            }
        }
    }

    fn keep_unprocessed(&mut self, call: &Call, table: &TableDef, reply: &Reply) -> Result<()> {
        let mut keys = Vec::new();
        call.walk(reply, |name, json| {
            if name != "UnprocessedItems" {
                return Ok(false);
            }
            // A table, its writes, each write's kind, and that kind's item or key.
            json.members(|_, json| {
                json.elements(|json| {
                    json.members(|_, json| match json.peek() {
                        Some(b'n') => json.skip(),
                        _ => json.members(|_, json| {
                            Identity::of_json(table, *json)
                                .map(|row| keys.push(row.key(table)))
                                .and_then(|()| json.skip())
                        }),
                    })
                })
            })
            .map(|()| true)
        })?;
        if !keys.iter().all(|key| self.entries.iter().any(|entry| Some(&entry.key) == key.as_ref())) {
            return Err(Error::new(ErrorKind::Service, "the reply holds a key that was not sent"));
        }
        self.entries.retain(|entry| keys.iter().flatten().any(|key| *key == entry.key));
        Ok(())
    }
}
