//! The handle of a table.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::SystemTime;

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::config::{BehaviorVersion, Builder, Credentials, Region};

use crate::model::Table;
use crate::wire::{Connection, Meter};

/// The handle of the table `T`: an SDK client and the table's name. It is cheap to clone.
pub struct Db<T> {
    pub(crate) connection: Arc<Connection>,
    table: PhantomData<fn() -> T>,
}

impl<T> Clone for Db<T> {
    fn clone(&self) -> Self {
        Self { connection: self.connection.clone(), table: PhantomData }
    }
}

impl<T> fmt::Debug for Db<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Db").field("table", &self.connection.table).finish_non_exhaustive()
    }
}

/// A client's settings for a server that checks no credentials. Nothing is read from AWS's files or variables.
pub(crate) fn local_config(url: String) -> Builder {
    Builder::new()
        .behavior_version(BehaviorVersion::latest())
        .region(Region::from_static("us-east-1"))
        .credentials_provider(Credentials::new("local", "local", None, None, "dynamo-model"))
        .endpoint_url(url)
}

impl<T: Table> Db<T> {
    /// A handle whose requests go through `client`, with its credentials, endpoint, retries and interceptors.
    pub fn new(client: Client) -> Self {
        let clock = Arc::new(SystemTime::now);
        Self::of(Arc::new(Connection {
            client,
            table: T::DEF.name.into(),
            clock,
            meter: None,
            retries: 10,
            _engine: None,
        }))
    }

    /// A handle for DynamoDB Local or the like at `url`, with dummy credentials.
    pub fn local(url: impl Into<String>) -> Self {
        Self::new(Client::from_conf(local_config(url.into()).build()))
    }

    pub(crate) fn of(connection: Arc<Connection>) -> Self {
        Self { connection, table: PhantomData }
    }

    pub(crate) fn changed<U: Table>(&self, change: impl FnOnce(&mut Connection)) -> Db<U> {
        let mut connection = Connection::clone(&self.connection);
        change(&mut connection);
        Db::of(Arc::new(connection))
    }

    /// The handle of another table, with the same client and settings. The two can share a transaction.
    pub fn table<U: Table>(&self) -> Db<U> {
        self.changed(|connection| connection.table = U::DEF.name.into())
    }

    /// A handle for the table of this name, such as one for each stage.
    #[must_use]
    pub fn with_table_name(&self, name: impl Into<String>) -> Self {
        self.changed(|connection| connection.table = name.into().into())
    }

    /// A handle that counts what its operations cost in `meter`.
    #[must_use]
    pub fn with_meter(&self, meter: &Meter) -> Self {
        self.changed(|connection| connection.meter = Some(meter.clone()))
    }

    /// A handle that takes the time for timestamps and expiry from `clock`.
    #[must_use]
    pub fn with_clock(&self, clock: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        self.changed(|connection| connection.clock = Arc::new(clock))
    }

    /// A handle that retries this often, in place of 10 times, after what the SDK does not retry: an item that changed
    /// under a guard, a transaction's conflict, a batch's unprocessed entries. The waits start at up to 5 ms and
    /// double to up to a second.
    #[must_use]
    pub fn with_retries(&self, retries: u32) -> Self {
        self.changed(|connection| connection.retries = retries)
    }

    /// The SDK's client, for what the library does not do.
    pub fn client(&self) -> &Client {
        &self.connection.client
    }

    /// The name of the table in DynamoDB.
    pub fn table_name(&self) -> &str {
        &self.connection.table
    }
}
