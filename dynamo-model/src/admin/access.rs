//! The table as the data tools reach it: whole items of any entity or none, expired ones too.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use bytes::Bytes;

use crate::codec::{Item, JsonSource, Source as _};
use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::expr::Node;
use crate::key::ItemKey;
use crate::model::{Encoded, Identity, Mode, Model, Table};
use crate::op::read::{Plan, Source, get_request, read_item};
use crate::op::write::{Intent, Kind, Planner, Returns, Run, Seen};
use crate::schema::TableDef;
use crate::wire::{Backoff, Call};

/// The segments of a scan, unless the caller says otherwise.
pub(crate) const SEGMENTS: u32 = 4;
const MOST_SEGMENTS: u32 = 256;

/// Whose an item is.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Entity(&'static Model),
    /// It is a marker of this entity's unique field.
    Marker(&'static Model, usize),
    Nobody,
}

/// One reply of a scan.
pub(super) struct Page {
    bytes: Bytes,
    rows: Vec<Range<usize>>,
    /// Where the segment goes on.
    pub(super) next: Option<Item>,
}

impl Page {
    /// The JSON of each item.
    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.rows.iter().map(|row| &self.bytes[row.clone()])
    }
}

pub(super) struct Access {
    pub(super) call: Call,
    pub(super) table: &'static TableDef,
    pub(super) family: &'static [fn() -> &'static Model],
}

impl Access {
    pub(super) fn new<T: Table>(db: &Db<T>, operation: &'static str) -> Self {
        Self { call: Call::new(db.connection.clone(), operation, None), table: T::DEF, family: T::MODELS }
    }

    pub(super) fn owner(&self, item: &Item) -> Owner {
        let identity = Identity::of_item(self.table, item);
        match self.family.iter().map(|model| model()).find(|model| identity.is(model)) {
            Some(model) => Owner::Entity(model),
            None => identity.marker(self.family).map_or(Owner::Nobody, |(model, field)| Owner::Marker(model, field)),
        }
    }

    /// The error for an item that is nobody's, with the entity that it comes nearest to.
    pub(super) fn misfit(&self, item: &Item) -> Error {
        let identity = Identity::of_item(self.table, item);
        let nearest = self.family.iter().find_map(|model| identity.check_foreign(model()).err());
        let lead = "the item fits no entity";
        nearest.map_or_else(|| Error::item(lead), |error| error.prefixed(lead))
    }

    pub(super) fn key(&self, item: &Item) -> Result<ItemKey> {
        let is_typed = |key: &ItemKey| self.table.primary_key().zip(key.values()).all(|(a, b)| a.kind == b.kind());
        ItemKey::of_item(self.table, item).filter(is_typed).ok_or_else(|| {
            let keys = self.table.primary_key().map(|key| format!("`{}` ({})", key.name, key.kind.code()));
            Error::bad_key(format!("the item lacks the model's table key: {}", keys.collect::<Vec<_>>().join(" and ")))
        })
    }

    pub(super) fn is_expired(&self, model: &Model, item: &Item) -> bool {
        model.is_expired(item, self.call.connection.second())
    }

    pub(super) async fn get(&self, model: &Model, key: &ItemKey) -> Result<Option<Item>> {
        read_item(&self.call, get_request(&self.call.connection.table, model, key, true, None)?).await
    }

    /// A consistent scan of the whole table.
    pub(super) fn scan(&self, segments: u32, page_size: Option<usize>) -> Result<Plan> {
        if !(1..=MOST_SEGMENTS).contains(&segments) {
            return Err(Error::request(format!("cannot read {segments} segments: give 1 to {MOST_SEGMENTS}")));
        }
        Ok(Plan { consistent: true, page_size, ..Plan::new(self.table, Source::Scan(0..segments, segments)) })
    }

    pub(super) async fn page(&self, scan: &Plan, segment: usize, start: Option<Item>) -> Result<Page> {
        let reply = self.call.read(scan.request(&self.call.connection.table, segment, start, None, 0)?).await?;
        let mut rows = Vec::new();
        let next = self.call.walk_page(&reply, |name, json| {
            if name == "Items" {
                json.elements(|json| {
                    json.peek();
                    let start = json.position();
                    json.skip().map(|()| rows.push(start..json.position()))
                })?;
            }
            Ok(name == "Items")
        })?;
        Ok(Page { bytes: reply.bytes, rows, next })
    }

    pub(super) fn intent<'a>(&self, model: &'static Model, key: &ItemKey) -> Intent<'a> {
        Intent::at(self.call.connection.clone(), model, key.clone(), Kind::Check)
    }

    /// That the item is still `stored`, as its own entity sees it, or else as `model` does.
    pub(super) fn guard(&self, model: &'static Model, stored: Option<&Item>) -> Node {
        match stored.map(|stored| self.owner(stored)) {
            Some(Owner::Entity(own)) => own.guard(stored, []),
            _ => model.guard(stored, []),
        }
    }

    /// Carries out what `planner` makes of the item at `key`, and asks it again whenever the item has changed. False
    /// if there was nothing to write.
    ///
    /// A planner gives no steps for an item on which its work is done, so a read settles a lost reply.
    pub(super) async fn write(
        &self,
        model: &'static Model,
        key: &ItemKey,
        mut seen: Seen,
        planner: Planner<'_>,
    ) -> Result<bool> {
        let had_steps = AtomicBool::new(false);
        let watched = |intent: &Intent<'_>, stored: Option<&Item>, now: SystemTime| {
            planner(intent, stored, now).inspect(|steps| had_steps.store(!steps.is_empty(), Ordering::Relaxed))
        };
        let (mut backoff, mut was_lost) = (Backoff::new(&self.call.connection), false);
        loop {
            let mut intent = self.intent(model, key);
            intent.seen = std::mem::replace(&mut seen, Seen::Stale);
            intent.planner = Some(&watched);
            let Err(error) = Run::new(vec![intent], Returns::Nothing, false).run(&self.call).await else {
                return Ok(was_lost || had_steps.load(Ordering::Relaxed));
            };
            was_lost = error.kind() == ErrorKind::OutcomeUnknown;
            if !(was_lost || error.kind() == ErrorKind::Throttled) || !backoff.wait().await {
                return Err(error);
            }
        }
    }

    /// Waits until `pace` has room for `count` more items.
    pub(super) async fn wait(&self, pace: &Pace, count: usize) {
        let Some(rate) = pace.per_second else { return };
        let wait = {
            let (mut free, now) = (lock(&pace.free), Instant::now());
            let start = now.max(*free);
            *free = start + Duration::from_secs_f64(count as f64 / f64::from(rate));
            start - now
        };
        if !wait.is_zero() {
            self.call.connection.sleep(wait).await;
        }
    }
}

/// A limit on items per second, which concurrent tasks share.
pub(super) struct Pace {
    pub(super) per_second: Option<u32>,
    free: Mutex<Instant>,
}

impl Pace {
    /// 0 is no limit.
    pub(super) fn new(per_second: u32) -> Self {
        Self { per_second: Some(per_second).filter(|&rate| rate > 0), free: Mutex::new(Instant::now()) }
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The item that `json` spells.
pub(super) fn parse(json: &[u8]) -> Result<Item> {
    let mut source = JsonSource::new(json)?;
    let item = source.item()?;
    source.finish().map(|()| item)
}

/// A stored item as the model sees it, less what cannot be spelled.
pub(super) fn view(model: &Model, item: &Item) -> Result<Encoded> {
    (model.reread)(item.clone(), Vec::new(), Mode { lenient: true, ..Mode::default() })
}

/// Whether an error concerns one item, so that work on the others can go on.
pub(super) fn is_of_item(error: &Error) -> bool {
    use ErrorKind::{AlreadyExists, Contention, InvalidItem, InvalidKey, InvalidRequest, NotUnique};
    matches!(error.kind(), AlreadyExists | Contention | InvalidItem | InvalidKey | InvalidRequest | NotUnique)
}
