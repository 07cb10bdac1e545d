//! The commands that go through a table's items.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};

use crate::admin::{self, Job, Report};
use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Table;

#[derive(Debug, Subcommand)]
pub(super) enum DataCommand {
    /// Count the items of each entity, and list the faulty ones
    Audit(Scan),
    /// Repair index keys, computed attributes and unique markers; a dry run without --write
    Backfill(Backfill),
    /// Store the items of DynamoDB JSON lines, `aws dynamodb scan` output or NoSQL Workbench models
    Import(Import),
    /// Write every item as a line of DynamoDB JSON
    Export(Export),
}

#[derive(Debug, Args)]
pub(super) struct Scan {
    /// Scan this many segments at once
    #[arg(long, value_name = "N", default_value_t = admin::SEGMENTS)]
    segments: u32,
    /// Scan at most this many items a second; 0 is no limit
    #[arg(long, value_name = "N", default_value_t = 0)]
    read_rate: u32,
}

#[derive(Debug, Args)]
pub(super) struct Backfill {
    /// Make the repairs
    #[arg(long)]
    write: bool,
    /// Repair at most this many items a second; 0 is no limit
    #[arg(long, value_name = "N", default_value_t = admin::WRITE_RATE)]
    write_rate: u32,
    /// Note the position in this file, and go on from it after an interruption
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    scan: Scan,
}

#[derive(Debug, Args)]
pub(super) struct Import {
    /// The files, gzipped or not; - is standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Replace stored items that have the same key
    #[arg(long)]
    overwrite: bool,
    /// List the items that are bad or refused, and go on
    #[arg(long)]
    skip_bad: bool,
    /// Store every item and marker as it is, whether or not the model reads it
    #[arg(long)]
    unchecked: bool,
    /// Check the files, and send no request
    #[arg(long)]
    dry_run: bool,
    /// The table to read, of a Workbench model that has several
    #[arg(long, value_name = "NAME")]
    source_table: Option<String>,
    /// Store at most this many items a second; 0 is no limit
    #[arg(long, value_name = "N", default_value_t = 0)]
    write_rate: u32,
}

#[derive(Debug, Args)]
pub(super) struct Export {
    /// The file, which is gzipped if its name ends in .gz; - is standard output
    file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    scan: Scan,
}

impl DataCommand {
    /// Whether it sends any request.
    pub(super) fn needs_table(&self) -> bool {
        !matches!(self, Self::Import(Import { dry_run: true, .. }))
    }

    /// False if it found faults.
    pub(super) async fn run<T: Table>(self, db: &Db<T>, json: bool) -> Result<bool> {
        match self {
            Self::Audit(scan) => {
                scan.run(admin::audit(db), Screen::of_table(db, json).await, "`backfill --write` would repair").await
            }
            Self::Backfill(Backfill { write, write_rate, checkpoint, scan }) => {
                let job = checkpoint.into_iter().fold(admin::backfill(db).write_rate(write_rate), Job::checkpoint);
                let job = if write { job.write() } else { job };
                scan.run(job, Screen::of_table(db, json).await, "this was a dry run; --write would repair").await
            }
            Self::Import(import) => {
                let mut is_clean = true;
                for path in &import.files {
                    is_clean &= import.run(db, path, json).await.map_err(|error| error.prefixed(path.display()))?;
                }
                Ok(is_clean)
            }
            Self::Export(export) => export.run(db, Screen::of_table(db, json).await).await.map(|()| true),
        }
    }
}

/// Standard output, and a progress bar on standard error if that is a terminal.
#[derive(Clone)]
struct Screen {
    bar: ProgressBar,
    json: bool,
}

impl Screen {
    fn new(template: &str, json: bool) -> Self {
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { bar: ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear), json }
    }

    async fn of_table<T: Table>(db: &Db<T>, json: bool) -> Self {
        let screen = Self::new("{wide_bar} {human_pos} of about {human_len} items, {elapsed}", json);
        // DynamoDB's count is hours old, and the command needs no leave to ask for it.
        if !screen.bar.is_hidden()
            && let Ok(described) = db.client().describe_table().table_name(db.table_name()).send().await
            && let Some(count) = described.table.and_then(|table| table.item_count).filter(|&count| count > 0)
        {
            screen.bar.set_length(count.unsigned_abs());
        }
        screen
    }

    /// A reader that has gone away, as `head` does, does not stop the work.
    fn print(&self, text: impl Display, json: Value) {
        let line = if self.json { json.to_string() } else { super::printable(text) };
        self.bar.suspend(|| super::print(&(line + "\n")).ok());
    }
}

impl Scan {
    async fn run<const MAY_WRITE: bool>(self, job: Job<'_, MAY_WRITE>, screen: Screen, advice: &str) -> Result<bool> {
        let (lister, bar) = (screen.clone(), screen.bar.clone());
        let report = job
            .segments(self.segments)
            .read_rate(self.read_rate)
            .on_finding(move |finding| lister.print(finding, json!({ "finding": finding })))
            .on_progress(move |report| bar.set_position(report.items))
            .await?;
        screen.print(summary(&report, advice), json!({ "report": report }));
        Ok(report.is_clean())
    }
}

fn summary(report: &Report, advice: &str) -> String {
    let others = [("unique markers", report.markers), ("of no entity", report.unmodelled)];
    let counts = report.entities.iter().map(|(name, &count)| (name.as_str(), count));
    let counts = counts.chain(others.into_iter().filter(|&(_, count)| count > 0));
    let mut text: String = counts.map(|(name, count)| format!("{count:>10}  {name}\n")).collect();
    text += &format!("{:>10}  in all, {} faulty", report.items, report.faulty);
    if report.changed > 0 {
        text += &format!(", {} repaired", report.changed);
    }
    if report.pending > 0 {
        text += &format!("; {advice} {}", report.pending);
    }
    text
}

fn failed(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, error.to_string())
}

impl Import {
    async fn run<T: Table>(&self, db: &Db<T>, path: &Path, json: bool) -> Result<bool> {
        let screen = Screen::new("{wide_bar} {bytes} of {total_bytes}, {elapsed}", json);
        let input: Box<dyn Read + Send> = if path == "-" {
            Box::new(io::stdin())
        } else {
            let file = File::open(path).map_err(failed)?;
            screen.bar.set_length(file.metadata().map_err(failed)?.len());
            Box::new(file)
        };
        let file = path.display().to_string();
        let mut import = admin::import(db, screen.bar.wrap_read(input)).write_rate(self.write_rate);
        import = self.source_table.iter().fold(import, admin::Import::source_table);
        import = if self.overwrite { import.overwrite() } else { import };
        import = if self.unchecked { import.unchecked() } else { import };
        import = if self.dry_run { import.dry_run() } else { import };
        if self.skip_bad {
            import = import.skip_bad(|line, error| {
                let skipped = json!({ "file": file, "line": line, "cause": error.to_string() });
                screen.print(format_args!("{file}: line {line}: {error}"), json!({ "skipped": skipped }));
            });
        }
        let report = import.await?;
        let admin::ImportReport { written, unchanged, markers, skipped } = report;
        let done = if self.dry_run { "fit to import" } else { "written" };
        let others = [(unchanged, "already there"), (markers, "markers passed over"), (skipped, "skipped")];
        let others: String =
            others.iter().filter(|other| other.0 > 0).map(|(n, what)| format!(", {n} {what}")).collect();
        screen.print(format_args!("{file}: {written} {done}{others}"), json!({ "file": file, "report": report }));
        Ok(skipped == 0)
    }
}

impl Export {
    async fn run<T: Table>(self, db: &Db<T>, screen: Screen) -> Result<()> {
        let (path, file) = (&self.file, self.file.display().to_string());
        let export = |output: Box<dyn Write + Send>| {
            let export = admin::export(db, output).segments(self.scan.segments).read_rate(self.scan.read_rate);
            let export = export.on_progress(|items| screen.bar.set_position(items));
            if path.extension().is_some_and(|extension| extension == "gz") { export.gzip() } else { export }
        };
        if path == "-" {
            return export(Box::new(io::stdout())).await.map(drop);
        }
        match fs::metadata(path) {
            Ok(old) if !old.is_file() => {
                Err(Error::request(format!("{file} is not a plain file; - is standard output")))
            }
            Ok(_) if !self.overwrite => Err(Error::request(format!("{file} exists; --overwrite replaces it"))),
            _ => Ok(()),
        }?;
        // Only a whole export gets the name.
        let draft = path.with_added_extension("partial");
        let output = File::create(&draft).map_err(|error| failed(error).prefixed(&file))?;
        let items = export(Box::new(output)).await.inspect_err(|_| _ = fs::remove_file(&draft))?;
        fs::rename(&draft, path).map_err(|error| failed(error).prefixed(&file))?;
        screen.print(format_args!("{file}: {items} exported"), json!({ "file": file, "report": { "items": items } }));
        Ok(())
    }
}
