//! Looking for a few bytes in text that is usually short, where a loop or a call would cost more than the search.

use wide::u8x16;

/// Whether `test` sets a lane for any of `bytes`. It may be given a byte twice.
#[inline(always)]
pub(crate) fn any(bytes: &[u8], test: impl Fn(u8x16) -> u8x16) -> bool {
    let halves = |low: u64, high: u64| u8x16::from_array((u128::from(low) | u128::from(high) << 64).to_le_bytes());
    let found = if let Some(last) = bytes.last_chunk() {
        bytes
            .as_chunks()
            .0
            .iter()
            .fold(test(u8x16::from_array(*last)), |found, chunk| found | test(u8x16::from_array(*chunk)))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        test(halves(u64::from_le_bytes(*first), u64::from_le_bytes(*last)))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let word = u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << 32;
        test(halves(word, word))
    } else {
        bytes.iter().fold(u8x16::splat(0), |found, &byte| found | test(u8x16::splat(byte)))
    };
    found.to_bitmask() != 0
}

/// The lanes that are one of `wanted`.
#[inline(always)]
pub(crate) fn among<const N: usize>(lanes: u8x16, wanted: [u8; N]) -> u8x16 {
    wanted.iter().fold(u8x16::splat(0), |found, &byte| found | lanes.simd_eq(u8x16::splat(byte)))
}

/// Whether any of `bytes` is one of `wanted`.
#[inline(always)]
pub(crate) fn has<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> bool {
    any(bytes, |lanes| among(lanes, wanted))
}

#[cfg(test)]
mod tests {
    use super::has;

    #[test]
    fn a_byte_is_found_at_each_place_of_each_length() {
        for length in 0..50 {
            assert!(!has(&vec![b'a'; length], [0, b'#']));
            for at in 0..length {
                let mut text = vec![b'a'; length];
                text[at] = b'#';
                assert!(has(&text, [0, b'#']), "{at} of {length}");
            }
        }
    }
}
