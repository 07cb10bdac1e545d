//! The SDK's errors, sorted by what a caller can do about them.

use aws_sdk_dynamodb::Error as ServiceError;
use aws_sdk_dynamodb::error::{ProvideErrorMetadata, SdkError};
use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_types::body::SdkBody;

use crate::codec::Item;
use crate::error::{Error, ErrorKind};

/// A request that did not succeed.
pub(crate) struct Failure {
    pub(crate) error: Error,
    pub(crate) refusal: Refusal,
    /// Whether an attempt may have applied all the same.
    pub(crate) unsure: bool,
}

pub(crate) enum Refusal {
    /// The condition failed on this item, or on there being none.
    Condition(Option<Item>),
    /// A transaction was cancelled, for one reason per action.
    Cancelled(Vec<Cancellation>),
    /// It met a running transaction.
    Conflict,
    Other,
}

pub(crate) enum Cancellation {
    None,
    Condition(Option<Item>),
    /// A conflict or throttling, which may pass.
    Passing(ErrorKind),
    Invalid(String),
}

impl Failure {
    pub(crate) fn new<E: Into<ServiceError> + ProvideErrorMetadata>(
        error: SdkError<E, HttpResponse>,
        unsure: bool,
    ) -> Self {
        let summary =
            error.code().map(|code| format!("{code}: {}", error.message().unwrap_or("DynamoDB gave no message")));
        let kind = match error.code() {
            Some("ThrottlingException" | "ProvisionedThroughputExceededException" | "RequestLimitExceeded") => {
                ErrorKind::Throttled
            }
            Some("ResourceNotFoundException") => ErrorKind::TableNotFound,
            Some("ValidationException") => ErrorKind::InvalidRequest,
            _ => ErrorKind::Service,
        };
        Self::of_service(error.map_service_error(Into::into), kind, summary, unsure)
    }

    fn of_service(
        error: SdkError<ServiceError, HttpResponse>,
        mut kind: ErrorKind,
        summary: Option<String>,
        mut unsure: bool,
    ) -> Self {
        let mut refusal = Refusal::Other;
        // The source must hold no stored item, so that it can be logged: take those out, and drop the raw body.
        let error = error.map_service_error(|mut error| {
            match &mut error {
                ServiceError::ConditionalCheckFailedException(failed) => {
                    (kind, refusal) = (ErrorKind::ConditionFailed, Refusal::Condition(failed.item.take()));
                }
                ServiceError::TransactionCanceledException(cancelled) => {
                    let reasons = cancelled.cancellation_reasons.iter_mut().flatten().map(|reason| {
                        match reason.code.as_deref() {
                            None | Some("None") => Cancellation::None,
                            Some("ConditionalCheckFailed") => Cancellation::Condition(reason.item.take()),
                            Some("TransactionConflict") => Cancellation::Passing(ErrorKind::Contention),
                            Some("ThrottlingError" | "ProvisionedThroughputExceeded" | "RequestLimitExceeded") => {
                                Cancellation::Passing(ErrorKind::Throttled)
                            }
                            Some(code) => Cancellation::Invalid(format!(
                                "{code}: {}",
                                reason.message.as_deref().unwrap_or_default()
                            )),
                        }
                    });
                    refusal = Refusal::Cancelled(reasons.collect());
                }
                ServiceError::TransactionConflictException(_) | ServiceError::ReplicatedWriteConflictException(_) => {
                    (kind, refusal) = (ErrorKind::Contention, Refusal::Conflict);
                }
                ServiceError::TransactionInProgressException(_) | ServiceError::InternalServerError(_) => unsure = true,
                ServiceError::ProvisionedThroughputExceededException(_)
                | ServiceError::ThrottlingException(_)
                | ServiceError::RequestLimitExceeded(_) => {
                    kind = ErrorKind::Throttled;
                }
                ServiceError::ResourceNotFoundException(_) => kind = ErrorKind::TableNotFound,
                ServiceError::ResourceInUseException(_) => kind = ErrorKind::AlreadyExists,
                _ => {}
            }
            error
        });
        let summary = summary.unwrap_or_else(|| {
            let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
            causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
        });
        let without_body = |raw: &HttpResponse| {
            let mut bare = HttpResponse::new(raw.status(), SdkBody::empty());
            *bare.headers_mut() = raw.headers().clone();
            bare
        };
        let error = match error {
            SdkError::ServiceError(context) => {
                let raw = without_body(context.raw());
                SdkError::service_error(context.into_err(), raw)
            }
            SdkError::ResponseError(context) => SdkError::response_error(summary.clone(), without_body(context.raw())),
            other => other,
        };
        Self { error: Error::new(kind, summary).caused_by(error), refusal, unsure }
    }

    /// The error for a write: `OutcomeUnknown` if it may have applied.
    pub(crate) fn of_write(self) -> Error {
        match self.unsure {
            true => {
                self.error.with_kind(ErrorKind::OutcomeUnknown).prefixed("the write may or may not have been applied")
            }
            false => self.error,
        }
    }

    /// Why a request that was refused may succeed later, if it may.
    pub(crate) fn passing(&self) -> Option<ErrorKind> {
        match &self.refusal {
            Refusal::Conflict => Some(ErrorKind::Contention),
            Refusal::Cancelled(reasons)
                if reasons.iter().all(|reason| matches!(reason, Cancellation::None | Cancellation::Passing(_))) =>
            {
                reasons
                    .iter()
                    .find_map(|reason| if let Cancellation::Passing(kind) = reason { Some(*kind) } else { None })
            }
            _ => Some(self.error.kind()).filter(|&kind| kind == ErrorKind::Throttled),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, refusal: Refusal::Other, unsure: false }
    }
}
