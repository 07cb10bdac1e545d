//! The one-to-one map between all text and text without the separator.
//!
//! With `#`: every `%`, any number of `25`, `23` gets one more `25`; then `#` is written `%23`.

use std::borrow::Cow;

use super::bytes;

/// The separator's code in upper-case hex.
pub(crate) const fn code(separator: u8) -> [u8; 2] {
    const HEX: &[u8; 16] = b"0123456789ABCDEF";
    [HEX[(separator >> 4) as usize], HEX[(separator & 15) as usize]]
}

/// What follows any number of `25`.
fn after_run(mut text: &[u8]) -> &[u8] {
    while let Some(rest) = text.strip_prefix(b"25") {
        text = rest;
    }
    text
}

#[inline(always)]
pub(crate) fn write(text: &str, separator: u8, out: &mut String) {
    if bytes::has(text.as_bytes(), [separator, b'%']) {
        write_escaped(text, separator, out)
    } else {
        out.push_str(text)
    }
}

fn write_escaped(text: &str, separator: u8, out: &mut String) {
    let code = code(separator);
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| byte == separator || byte == b'%') {
        out.push_str(&rest[..at]);
        out.push('%');
        if rest.as_bytes()[at] == separator {
            out.extend(code.map(char::from));
        } else if after_run(&rest.as_bytes()[at + 1..]).starts_with(&code) {
            out.push_str("25");
        }
        rest = &rest[at + 1..];
    }
    out.push_str(rest);
}

#[inline]
pub(crate) fn read(text: &str, separator: u8) -> Cow<'_, str> {
    if !bytes::has(text.as_bytes(), *b"%") {
        return Cow::Borrowed(text);
    }
    let code = code(separator);
    let mut pieces = text.split('%');
    let mut out = String::with_capacity(text.len());
    out.extend(pieces.next());
    for piece in pieces {
        let is_separator = piece.as_bytes().starts_with(&code);
        let is_escaped = after_run(piece.as_bytes()).starts_with(&code);
        out.push(if is_separator { separator.into() } else { '%' });
        out.push_str(if is_escaped { &piece[2..] } else { piece });
    }
    Cow::Owned(out)
}

/// The longest start of `prefix` that is escaped alike whatever follows it.
pub(crate) fn settled(prefix: &str, separator: u8) -> &str {
    let Some(at) = prefix.rfind('%') else { return prefix };
    match after_run(&prefix.as_bytes()[at + 1..]) {
        [] | [b'2'] => &prefix[..at],
        [first] if *first == code(separator)[0] => &prefix[..at],
        _ => prefix,
    }
}
