//! The one error type.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for code that reacts to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The item does not exist, or has expired.
    NotFound,
    /// An item already has this key.
    AlreadyExists,
    /// The condition given to `when` does not hold.
    ConditionFailed,
    /// The stored version is not the one in hand.
    VersionConflict,
    /// Another item holds the value of a `unique` field.
    NotUnique,
    /// `add` or `sub` would leave the range of the field's type.
    OutOfRange,
    /// Other writers kept changing the item until the retries ran out. Nothing was written.
    Contention,
    /// DynamoDB refused the request for lack of capacity. Nothing was written by it.
    Throttled,
    /// The write may or may not have been applied: its reply was lost.
    OutcomeUnknown,
    /// The write was applied, but the item that it was to return does not decode.
    UnreadableResult,
    /// A value cannot be spelled in its key, or text is not a key of this entity.
    InvalidKey,
    /// A value cannot be stored, or a stored item does not decode.
    InvalidItem,
    /// The cursor is damaged, or belongs to another query.
    InvalidCursor,
    /// The request breaks one of DynamoDB's rules.
    InvalidRequest,
    /// The parent links form a cycle, or would.
    Cycle,
    /// The table does not exist.
    TableNotFound,
    /// A file or stream could not be read or written.
    Io,
    /// Any other failure of the service, the network or the SDK.
    Service,
}

/// An error from any part of the library.
///
/// It names the operation, entity, key and attribute where they are known, and shows no other attribute values, so
/// it can be logged. An error of the SDK is its [`source`](std::error::Error::source), as an
/// `SdkError<aws_sdk_dynamodb::Error>`.
#[derive(Clone)]
pub struct Error(Box<Inner>);

#[derive(Clone)]
struct Inner {
    kind: ErrorKind,
    message: String,
    operation: Option<&'static str>,
    entity: Option<&'static str>,
    key: Option<String>,
    attribute: Option<String>,
    detail: Option<String>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
    attachment: Option<Arc<dyn Any + Send + Sync>>,
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The call that failed, such as `"query"`.
    pub fn operation(&self) -> Option<&str> {
        self.0.operation
    }

    /// The Rust name of the entity concerned.
    pub fn entity(&self) -> Option<&str> {
        self.0.entity
    }

    /// The table key of the item concerned, as text for people.
    pub fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    /// The attribute concerned, with the path inside it: `address.lines[2]`.
    pub fn attribute(&self) -> Option<&str> {
        self.0.attribute.as_deref()
    }

    /// The message of a `Serialize` or `Deserialize` implementation that refused a value.
    ///
    /// Such messages often quote the value, so `Display` and `Debug` leave them out.
    pub fn sensitive_detail(&self) -> Option<&str> {
        self.0.detail.as_deref()
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Inner {
            kind,
            message: message.into(),
            operation: None,
            entity: None,
            key: None,
            attribute: None,
            detail: None,
            source: None,
            attachment: None,
        }))
    }

    #[cold]
    pub(crate) fn item(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidItem, message)
    }

    #[cold]
    pub(crate) fn bad_key(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidKey, message)
    }

    #[cold]
    pub(crate) fn request(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidRequest, message)
    }

    /// The entity, the attribute and the bare message.
    #[cfg(feature = "admin")]
    pub(crate) fn parts(&self) -> (Option<&'static str>, Option<&str>, &str) {
        (self.0.entity, self.attribute(), &self.0.message)
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Puts `lead` in front of the message.
    pub(crate) fn prefixed(mut self, lead: impl fmt::Display) -> Self {
        self.0.message = format!("{lead}: {}", self.0.message);
        self
    }

    pub(crate) fn during(mut self, operation: &'static str) -> Self {
        self.0.operation = Some(operation);
        self
    }

    pub(crate) fn of(mut self, entity: &'static str) -> Self {
        self.0.entity.get_or_insert(entity);
        self
    }

    pub(crate) fn at(mut self, key: impl fmt::Display) -> Self {
        self.0.key.get_or_insert_with(|| key.to_string());
        self
    }

    /// Puts one step in front of the attribute path, as the error travels outwards.
    #[cold]
    pub(crate) fn within(mut self, step: impl fmt::Display) -> Self {
        self.0.attribute = Some(match self.0.attribute.take() {
            None => step.to_string(),
            Some(rest) if rest.starts_with('[') => format!("{step}{rest}"),
            Some(rest) => format!("{step}.{rest}"),
        });
        self
    }

    pub(crate) fn with_detail(mut self, detail: impl fmt::Display) -> Self {
        self.0.detail = Some(detail.to_string());
        self
    }

    pub(crate) fn caused_by(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(source));
        self
    }

    /// Takes over the source of `other`.
    pub(crate) fn with_source_of(mut self, other: &Self) -> Self {
        self.0.source.clone_from(&other.0.source);
        self
    }

    /// Carries a value of a higher layer: a cursor, a batch report, a transaction's reasons.
    pub(crate) fn attach(mut self, value: impl Any + Send + Sync) -> Self {
        self.0.attachment = Some(Arc::new(value));
        self
    }

    pub(crate) fn attachment<T: Any>(&self) -> Option<&T> {
        self.0.attachment.as_deref()?.downcast_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = [self.operation(), self.entity(), self.key()];
        let subject: Vec<&str> = subject.into_iter().flatten().collect();
        if !subject.is_empty() {
            write!(f, "{}: ", subject.join(" "))?;
        }
        if let Some(attribute) = self.attribute() {
            write!(f, "attribute `{attribute}`: ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
