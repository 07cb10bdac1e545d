//! A DynamoDB engine inside the process.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use aws_sdk_dynamodb::Client;
use futures_util::future::select;
use tokio::sync::oneshot;

use crate::db::{Db, local_config};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Table;

/// An empty, in-memory [dynoxide](https://docs.rs/dynoxide-rs) on a loopback port. It stops when it is dropped.
///
/// [`Db::embedded`] starts one for you. It checks no credentials, so any process on the machine can reach it.
#[derive(Debug)]
pub struct Engine {
    url: String,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Engine {
    /// Starts it on a thread of its own, so that it outlives no runtime and blocks none.
    ///
    /// # Errors
    /// `Io` if the system gives no port or thread.
    pub fn start() -> Result<Self> {
        Self::try_start()
            .map_err(|error| Error::new(ErrorKind::Io, format!("the embedded engine cannot start: {error}")))
    }

    fn try_start() -> Result<Self, Box<dyn std::error::Error>> {
        let database = dynoxide::Database::memory()?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let url = format!("http://{}", listener.local_addr()?);
        let (stop, stopped) = oneshot::channel();
        let (report, started) = std::sync::mpsc::channel();
        let serve = move || -> std::io::Result<()> {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let _entered = runtime.enter();
            let server = dynoxide::server::serve_on(tokio::net::TcpListener::from_std(listener)?, database);
            report.send(()).ok();
            runtime.block_on(select(Box::pin(server), stopped));
            Ok(())
        };
        let thread = thread::Builder::new().name("dynamo-model engine".into()).spawn(|| drop(serve()))?;
        started.recv().map_err(|_| "its runtime did not start")?;
        Ok(Self { url, running: Some((stop, thread)) })
    }

    /// Where it listens, for [`Db::local`] or another client.
    pub fn url(&self) -> &str {
        &self.url
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

impl<T: Table> Db<T> {
    /// A handle for the table, newly created in an [`Engine`] of its own, which stops with the handle's last clone.
    ///
    /// # Errors
    /// `Io` if the engine cannot start.
    pub async fn embedded() -> Result<Self> {
        let engine = Engine::start()?;
        // Plain HTTP: no certificates to load, and no proxy from the environment.
        let config = local_config(engine.url.clone()).http_client(aws_smithy_http_client::Builder::new().build_http());
        let db: Self = Self::new(Client::from_conf(config.build()))
            .changed(|connection| connection._engine = Some(Arc::new(engine)));
        db.create_table().await?;
        Ok(db)
    }
}
