//! The parallel scan behind an audit, a backfill and a migration.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use futures_util::future::{BoxFuture, try_join_all};
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};

use super::access::{Access, Owner, Pace, SEGMENTS, lock, parse};
use super::checkpoint::Checkpoint;
use super::finding::{Finding, Repair, Report, Verdict};
use super::migrate::Migration;
use crate::codec::Item;
use crate::error::{Error, Result};
use crate::op::read::Plan;

/// The items that a job writes in a second, unless it is told otherwise.
pub(crate) const WRITE_RATE: u32 = 200;
/// The items of one segment that are dealt with at once.
const CONCURRENCY: usize = 8;
const FINDINGS: usize = 1000;

/// From [`audit`](super::audit()).
pub type Audit<'a> = Job<'a, false>;
/// From [`backfill`](super::backfill()) and [`migrate`](super::migrate()).
pub type Backfill<'a> = Job<'a, true>;

/// A pass over every item of a table, in flat memory. Await it to get a [`Report`].
///
/// # Errors
/// What is wrong with one item is a [`Finding`]. An error is a failure of the service or of the checkpoint file;
/// the job can then be run again.
#[must_use = "a job does nothing until it is awaited"]
pub struct Job<'a, const MAY_WRITE: bool> {
    access: Access,
    migration: Option<Migration<'a>>,
    segments: u32,
    reads: Pace,
    writes: Pace,
    is_dry: bool,
    checkpoint: Option<PathBuf>,
    on_finding: Mutex<Listener<'a, Finding>>,
    on_progress: Mutex<Listener<'a, Report>>,
}

type Listener<'a, T> = Box<dyn FnMut(&T) + Send + 'a>;

impl Backfill<'_> {
    /// Makes the changes, which it otherwise only reports.
    pub fn write(self) -> Self {
        Self { is_dry: false, ..self }
    }

    /// Changes at most this many items in a second, in place of 200. 0 is no limit.
    pub fn write_rate(self, items_per_second: u32) -> Self {
        Self { writes: Pace::new(items_per_second), ..self }
    }

    /// Notes in this file how far it has come, and goes on from there if the file exists. The file holds table keys,
    /// and is deleted when the job is done. A dry run does not use it.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }
}

impl<'a, const MAY_WRITE: bool> Job<'a, MAY_WRITE> {
    pub(super) fn new(access: Access, migration: Option<Migration<'a>>) -> Self {
        Self {
            access,
            migration,
            segments: SEGMENTS,
            reads: Pace::new(0),
            writes: Pace::new(WRITE_RATE),
            is_dry: true,
            checkpoint: None,
            on_finding: Mutex::new(Box::new(|_| ())),
            on_progress: Mutex::new(Box::new(|_| ())),
        }
    }

    /// Scans this many segments at once (1 to 256), in place of 4.
    pub fn segments(self, segments: u32) -> Self {
        Self { segments, ..self }
    }

    /// Scans at most this many items in a second. 0, as at first, is no limit.
    pub fn read_rate(self, items_per_second: u32) -> Self {
        Self { reads: Pace::new(items_per_second), ..self }
    }

    /// Calls `listener` with every finding.
    pub fn on_finding(self, listener: impl FnMut(&Finding) + Send + 'a) -> Self {
        Self { on_finding: Mutex::new(Box::new(listener)), ..self }
    }

    /// Calls `listener` with the report so far, after each page of the scan.
    pub fn on_progress(self, listener: impl FnMut(&Report) + Send + 'a) -> Self {
        Self { on_progress: Mutex::new(Box::new(listener)), ..self }
    }

    fn file(&self) -> Option<&Path> {
        self.checkpoint.as_deref().filter(|_| !self.is_dry)
    }

    fn start(&self) -> Result<Checkpoint> {
        let task = match &self.migration {
            Some(Migration { old, new, .. }) if std::ptr::eq(*old, *new) => {
                return Err(Error::request("an entity cannot migrate into itself; scan it and `modify` each item"));
            }
            Some(Migration { old, new, .. }) => format!("the migration of {} into {}", old.def.name, new.def.name),
            None => "the backfill".into(),
        };
        let entities: Vec<_> = self.access.family.iter().map(|model| model().def).collect();
        let digest = crc32fast::hash(format!("{:?}{entities:?}", self.access.table).as_bytes());
        let job = format!("{task} of `{}` (model {digest:08x})", self.access.call.connection.table);
        let report =
            Report { entities: entities.iter().map(|def| (def.name.into(), 0)).collect(), ..Report::default() };
        self.file().into_iter().try_fold(Checkpoint::new(job, self.segments as usize, report), Checkpoint::resume)
    }

    async fn run(&self) -> Result<Report> {
        // Small pages keep the checkpoint near, and an item is not written long after it was read.
        let most = if self.is_dry { 1000 } else { 100 };
        let scan = self.access.scan(self.segments, Some(self.reads.per_second.unwrap_or(most).min(most) as usize))?;
        let state = Mutex::new(self.start()?);
        let starts = lock(&state).starts()?;
        try_join_all(starts.into_iter().map(|(segment, start)| self.sweep(&scan, segment, start, &state))).await?;
        self.file().map(Checkpoint::remove).transpose()?;
        Ok(std::mem::take(&mut lock(&state).report))
    }

    async fn sweep(
        &self,
        scan: &Plan,
        segment: usize,
        mut start: Option<Item>,
        state: &Mutex<Checkpoint>,
    ) -> Result<()> {
        loop {
            let page = self.access.page(scan, segment, start).await?;
            self.access.wait(&self.reads, page.rows().len()).await;
            let visits: Vec<_> = page.rows().map(|json| self.visit(json).boxed()).collect();
            let verdicts: Vec<_> = stream::iter(visits).buffer_unordered(CONCURRENCY).try_collect().await?;

            // The counts and the position move together, so that a resumed job counts no item twice.
            let mut state = lock(state);
            verdicts.into_iter().for_each(|(owner, verdict)| self.count(owner, verdict, &mut state.report));
            state.advance(segment, page.next.as_ref())?;
            self.file().map(|path| state.save(path)).transpose()?;
            lock(&self.on_progress)(&state.report);
            start = page.next;
            if start.is_none() {
                return Ok(());
            }
        }
    }

    async fn visit(&self, json: &[u8]) -> Result<(Owner, Verdict)> {
        let item = parse(json)?;
        let (owner, key) = (self.access.owner(&item), self.access.key(&item)?);
        let writes = (!self.is_dry).then_some(&self.writes);
        let verdict = match &self.migration {
            Some(migration) => migration.visit(&self.access, &key, item, writes).boxed().await,
            None => self.access.mend(owner, &key, item, writes).boxed().await,
        };
        Ok((owner, verdict?))
    }

    fn count(&self, owner: Owner, verdict: Verdict, report: &mut Report) {
        report.items += 1;
        *match owner {
            Owner::Entity(model) => report.entities.entry(model.def.name.into()).or_default(),
            Owner::Marker(..) => &mut report.markers,
            Owner::Nobody => &mut report.unmodelled,
        } += 1;
        report.faulty += u64::from(verdict.findings.iter().any(|finding| finding.repair != Repair::Done));
        report.pending += u64::from(verdict.pending);
        report.changed += u64::from(verdict.changed);
        verdict.findings.iter().for_each(|finding| lock(&self.on_finding)(finding));
        let room = FINDINGS - report.findings.len();
        report.findings.extend(verdict.findings.into_iter().take(room));
    }
}

impl<'a, const MAY_WRITE: bool> IntoFuture for Job<'a, MAY_WRITE> {
    type Output = Result<Report>;
    type IntoFuture = BoxFuture<'a, Result<Report>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move { self.run().await.map_err(|error| self.access.call.fail(error)) })
    }
}
