//! An HTTP client that records each attempt, and does to it what a script says.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::config::{BehaviorVersion, Builder, Credentials, Region};
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use aws_smithy_types::body::SdkBody;
use aws_smithy_types::byte_stream::ByteStream;
use dynamo_model::Engine;
use futures_util::future::BoxFuture;
use serde_json::{Value, json};

/// One attempt.
#[derive(Debug, Clone)]
pub struct Sent {
    /// Such as `PutItem`.
    pub operation: String,
    /// The request.
    pub body: Value,
}

/// What happens to an attempt.
pub enum Fate {
    /// The server answers it.
    Pass,
    /// The server never sees it; this is the reply, with status 200.
    Reply(Value),
    /// The server never sees it; this is the reply, with this status.
    Fail(u16, Value),
    /// It times out before the server sees it.
    LoseRequest,
    /// The server applies it, and the connection breaks.
    LoseReply,
    /// The server applies it, and the reply is a 500.
    ServerErrorAfter,
    /// The server applies it, and a byte of the reply changes on the way.
    CorruptReply,
    /// The server applies it, and the second half of the reply never arrives.
    CutReply,
    /// The server gets this request in its place, and the function edits the reply.
    Edit(Value, Box<dyn FnOnce(&mut Value) + Send>),
    /// The server answers it once this has run, such as another client's write or a delay.
    After(BoxFuture<'static, ()>),
}

impl Fate {
    /// A refusal with this error code, such as `ThrottlingException`.
    pub fn refuse(code: &str) -> Self {
        Self::Fail(400, json!({ "__type": format!("com.amazonaws.dynamodb.v20120810#{code}"), "message": "refused" }))
    }
}

type Script = Box<dyn FnMut(&Sent) -> Fate + Send>;

/// The way from a client to one server on loopback.
#[derive(Clone)]
pub struct Wire(Arc<Inner>);

struct Inner {
    url: String,
    connector: SharedHttpConnector,
    script: Mutex<Option<Script>>,
    /// `None` while it is not recording.
    sent: Mutex<Option<Vec<Sent>>>,
    _engine: Option<Engine>,
}

impl Wire {
    pub(crate) fn to(url: String, engine: Option<Engine>) -> Self {
        let connector = SharedHttpConnector::new(aws_smithy_http_client::Connector::builder().build_http());
        Self(Arc::new(Inner {
            url,
            connector,
            script: Mutex::default(),
            sent: Mutex::new(Some(Vec::new())),
            _engine: engine,
        }))
    }

    /// Where the server listens.
    pub fn url(&self) -> &str {
        &self.0.url
    }

    /// The settings of a client on this wire: the SDK's own retries, with short waits.
    pub fn config(&self) -> Builder {
        let wire = self.clone();
        Builder::new()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::from_static("us-east-1"))
            .credentials_provider(Credentials::new("local", "local", None, None, "tests"))
            .endpoint_url(self.url())
            .retry_config(RetryConfig::standard().with_max_backoff(Duration::from_millis(2)))
            .http_client(http_client_fn(move |_, _| SharedHttpConnector::new(wire.clone())))
    }

    /// A client on this wire.
    pub fn client(&self) -> Client {
        Client::from_conf(self.config().build())
    }

    /// A client to the same server whose requests are neither recorded nor faulted.
    pub fn bypass(&self) -> Client {
        let wire = Self::to(self.url().into(), None);
        wire.stop_recording();
        wire.client()
    }

    /// Decides the fate of each later attempt.
    pub fn script(&self, script: impl FnMut(&Sent) -> Fate + Send + 'static) {
        *self.0.script.lock().unwrap() = Some(Box::new(script));
    }

    /// Gives the next attempts these fates, and lets later ones pass.
    pub fn next(&self, fates: impl IntoIterator<Item = Fate>) {
        let mut fates = Vec::from_iter(fates).into_iter();
        self.script(move |_| fates.next().unwrap_or(Fate::Pass));
    }

    /// The attempts since the last call.
    pub fn take(&self) -> Vec<Sent> {
        self.0.sent.lock().unwrap().replace(Vec::new()).unwrap_or_default()
    }

    /// The operations of the attempts since the last call.
    pub fn operations(&self) -> Vec<String> {
        self.take().into_iter().map(|sent| sent.operation).collect()
    }

    /// Keeps no attempts until the next [`take`](Self::take).
    pub fn stop_recording(&self) {
        *self.0.sent.lock().unwrap() = None;
    }

    fn fate(&self, request: &HttpRequest) -> Fate {
        let (mut script, mut log) = (self.0.script.lock().unwrap(), self.0.sent.lock().unwrap());
        if script.is_none() && log.is_none() {
            return Fate::Pass;
        }
        let operation =
            request.headers().get("x-amz-target").and_then(|target| target.rsplit('.').next()).unwrap().into();
        let sent = Sent {
            operation,
            body: serde_json::from_slice(request.body().bytes().unwrap()).expect("a request is JSON"),
        };
        let fate = script.as_mut().map_or(Fate::Pass, |script| script(&sent));
        log.iter_mut().for_each(|log| log.push(sent.clone()));
        fate
    }

    async fn forward(&self, request: HttpRequest) -> Result<(u16, Vec<u8>), ConnectorError> {
        let response = self.0.connector.call(request).await?;
        let status = response.status().as_u16();
        Ok((status, ByteStream::new(response.into_body()).collect().await.expect("the reply is whole").to_vec()))
    }

    /// The server's reply, changed at its middle after the checksum was taken.
    async fn damage(
        &self,
        request: HttpRequest,
        change: fn(&mut Vec<u8>, usize),
    ) -> Result<HttpResponse, ConnectorError> {
        let (status, mut body) = self.forward(request).await?;
        let (mut reply, middle) = (response(status, body.clone()), body.len() / 2);
        change(&mut body, middle);
        *reply.body_mut() = body.into();
        Ok(reply)
    }

    async fn carry(self, mut request: HttpRequest) -> Result<HttpResponse, ConnectorError> {
        let text = |json: Value| json.to_string().into_bytes();
        match self.fate(&request) {
            Fate::Pass => self.0.connector.call(request).await,
            Fate::Reply(body) => Ok(response(200, text(body))),
            Fate::Fail(status, body) => Ok(response(status, text(body))),
            Fate::LoseRequest => Err(ConnectorError::timeout("the request was lost".into())),
            Fate::LoseReply => self.forward(request).await.and(Err(ConnectorError::io("the reply was lost".into()))),
            Fate::ServerErrorAfter => {
                self.forward(request).await.map(|_| response(500, text(json!({ "__type": "InternalServerError" }))))
            }
            Fate::CorruptReply => self.damage(request, |body, middle| body[middle] ^= 1).await,
            Fate::CutReply => self.damage(request, Vec::truncate).await,
            Fate::Edit(body, edit) => {
                let body = text(body);
                request.headers_mut().insert("content-length", body.len().to_string());
                *request.body_mut() = body.into();
                let (status, body) = self.forward(request).await?;
                let mut body = serde_json::from_slice(&body).expect("a reply is JSON");
                edit(&mut body);
                Ok(response(status, text(body)))
            }
            Fate::After(first) => {
                first.await;
                self.0.connector.call(request).await
            }
        }
    }
}

fn response(status: u16, body: Vec<u8>) -> HttpResponse {
    let checksum = crc32fast::hash(&body).to_string();
    let mut response = HttpResponse::new(status.try_into().unwrap(), SdkBody::from(body));
    response.headers_mut().insert("content-type", "application/x-amz-json-1.0");
    response.headers_mut().insert("x-amz-crc32", checksum);
    response
}

impl HttpConnector for Wire {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        HttpConnectorFuture::new(self.clone().carry(request))
    }
}

impl fmt::Debug for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.url())
    }
}
