//! The body of a reply, checked and kept before the SDK parses it.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use aws_smithy_runtime_api::box_error::BoxError;
use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_types::body::SdkBody;
use bytes::Bytes;
use http_body::{Body, Frame};

use super::exchange::Exchange;
use crate::codec::{JsonSource, Source};
use crate::schema::limits;

/// Collects a body. The SDK gets an error if it is corrupt, `{}` if it is a success, and else the body itself.
pub(super) struct Checked {
    inner: Option<SdkBody>,
    /// The first frame, which is often the only one and is then not copied.
    first: Bytes,
    all: Vec<u8>,
    length: usize,
    checksum: Option<u32>,
    /// Where a successful body goes.
    keeper: Option<Exchange>,
}

impl Checked {
    pub(super) fn wrap(response: &mut HttpResponse, keeper: Option<Exchange>) {
        let number = |name| response.headers().get(name)?.parse::<u32>().ok();
        let (checksum, length) = (number("x-amz-crc32"), number("content-length"));
        let length = length.map_or(0, |length| (length as usize).min(limits::REQUEST_BYTES));
        let inner = Some(response.take_body());
        *response.body_mut() =
            SdkBody::from_body_1_x(Self { inner, first: Bytes::new(), all: Vec::new(), length, checksum, keeper });
    }

    fn push(&mut self, data: Bytes) {
        if self.first.is_empty() && self.all.is_empty() {
            self.first = data;
            return;
        }
        self.all.reserve(self.length.saturating_sub(self.all.len()));
        self.all.extend_from_slice(&std::mem::take(&mut self.first));
        self.all.extend_from_slice(&data);
    }

    fn finish(&mut self) -> Result<Bytes, BoxError> {
        let bytes =
            if self.all.is_empty() { std::mem::take(&mut self.first) } else { std::mem::take(&mut self.all).into() };
        let is_object = || {
            JsonSource::new(&bytes)
                .is_ok_and(|mut json| json.peek() == Some(b'{') && json.skip().is_ok() && json.finish().is_ok())
        };
        match self.checksum {
            Some(checksum) if crc32fast::hash(&bytes) != checksum => {
                return Err("the reply does not match its x-amz-crc32".into());
            }
            None if self.keeper.is_some() && !is_object() => {
                return Err("the reply is not a JSON object".into());
            }
            _ => {}
        }
        let Some(keeper) = &self.keeper else { return Ok(bytes) };
        keeper.state().reply = Some(bytes);
        Ok(Bytes::from_static(b"{}"))
    }
}

impl Body for Checked {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        while let Some(inner) = &mut self.inner {
            let Some(frame) = ready!(Pin::new(inner).poll_frame(context)).transpose()? else {
                self.inner = None;
                return Poll::Ready(Some(self.finish().map(Frame::data)));
            };
            if let Ok(data) = frame.into_data() {
                self.push(data);
            }
        }
        Poll::Ready(None)
    }
}
