//! What a batch of writes that gave up has and has not done.

use std::fmt;

use crate::error::Error;
use crate::key::ItemKey;

/// What a batch of writes left undone, from [`Error::batch`]. Every other entry before `reached` is written.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchReport {
    /// The entries that were surely not written.
    pub unwritten: Vec<BatchEntry>,
    /// The entries that may have been written: their reply was lost.
    pub unknown: Vec<BatchEntry>,
    /// How many entries were taken from the input. It did not reach the rest.
    pub reached: usize,
}

/// One entry of a batch.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchEntry {
    /// Its position in the input, from 0.
    pub position: usize,
    /// Its table key, unless it could not be encoded.
    pub key: Option<ItemKey>,
}

impl Error {
    /// For a batch of writes that gave up, what it left undone.
    pub fn batch(&self) -> Option<&BatchReport> {
        self.attachment()
    }
}

/// A batch of writes that gave up, with the input that it did not write; from [`Batch::run`](crate::Batch::run).
///
/// To go on, write `unwritten` and `unknown` again in the order of their positions, then `rest`.
#[non_exhaustive]
pub struct Unfinished<T, I> {
    /// Why it gave up. Its [`batch`](Error::batch) has the positions and keys of the entries below.
    pub error: Error,
    /// The entries that were surely not written, in the order of the input.
    pub unwritten: Vec<T>,
    /// The entries that may have been written, in the order of the input.
    pub unknown: Vec<T>,
    /// The input that it did not reach.
    pub rest: I,
}

impl<T, I> fmt::Debug for Unfinished<T, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.error, f)
    }
}

impl<T, I> fmt::Display for Unfinished<T, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<T, I> std::error::Error for Unfinished<T, I> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.error.source()
    }
}

impl<T, I> From<Unfinished<T, I>> for Error {
    fn from(unfinished: Unfinished<T, I>) -> Self {
        unfinished.error
    }
}
