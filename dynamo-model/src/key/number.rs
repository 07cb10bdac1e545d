//! DynamoDB's numbers: decimal text of up to 38 significant digits.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::Integer;
use crate::error::{Error, Result};
use crate::schema::limits;

/// The exponents of a [`Decimal`] that DynamoDB holds.
const EXPONENTS: RangeInclusive<i64> = -129..=126;

/// The value of 1 to 19 ASCII digits. A loop over them would mispredict its end, so they are taken eight at a time.
#[inline(always)]
pub(crate) fn digits(text: &[u8]) -> Option<u64> {
    match text.len() {
        1..=8 => eight_digits(text),
        length @ 9..=16 => {
            let (high, low) = text.split_at(length - 8);
            Some(eight_digits(high)? * 100_000_000 + eight_digits(low)?)
        }
        17..=19 => many_digits(text),
        _ => None,
    }
}

#[inline(never)]
fn many_digits(text: &[u8]) -> Option<u64> {
    text.iter().try_fold(0, |sum, byte| byte.is_ascii_digit().then(|| sum * 10 + u64::from(byte - b'0')))
}

/// The value of 1 to 8 digits.
#[inline(always)]
fn eight_digits(text: &[u8]) -> Option<u64> {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let length = text.len();
    // Loads that overlap fill a word with no loop.
    let word = match (text.first_chunk(), text.last_chunk()) {
        (Some(first), Some(last)) => {
            u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << (8 * (length - 4))
        }
        _ => [0, length / 2, length - 1].iter().fold(0, |word, &at| word | u64::from(text[at]) << (8 * at)),
    };
    let values = (word ^ (EACH * 0x30)) << (8 * (8 - length));
    if (values | values.wrapping_add(EACH * 6)) & (EACH * 0xF0) != 0 {
        return None;
    }
    let pairs = (values * 10 + (values >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    Some((fours & 0xFFFF) * 10_000 + (fours >> 32))
}

/// A number as `0.digits × 10^exponent`, with no zero at either end of the digits.
struct Decimal<'a> {
    negative: bool,
    /// May hold the decimal point. Empty for zero.
    digits: &'a str,
    exponent: i64,
}

impl<'a> Decimal<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let negative = text.starts_with('-');
        let text = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().ok()?),
            None => (text, 0),
        };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if whole.len() + fraction.len() == 0 || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
        {
            return None;
        }
        let leading_zeros = whole.bytes().chain(fraction.bytes()).take_while(|&byte| byte == b'0').count();
        let digits = mantissa.trim_matches(['0', '.']);
        Some(match digits {
            "" => Self { negative: false, digits, exponent: 0 },
            _ => Self { negative, digits, exponent: i64::from(exponent) + whole.len() as i64 - leading_zeros as i64 },
        })
    }

    fn digits(&self) -> impl Iterator<Item = char> {
        self.digits.chars().filter(|&digit| digit != '.')
    }

    fn fits(&self) -> bool {
        EXPONENTS.contains(&self.exponent)
    }
}

/// Checks that DynamoDB can hold the number, and gives the bytes that it counts for.
pub(crate) fn check(text: &str) -> Result<usize> {
    let number = Decimal::parse(text).ok_or_else(|| Error::item("DynamoDB holds only finite numbers"))?;
    let count = number.digits().count();
    if count > limits::DIGITS {
        return Err(Error::item(format!("the number has {count} significant digits, and DynamoDB holds 38")));
    }
    if !number.fits() {
        return Err(Error::item("DynamoDB holds only zero and magnitudes from 1E-130 to below 1E+126"));
    }
    Ok(count.div_ceil(2) + 1)
}

/// Compares two numbers by value.
pub(crate) fn compare(a: &str, b: &str) -> Option<Ordering> {
    let (a, b) = (Decimal::parse(a)?, Decimal::parse(b)?);
    let sign = |number: &Decimal| if number.negative { -1 } else { i8::from(!number.digits.is_empty()) };
    let magnitude = a.exponent.cmp(&b.exponent).then_with(|| a.digits().cmp(b.digits()));
    Some(sign(&a).cmp(&sign(&b)).then(if a.negative { magnitude.reverse() } else { magnitude }))
}

/// The one plain spelling of a number: no exponent, and no zeros to spare.
pub(crate) fn canonical(text: &str) -> Option<String> {
    let number = Decimal::parse(text).filter(Decimal::fits)?;
    let digits: String = number.digits().collect();
    let sign = if number.negative { "-" } else { "" };
    Some(match usize::try_from(number.exponent) {
        _ if digits.is_empty() => "0".into(),
        Ok(whole) if whole >= digits.len() => format!("{sign}{digits:0<whole$}"),
        Ok(whole @ 1..) => format!("{sign}{}.{}", &digits[..whole], &digits[whole..]),
        _ => format!("{sign}0.{}{digits}", "0".repeat(number.exponent.unsigned_abs() as usize)),
    })
}

/// The nearest number that DynamoDB can hold and that is no further from zero.
pub(crate) fn toward_zero(text: &str) -> Option<String> {
    let number = Decimal::parse(text)?;
    let sign = if number.negative { "-" } else { "" };
    let (digits, exponent) = match number.exponent {
        exponent if exponent < *EXPONENTS.start() => return Some("0".into()),
        exponent if exponent > *EXPONENTS.end() => ("9".repeat(limits::DIGITS), *EXPONENTS.end()),
        exponent => (number.digits().take(limits::DIGITS).collect(), exponent),
    };
    canonical(&format!("{sign}0.{digits}e{exponent}"))
}

/// The value of a number that is whole, however it is spelled.
#[inline]
pub(crate) fn integer(text: &str) -> Option<Integer> {
    Integer::parse(text).or_else(|| Integer::parse(&canonical(text)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_read_as_the_standard_library_reads_them() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 1..=19 {
            for mut text in [vec![b'9'; length], (0..length).map(|_| rng.u8(b'0'..=b'9')).collect()] {
                assert_eq!(digits(&text), str::from_utf8(&text).unwrap().parse().ok());
                for at in 0..length {
                    for byte in (0..=255).filter(|byte: &u8| !byte.is_ascii_digit()) {
                        let digit = std::mem::replace(&mut text[at], byte);
                        assert_eq!(digits(&text), None, "{text:?}");
                        text[at] = digit;
                    }
                }
            }
        }
        assert_eq!([digits(b""), digits(&[b'1'; 20])], [None; 2]);
    }

    #[test]
    fn spellings_of_one_value_are_equal() {
        for (text, plain) in
            [("1.50", "1.5"), ("-0.0", "0"), ("1E2", "100"), ("0012e-3", "0.012"), ("+.5", "0.5"), ("-100.", "-100")]
        {
            assert_eq!(canonical(text).as_deref(), Some(plain));
            assert_eq!(compare(text, plain), Some(Ordering::Equal));
        }
    }

    #[test]
    fn numbers_compare_by_value() {
        let rising = ["-20", "-3", "-0.05", "0", "0.05", "1.5", "10", "10.01", "1e2"];
        for (i, a) in rising.iter().enumerate() {
            for (j, b) in rising.iter().enumerate() {
                assert_eq!(compare(a, b), Some(i.cmp(&j)), "{a} {b}");
            }
        }
    }

    #[test]
    fn the_limits_are_exact() {
        for good in ["1E-130", "9.9E125", &"9".repeat(38)] {
            assert!(check(good).is_ok(), "{good}");
        }
        for bad in ["9E-131", "1E126", &"9".repeat(39), "NaN", "inf", "", "-", "1e", "1.2.3"] {
            assert!(check(bad).is_err(), "{bad}");
        }
    }
}
