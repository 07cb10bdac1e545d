//! Cutting a stream of JSON into values of bounded length, with the line of each.
//!
//! serde_json's stream reader would buffer a string of any length, and can be driven only by callbacks, between
//! which no write can be awaited.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, ErrorKind, Result};

/// The most JSON of one value. That of an item of 400 KB has up to about 3 MB, before it is indented.
const VALUE_BYTES: usize = 16 * 1024 * 1024;
/// The first byte of a gzip file, which starts no JSON.
const GZIP: u8 = 0x1f;

pub(super) struct Scanner<'a> {
    input: BufReader<Box<dyn Read + Send + 'a>>,
    is_gzip: bool,
    /// The line of the next byte, from 1.
    pub(super) line: u64,
}

/// `error`, as something wrong with this line of the input.
pub(super) fn on_line(line: u64, error: &Error) -> Error {
    Error::new(error.kind(), format!("line {line}: {error}")).with_source_of(error)
}

fn unreadable(line: u64, is_gzip: bool, error: io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::UnexpectedEof if is_gzip => "the gzip file is cut off".into(),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData if is_gzip => {
            format!("the gzip file is damaged: {error}")
        }
        _ => format!("the input cannot be read: {error}"),
    };
    on_line(line, &Error::new(ErrorKind::Io, cause).caused_by(error))
}

fn too_long(line: u64) -> Error {
    on_line(line, &Error::item("a value runs on for more than 16 MB, and an item has at most 400 KB"))
}

impl<'a> Scanner<'a> {
    pub(super) fn new(input: impl Read + Send + 'a) -> Result<Self> {
        let mut input = BufReader::new(input);
        let is_gzip = input.fill_buf().map_err(|error| unreadable(1, false, error))?.first() == Some(&GZIP);
        let bytes: Box<dyn Read + Send> = if is_gzip { Box::new(MultiGzDecoder::new(input)) } else { Box::new(input) };
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Ok(Self { input: BufReader::with_capacity(64 * 1024, Box::new(text)), is_gzip, line: 1 })
    }

    pub(super) fn refuse(&self, cause: impl Into<String>) -> Error {
        on_line(self.line, &Error::item(cause))
    }

    /// Moves up to the first byte that `stops`, and keeps what it passes in `kept`. `None` at the end of the input.
    fn until(&mut self, mut kept: Option<&mut Vec<u8>>, mut stops: impl FnMut(u8) -> bool) -> Result<Option<u8>> {
        let (start, mut length) = (self.line, 0);
        loop {
            let buffer = self.input.fill_buf().map_err(|error| unreadable(self.line, self.is_gzip, error))?;
            let end = buffer.iter().position(|&byte| stops(byte));
            let (passed, stop) = (&buffer[..end.unwrap_or(buffer.len())], end.map(|end| buffer[end]));
            let count = passed.len();
            length += count;
            if length > VALUE_BYTES {
                return Err(too_long(start));
            }
            kept.iter_mut().for_each(|kept| kept.extend_from_slice(passed));
            self.line += memchr::memchr_iter(b'\n', passed).count() as u64;
            self.input.consume(count);
            if stop.is_some() || count == 0 {
                return Ok(stop);
            }
        }
    }

    /// The next byte that is not white space.
    pub(super) fn peek(&mut self) -> Result<Option<u8>> {
        self.until(None, |byte| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n'))
    }

    /// Passes over the next byte, if it is this one.
    pub(super) fn eat(&mut self, byte: u8) -> Result<bool> {
        let found = self.peek()? == Some(byte);
        self.input.consume(found.into());
        Ok(found)
    }

    /// Passes over the next byte, which must be this one.
    pub(super) fn expect(&mut self, byte: u8, expected: &str) -> Result<()> {
        match self.peek()? {
            Some(next) if next == byte => self.eat(byte).map(drop),
            Some(next) => Err(self.refuse(format!("expected {expected}, found `{}`", next.escape_ascii()))),
            None => Err(self.refuse(format!("the input is cut off where {expected} should come"))),
        }
    }

    /// The text of the next value and its first line, going only by its strings and brackets.
    pub(super) fn value(&mut self) -> Result<(u64, Vec<u8>)> {
        self.peek()?;
        let (line, mut text) = (self.line, Vec::new());
        let (mut depth, mut in_string, mut is_escaped, mut is_whole) = (0usize, false, false, false);
        let stop = self.until(Some(&mut text), |byte| {
            match byte {
                _ if is_whole => return true,
                b'\n' if in_string => return true,
                _ if is_escaped => is_escaped = false,
                b'\\' if in_string => is_escaped = true,
                b'"' => (is_whole, in_string) = (in_string && depth == 0, !in_string),
                _ if in_string => {}
                b',' | b'}' | b']' if depth == 0 => return true,
                b'{' | b'[' => depth += 1,
                b'}' | b']' => (is_whole, depth) = (depth == 1, depth - 1),
                _ => {}
            }
            false
        })?;
        match stop {
            Some(_) if in_string => Err(self.refuse("the line ends inside a string")),
            None if !is_whole => Err(on_line(line, &Error::item("the input is cut off in the value that starts here"))),
            _ => Ok((line, text)),
        }
    }

    /// Reads the next value, which is plain JSON.
    pub(super) fn plain<T: serde::de::DeserializeOwned>(&mut self, expected: &str) -> Result<T> {
        let (line, text) = self.value()?;
        serde_json::from_slice(&text).map_err(|_| on_line(line, &Error::item(format!("expected {expected}"))))
    }
}
