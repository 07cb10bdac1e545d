//! A dry run sends nothing, accounts for every item, and does not depend on how the file arrives.
//!
//! The input is the file.

#![no_main]

use std::io::{self, Read, Write};

use dynamo_model::admin::{ImportReport, import};
use dynamo_model::{ErrorKind, Rows};
use dynamo_model_fuzz::model::ShopItem;
use dynamo_model_fuzz::server::SERVER;
use dynamo_model_fuzz::{one_in, reference};
use flate2::Compression;
use flate2::write::GzEncoder;

/// Gives a few bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(5).read(buffer)
    }
}

/// The report or the error, and the line of each bad item.
fn dry_run(file: impl Read + Send, table: Option<&str>) -> (Result<ImportReport, String>, Vec<u64>) {
    let mut lines = Vec::new();
    let run = import(&SERVER.db, file).dry_run().skip_bad(|line, _| lines.push(line));
    let (outcome, requests) = SERVER.run(None, table.into_iter().fold(run, |run, table| run.source_table(table)));
    assert!(requests.is_empty() && lines.is_sorted());
    match &outcome {
        Ok(report) => assert_eq!((report.skipped, report.unchanged), (lines.len() as u64, 0)),
        Err(error) if error.kind() == ErrorKind::InvalidRequest => assert!(table.is_some(), "{error}"),
        Err(error) => assert!(error.to_string().contains("line "), "{error}"),
    }
    (outcome.map_err(|error| error.to_string()), lines)
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let outcome = dry_run(file, None);
    if let Some(items) = reference::page(file) {
        let (report, count) = (outcome.0.as_ref().unwrap(), items.len() as u64);
        assert_eq!(report.written + report.markers + report.skipped, count);
        let entities = items.into_iter().filter_map(|(_, item)| ShopItem::identify(item).ok().flatten());
        assert!(report.written <= entities.count() as u64, "an item that does not decode has passed");
    }
    if file.windows(9).any(|name| name == b"DataModel") {
        _ = dry_run(file, Some("shop"));
    }
    if one_in(8, file) && file.first() != Some(&0x1f) {
        assert_eq!(dry_run(Trickle(file), None), outcome);
        let mut gzip = GzEncoder::new(Vec::new(), Compression::none());
        gzip.write_all(file).unwrap();
        assert_eq!(dry_run(&*gzip.finish().unwrap(), None), outcome);
    }
});
