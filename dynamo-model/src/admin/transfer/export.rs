//! Writing a table to a file.

use std::io::{self, Write};
use std::sync::Mutex;

use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::future::{BoxFuture, try_join_all};

use crate::admin::access::{Access, Pace, SEGMENTS, lock};
use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Table;
use crate::op::read::Plan;

/// Writes every item of the table to `output`, one `{"Item":…}` of DynamoDB JSON to a line, as an export to S3 does.
///
/// Items are copied as they are stored, expired and faulty ones and markers too, in no order. It is no snapshot: an
/// item that is written meanwhile may be missed. `output` is written from the task that awaits the export.
pub fn export<'a, T: Table>(db: &Db<T>, output: impl Write + Send + 'a) -> Export<'a> {
    Export {
        access: Access::new(db, "export"),
        output: Box::new(output),
        gzip: false,
        segments: SEGMENTS,
        reads: Pace::new(0),
        on_progress: Box::new(|_| ()),
    }
}

/// From [`export`]. Await it to get the number of items.
///
/// # Errors
/// `Io` if the output cannot be written, or a failure of the service. The output then lacks items.
#[must_use = "an export does nothing until it is awaited"]
pub struct Export<'a> {
    access: Access,
    output: Box<dyn Write + Send + 'a>,
    gzip: bool,
    segments: u32,
    reads: Pace,
    on_progress: Box<dyn FnMut(u64) + Send + 'a>,
}

/// Takes whole lines, and their number.
type Lines<'a> = Mutex<&'a mut (dyn FnMut(&[u8], u64) -> io::Result<()> + Send)>;

fn unwritten(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("the output cannot be written: {error}")).caused_by(error)
}

impl<'a> Export<'a> {
    /// Compresses the output with gzip.
    pub fn gzip(self) -> Self {
        Self { gzip: true, ..self }
    }

    /// Scans this many segments at once (1 to 256), in place of 4.
    pub fn segments(self, segments: u32) -> Self {
        Self { segments, ..self }
    }

    /// Scans at most this many items in a second. 0, as at first, is no limit.
    pub fn read_rate(self, items_per_second: u32) -> Self {
        Self { reads: Pace::new(items_per_second), ..self }
    }

    /// Calls `listener` with the number of items so far, after each page of the scan.
    pub fn on_progress(self, listener: impl FnMut(u64) + Send + 'a) -> Self {
        Self { on_progress: Box::new(listener), ..self }
    }

    async fn run(&mut self) -> Result<u64> {
        let scan = self.access.scan(self.segments, self.reads.per_second.map(|rate| rate as usize))?;
        let mut gzip = self.gzip.then(|| GzEncoder::new(Vec::new(), Compression::default()));
        let mut items = 0;
        let mut write = |lines: &[u8], count: u64| {
            match &mut gzip {
                // The encoder does not hold the output, or dropping it would make a failed export look whole.
                Some(gzip) => {
                    gzip.write_all(lines).and_then(|()| self.output.write_all(&std::mem::take(gzip.get_mut())))
                }
                None => self.output.write_all(lines),
            }?;
            items += count;
            (self.on_progress)(items);
            Ok(())
        };
        let lines: Lines<'_> = Mutex::new(&mut write);
        let copies = (0..scan.lanes()).map(|segment| copy(&self.access, &scan, segment, &self.reads, &lines));
        try_join_all(Vec::from_iter(copies)).await?;
        let rest = gzip.map_or(Ok(Vec::new()), GzEncoder::finish);
        rest.and_then(|rest| self.output.write_all(&rest)).and_then(|()| self.output.flush()).map_err(unwritten)?;
        Ok(items)
    }
}

async fn copy(access: &Access, scan: &Plan, segment: usize, reads: &Pace, lines: &Lines<'_>) -> Result<()> {
    let (mut start, mut text) = (None, Vec::new());
    loop {
        let page = access.page(scan, segment, start).await?;
        access.wait(reads, page.rows().len()).await;
        text.clear();
        for row in page.rows() {
            text.extend_from_slice(br#"{"Item":"#);
            // A line break in JSON is only ever white space.
            row.split(|byte| matches!(byte, b'\n' | b'\r')).for_each(|piece| text.extend_from_slice(piece));
            text.extend_from_slice(b"}\n");
        }
        lock(lines)(&text, page.rows().len() as u64).map_err(unwritten)?;
        start = page.next;
        if start.is_none() {
            return Ok(());
        }
    }
}

impl<'a> IntoFuture for Export<'a> {
    type Output = Result<u64>;
    type IntoFuture = BoxFuture<'a, Result<u64>>;

    fn into_future(mut self) -> Self::IntoFuture {
        Box::pin(async move { self.run().await.map_err(|error| self.access.call.fail(error)) })
    }
}
