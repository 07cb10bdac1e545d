//! Finding the ends of strings, and the plain attributes of a row, with few branches.
//!
//! DynamoDB promises no order of attributes, so a decoder that jumps to a field as it meets each one mispredicts
//! nearly every jump. Instead a row's strings, numbers and booleans are first *gathered*, by a loop whose path does
//! not depend on which attribute it is at, and then decoded in the order of the fields.

use std::hint::select_unpredictable;
use std::ops::Range;

use wide::u8x16;

use crate::key::bytes::among;

/// The bytes that are looked at at once.
const WINDOW: usize = 32;

/// A bit for each byte of `window` that is one of `wanted`.
#[inline(always)]
pub(super) fn matches<const N: usize>(window: &[u8; WINDOW], wanted: [u8; N]) -> u32 {
    let (halves, _) = window.as_chunks::<16>();
    let half = |half: [u8; 16]| among(u8x16::from_array(half), wanted).to_bitmask();
    half(halves[0]) | half(halves[1]) << 16
}

#[inline(always)]
pub(super) fn window(bytes: &[u8], at: usize) -> Option<&[u8; WINDOW]> {
    bytes.get(at..)?.first_chunk()
}

/// The position of the next `"` or `\` from `at` on, or of the end.
#[inline(always)]
pub(super) fn next_special(bytes: &[u8], at: usize) -> usize {
    match window(bytes, at).map(|window| matches(window, *b"\"\\")) {
        Some(found @ 1..) => at + found.trailing_zeros() as usize,
        _ => far_special(bytes, at),
    }
}

#[inline(never)]
fn far_special(bytes: &[u8], at: usize) -> usize {
    bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)).map_or(bytes.len(), |found| at + found)
}

/// A value that has been passed, and can be read later. It is one word, so that it moves in a register.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Gathered(u64);

impl Gathered {
    pub(crate) const NONE: Self = Self(0);
    /// The most bytes of a text that are gathered from, which positions of 28 bits can reach.
    const REACH: usize = 1 << 28;

    /// `S` or `N` for text that has no escapes, `B` for the `":true` or `":false` of a boolean; 0 for no value.
    #[inline(always)]
    pub(super) fn kind(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    pub(super) fn range(self) -> Range<usize> {
        (self.0 >> 8) as usize % Self::REACH..(self.0 >> 36) as usize
    }
}

/// A name of less than [`WINDOW`] bytes, padded with zeros.
type Padded = [u64; WINDOW / 8];

#[inline(always)]
fn padded(window: &[u8; WINDOW], length: usize) -> Padded {
    const MASKS: [Padded; WINDOW] = {
        let mut masks = [[0; WINDOW / 8]; WINDOW];
        let mut byte = 0;
        while byte + 1 < WINDOW {
            masks[byte + 1] = masks[byte];
            masks[byte + 1][byte / 8] |= 0xFF << (byte % 8 * 8);
            byte += 1;
        }
        masks
    };
    let ((words, _), mask) = (window.as_chunks::<8>(), &MASKS[length % WINDOW]);
    std::array::from_fn(|word| u64::from_le_bytes(words[word]) & mask[word])
}

/// The names whose values are gathered, each with its slot. One that is left out is only read more slowly.
#[derive(Debug)]
pub struct Gatherer {
    /// A power of two of entries, with no probing.
    entries: Box<[(Padded, u32)]>,
    seed: u64,
}

impl Gatherer {
    const EMPTY: (Padded, u32) = ([u64::MAX; WINDOW / 8], 0);

    pub(crate) fn new(names: &[(&str, usize)]) -> Self {
        let usable = names.iter().filter(|(name, _)| name.len() < WINDOW).map(|&(name, slot)| {
            let mut window = [0; WINDOW];
            window[..name.len()].copy_from_slice(name.as_bytes());
            (padded(&window, name.len()), slot as u32)
        });
        let usable: Vec<_> = usable.collect();
        let mut table = Self { entries: vec![Self::EMPTY; (usable.len() * 4 + 2).next_power_of_two()].into(), seed: 0 };
        let mut seeds = fastrand::Rng::with_seed(0);
        // The first seed under which no two names meet, or else the last that was tried.
        for _ in 0..256 {
            table.entries.fill(Self::EMPTY);
            table.seed = seeds.u64(..) | 1;
            let mut has_met = false;
            for entry in &usable {
                has_met |= std::mem::replace(&mut table.entries[table.position(&entry.0)], *entry) != Self::EMPTY;
            }
            if !has_met {
                break;
            }
        }
        table
    }

    #[inline(always)]
    fn position(&self, [a, b, c, d]: &Padded) -> usize {
        let mixed = a ^ b.rotate_left(13) ^ c.rotate_left(29) ^ d.rotate_left(43);
        (mixed.wrapping_mul(self.seed) >> ((self.entries.len() as u64).leading_zeros() + 1)) as usize
    }

    /// Passes the members from `at` on, as long as they are plain and written without spaces. `lead` is the byte at
    /// `at`: a comma, or the brace that opens the item. Gives where it stopped.
    #[inline(never)]
    pub(super) fn gather(&self, bytes: &[u8], mut at: usize, mut lead: u8, slots: &mut [Gathered]) -> usize {
        const TEXT: u64 = u64::from_le_bytes(*br#"":{"S":""#);
        const NUMBER: u64 = u64::from_le_bytes(*br#"":{"N":""#);
        const BOOLEAN: u64 = u64::from_le_bytes(*br#"":{"BOOL"#);
        let bytes = &bytes[..bytes.len().min(Gathered::REACH - 1)];
        while let Some(member) = bytes.get(at..).and_then(<[u8]>::first_chunk::<{ 2 + 2 * WINDOW }>)
            && member[..2] == [lead, b'"']
            && let (Some(name), Some(second)) = (window(member, 2), window(member, 2 + WINDOW))
        {
            // One look finds the end of the name, and mostly that of the value too.
            let specials = u64::from(matches(name, *b"\"\\")) | u64::from(matches(second, *b"\"\\")) << WINDOW;
            let length = (specials as u32).trailing_zeros() as usize;
            let name = padded(name, length);
            let (known, slot) = &self.entries[self.position(&name)];
            let after = &member[2 + length..];
            let Some(tag) = after.first_chunk().map(|tag| u64::from_le_bytes(*tag)) else { break };
            if (0..name.len()).fold(0, |difference, word| difference | (known[word] ^ name[word])) != 0 {
                break;
            }
            // The least difference is zero if any is, and costs no branch on which.
            if (tag ^ TEXT).min(tag ^ NUMBER).min(tag ^ BOOLEAN) != 0 {
                break;
            }
            let start = at + 2 + length + 8;
            let end = match specials >> (length + 8) {
                0 => next_special(bytes, at + member.len()),
                specials => start + specials.trailing_zeros() as usize,
            };
            let is_boolean = tag == BOOLEAN;
            let end = select_unpredictable(is_boolean, start + 6 + usize::from(after[10] == b'f'), end);
            let brace = end + usize::from(!is_boolean);
            // Compared as a number, since an array would be stored by the byte and then wait to be loaded whole.
            let closing = bytes.get(brace - 1..).and_then(<[u8]>::first_chunk).map(|pair| u16::from_le_bytes(*pair));
            let wanted = select_unpredictable(is_boolean, u16::from_le_bytes(*b"e}"), u16::from_le_bytes(*b"\"}"));
            let Some(slot) = slots.get_mut(*slot as usize).filter(|_| closing == Some(wanted)) else { break };
            *slot = Gathered(u64::from(after[4]) | (start as u64) << 8 | (end as u64) << 36);
            (at, lead) = (brace + 1, b',');
        }
        at
    }
}
