//! Handing out the rows of a query or scan: across pages, and merged across lanes.

use futures_util::{StreamExt, TryStreamExt, stream};

use super::cursor::{Position, fingerprint};
use super::lane::Lane;
use super::{Cursor, Judge, Page, Plan};
use crate::error::{Error, Result};
use crate::wire::Call;

pub(crate) struct Pager<V> {
    plan: Plan,
    judge: Judge<V>,
    lanes: Vec<Lane<V>>,
    /// The attributes by which lanes are merged; none if their order does not matter.
    order: Vec<&'static str>,
    /// How many more results the limit allows.
    left: Option<usize>,
}

/// Why [`Pager::take`] stopped.
enum Stop {
    /// The limit is reached, or the rows have ended.
    End,
    /// The next row is not in hand.
    Hungry,
    /// The next row, in this lane, does not decode.
    Fault(usize),
}

impl<V: Send> Pager<V> {
    pub(crate) fn new(call: &Call, plan: Plan, mut judge: Judge<V>, after: Option<&Cursor>) -> Result<Self> {
        if let Some(index) = plan.index() {
            call.on_index(index.name);
            judge.require_membership(index);
        }
        let order = if plan.lanes() > 1 { plan.sort_keys() } else { Vec::new() };
        let mut pager = Self { left: plan.limit, plan, judge, lanes: Vec::new(), order };
        let starts = match after {
            Some(cursor) => cursor.positions(&pager.plan, pager.fingerprint(call))?,
            None => vec![Position::After(None); pager.plan.lanes()],
        };
        pager.lanes.extend(starts.into_iter().enumerate().map(|(number, start)| Lane::new(number, start)));
        Ok(pager)
    }

    fn fingerprint(&self, call: &Call) -> u32 {
        fingerprint(&self.plan, &call.connection.table, &self.judge)
    }

    fn cursor(&self, call: &Call) -> Result<Cursor> {
        Cursor::new(self.fingerprint(call), self.lanes.iter().map(|lane| lane.position(&self.plan)))
    }

    /// Reads a page for the lanes that need one: all of them for a merge, else as many as are read at once.
    async fn fill(&mut self, call: &Call) -> Result<()> {
        let (plan, judge, left) = (&self.plan, &self.judge, self.left);
        if let [lane] = &mut self.lanes[..] {
            return lane.fill(call, plan, judge, left).await;
        }
        let most = if self.order.is_empty() { plan.concurrency } else { usize::MAX };
        let mut fills = Vec::new();
        for lane in self.lanes.iter_mut().filter(|lane| lane.needs_page()).take(most) {
            fills.push(lane.fill(call, plan, judge, left));
        }
        stream::iter(fills).buffer_unordered(plan.concurrency).try_collect().await
    }

    /// The lane that has the next row, or why there is none.
    fn next_lane(&mut self) -> Result<Result<usize, Stop>> {
        let is_hungry = self.lanes.iter().any(Lane::needs_page);
        let none = if is_hungry { Stop::Hungry } else { Stop::End };
        if self.left == Some(0) {
            return Ok(Err(Stop::End));
        } else if self.order.is_empty() {
            return Ok(self.lanes.iter().position(Lane::has_rows).ok_or(none));
        } else if is_hungry {
            return Ok(Err(none));
        }
        self.lanes.iter_mut().try_for_each(|lane| lane.find_head(&self.order))?;
        let heads = self.lanes.iter().enumerate().filter_map(|(number, lane)| Some((lane.head()?, number)));
        Ok(if self.plan.descending { heads.max() } else { heads.min() }.map(|(_, number)| number).ok_or(none))
    }

    fn pop(&mut self, lane: usize) -> Option<Result<V>> {
        let row = self.lanes[lane].pop();
        self.left = self.left.map(|left| left - usize::from(matches!(row, Some(Ok(_)))));
        row
    }

    /// Hands out the results that are in hand.
    fn take(&mut self, out: &mut Vec<V>) -> Result<Stop> {
        loop {
            let lane = match self.next_lane()? {
                Ok(lane) if self.lanes[lane].fault_is_next() => return Ok(Stop::Fault(lane)),
                Ok(lane) => lane,
                Err(stop) => return Ok(stop),
            };
            match if self.order.is_empty() {
                self.lanes[lane].drain_into(out, self.left.unwrap_or(usize::MAX))
            } else {
                0
            } {
                0 => out.extend(self.pop(lane).transpose()?),
                count => self.left = self.left.map(|left| left - count),
            }
        }
    }

    /// The error of the row that is next in `lane`, with the cursor past it.
    fn fault(&mut self, call: &Call, lane: usize) -> Error {
        let error = self.pop(lane).and_then(Result::err).unwrap_or_else(|| Error::item("a row does not decode"));
        self.cursor(call).into_iter().fold(error, Error::attach)
    }

    pub(crate) async fn all(mut self, call: &Call) -> Result<Vec<V>> {
        let mut out = Vec::new();
        loop {
            match self.take(&mut out)? {
                Stop::End => return Ok(out),
                Stop::Hungry => self.fill(call).await?,
                // The rows before it are not handed out, so no cursor past it would be true.
                Stop::Fault(lane) => out.extend(self.pop(lane).transpose()?),
            }
        }
    }

    pub(crate) async fn page(mut self, call: &Call) -> Result<Page<V>> {
        let mut items = Vec::new();
        loop {
            match self.take(&mut items)? {
                Stop::Hungry if self.left.is_some() || items.is_empty() => self.fill(call).await?,
                Stop::Fault(lane) if items.is_empty() => return Err(self.fault(call, lane)),
                // The results before a bad row are a page of their own, so that none is lost with its error.
                _ => break,
            }
        }
        let has_more = self.lanes.iter().any(|lane| lane.has_rows() || lane.needs_page());
        Ok(Page { items, next: has_more.then(|| self.cursor(call)).transpose()? })
    }

    /// The next row. After a row that does not decode there are more; after a failed request there are none.
    pub(crate) async fn next(&mut self, call: &Call) -> Option<Result<V>> {
        loop {
            let step = match self.next_lane() {
                Ok(Ok(lane)) if self.lanes[lane].fault_is_next() => return Some(Err(self.fault(call, lane))),
                Ok(Ok(lane)) => return self.pop(lane),
                Ok(Err(Stop::Hungry)) => self.fill(call).await,
                Ok(Err(_)) => return None,
                Err(error) => Err(error),
            };
            if let Err(error) = step {
                self.lanes.clear();
                return Some(Err(error));
            }
        }
    }
}
