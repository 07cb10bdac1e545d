//! Values that break naive keys.

use std::ops::Bound;

use dynamo_model::KeyPart;
use fastrand::Rng;

pub type Ends<T> = (Bound<T>, Bound<T>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, KeyPart)]
#[dynamo(rename_all = "UPPERCASE")]
pub enum Stage {
    Do,
    /// Its word starts with another.
    #[dynamo(alias = "finished")]
    Done,
    Stuck,
}

pub const STAGES: [Stage; 3] = [Stage::Do, Stage::Done, Stage::Stuck];

pub fn pick<T: Clone>(rng: &mut Rng, values: &[T]) -> T {
    values[rng.usize(..values.len())].clone()
}

/// The separator, its neighbours, and the pieces of its escape.
pub fn tokens(separator: char) -> Vec<String> {
    let (code, next) = (separator as u8, char::from(separator as u8 + 1));
    let others = [" ", "%", "25", "2", "\u{10FFFF}"].map(String::from);
    [separator.into(), next.into(), format!("{code:02X}")].into_iter().chain(others).collect()
}

/// Short text, which may be empty.
pub fn text(rng: &mut Rng, separator: char) -> String {
    let mut tokens = tokens(separator);
    tokens.extend(["a", "A", "é", "\"", "\\", "\0", "\u{D7FF}", "%23", "%2523"].map(String::from));
    (0..rng.usize(..4)).map(|_| pick(rng, &tokens)).collect()
}

/// A range of any form, which may be empty or crossed.
pub fn ends<T: Clone + PartialOrd>(rng: &mut Rng, values: &[T]) -> Ends<T> {
    let (mut low, mut high) = (pick(rng, values), pick(rng, values));
    if low > high && rng.u8(..8) > 0 {
        (low, high) = (high, low);
    }
    let mut bound = |value| match rng.u8(..5) {
        0 => Bound::Unbounded,
        1 | 2 => Bound::Included(value),
        _ => Bound::Excluded(value),
    };
    (bound(low), bound(high))
}

/// `text` with one character added, removed or replaced.
pub fn mutate(rng: &mut Rng, text: &str) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let at = rng.usize(..=characters.len());
    let new = rng.choice("0123569-+~#%!:|. aAfFtTzZé".chars().collect::<Vec<_>>()).unwrap();
    match rng.u8(..4) {
        0 if at < characters.len() => drop(characters.remove(at)),
        1 | 2 if at < characters.len() => characters[at] = new,
        _ => characters.insert(at, new),
    }
    characters.into_iter().collect()
}
