//! Comparing text in a `const fn`.
//!
//! Names in one table tend to start alike, so these compare from the back.

pub(super) const fn same(a: &str, b: &str) -> bool {
    let mut a = a.as_bytes();
    let mut b = b.as_bytes();
    while let [a_rest @ .., a_last] = a {
        let [b_rest @ .., b_last] = b else { return false };
        if *a_last != *b_last {
            return false;
        }
        a = a_rest;
        b = b_rest;
    }
    b.is_empty()
}

/// Whether `option` holds `text`.
pub(super) const fn is(option: Option<&str>, text: &str) -> bool {
    matches!(option, Some(held) if same(held, text))
}

pub(super) const fn is_among(text: &str, list: &[&str]) -> bool {
    each!(member in list => {
        if same(member, text) {
            return true;
        }
    });
    false
}

pub(super) const fn has_byte(text: &str, wanted: u8) -> bool {
    each!(byte in text.as_bytes() => {
        if *byte == wanted {
            return true;
        }
    });
    false
}

pub(super) const fn starts_with(text: &str, wanted: u8) -> bool {
    matches!(text.as_bytes(), [first, ..] if *first == wanted)
}

/// Whether no text starts with both.
pub(super) const fn start_apart(a: &[u8], b: &[u8]) -> bool {
    let mut at = a.len();
    let other = b.len();
    if other < at {
        at = other;
    }
    while at > 0 {
        at -= 1;
        if a[at] != b[at] {
            return true;
        }
    }
    false
}

/// Whether no text ends with both.
pub(super) const fn end_apart(mut a: &[u8], mut b: &[u8]) -> bool {
    while let [a_rest @ .., a_last] = a
        && let [b_rest @ .., b_last] = b
    {
        if *a_last != *b_last {
            return true;
        }
        a = a_rest;
        b = b_rest;
    }
    false
}

/// One of 128 bits, picked by the first byte: names with different bits differ.
pub(super) const fn initial(name: &str) -> u128 {
    match name.as_bytes() {
        [first, ..] => 1 << (*first & 127),
        [] => 1,
    }
}
