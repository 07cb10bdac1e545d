//! One shard of a query or segment of a scan, read a page at a time.

use std::collections::VecDeque;
use std::ops::Range;

use bytes::Bytes;

use super::batch::fetch;
use super::cursor::Position;
use super::{Judge, Plan, sift};
use crate::codec::{Item, JsonSource, Source};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::Judged;
use crate::key::{ItemKey, KeyValue};
use crate::model::{Identity, Outcome};
use crate::wire::Call;

/// Where a row lies in its page. Its keys are read from there only if a cursor or a merge needs them.
type Span = Range<u32>;

pub(super) struct Lane<V> {
    number: usize,
    page: Bytes,
    /// The results of the page that have not been handed out, and where each lies.
    rows: VecDeque<V>,
    spans: VecDeque<Span>,
    /// Likewise the rows that do not decode.
    faults: VecDeque<(Span, Error)>,
    /// Where the next request starts.
    next: Position,
    rounds: u32,
    /// The last row handed out: in this page, or else `before`.
    handed: Option<Span>,
    before: Option<Item>,
    /// The sort keys of the next row, once they have been asked for.
    head: Option<Vec<Option<KeyValue>>>,
}

impl<V> Lane<V> {
    pub(super) fn new(number: usize, start: Position) -> Self {
        let before = if let Position::After(keys) = &start { keys.clone() } else { None };
        let (rows, spans, faults) = Default::default();
        Self {
            number,
            page: Bytes::new(),
            rows,
            spans,
            faults,
            next: start,
            rounds: 0,
            handed: None,
            before,
            head: None,
        }
    }

    pub(super) fn has_rows(&self) -> bool {
        !self.rows.is_empty() || !self.faults.is_empty()
    }

    /// Whether it has no rows in hand, and may have more.
    pub(super) fn needs_page(&self) -> bool {
        !self.has_rows() && !matches!(self.next, Position::End)
    }

    fn pick(&self, span: &Span, names: &[&str]) -> Result<Item> {
        JsonSource::new(&self.page[span.start as usize..span.end as usize])?.pick(names)
    }

    fn last_handed(&self, plan: &Plan) -> Result<Option<Item>> {
        let Some(span) = &self.handed else { return Ok(self.before.clone()) };
        self.pick(span, &Vec::from_iter(plan.position_keys().iter().map(|key| key.name))).map(Some)
    }

    pub(super) fn position(&self, plan: &Plan) -> Result<Position> {
        if self.has_rows() || self.needs_page() {
            self.last_handed(plan).map(Position::After)
        } else {
            Ok(Position::End)
        }
    }

    pub(super) fn fault_is_next(&self) -> bool {
        self.faults.front().is_some_and(|(fault, _)| self.spans.front().is_none_or(|row| fault.start < row.start))
    }

    /// Reads the sort keys of the next row, for [`head`](Self::head).
    pub(super) fn find_head(&mut self, names: &[&str]) -> Result<()> {
        let span = if self.fault_is_next() { self.faults.front().map(|(span, _)| span) } else { self.spans.front() };
        if let (Some(span), None) = (span, &self.head) {
            let keys = self.pick(span, names)?;
            self.head = Some(names.iter().map(|&name| keys.get(name).and_then(KeyValue::from_attribute)).collect());
        }
        Ok(())
    }

    pub(super) fn head(&self) -> Option<&[Option<KeyValue>]> {
        self.head.as_deref()
    }

    pub(super) fn pop(&mut self) -> Option<Result<V>> {
        let (span, row) = match self.fault_is_next() {
            true => self.faults.pop_front().map(|(span, error)| (span, Err(error)))?,
            false => (self.spans.pop_front()?, Ok(self.rows.pop_front()?)),
        };
        (self.handed, self.head) = (Some(span), None);
        Some(row)
    }

    /// Hands out every row in hand at once, if all are results and there are at most `most`. Gives their number.
    pub(super) fn drain_into(&mut self, out: &mut Vec<V>, most: usize) -> usize {
        let count = self.rows.len();
        if count == 0 || count > most || !self.faults.is_empty() {
            return 0;
        }
        (self.handed, self.head) = (self.spans.pop_back(), None);
        self.spans.clear();
        if out.is_empty() {
            *out = std::mem::take(&mut self.rows).into();
        } else {
            out.extend(self.rows.drain(..));
        }
        count
    }

    /// Reads the next page, of which `wanted` results would be enough.
    pub(super) async fn fill(
        &mut self,
        call: &Call,
        plan: &Plan,
        judge: &Judge<V>,
        wanted: Option<usize>,
    ) -> Result<()> {
        let Position::After(start) = &self.next else { return Ok(()) };
        let is_resumed = start.is_some() && self.rounds == 0;
        let request = plan.request(&call.connection.table, self.number, start.clone(), wanted, self.rounds)?;
        (self.before, self.handed, self.page) = (self.last_handed(plan)?, None, Bytes::new());
        // Only the service knows which segment of a scan holds a key.
        let blame_cursor = |error: Error| match error.kind() {
            ErrorKind::InvalidRequest if is_resumed && error.to_string().to_lowercase().contains("start") => {
                error.with_kind(ErrorKind::InvalidCursor)
            }
            _ => error,
        };
        let reply = call.read(request).await.map_err(blame_cursor)?;

        let mut keys = Vec::new();
        // The last page's rows have all been handed out, and their room is used again.
        let mut rows = Vec::from(std::mem::take(&mut self.rows));
        let mut reader = judge.reader(call.connection.second());
        let last = call.walk_page(&reply, |name, json| {
            match name {
                "Count" => {
                    let count = json.word()?.parse().unwrap_or(0).min(reply.bytes.len() / 16);
                    rows.reserve(count);
                    self.spans.reserve(count);
                }
                "Items" => {
                    json.elements(|json| {
                        let start = json.position() as u32;
                        if plan.hydrates {
                            let key = key_to_fetch(plan, judge, json)?;
                            keys.push((start..json.position() as u32, key));
                        } else {
                            let outcome = judge.read(&mut reader, json, &mut rows)?;
                            self.note(start..json.position() as u32, outcome);
                        }
                        Ok(())
                    })?;
                }
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        drop(reader);
        self.rows = rows.into();
        if plan.hydrates {
            self.hydrate(call, plan, judge, keys).await?;
        }
        if let Some(filter) = judge.filter.as_ref().filter(|(_, filter)| filter.judged == Judged::Sifted) {
            let json = JsonSource::new(&reply.bytes)?;
            let rows: Result<Vec<_>> = self.spans.iter().map(|span| json.at(span.start as usize).item()).collect();
            let verdicts = sift::verdicts(call, plan, filter, &rows?).await?;
            let rows = self.spans.drain(..).zip(self.rows.drain(..)).zip(verdicts);
            (self.spans, self.rows) = rows.filter_map(|(row, is_kept)| is_kept.then_some(row)).unzip();
        }
        let next = last.map_or(Position::End, |key| Position::After(Some(key)));
        (self.page, self.next, self.rounds) = (reply.bytes, next, self.rounds + 1);
        Ok(())
    }

    /// Notes where a row lies, and gives back its value if it is a result.
    #[inline]
    fn note<T>(&mut self, span: Span, outcome: Outcome<T>) -> Option<T> {
        match outcome {
            Outcome::Found(value, _) => {
                self.spans.push_back(span);
                return Some(value);
            }
            Outcome::Skipped => {}
            Outcome::Invalid(error) => self.faults.push_back((span, error)),
        }
        None
    }

    async fn hydrate(
        &mut self,
        call: &Call,
        plan: &Plan,
        judge: &Judge<V>,
        rows: Vec<(Span, Outcome<ItemKey>)>,
    ) -> Result<()> {
        let keys: Vec<ItemKey> = rows
            .iter()
            .filter_map(|(_, key)| if let Outcome::Found(key, _) = key { Some(key.clone()) } else { None })
            .collect();
        let mut items = fetch(call, plan.table, &keys, plan.consistent, judge, plan.concurrency).await?.into_iter();
        for (span, key) in rows {
            let outcome = match key {
                Outcome::Found(..) => items.next().unwrap_or(Outcome::Skipped),
                Outcome::Invalid(error) => Outcome::Invalid(error),
                Outcome::Skipped => continue,
            };
            let item = self.note(span, outcome);
            self.rows.extend(item);
        }
        Ok(())
    }
}

/// The table key of the index row that `json` is at, if the row is of a wanted entity.
fn key_to_fetch<V>(plan: &Plan, judge: &Judge<V>, json: &mut JsonSource<'_>) -> Result<Outcome<ItemKey>> {
    let identity = Identity::of_json(plan.table, *json)?;
    json.skip()?;
    let mut models = judge.readers.iter().map(|reader| reader.model);
    Ok(match identity.key(plan.table).filter(|_| models.clone().any(|model| identity.is(model))) {
        Some(key) => Outcome::Found(key, false),
        None => models
            .try_for_each(|model| identity.check_foreign(model))
            .map_or_else(Outcome::Invalid, |()| Outcome::Skipped),
    })
}
