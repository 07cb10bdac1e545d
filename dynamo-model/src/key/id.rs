//! The text of UUIDs and ULIDs. A type may have these shapes without the `uuid` or `ulid` crate.

const HEX: &[u8; 16] = b"0123456789abcdef";
const CROCKFORD: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const HYPHENS: [usize; 4] = [8, 13, 18, 23];

/// The value of each digit of an alphabet, in either case; 255 for other bytes.
const fn values(alphabet: &[u8]) -> [u8; 256] {
    let mut table = [255; 256];
    let mut value = 0;
    while value < alphabet.len() {
        table[alphabet[value].to_ascii_lowercase() as usize] = value as u8;
        table[alphabet[value].to_ascii_uppercase() as usize] = value as u8;
        value += 1;
    }
    table
}

fn read<'a>(mut digits: impl Iterator<Item = &'a u8>, values: &[u8; 256], bits: u32) -> Option<u128> {
    digits.try_fold(0, |sum, &digit| {
        let value = values[usize::from(digit)];
        (value != 255).then(|| sum << bits | u128::from(value))
    })
}

pub(crate) fn write_uuid(id: u128, out: &mut String) {
    for digit in 0..32 {
        if matches!(digit, 8 | 12 | 16 | 20) {
            out.push('-');
        }
        out.push(HEX[(id >> (124 - 4 * digit)) as usize & 15].into());
    }
}

pub(crate) fn write_ulid(id: u128, out: &mut String) {
    out.extend((0..26).map(|digit| char::from(CROCKFORD[(id >> (125 - 5 * digit)) as usize & 31])));
}

/// Reads a UUID in either case, with or without its hyphens.
pub(crate) fn read_uuid(text: &str) -> Option<u128> {
    const VALUES: [u8; 256] = values(HEX);
    let text = text.as_bytes();
    match text.len() {
        32 => read(text.iter(), &VALUES, 4),
        36 if HYPHENS.iter().all(|&at| text[at] == b'-') => {
            let groups = [&text[..8], &text[9..13], &text[14..18], &text[19..23], &text[24..]];
            read(groups.into_iter().flatten(), &VALUES, 4)
        }
        _ => None,
    }
}

/// Reads a ULID in either case.
pub(crate) fn read_ulid(text: &str) -> Option<u128> {
    const VALUES: [u8; 256] = values(CROCKFORD);
    let text = text.as_bytes();
    if text.len() == 26 && text[0] <= b'7' { read(text.iter(), &VALUES, 5) } else { None }
}
