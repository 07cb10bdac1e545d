//! A command line over [`admin`], for one table.
//!
//! ```no_run
//! # use dynamo_model::{Entity, Table};
//! # #[derive(Table)]
//! # #[dynamo(name = "shop", pk = "PK", entities(User))]
//! # struct Shop;
//! # #[derive(Entity)]
//! # #[dynamo(table = Shop, pk = "USER#{id}")]
//! # struct User { id: String }
//! fn main() -> std::process::ExitCode {
//!     dynamo_model::cli::main::<Shop>()
//! }
//! ```
//!
//! [`admin`]: crate::admin

mod data;
mod schema;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use aws_sdk_dynamodb::Client;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::model::Table;

const FINDINGS: u8 = 1;
const USAGE: u8 = 2;
const FAILURE: u8 = 3;

#[derive(Parser)]
#[command(after_help = "Exit codes: 0 fine, 1 findings (drift, stranded items, faulty items), 2 usage, 3 failure")]
struct Arguments {
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
struct Options {
    /// Use DynamoDB Local or the like at this URL, with dummy credentials, in place of the usual AWS configuration
    #[arg(long, global = true, value_name = "URL", value_parser = http_url)]
    endpoint: Option<String>,
    /// The table's name, in place of the model's
    #[arg(long, global = true, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    table: Option<String>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Schema(schema::SchemaCommand),
    #[command(flatten)]
    Data(data::DataCommand),
}

fn http_url(text: &str) -> Result<String, &'static str> {
    let rest = text.strip_prefix("http://").or_else(|| text.strip_prefix("https://"));
    rest.filter(|rest| !rest.is_empty()).map(|_| text.into()).ok_or("give a URL such as http://localhost:8000")
}

impl Options {
    /// The handle of the table. Nothing else reads AWS's configuration.
    async fn connect<T: Table>(&self) -> Result<Db<T>> {
        let db = match &self.endpoint {
            Some(url) => Db::local(url),
            None => {
                let config = aws_config::load_defaults(aws_config::BehaviorVersion::latest()).await;
                if config.region().is_none() {
                    return Err(Error::request(
                        "no AWS Region is set; set AWS_REGION or AWS_PROFILE, or give --endpoint",
                    ));
                }
                Db::new(Client::new(&config))
            }
        };
        Ok(db.with_table_name(self.table.as_deref().unwrap_or(T::DEF.name)))
    }
}

/// Runs the tool of the table `T` on the process's arguments, in a runtime of its own.
///
/// The exit code is 0 if all is fine, 1 for findings, 2 for a mistake in the arguments and 3 for a failure.
///
/// # Panics
/// Inside a Tokio runtime. Call [`run`] there.
pub fn main<T: Table>() -> ExitCode {
    match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => runtime.block_on(run::<T>(std::env::args_os())),
        Err(error) => fail(&Error::new(ErrorKind::Io, format!("the runtime does not start: {error}"))),
    }
}

/// Like [`main`], in the caller's runtime. The first of `arguments` is the name of the program.
pub async fn run<T: Table>(arguments: impl IntoIterator<Item: Into<OsString>>) -> ExitCode {
    let Arguments { options, command } = match parse(T::DEF.name, arguments.into_iter().map(Into::into).collect()) {
        Ok(arguments) => arguments,
        Err(error) => {
            error.print().ok();
            return if error.use_stderr() { USAGE.into() } else { ExitCode::SUCCESS };
        }
    };
    let outcome = match command {
        Command::Schema(command) => command.run::<T>(&options).await,
        Command::Data(command) if command.needs_table() => {
            async { command.run(&options.connect::<T>().await?, options.json).await }.await
        }
        // The handle is never used, so it needs no configuration.
        Command::Data(command) => command.run(&Db::<T>::local("http://localhost"), options.json).await,
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => FINDINGS.into(),
        Err(error) => fail(&error),
    }
}

fn parse(table: &str, arguments: Vec<OsString>) -> Result<Arguments, clap::Error> {
    let mut tool = Arguments::command().about(format!("Runs the DynamoDB table {table} from its model"));
    let arguments = Arguments::from_arg_matches(&tool.try_get_matches_from_mut(arguments)?)?;
    if let Command::Schema(command) = &arguments.command
        && let Some(misuse) = command.misuse()
    {
        return Err(tool.error(clap::error::ErrorKind::ArgumentConflict, misuse));
    }
    Ok(arguments)
}

fn fail(error: &Error) -> ExitCode {
    remark(format_args!("error: {error}"));
    FAILURE.into()
}

/// Names come from files and servers, and must not drive the terminal.
fn printable(text: impl std::fmt::Display) -> String {
    text.to_string().replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

/// Writes a line to standard error.
fn remark(text: impl std::fmt::Display) {
    writeln!(io::stderr(), "{}", printable(text)).ok();
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no failure.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Io, format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}
