//! The SDK's client over a server in memory. It opens no socket.

use std::sync::{Arc, LazyLock, Mutex};

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::config::{BehaviorVersion, Builder, Credentials, Region};
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use bytes::Bytes;
use dynamo_model::Db;
use tokio::runtime::Runtime;

use crate::model::Shop;

#[derive(Debug, Default)]
struct Traffic {
    reply: Option<Bytes>,
    requests: Vec<Vec<u8>>,
}

#[derive(Debug, Clone, Default)]
struct Connector(Arc<Mutex<Traffic>>);

impl HttpConnector for Connector {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let mut traffic = self.0.lock().unwrap();
        traffic.requests.push(request.body().bytes().unwrap().into());
        let body = traffic.reply.take().unwrap_or(Bytes::from_static(br#"{"Items":[]}"#));
        let mut response = HttpResponse::new(200.try_into().unwrap(), body.into());
        response.headers_mut().insert("content-type", "application/x-amz-json-1.0");
        HttpConnectorFuture::ready(Ok(response))
    }
}

/// A table, and the server behind it.
pub struct Server {
    pub db: Db<Shop>,
    connector: Connector,
    runtime: Runtime,
}

pub static SERVER: LazyLock<Server> = LazyLock::new(|| {
    let connector = Connector::default();
    let shared = SharedHttpConnector::new(connector.clone());
    let config = Builder::new()
        .behavior_version(BehaviorVersion::latest())
        .region(Region::from_static("us-east-1"))
        .credentials_provider(Credentials::new("local", "local", None, None, "fuzz"))
        .endpoint_url("http://127.0.0.1")
        .retry_config(RetryConfig::disabled())
        .http_client(http_client_fn(move |_, _| shared.clone()));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    Server { db: Db::new(Client::from_conf(config.build())).with_retries(0), connector, runtime }
});

impl Server {
    /// Runs `work`, and gives the bodies of its requests too. The first gets `reply`, and the others an empty page.
    pub fn run<T>(&self, reply: Option<&[u8]>, work: impl IntoFuture<Output = T>) -> (T, Vec<Vec<u8>>) {
        self.connector.0.lock().unwrap().reply = reply.map(Bytes::copy_from_slice);
        let outcome = self.runtime.block_on(work.into_future());
        (outcome, std::mem::take(&mut self.connector.0.lock().unwrap().requests))
    }
}
