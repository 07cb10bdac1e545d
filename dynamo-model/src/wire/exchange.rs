//! The interceptor on each request. It keeps the reply's bytes, and knows whether an attempt may have applied.

use std::error::Error as StdError;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use aws_sdk_dynamodb::config::interceptors::{
    BeforeDeserializationInterceptorContextMut, BeforeTransmitInterceptorContextMut,
    BeforeTransmitInterceptorContextRef, FinalizerInterceptorContextRef, InterceptorContext,
};
use aws_sdk_dynamodb::config::retry::{ClassifyRetry, RetryAction};
use aws_sdk_dynamodb::config::{ConfigBag, Intercept, RuntimeComponents};
use aws_smithy_runtime_api::box_error::BoxError;
use aws_smithy_runtime_api::client::retries::classifiers::RetryClassifierPriority;
use aws_smithy_runtime_api::http::Headers;
use aws_smithy_types::body::SdkBody;
use bytes::Bytes;

use super::body::Checked;

/// Whether a request may be sent again after an attempt that may have applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resend {
    /// It changes nothing.
    Read,
    /// Applying it twice is applying it once: a plain put or delete.
    Safe,
    /// It has a token, which DynamoDB remembers until this time on the SDK's clock.
    Until(SystemTime),
    Never,
}

/// One request, through all the SDK's attempts at it.
#[derive(Clone, Default)]
pub(super) struct Exchange(Arc<Mutex<State>>);

#[derive(Default)]
pub(super) struct State {
    /// The body of a batch, to send in place of the SDK's.
    pub(super) request: Option<Bytes>,
    /// When attempts must stop.
    pub(super) deadline: Option<SystemTime>,
    /// The body of the last attempt's reply, if that was a success.
    pub(super) reply: Option<Bytes>,
    pub(super) attempts: u64,
    /// Whether an attempt has been sent and has not ended.
    sent: bool,
    /// Whether an attempt ended with neither success nor refusal.
    lost: bool,
    /// Whether an attempt succeeded, which an interceptor or a timeout may still turn into an error.
    pub(super) succeeded: bool,
}

impl State {
    /// Whether an attempt that did not succeed may have applied.
    pub(super) fn is_unsure(&self) -> bool {
        self.sent || self.lost
    }
}

impl Exchange {
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It shows no item data, since the SDK may log it.
impl std::fmt::Debug for Exchange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("dynamo_model::Exchange")
    }
}

fn is_plain_json(headers: &Headers) -> bool {
    headers.get("content-type").is_none_or(|kind| kind.contains("json")) && !headers.contains_key("content-encoding")
}

fn is_refused_connection(error: &(dyn StdError + 'static)) -> bool {
    std::iter::successors(Some(error), |&error| error.source()).any(|error| {
        error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::ConnectionRefused)
    })
}

#[aws_smithy_runtime_api::client::interceptors::dyn_dispatch_hint]
impl Intercept for Exchange {
    fn name(&self) -> &'static str {
        "dynamo-model"
    }

    fn modify_before_retry_loop(
        &self,
        context: &mut BeforeTransmitInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let Some(body) = self.state().request.take() else { return Ok(()) };
        let request = context.request_mut();
        if !is_plain_json(request.headers()) {
            return Err("batches need the client's default protocol, AWS JSON 1.0".into());
        }
        request.headers_mut().insert("content-length", body.len().to_string());
        *request.body_mut() = SdkBody::from(body);
        Ok(())
    }

    fn read_before_transmit(
        &self,
        _: &BeforeTransmitInterceptorContextRef<'_>,
        components: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let mut state = self.state();
        if state.deadline.is_some_and(|deadline| components.time_source().is_some_and(|time| time.now() > deadline)) {
            return Err("the transaction's token is too old for it to be sent again".into());
        }
        state.attempts += 1;
        // An attempt that timed out was dropped before it could end.
        state.lost |= state.sent;
        (state.sent, state.reply) = (true, None);
        Ok(())
    }

    fn modify_before_deserialization(
        &self,
        context: &mut BeforeDeserializationInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let response = context.response_mut();
        let keep = response.status().is_success() && is_plain_json(response.headers());
        Checked::wrap(response, keep.then(|| self.clone()));
        Ok(())
    }

    fn read_after_attempt(
        &self,
        context: &FinalizerInterceptorContextRef<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let is_settled =
            match (context.output_or_error(), context.response().map(|response| response.status().as_u16())) {
                (Some(Ok(_)), _) => true,
                (_, Some(status)) => (300..500).contains(&status) && status != 408,
                (Some(Err(error)), None) => {
                    error.as_connector_error().is_some_and(|error| is_refused_connection(error))
                }
                (None, None) => false,
            };
        let mut state = self.state();
        state.succeeded |= matches!(context.output_or_error(), Some(Ok(_)));
        state.lost |= std::mem::take(&mut state.sent) && !is_settled;
        Ok(())
    }
}

/// Stops the SDK from resending a request that may have applied. It still retries one that was refused.
impl ClassifyRetry for Exchange {
    fn classify_retry(&self, _: &InterceptorContext) -> RetryAction {
        if self.state().is_unsure() { RetryAction::RetryForbidden } else { RetryAction::NoActionIndicated }
    }

    fn name(&self) -> &'static str {
        "dynamo-model"
    }

    fn priority(&self) -> RetryClassifierPriority {
        RetryClassifierPriority::run_after(RetryClassifierPriority::transient_error_classifier())
    }
}
