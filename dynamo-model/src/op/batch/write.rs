//! Writing many items.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::future::poll_fn;
use std::hash::BuildHasher;
use std::marker::PhantomData;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use foldhash::fast::RandomState;
use futures_util::future::BoxFuture;
use futures_util::stream::{FuturesUnordered, Stream, StreamExt};

use super::chunk::Chunk;
use super::{BatchEntry, BatchReport, CONCURRENCY, Unfinished, write_key};
use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::key::ItemKey;
use crate::model::{Batchable, Entity, Locate, Mode, Table, encode_json};
use crate::schema::{Role, TableDef};
use crate::wire::{Call, Connection, Request};

/// Appends one write as JSON, and gives its key.
type Encode<W> = fn(&W, &Connection, &mut Vec<u8>) -> Result<ItemKey>;

fn encode_put<W: Locate + Borrow<W::Entity>>(
    entity: &W,
    connection: &Connection,
    out: &mut Vec<u8>,
) -> Result<ItemKey> {
    let model = W::Entity::model();
    let stamp = model.field_with(Role::UpdatedAt).and_then(|_| model.time_stamp(Role::UpdatedAt, connection.now()));
    out.extend_from_slice(br#"{"PutRequest":{"Item":"#);
    let key = encode_json::<W::Entity>(entity.borrow(), Mode { stamps: stamp.as_slice(), lenient: false }, out)?;
    out.extend_from_slice(b"}}");
    Ok(key)
}

fn encode_delete<L: Locate>(target: &L, _: &Connection, out: &mut Vec<u8>) -> Result<ItemKey> {
    let key = target.item_key()?;
    out.extend_from_slice(br#"{"DeleteRequest":{"Key":"#);
    write_key(<L::Entity as Entity>::Table::DEF, &key, out)?;
    out.extend_from_slice(b"}}");
    Ok(key)
}

type Encoder<'a> = Box<dyn Fn(&Connection, &mut Vec<u8>) -> Result<ItemKey> + Send + 'a>;

/// A put or delete of any entity of the table `T`, for [`Db::batch_write`].
pub struct BatchWrite<'a, T>(Encoder<'a>, PhantomData<fn() -> T>);

impl<'a, T: Table> BatchWrite<'a, T> {
    /// Stores an entity, given by value or by reference.
    pub fn put<W: Locate<Entity: Batchable<Table = T>> + Borrow<W::Entity> + Send + 'a>(entity: W) -> Self {
        Self(Box::new(move |connection, out| encode_put(&entity, connection, out)), PhantomData)
    }

    /// Deletes an item.
    pub fn delete<L: Locate<Entity: Batchable<Table = T>> + Send + 'a>(target: L) -> Self {
        Self(Box::new(move |connection, out| encode_delete(&target, connection, out)), PhantomData)
    }

    fn encode(&self, connection: &Connection, out: &mut Vec<u8>) -> Result<ItemKey> {
        self.0(connection, out)
    }
}

/// Writes of `W` from the iterator or stream `I`. Await it, or [`run`](Self::run) it to get unwritten input back.
///
/// The input is read as it is needed and sent in concurrent requests of 25; what DynamoDB leaves unprocessed is sent
/// again. The last write to a key wins. A batch is not atomic.
///
/// # Errors
/// On the first entry that cannot be encoded or request that cannot be completed, it stops. [`Error::batch`] then says
/// what is unwritten, what is unknown, and how far it came; the kind is `OutcomeUnknown` if anything is unknown.
#[must_use = "a batch does nothing until it is awaited"]
pub struct Batch<'a, W, I> {
    connection: Arc<Connection>,
    table: &'static TableDef,
    operation: &'static str,
    input: I,
    poll: fn(&mut I, &mut Context<'_>) -> Poll<Option<W>>,
    encode: Encode<W>,
    concurrency: usize,
    lifetime: PhantomData<&'a ()>,
}

impl<T: Table> Db<T> {
    fn batch<'a, W, I>(
        &self,
        operation: &'static str,
        input: I,
        poll: fn(&mut I, &mut Context<'_>) -> Poll<Option<W>>,
        encode: Encode<W>,
    ) -> Batch<'a, W, I> {
        Batch {
            connection: self.connection.clone(),
            table: T::DEF,
            operation,
            input,
            poll,
            encode,
            concurrency: CONCURRENCY,
            lifetime: PhantomData,
        }
    }

    /// Stores any number of entities, given by value or by reference. Each replaces any item that has its key.
    #[doc = example!(r#"db.batch_put((1..500).map(|id| Order { customer: "ada".into(), id, cents: 0, note: None })).await?;"#)]
    pub fn batch_put<'a, W, I>(&self, entities: I) -> Batch<'a, W, I::IntoIter>
    where
        I: IntoIterator<Item = W>,
        W: Locate<Entity: Batchable<Table = T>> + Borrow<W::Entity>,
    {
        self.batch("batch_put", entities.into_iter(), |input, _| Poll::Ready(input.next()), encode_put)
    }

    /// [`batch_put`](Self::batch_put) from a stream.
    pub fn batch_put_stream<'a, W, S>(&self, entities: S) -> Batch<'a, W, S>
    where
        S: Stream<Item = W> + Unpin,
        W: Locate<Entity: Batchable<Table = T>> + Borrow<W::Entity>,
    {
        self.batch("batch_put", entities, S::poll_next_unpin, encode_put)
    }

    /// Deletes any number of items.
    pub fn batch_delete<'a, L, I>(&self, keys: I) -> Batch<'a, L, I::IntoIter>
    where
        I: IntoIterator<Item = L>,
        L: Locate<Entity: Batchable<Table = T>>,
    {
        self.batch("batch_delete", keys.into_iter(), |input, _| Poll::Ready(input.next()), encode_delete)
    }

    /// [`batch_delete`](Self::batch_delete) from a stream.
    pub fn batch_delete_stream<'a, L, S>(&self, keys: S) -> Batch<'a, L, S>
    where
        S: Stream<Item = L> + Unpin,
        L: Locate<Entity: Batchable<Table = T>>,
    {
        self.batch("batch_delete", keys, S::poll_next_unpin, encode_delete)
    }

    /// Makes any number of puts and deletes, of any entities.
    pub fn batch_write<'a, I: IntoIterator<Item = BatchWrite<'a, T>>>(
        &self,
        writes: I,
    ) -> Batch<'a, I::Item, I::IntoIter> {
        self.batch("batch_write", writes.into_iter(), |input, _| Poll::Ready(input.next()), BatchWrite::encode)
    }

    /// [`batch_write`](Self::batch_write) from a stream.
    pub fn batch_write_stream<'a, S: Stream<Item = BatchWrite<'a, T>> + Unpin>(
        &self,
        writes: S,
    ) -> Batch<'a, S::Item, S> {
        self.batch("batch_write", writes, S::poll_next_unpin, BatchWrite::encode)
    }
}

/// The state of a batch between polls.
struct Progress<W> {
    filling: Chunk<W>,
    hasher: RandomState,
    reached: usize,
    has_ended: bool,
    /// Why it is giving up.
    error: Option<Error>,
    /// The entries that are left undone, each with whether it may have been written.
    undone: Vec<(BatchEntry, W, bool)>,
}

impl<W> Progress<W> {
    fn new() -> Self {
        Self {
            filling: Chunk::new(),
            hasher: RandomState::default(),
            reached: 0,
            has_ended: false,
            error: None,
            undone: Vec::new(),
        }
    }

    fn give_up(&mut self, chunk: Chunk<W>) {
        let entries = chunk.entries.into_iter();
        self.undone.extend(
            entries.map(|entry| {
                (BatchEntry { position: entry.position, key: Some(entry.key) }, entry.value, chunk.unsure)
            }),
        );
    }

    fn unfinished<I>(mut self, mut error: Error, rest: I) -> Unfinished<W, I> {
        let filling = std::mem::replace(&mut self.filling, Chunk::new());
        self.give_up(filling);
        self.undone.sort_by_key(|(entry, ..)| entry.position);
        let mut report = BatchReport { reached: self.reached, ..BatchReport::default() };
        let (mut unwritten, mut unknown) = (Vec::new(), Vec::new());
        for (entry, value, unsure) in self.undone {
            if unsure { &mut report.unknown } else { &mut report.unwritten }.push(entry);
            if unsure { &mut unknown } else { &mut unwritten }.push(value);
        }
        if !unknown.is_empty() {
            error = error.with_kind(ErrorKind::OutcomeUnknown);
        }
        let summary = format!(
            "stopped after {} entries, with {} unwritten and {} unknown",
            self.reached,
            unwritten.len(),
            unknown.len()
        );
        Unfinished { error: error.prefixed(summary).attach(report), unwritten, unknown, rest }
    }
}

impl<W, I> Batch<'_, W, I> {
    /// Has at most this many requests under way; 64 unless told otherwise.
    pub fn concurrency(mut self, requests: usize) -> Self {
        self.concurrency = requests.max(1);
        self
    }

    /// Takes entries from the input until the chunk is full, or the input has no more for now.
    fn fill(&mut self, progress: &mut Progress<W>, context: &mut Context<'_>) {
        while !progress.filling.is_full() && !progress.has_ended && progress.error.is_none() {
            let Poll::Ready(next) = (self.poll)(&mut self.input, context) else { return };
            let Some(value) = next else { return progress.has_ended = true };
            let (position, start) = (progress.reached, progress.filling.buffer.len());
            progress.reached += 1;
            match (self.encode)(&value, &self.connection, &mut progress.filling.buffer) {
                Ok(key) => {
                    let hash = progress.hasher.hash_one(&key);
                    progress.filling.push(value, position, key, hash, start);
                }
                Err(error) => {
                    progress.error = Some(error);
                    progress.undone.push((BatchEntry { position, key: None }, value, false));
                }
            }
        }
    }

    /// The first request that it would send; `None` if the input has no entry ready.
    ///
    /// # Errors
    /// That of an entry among the first 25 which cannot be encoded.
    pub fn request(mut self) -> Result<Option<Request>> {
        let mut progress = Progress::new();
        self.fill(&mut progress, &mut Context::from_waker(Waker::noop()));
        progress
            .error
            .map_or_else(|| Ok((progress.reached > 0).then(|| progress.filling.request(&self.connection.table))), Err)
    }

    /// Writes the batch, as awaiting it does.
    ///
    /// # Errors
    /// The entries that it did not write, and the rest of the input.
    pub async fn run(mut self) -> Result<(), Unfinished<W, I>> {
        let call = Call::new(self.connection.clone(), self.operation, None);
        let (table, mut progress) = (self.table, Progress::new());
        let send = |mut chunk: Chunk<W>, hashes: Vec<u64>| {
            let call = &call;
            async move { (chunk.send(call, table).await, chunk, hashes) }
        };
        let (mut under_way, mut busy_keys) = (FuturesUnordered::new(), HashSet::<u64, RandomState>::default());
        poll_fn(|context| {
            loop {
                self.fill(&mut progress, context);
                let chunk = &progress.filling;
                // While a slow stream is waited for, what it has given goes out as soon as nothing else does.
                let is_ready = chunk.is_full() || progress.has_ended || under_way.is_empty();
                // A write waits for an earlier one to its key, so that the last one wins.
                let is_free = under_way.len() < self.concurrency
                    && !chunk.entries.iter().any(|entry| busy_keys.contains(&entry.hash));
                if is_ready && is_free && !chunk.entries.is_empty() && progress.error.is_none() {
                    let hashes = Vec::from_iter(chunk.entries.iter().map(|entry| entry.hash));
                    busy_keys.extend(&hashes);
                    under_way.push(send(std::mem::replace(&mut progress.filling, Chunk::new()), hashes));
                    continue;
                }
                match under_way.poll_next_unpin(context) {
                    Poll::Ready(Some((result, chunk, hashes))) => {
                        hashes.iter().for_each(|hash| _ = busy_keys.remove(hash));
                        progress.error = progress.error.take().or(result.err());
                        progress.give_up(chunk);
                    }
                    Poll::Ready(None) if progress.has_ended || progress.error.is_some() => return Poll::Ready(()),
                    _ => return Poll::Pending,
                }
            }
        })
        .await;
        match progress.error.take() {
            None => Ok(()),
            Some(error) => {
                let unfinished = progress.unfinished(error, self.input);
                Err(Unfinished { error: call.fail(unfinished.error), ..unfinished })
            }
        }
    }
}

impl<'a, W: Send + 'a, I: Send + 'a> IntoFuture for Batch<'a, W, I> {
    type Output = Result<()>;
    type IntoFuture = BoxFuture<'a, Result<()>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move { self.run().await.map_err(Error::from) })
    }
}
