//! Reading many items by their keys.

use std::collections::hash_map::{Entry, HashMap};
use std::marker::PhantomData;
use std::sync::Arc;

use foldhash::fast::RandomState;
use futures_util::future::BoxFuture;
use futures_util::{StreamExt, stream};

use super::Judge;
use crate::codec::Source;
use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::key::{ItemKey, KeyValue};
use crate::model::{Entity, Identity, Locate, Outcome, Reader, Table};
use crate::op::batch::{CONCURRENCY, open_body, write_key};
use crate::schema::{TableDef, limits};
use crate::wire::{Backoff, Call, Connection, Reply, Request, Resend};

/// A read of many items, from [`Db::batch_get`]. Await it to get an `Option<E>` for each key, in order.
///
/// # Errors
/// `Throttled` if DynamoDB keeps leaving keys unprocessed; `InvalidKey`; `InvalidItem`. It never gives `None` for a
/// key that was not read.
#[must_use = "a batch does nothing until it is awaited"]
pub struct BatchGet<E> {
    connection: Arc<Connection>,
    keys: Result<Vec<ItemKey>>,
    consistent: bool,
    concurrency: usize,
    entity: PhantomData<fn() -> E>,
}

impl<T: Table> Db<T> {
    /// Reads any number of items. A key may be given twice.
    #[doc = example!(r#"let orders: Vec<Option<Order>> = db.batch_get((1..500).map(|id| Order::key("ada", id))).await?;"#)]
    pub fn batch_get<L: Locate<Entity: Entity<Table = T>>>(
        &self,
        keys: impl IntoIterator<Item = L>,
    ) -> BatchGet<L::Entity> {
        let keys = keys.into_iter().map(|key| key.item_key()).collect();
        BatchGet {
            connection: self.connection.clone(),
            keys,
            consistent: false,
            concurrency: CONCURRENCY,
            entity: PhantomData,
        }
    }
}

impl<E: Entity> BatchGet<E> {
    /// Reads the latest writes, at twice the read units.
    pub fn consistent(mut self) -> Self {
        self.consistent = true;
        self
    }

    /// Has at most this many requests under way; 64 unless told otherwise.
    pub fn concurrency(mut self, requests: usize) -> Self {
        self.concurrency = requests.max(1);
        self
    }

    /// The requests that it would send, if DynamoDB processed every key.
    ///
    /// # Errors
    /// `InvalidKey` for a key that cannot be spelled.
    pub fn requests(&self) -> Result<Vec<Request>> {
        let keys = Distinct::of(self.keys.as_ref().map_err(Error::clone)?).keys;
        keys.chunks(limits::BATCH_GET)
            .map(|keys| request(&self.connection.table, E::Table::DEF, keys.iter().copied(), self.consistent))
            .collect()
    }

    async fn run(self, call: &Call) -> Result<Vec<Option<E>>> {
        let judge = Judge { readers: vec![Reader::of::<E>()], filter: None };
        let found = fetch(call, E::Table::DEF, &self.keys?, self.consistent, &judge, self.concurrency).await?;
        let found = found.into_iter().map(|outcome| match outcome {
            Outcome::Found(entity, _) => Ok(Some(entity)),
            Outcome::Skipped => Ok(None),
            Outcome::Invalid(error) => Err(error),
        });
        found.collect()
    }
}

impl<E: Entity> IntoFuture for BatchGet<E> {
    type Output = Result<Vec<Option<E>>>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            let call = Call::new(self.connection.clone(), "batch_get", Some(E::DEF.name));
            self.run(&call).await.map_err(|error| call.fail(error))
        })
    }
}

/// The bytes of a table key, which a row of a reply has without a copy.
type Spelled<'a> = (&'a [u8], Option<&'a [u8]>);

fn spelled(key: &ItemKey) -> Spelled<'_> {
    (key.pk.as_bytes(), key.sk.as_ref().map(KeyValue::as_bytes))
}

/// The keys of a batch without repeats, which DynamoDB refuses.
struct Distinct<'a> {
    all: &'a [ItemKey],
    keys: Vec<&'a ItemKey>,
    /// The last position of each key.
    last: HashMap<Spelled<'a>, usize, RandomState>,
    /// For each position, the one before it that has the same key.
    earlier: Vec<Option<usize>>,
}

impl<'a> Distinct<'a> {
    fn of(all: &'a [ItemKey]) -> Self {
        let (mut keys, mut last) =
            (Vec::with_capacity(all.len()), HashMap::with_capacity_and_hasher(all.len(), RandomState::default()));
        let earlier = all.iter().enumerate().map(|(position, key)| match last.entry(spelled(key)) {
            Entry::Occupied(mut entry) => Some(entry.insert(position)),
            Entry::Vacant(entry) => {
                entry.insert(position);
                keys.push(key);
                None
            }
        });
        let earlier = earlier.collect();
        Self { all, keys, last, earlier }
    }
}

fn request<'a>(
    name: &str,
    table: &TableDef,
    keys: impl ExactSizeIterator<Item = &'a ItemKey>,
    consistent: bool,
) -> Result<Request> {
    let mut body = open_body(name, keys.len() * 96);
    body.extend_from_slice(if consistent { br#"{"ConsistentRead":true,"Keys":["# } else { br#"{"Keys":["# });
    for key in keys {
        write_key(table, key, &mut body)?;
    }
    body.extend_from_slice(b"]}}}");
    Ok(Request::BatchGetItem { table: name.into(), body })
}

/// What becomes of the item of each key. One that does not exist is skipped.
pub(super) async fn fetch<V>(
    call: &Call,
    table: &'static TableDef,
    keys: &[ItemKey],
    consistent: bool,
    judge: &Judge<V>,
    concurrency: usize,
) -> Result<Vec<Outcome<V>>> {
    let distinct = Distinct::of(keys);
    let mut chunks = Vec::new();
    for keys in distinct.keys.chunks(limits::BATCH_GET) {
        chunks.push(fetch_chunk(call, table, keys, consistent, judge, &distinct));
    }
    let mut outcomes: Vec<_> = keys.iter().map(|_| Outcome::Skipped).collect();
    let mut chunks = stream::iter(chunks).buffer_unordered(concurrency);
    while let Some(found) = chunks.next().await {
        let Found { rows, values } = found?;
        let mut values = values.into_iter();
        rows.into_iter().for_each(|(position, outcome)| outcomes[position] = outcome.with(|| values.next()));
    }
    Ok(outcomes)
}

/// The rows of one chunk.
struct Found<V> {
    /// The position of each row's key in the batch, and what became of the row.
    rows: Vec<(usize, Outcome<()>)>,
    /// The values of those that are results, in that order.
    values: Vec<V>,
}

async fn fetch_chunk<V>(
    call: &Call,
    table: &'static TableDef,
    keys: &[&ItemKey],
    consistent: bool,
    judge: &Judge<V>,
    distinct: &Distinct<'_>,
) -> Result<Found<V>> {
    let mut left = keys.to_vec();
    let mut found = Found { rows: Vec::with_capacity(keys.len()), values: Vec::with_capacity(keys.len()) };
    let mut backoff = Backoff::new(&call.connection);
    loop {
        let request = request(&call.connection.table, table, left.iter().copied(), consistent)?;
        let refusal = match call.send(request, Resend::Read).await {
            Ok(reply) => {
                let unprocessed = read_reply(call, table, &reply, judge, distinct, &mut found)?;
                if unprocessed.is_empty() {
                    return Ok(found);
                } else if unprocessed.len() < left.len() {
                    backoff.progressed();
                }
                left = unprocessed;
                Error::new(ErrorKind::Throttled, format!("DynamoDB kept leaving {} keys unprocessed", left.len()))
                    .at(left[0])
            }
            Err(failure) if failure.passing().is_some() => failure.error,
            Err(failure) => return Err(failure.error),
        };
        if !backoff.wait().await {
            return Err(refusal);
        }
    }
}

/// Adds the reply's items to those found, and gives the keys that it left unprocessed.
fn read_reply<'k, V>(
    call: &Call,
    table: &TableDef,
    reply: &Reply,
    judge: &Judge<V>,
    distinct: &Distinct<'k>,
    Found { rows, values }: &mut Found<V>,
) -> Result<Vec<&'k ItemKey>> {
    // A server may spell a number otherwise than we do, so this reads the key by its value.
    let asked = |json| {
        let position =
            Identity::of_json(table, json)?.key(table).and_then(|key| distinct.last.get(&spelled(&key)).copied());
        position.ok_or_else(|| Error::new(ErrorKind::Service, "the reply holds a key that was not asked for"))
    };
    let (mut unprocessed, mut is_answer) = (Vec::new(), false);
    let mut reader = judge.reader(call.connection.second());
    call.walk(reply, |name, json| {
        match name {
            "Responses" => json.members(|_, json| {
                json.elements(|json| {
                    let start = json.position();
                    let outcome = judge.read(&mut reader, json, values)?;
                    let key = reader.found_key().filter(|_| matches!(outcome, Outcome::Found(..)));
                    let position =
                        key.and_then(|(pk, sk)| distinct.last.get(&(pk.as_bytes(), sk.map(|sk| sk.as_bytes()))));
                    let mut position = position.map_or_else(|| asked(json.at(start)), |&position| Ok(position))?;
                    rows.push((position, outcome));
                    while let Some(earlier) = distinct.earlier[position] {
                        rows.push((earlier, judge.read(&mut reader, &mut json.at(start), values)?));
                        position = earlier;
                    }
                    Ok(())
                })
            })?,
            "UnprocessedKeys" => json.members(|_, json| {
                json.members(|name, json| match name {
                    "Keys" => json.elements(|json| {
                        asked(*json)
                            .map(|position| unprocessed.push(&distinct.all[position]))
                            .and_then(|()| json.skip())
                    }),
                    _ => json.skip(),
                })
            })?,
            _ => return Ok(false),
        }
        is_answer = true;
        Ok(true)
    })?;
    if is_answer { Ok(unprocessed) } else { Err(Error::new(ErrorKind::Service, "the reply has no `Responses`")) }
}
