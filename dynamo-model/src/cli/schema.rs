//! The commands about the table's definition: `schema`, `check`, `diff` and `apply`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;
use serde::Serialize;

use super::{Options, print, printable, remark};
use crate::admin::{self, Difference, Remedy, Schema, SchemaFormat};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Table;

#[derive(clap::Subcommand)]
pub(super) enum SchemaCommand {
    /// Write the model as infrastructure code, a snapshot or a page
    Schema {
        #[arg(long, value_enum, default_value = "json")]
        format: SchemaFormat,
        /// Read this many items from the table, and show them (html and workbench)
        #[arg(long, value_name = "ITEMS")]
        sample: Option<usize>,
        /// Write to this file, in place of standard output
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Fail if the model has changed, since a snapshot, in a way that strands stored items
    Check {
        /// The snapshot, from `schema --format json`
        file: PathBuf,
        /// Record the changes in the snapshot, if none strands items
        #[arg(long)]
        update: bool,
    },
    /// Show how the live table differs from the model
    Diff,
    /// Create the table, or add its missing GSIs and stream. Nothing is deleted
    Apply,
}

impl SchemaCommand {
    /// What is wrong with arguments that are each right alone.
    pub(super) fn misuse(&self) -> Option<&'static str> {
        match self {
            Self::Schema { format: SchemaFormat::Html | SchemaFormat::Workbench, .. } => None,
            Self::Schema { sample: Some(_), .. } => Some("--sample needs --format html or --format workbench"),
            _ => None,
        }
    }

    /// False if there are findings.
    pub(super) async fn run<T: Table>(self, options: &Options) -> Result<bool> {
        match self {
            Self::Schema { format, sample, output } => {
                let mut schema = Schema::of::<T>().with_table_name(options.table.as_deref().unwrap_or(T::DEF.name));
                if let Some(limit) = sample {
                    schema = schema.with_samples(admin::sample(&options.connect::<T>().await?, limit).await?);
                }
                let text = schema.render(format);
                output.map_or_else(|| print(&text), |path| write(&path, &text))?;
                schema.omissions(format).iter().for_each(|omission| remark(format_args!("note: {omission}")));
                Ok(true)
            }
            Self::Check { file, update } => {
                let check = admin::check::<T>(&file)?;
                let mut lines = vec![check.to_string()];
                match (check.passes() && check.changed, update) {
                    (true, true) => {
                        write(&file, &Schema::of::<T>().render(SchemaFormat::Json))?;
                        lines.push("The snapshot is updated.".into());
                    }
                    (true, false) => {
                        lines.push("Record it with --update, so that later changes are checked against it.".into())
                    }
                    (false, _) => {}
                }
                report(options, &check, &lines).map(|()| check.passes())
            }
            Self::Diff => {
                let differences = admin::diff(&options.connect::<T>().await?).await?;
                report(options, &differences, &[summary(&differences)]).map(|()| differences.is_empty())
            }
            Self::Apply => apply::<T>(options).await,
        }
    }
}

async fn apply<T: Table>(options: &Options) -> Result<bool> {
    let db = options.connect::<T>().await?;
    let spinner = ProgressBar::new_spinner();
    spinner.enable_steady_tick(Duration::from_millis(120));
    let applied = admin::apply(&db, |step| {
        let verb = match step.remedy {
            Remedy::CreateTable => "Creating the",
            Remedy::Wait => "Waiting for an active",
            _ => "Adding the",
        };
        spinner.suspend(|| remark(format_args!("{verb} {}", step.subject)));
        spinner.set_message("waiting for DynamoDB");
    });
    let applied = applied.await;
    spinner.finish_and_clear();
    let applied = applied?;
    let mut lines = vec![summary(&applied.remaining)];
    if applied.done.iter().any(|step| matches!(step.remedy, Remedy::AddIndex(_))) {
        lines.push("Run `backfill` to give stored items the new index keys.".into());
    }
    report(options, &applied, &lines).map(|()| applied.remaining.is_empty())
}

fn summary(differences: &[Difference]) -> String {
    match differences {
        [] => "The table matches the model.".into(),
        _ => differences.iter().map(Difference::to_string).collect::<Vec<_>>().join("\n"),
    }
}

fn report(options: &Options, result: &impl Serialize, lines: &[String]) -> Result<()> {
    print(&if options.json { admin::pretty(result) } else { printable(lines.join("\n") + "\n") })
}

fn write(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).map_err(|error| Error::new(ErrorKind::Io, format!("{}: {error}", path.display())))
}
