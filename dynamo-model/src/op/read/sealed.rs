//! Cursors that a client can neither read nor alter.

use std::fmt;

use base64_simd::URL_SAFE_NO_PAD;
use chacha20poly1305::aead::{Aead, Generate};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305, XNonce};

use super::cursor::{Cursor, from_text, invalid};
use crate::error::{Error, ErrorKind, Result};

/// The secret that seals cursors, with XChaCha20-Poly1305.
#[derive(Clone)]
pub struct CursorKey(XChaCha20Poly1305);

impl CursorKey {
    /// A key from 32 random bytes. Every server that takes the cursors needs the same ones.
    pub fn new(secret: [u8; 32]) -> Self {
        Self(XChaCha20Poly1305::new(&secret.into()))
    }
}

impl fmt::Debug for CursorKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CursorKey").finish_non_exhaustive()
    }
}

impl Cursor {
    /// URL-safe text that shows nothing but its length, and that opens only unaltered and with `key`.
    ///
    /// # Errors
    /// `Io` if the system gives no random numbers.
    pub fn seal(&self, key: &CursorKey) -> Result<String> {
        let sealed = XNonce::try_generate()
            .ok()
            .and_then(|nonce| Some([&nonce[..], &key.0.encrypt(&nonce, &self.0[..]).ok()?].concat()));
        let sealed = sealed
            .ok_or_else(|| Error::new(ErrorKind::Io, "the system gives no random numbers to seal a cursor with"))?;
        Ok(URL_SAFE_NO_PAD.encode_to_string(sealed))
    }

    /// Opens the text of [`seal`](Self::seal).
    ///
    /// # Errors
    /// `InvalidCursor` if it was altered, or sealed with another key.
    pub fn unseal(text: &str, key: &CursorKey) -> Result<Self> {
        let bytes = from_text(text)?;
        let opened =
            bytes.split_first_chunk::<24>().and_then(|(nonce, sealed)| key.0.decrypt(&(*nonce).into(), sealed).ok());
        opened.map(Self).ok_or_else(|| invalid("was altered, or sealed with another key"))
    }
}
