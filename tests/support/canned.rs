//! An HTTP client that answers from memory, so that only the client's own work is left.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::config::{BehaviorVersion, Builder, Credentials, Region};
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use bytes::Bytes;

/// The body of a reply, with its checksum worked out beforehand.
#[derive(Clone)]
pub struct Body {
    /// The JSON.
    pub bytes: Bytes,
    checksum: String,
}

impl<T: Into<Bytes>> From<T> for Body {
    fn from(json: T) -> Self {
        let bytes = json.into();
        Self { checksum: crc32fast::hash(&bytes).to_string(), bytes }
    }
}

type Answer = Box<dyn FnMut(&[u8]) -> Body + Send>;

/// A server in memory.
#[derive(Clone)]
pub struct Canned(Arc<Mutex<(Answer, Duration)>>);

impl Default for Canned {
    fn default() -> Self {
        Self(Arc::new(Mutex::new((Box::new(|_| "{}".into()), Duration::ZERO))))
    }
}

impl Canned {
    /// A client with the SDK's default settings, whose requests come here.
    pub fn client(&self) -> Client {
        let connector = SharedHttpConnector::new(self.clone());
        let config = Builder::new()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::from_static("us-east-1"))
            .credentials_provider(Credentials::new("local", "local", None, None, "tests"))
            .endpoint_url("http://127.0.0.1")
            .http_client(http_client_fn(move |_, _| connector.clone()));
        Client::from_conf(config.build())
    }

    /// Gives every later request this reply, at once.
    pub fn reply(&self, body: impl Into<Body>) {
        let body = body.into();
        self.answer(Duration::ZERO, move |_| body.clone());
    }

    /// Gives each later request the reply that `answer` makes from its body, after `latency`.
    pub fn answer(&self, latency: Duration, answer: impl FnMut(&[u8]) -> Body + Send + 'static) {
        *self.0.lock().unwrap() = (Box::new(answer), latency);
    }
}

impl HttpConnector for Canned {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let (answer, latency) = &mut *self.0.lock().unwrap();
        let (body, latency) = (answer(request.body().bytes().unwrap()), *latency);
        let mut response = HttpResponse::new(200.try_into().unwrap(), body.bytes.into());
        response.headers_mut().insert("content-type", "application/x-amz-json-1.0");
        response.headers_mut().insert("x-amz-crc32", body.checksum);
        if latency.is_zero() {
            return HttpConnectorFuture::ready(Ok(response));
        }
        HttpConnectorFuture::new(async move {
            tokio::time::sleep(latency).await;
            Ok(response)
        })
    }
}

impl fmt::Debug for Canned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Canned")
    }
}
