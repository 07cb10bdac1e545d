//! Writing the items of a file to a table.

use std::io::Read;
use std::time::SystemTime;

use aws_sdk_dynamodb::types::AttributeValue;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use serde::Serialize;

use super::items::Items;
use super::scanner::{Scanner, on_line};
use crate::admin::access::{Access, Owner, Pace, is_of_item, parse, view};
use crate::codec::{Item, value};
use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::expr::Node;
use crate::key::{ItemKey, KeyValue, check_length};
use crate::model::{Encoded, Model, Table};
use crate::op::write::{Effect, Intent, Seen};
use crate::schema::{TableDef, limits};

/// The writes that are under way at once.
const CONCURRENCY: usize = 32;

/// Stores the items of `input`, each exactly as it is there, in flat memory.
///
/// The input is lines of `{"Item":…}` as [`export`](super::export()) and exports to S3 write them, the output of
/// `aws dynamodb scan`, or a NoSQL Workbench model; in UTF-8, or in UTF-16 with a byte-order mark; gzipped or not. It
/// is read from the task that awaits the import.
///
/// Each item must decode as an entity, unless the table is `partial` and it fits none. Its markers are written with
/// it in one transaction, so those in the input are passed over. A stored item is never replaced unless it is told to
/// [`overwrite`](Import::overwrite). One that equals the input's is no fault, so an import can be run again.
pub fn import<'a, T: Table>(db: &Db<T>, input: impl Read + Send + 'a) -> Import<'a> {
    let access = Access::new(db, "import");
    let loader = Loader { access, overwrites: false, checks: true, is_dry: false, writes: Pace::new(0) };
    Import { loader, input: Box::new(input), table: None, on_bad: None }
}

/// From [`import`]. Await it to get an [`ImportReport`].
///
/// # Errors
/// Each names the line. `InvalidItem` or `InvalidKey` for a bad item, broken JSON or a value of more than 16 MB;
/// `AlreadyExists`; `NotUnique`; `Io` for input that cannot be read, such as a gzip file that is cut off.
///
/// An import is not atomic. The items before that line are stored, and if the table refused it, up to 31 after it.
#[must_use = "an import does nothing until it is awaited"]
pub struct Import<'a> {
    loader: Loader,
    input: Box<dyn Read + Send + 'a>,
    table: Option<String>,
    on_bad: Option<OnBad<'a>>,
}

type OnBad<'a> = Box<dyn FnMut(u64, &Error) + Send + 'a>;

/// What became of the items of an import.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ImportReport {
    /// The items that were stored; in a dry run, those that passed the checks.
    pub written: u64,
    /// The items that the table already had, just so.
    pub unchanged: u64,
    /// The markers that were passed over.
    pub markers: u64,
    /// The items that were given to [`skip_bad`](Import::skip_bad).
    pub skipped: u64,
}

impl<'a> Import<'a> {
    /// Replaces a stored item that has the key, and releases its markers. Of two in the input, the later wins.
    pub fn overwrite(mut self) -> Self {
        self.loader.overwrites = true;
        self
    }

    /// Stores every item that DynamoDB can hold, whether or not the model reads it, as when a table is restored with
    /// its faults. Markers are then items like any other: none is claimed or released.
    pub fn unchecked(mut self) -> Self {
        self.loader.checks = false;
        self
    }

    /// Checks the input and sends no request, so it finds no key or unique value that is taken.
    pub fn dry_run(mut self) -> Self {
        self.loader.is_dry = true;
        self
    }

    /// Stores at most this many items in a second. 0, as at first, is no limit.
    pub fn write_rate(mut self, items_per_second: u32) -> Self {
        self.loader.writes = Pace::new(items_per_second);
        self
    }

    /// Reads this table of a Workbench model that has several.
    pub fn source_table(self, name: impl Into<String>) -> Self {
        Self { table: Some(name.into()), ..self }
    }

    /// Goes on after an item that is bad or refused, and calls `listener` with its line and the cause. Input in which
    /// the next item cannot be found still ends the import.
    pub fn skip_bad(self, listener: impl FnMut(u64, &Error) + Send + 'a) -> Self {
        Self { on_bad: Some(Box::new(listener)), ..self }
    }

    async fn run(&mut self) -> Result<ImportReport> {
        let mut items = Items::new(Scanner::new(&mut self.input)?, self.table.take());
        let mut tally = Tally { report: ImportReport::default(), on_bad: self.on_bad.take() };
        let mut round: Vec<(u64, Entry)> = Vec::new();
        loop {
            let next = items.next().map(|next| next.map(|(line, json)| (line, self.loader.check(&json))));
            // What comes first in the input is written first, wherever the order could show.
            let joins = match &next {
                Ok(Some((_, Ok(Some(entry))))) => !round.iter().any(|(_, other)| other.meets(entry)),
                Ok(Some((_, Ok(None)))) => true,
                _ => false,
            };
            if !joins || round.len() == CONCURRENCY {
                let writes: Vec<_> = round.iter().map(|(_, entry)| self.loader.store(entry).boxed()).collect();
                for (mut outcome, (line, entry)) in join_all(writes).await.into_iter().zip(round.drain(..)) {
                    // An item that was replaced in the same round may have given up the value since.
                    if self.loader.overwrites
                        && outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotUnique)
                    {
                        outcome = self.loader.store(&entry).await;
                    }
                    tally.note(line, outcome)?;
                }
            }
            match next? {
                Some((line, Ok(Some(entry)))) => round.push((line, entry)),
                Some((_, Ok(None))) => tally.report.markers += 1,
                Some((line, Err(error))) => tally.note(line, Err(error))?,
                None => return Ok(tally.report),
            }
        }
    }
}

impl<'a> IntoFuture for Import<'a> {
    type Output = Result<ImportReport>;
    type IntoFuture = BoxFuture<'a, Result<ImportReport>>;

    fn into_future(mut self) -> Self::IntoFuture {
        Box::pin(async move { self.run().await.map_err(|error| self.loader.access.call.fail(error)) })
    }
}

struct Tally<'a> {
    report: ImportReport,
    on_bad: Option<OnBad<'a>>,
}

impl Tally<'_> {
    fn note(&mut self, line: u64, outcome: Result<bool>) -> Result<()> {
        match (outcome, &mut self.on_bad) {
            (Ok(true), _) => self.report.written += 1,
            (Ok(false), _) => self.report.unchanged += 1,
            (Err(error), Some(listener)) if is_of_item(&error) => {
                listener(line, &error);
                self.report.skipped += 1;
            }
            (Err(error), _) => return Err(on_line(line, &error)),
        }
        Ok(())
    }
}

/// An item that has passed the checks.
struct Entry {
    /// Its entity. For an item that has none, any of the table's.
    model: &'static Model,
    encoded: Encoded,
}

impl Entry {
    fn keys(&self) -> impl Iterator<Item = &ItemKey> {
        self.encoded.markers.iter().map(|(_, key)| key).chain([&self.encoded.key])
    }

    fn meets(&self, other: &Self) -> bool {
        self.keys().any(|key| other.keys().any(|other| other == key))
    }
}

struct Loader {
    access: Access,
    overwrites: bool,
    checks: bool,
    is_dry: bool,
    writes: Pace,
}

impl Loader {
    /// `None` for a marker.
    fn check(&self, json: &[u8]) -> Result<Option<Entry>> {
        let access = &self.access;
        let item = parse(json).map_err(|error| error.with_kind(ErrorKind::InvalidItem))?;
        let key = access.key(&item)?;
        check_storable(access.table, &item).map_err(|error| error.at(&key))?;
        let (model, markers) = match access.owner(&item) {
            Owner::Entity(model) if self.checks => {
                let markers = view(model, &item)?.markers;
                // An expired item reserves nothing, and a later one may have its value.
                (model, if access.is_expired(model, &item) { Vec::new() } else { markers })
            }
            Owner::Marker(..) if self.checks => return Ok(None),
            Owner::Nobody if self.checks && !access.table.partial => return Err(access.misfit(&item).at(&key)),
            Owner::Entity(model) | Owner::Marker(model, _) => (model, Vec::new()),
            Owner::Nobody => {
                (access.family.first().ok_or_else(|| Error::request("the table lists no entity"))?(), Vec::new())
            }
        };
        Ok(Some(Entry { model, encoded: Encoded { item, key, markers } }))
    }

    /// False if the table already has just this item.
    async fn store(&self, entry: &Entry) -> Result<bool> {
        if self.is_dry {
            return Ok(true);
        }
        let (access, new) = (&self.access, &entry.encoded);
        let keeps_markers = self.checks && access.family.iter().any(|model| !model().markers.is_empty());
        let planner = |intent: &Intent<'_>, stored: Option<&Item>, now: SystemTime| {
            let mut old = match stored.map(|stored| (stored, access.owner(stored))) {
                Some((stored, _)) if value::same_items(stored, &new.item) => return Ok(Vec::new()),
                Some(_) if !self.overwrites => {
                    return Err(Error::new(ErrorKind::AlreadyExists, "the table has another item with this key"));
                }
                Some((stored, Owner::Entity(model))) if keeps_markers => view(model, stored).ok(),
                _ => None,
            };
            // A value that stays is claimed again, since the old item may not have held its marker.
            old.iter_mut().for_each(|old| old.markers.retain(|(_, held)| entry.keys().all(|key| key != held)));
            let is_blind = self.overwrites && !keeps_markers;
            let guard = if is_blind { Node::Always(true) } else { access.guard(entry.model, stored) };
            let mut steps = vec![intent.step(Effect::Put(new.item.clone()), guard)];
            steps.extend(intent.marker_steps(old.as_ref(), Some(new), now));
            Ok(steps)
        };
        access.wait(&self.writes, 1).await;
        access.write(entry.model, &new.key, Seen::Nothing, &planner).await
    }
}

/// Refuses what DynamoDB would, so that a dry run finds it too.
fn check_storable(table: &TableDef, item: &Item) -> Result<()> {
    value::size(item)?;
    item.iter().try_for_each(|(name, value)| check_sets(value).map_err(|error| error.within(name)))?;
    table.key_attributes().iter().try_for_each(|key| {
        let Some(value) = item.get(key.name) else { return Ok(()) };
        let is_sort = table.sk.iter().chain(table.indexes.iter().flat_map(|index| index.sk)).any(|sort| sort == key);
        let limit = if is_sort { limits::SORT_KEY_BYTES } else { limits::PARTITION_KEY_BYTES };
        match KeyValue::from_attribute(value).filter(|value| value.kind() == key.kind) {
            Some(value) => check_length(value.as_bytes().len(), limit),
            None => Err(Error::bad_key(format!("the key is {}, not {}", key.kind.code(), value::type_code(value)))),
        }
        .map_err(|error| error.within(key.name))
    })
}

fn check_sets(value: &AttributeValue) -> Result<()> {
    let length = match value {
        AttributeValue::L(list) => return list.iter().try_for_each(check_sets),
        AttributeValue::M(map) => return map.values().try_for_each(check_sets),
        AttributeValue::Ss(set) | AttributeValue::Ns(set) => set.len(),
        AttributeValue::Bs(set) => set.len(),
        _ => return Ok(()),
    };
    match length > 0 && value::members(value).is_some_and(|members| members.len() == length) {
        true => Ok(()),
        false => Err(Error::item("a set cannot be empty, or hold a member twice")),
    }
}
