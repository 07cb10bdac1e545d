//! One operation of the library, which may send several requests.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use aws_sdk_dynamodb::Client;
use tracing::field::Empty;
use tracing::{Instrument, Span};

use super::exchange::Exchange;
use super::meter::Usage;
use super::{Failure, Meter, Reply, Request, Resend};
use crate::codec::{Item, JsonSource, Source};
use crate::error::{Error, ErrorKind, Result};

/// What a handle holds.
#[derive(Clone)]
pub(crate) struct Connection {
    pub(crate) client: Client,
    pub(crate) table: Cow<'static, str>,
    pub(crate) clock: Arc<dyn Fn() -> SystemTime + Send + Sync>,
    pub(crate) meter: Option<Meter>,
    /// How often we retry what the SDK does not.
    pub(crate) retries: u32,
    /// Keeps an embedded engine running.
    pub(crate) _engine: Option<Arc<dyn Any + Send + Sync>>,
}

impl Connection {
    pub(crate) fn now(&self) -> SystemTime {
        (self.clock)()
    }

    /// The present second, by which items expire.
    pub(crate) fn second(&self) -> i64 {
        Self::second_of(self.now())
    }

    pub(crate) fn second_of(time: SystemTime) -> i64 {
        time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
    }

    /// Refuses a handle whose requests would not go where this one's do.
    pub(crate) fn check_same_client(&self, other: &Self) -> Result<()> {
        match std::ptr::eq(self.client.config(), other.client.config()) {
            true => Ok(()),
            false => Err(Error::request(
                "a transaction goes through one client; get the handle of another table with `Db::table`",
            )),
        }
    }
}

/// Sends an operation's requests inside its span, and adds up their cost.
pub(crate) struct Call {
    pub(crate) connection: Arc<Connection>,
    operation: &'static str,
    entity: Option<&'static str>,
    span: Span,
    /// The cost so far, if the span is recorded.
    total: Option<Meter>,
}

impl Call {
    pub(crate) fn new(connection: Arc<Connection>, operation: &'static str, entity: Option<&'static str>) -> Self {
        let table = &*connection.table;
        let span = tracing::info_span!(
            target: "dynamo_model",
            "dynamodb",
            otel.name = format_args!("{operation} {table}"),
            otel.kind = "client",
            otel.status_code = Empty,
            db.system.name = "aws.dynamodb",
            db.operation.name = operation,
            db.collection.name = table,
            "error.type" = Empty,
            aws.dynamodb.index_name = Empty,
            aws.dynamodb.scanned_count = Empty,
            dynamo_model.entity = entity,
            dynamo_model.attempts = Empty,
            dynamo_model.read_units = Empty,
            dynamo_model.write_units = Empty,
        );
        let total = (!span.is_disabled()).then(Meter::new);
        Self { connection, operation, entity, span, total }
    }

    pub(crate) fn on_index(&self, index: &str) {
        self.span.record("aws.dynamodb.index_name", index);
    }

    fn count(&self, add: impl Fn(&mut Usage)) {
        self.total.iter().chain(&self.connection.meter).for_each(|meter| add(&mut meter.usage()));
    }

    /// Names the operation in an error that it ends with.
    pub(crate) fn fail(&self, error: Error) -> Error {
        self.span.record("error.type", tracing::field::debug(error.kind())).record("otel.status_code", "ERROR");
        self.entity.into_iter().fold(error.during(self.operation), Error::of)
    }

    pub(crate) async fn send(&self, request: Request, resend: Resend) -> Result<Reply, Failure> {
        let exchange = Exchange::default();
        let metered = self.total.is_some() || self.connection.meter.is_some();
        let sent = request
            .send(&self.connection.client, exchange.clone(), resend, metered)
            .instrument(self.span.clone())
            .await;
        let state = exchange.state();
        self.count(|usage| usage.requests += state.attempts);
        sent.map(|bytes| Reply { bytes, is_write: resend != Resend::Read, unsure: state.is_unsure() })
            .map_err(|failure| Failure { error: self.name_table(failure.error), ..failure })
    }

    /// DynamoDB does not say which table it missed, and the cause is usually its name or the Region.
    fn name_table(&self, error: Error) -> Error {
        if error.kind() != ErrorKind::TableNotFound {
            return error;
        }
        let region = self.connection.client.config().region().map(|region| format!(" in {region}"));
        error.prefixed(format_args!("the handle's table is `{}`{}", self.connection.table, region.unwrap_or_default()))
    }

    /// Sends a request that changes nothing.
    pub(crate) async fn read(&self, request: Request) -> Result<Reply> {
        self.send(request, Resend::Read).await.map_err(|failure| failure.error)
    }

    /// Goes through the members of a reply, and counts what it cost. `member` reads a value and gives true, or
    /// leaves it.
    pub(crate) fn walk<'de>(
        &self,
        reply: &'de Reply,
        mut member: impl FnMut(&str, &mut JsonSource<'de>) -> Result<bool>,
    ) -> Result<()> {
        let mut json = JsonSource::new(&reply.bytes)?;
        json.members(|name, json| {
            match name {
                _ if json.peek() == Some(b'n') => json.skip()?,
                "ConsumedCapacity" => {
                    let units = capacity(json)?;
                    self.count(|usage| {
                        *if reply.is_write { &mut usage.write_units } else { &mut usage.read_units } += units
                    });
                }
                "ScannedCount" => {
                    let rows: u64 = json.word()?.parse().unwrap_or_default();
                    self.count(|usage| usage.rows_read += rows);
                }
                _ if member(name, json)? => {}
                _ => json.skip()?,
            }
            Ok(())
        })?;
        json.finish()
    }

    /// [`walk`](Self::walk) for a page of a query or scan, which must have `Items`. Gives the key that the next page
    /// starts after, if there is one.
    pub(crate) fn walk_page<'de>(
        &self,
        reply: &'de Reply,
        mut member: impl FnMut(&str, &mut JsonSource<'de>) -> Result<bool>,
    ) -> Result<Option<Item>> {
        let (mut last, mut has_items) = (None, false);
        self.walk(reply, |name, json| {
            has_items |= name == "Items";
            if name != "LastEvaluatedKey" {
                return member(name, json);
            }
            last = Some(json.item()?).filter(|key| !key.is_empty());
            Ok(true)
        })?;
        if has_items { Ok(last) } else { Err(Error::new(ErrorKind::Service, "the reply has no `Items`")) }
    }
}

/// The units of one table, or the sum of a list of them.
fn capacity(json: &mut JsonSource<'_>) -> Result<f64> {
    let mut units = 0.0;
    let mut table = |json: &mut JsonSource<'_>| {
        json.members(|name, json| match name {
            "CapacityUnits" => json.word().map(|word| units += word.parse::<f64>().unwrap_or_default()),
            _ => json.skip(),
        })
    };
    if json.peek() == Some(b'[') {
        json.elements(table)?
    } else {
        table(json)?
    }
    Ok(units)
}

impl Drop for Call {
    fn drop(&mut self) {
        let Some(total) = self.total.as_ref().map(|total| *total.usage()) else { return };
        self.span
            .record("dynamo_model.attempts", total.requests)
            .record("dynamo_model.read_units", total.read_units)
            .record("dynamo_model.write_units", total.write_units)
            .record("aws.dynamodb.scanned_count", total.rows_read);
    }
}
