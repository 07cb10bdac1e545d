//! Writing DynamoDB JSON.

use aws_sdk_dynamodb::types::AttributeValue;
use wide::u8x16;

use super::{Container, Encoder, Sink};
use crate::error::Result;
use crate::key::bytes;

/// Appends DynamoDB JSON to a buffer. Commas are put in as needed.
pub struct JsonSink<'a> {
    out: &'a mut Vec<u8>,
    in_set: bool,
}

impl<'a> JsonSink<'a> {
    pub(crate) fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out, in_set: false }
    }

    /// Appends `item` as one JSON object, and gives its size as DynamoDB counts it.
    pub(crate) fn item<'v>(
        out: &mut Vec<u8>,
        item: impl IntoIterator<Item = (&'v String, &'v AttributeValue)>,
    ) -> Result<usize> {
        JsonSink::new(out).start("{");
        let mut encoder = Encoder::new(JsonSink::new(out));
        encoder.entries(item)?;
        let size = encoder.size;
        out.push(b'}');
        Ok(size)
    }

    /// Appends JSON that starts a member or an element.
    #[inline]
    pub(crate) fn start(&mut self, json: &str) {
        if !matches!(self.out.last(), None | Some(b'{' | b'[' | b':' | b'\n')) {
            self.out.push(b',');
        }
        self.out.extend_from_slice(json.as_bytes());
    }

    /// Appends a string value, whose contents `write` appends.
    #[inline]
    fn scalar(&mut self, opening: &str, write: impl FnOnce(&mut Vec<u8>)) {
        if self.in_set {
            self.start("\"");
            write(self.out);
            self.out.push(b'"');
        } else {
            self.start(opening);
            write(self.out);
            self.out.extend_from_slice(b"\"}");
        }
    }
}

#[inline(always)]
fn escape(text: &str, out: &mut Vec<u8>) {
    let is_special = |lanes: u8x16| bytes::among(lanes, *b"\"\\") | lanes.min(u8x16::splat(0x1F)).simd_eq(lanes);
    if bytes::any(text.as_bytes(), is_special) {
        escape_each(text, out)
    } else {
        out.extend_from_slice(text.as_bytes())
    }
}

fn escape_each(text: &str, out: &mut Vec<u8>) {
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' => out.extend_from_slice(&[b'\\', byte]),
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\r' => out.extend_from_slice(b"\\r"),
            b'\t' => out.extend_from_slice(b"\\t"),
            ..0x20 => out.extend_from_slice(&[
                b'\\',
                b'u',
                b'0',
                b'0',
                b'0' + (byte >> 4),
                b"0123456789abcdef"[usize::from(byte & 15)],
            ]),
            _ => out.push(byte),
        }
    }
}

impl Sink for JsonSink<'_> {
    #[inline]
    fn name(&mut self, name: &str) {
        self.start("\"");
        escape(name, self.out);
        self.out.extend_from_slice(b"\":");
    }

    #[inline]
    fn text(&mut self, text: &str) {
        self.scalar(r#"{"S":""#, |out| escape(text, out));
    }

    #[inline]
    fn number(&mut self, digits: &str) {
        self.scalar(r#"{"N":""#, |out| out.extend_from_slice(digits.as_bytes()));
    }

    fn binary(&mut self, bytes: &[u8]) {
        self.scalar(r#"{"B":""#, |out| base64_simd::STANDARD.encode_append(bytes, out));
    }

    #[inline]
    fn boolean(&mut self, value: bool) {
        self.start(if value { r#"{"BOOL":true}"# } else { r#"{"BOOL":false}"# });
    }

    fn null(&mut self) {
        self.start(r#"{"NULL":true}"#);
    }

    fn open(&mut self, container: Container) {
        match container {
            Container::List => self.start(r#"{"L":["#),
            Container::Map => self.start(r#"{"M":{"#),
            Container::Set(kind) => {
                self.start("{\"");
                self.out.extend_from_slice(kind.set_code().as_bytes());
                self.out.extend_from_slice(b"\":[");
                self.in_set = true;
            }
        }
    }

    fn close(&mut self, container: Container) {
        self.in_set = false;
        self.out.extend_from_slice(if container == Container::Map { b"}}" } else { b"]}" });
    }
}
