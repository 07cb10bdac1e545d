//! The spellings of a time, shared by every time library.

use std::ops::Bound;

use super::{Part, number};
use crate::schema::TimeSpelling;

const NANOS: i128 = 1_000_000_000;
const DAY: i64 = 86_400;
/// The first second of year 0 and the last of year 9999.
const FIRST: i64 = -62_167_219_200;
const LAST: i64 = 253_402_300_799;

pub(crate) fn from_nanos(nanos: i128) -> Part<'static> {
    Part::Time { seconds: nanos.div_euclid(NANOS) as i64, nanos: nanos.rem_euclid(NANOS) as u32 }
}

pub(crate) fn to_nanos(seconds: i64, nanos: u32) -> i128 {
    i128::from(seconds) * NANOS + i128::from(nanos)
}

/// The nanoseconds between one time that `unit` can spell and the next.
fn step(unit: TimeSpelling) -> i64 {
    match unit {
        TimeSpelling::Nanos => 1,
        TimeSpelling::Micros => 1_000,
        TimeSpelling::Millis | TimeSpelling::EpochMillis => 1_000_000,
        TimeSpelling::Seconds | TimeSpelling::EpochSeconds => 1_000_000_000,
        TimeSpelling::Date => DAY * 1_000_000_000,
    }
}

/// The last time at or before `nanos` that `unit` can spell.
fn floor(nanos: i128, unit: TimeSpelling) -> i128 {
    nanos - nanos.rem_euclid(step(unit).into())
}

/// The time without what is finer than `unit`.
pub(crate) fn cut(seconds: i64, nanos: u32, unit: TimeSpelling) -> (i64, u32) {
    let cut = floor(to_nanos(seconds, nanos), unit);
    (cut.div_euclid(NANOS) as i64, cut.rem_euclid(NANOS) as u32)
}

/// The first and last second that `unit` can spell, as text or as a number.
fn span(unit: TimeSpelling, as_text: bool) -> (i64, i64) {
    if as_text && unit.is_epoch() { (0, 9_999_999_999) } else { (FIRST, LAST) }
}

/// The first and last time in a range that `unit` can spell; `None` if there is none.
pub(crate) fn round_inward(
    ends: &[Bound<Part<'_>>; 2],
    unit: TimeSpelling,
    as_text: bool,
) -> Option<[Part<'static>; 2]> {
    let (first, last) = span(unit, as_text);
    let (first, last) = (to_nanos(first, 0), to_nanos(last, 999_999_999));
    let inclusive = |end: &Bound<Part<'_>>, inward: i128| match *end {
        Bound::Included(Part::Time { seconds, nanos }) => Some(to_nanos(seconds, nanos)),
        Bound::Excluded(Part::Time { seconds, nanos }) => Some(to_nanos(seconds, nanos) + inward),
        _ => None,
    };
    let low = -floor(-inclusive(&ends[0], 1).map_or(first, |low| low.max(first)), unit);
    let high = floor(inclusive(&ends[1], -1).map_or(last, |high| high.min(last)), unit);
    (low <= high).then(|| [from_nanos(low), from_nanos(high)])
}

/// Why `unit` cannot spell a time, if it cannot.
pub(crate) fn check(seconds: i64, nanos: u32, unit: TimeSpelling, as_text: bool) -> Result<(), String> {
    let (first, last) = span(unit, as_text);
    if !(first..=last).contains(&seconds) {
        let years = if first == 0 { "1970 to 2286" } else { "0 to 9999" };
        return Err(format!("the time lies outside the years {years}"));
    }
    if nanos >= 1_000_000_000 {
        return Err("a leap second cannot be stored".into());
    }
    if (seconds.rem_euclid(DAY) * 1_000_000_000 + i64::from(nanos)) % step(unit) != 0 {
        return Err(format!("the time is finer than its spelling, `{}`; round it first", unit.name()));
    }
    Ok(())
}

/// A checked time as a count of the epoch unit.
pub(crate) fn to_epoch(seconds: i64, nanos: u32, unit: TimeSpelling) -> i64 {
    if unit == TimeSpelling::EpochMillis { seconds * 1000 + i64::from(nanos / 1_000_000) } else { seconds }
}

pub(crate) fn from_epoch(count: i64, unit: TimeSpelling) -> Part<'static> {
    from_nanos(i128::from(count) * i128::from(step(unit)))
}

/// Writes a checked time as text.
pub(crate) fn write(seconds: i64, nanos: u32, unit: TimeSpelling, zoned: bool, out: &mut String) {
    let mut text = *b"0000-00-00T00:00:00.000000000";
    let width = unit.zeros().len();
    let mut fill = |start: usize, end: usize, mut value: i64| {
        for digit in text[start..end].iter_mut().rev() {
            *digit = b'0' + (value % 10) as u8;
            value /= 10;
        }
    };
    if unit.is_epoch() {
        fill(0, width, to_epoch(seconds, nanos, unit));
    } else {
        let (year, month, day) = date_of(seconds.div_euclid(DAY));
        let clock = seconds.rem_euclid(DAY);
        fill(0, 4, year);
        fill(5, 7, month);
        fill(8, 10, day);
        fill(11, 13, clock / 3600);
        fill(14, 16, clock / 60 % 60);
        fill(17, 19, clock % 60);
        fill(20, 29, nanos.into());
    }
    out.push_str(std::str::from_utf8(&text[..width]).unwrap_or_default());
    if zoned {
        out.push('Z');
    }
}

/// Reads exactly what [`write`] writes.
#[inline]
pub(crate) fn read_exact(text: &str, unit: TimeSpelling, zoned: bool) -> Option<Part<'static>> {
    let text = if zoned { text.strip_suffix('Z')? } else { text }.as_bytes();
    if text.len() != unit.zeros().len() {
        return None;
    }
    if unit.is_epoch() {
        return Some(from_epoch(number::digits(text)? as i64, unit));
    }
    let mut seconds = read_date(text)? * DAY;
    let mut nanos = 0;
    if let Some((b'T', clock)) = text[10..].split_first() {
        seconds += read_clock(clock, 59)?;
        if let Some((&point, fraction)) = clock[8..].split_first() {
            nanos = number::digits(fraction).filter(|_| point == b'.')? * step(unit) as u64;
        }
    } else if text.len() > 10 {
        return None;
    }
    Some(Part::Time { seconds, nanos: nanos as u32 })
}

/// Reads RFC 3339 and its common relatives. With `zoned`, a time of day needs an offset; without, it may have none.
pub(crate) fn read_any(text: &str, zoned: bool) -> Option<Part<'static>> {
    let text = text.as_bytes();
    let mut seconds = read_date(text)? * DAY;
    let (b'T' | b't' | b' ', rest) = text[10..].split_first().filter(|_| text.len() > 10).unwrap_or((&0, &[])) else {
        return (text.len() == 10 && !zoned).then_some(Part::Time { seconds, nanos: 0 });
    };
    seconds += read_clock(rest, 60)?;
    let (mut rest, mut nanos) = (&rest[8..], 0);
    if let Some(fraction) = rest.strip_prefix(b".") {
        let count = fraction.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let kept = count.min(9);
        nanos = number::digits(&fraction[..kept])? as u32 * 10u32.pow(9 - kept as u32);
        rest = &fraction[count..];
    }
    let offset = match (rest.trim_ascii_start(), zoned) {
        ([], false) | ([b'Z' | b'z'], true) => 0,
        ([b'+', offset @ ..], true) => read_offset(offset)?,
        ([b'-', offset @ ..], true) => -read_offset(offset)?,
        _ => return None,
    };
    Some(Part::Time { seconds: seconds - offset, nanos })
}

/// Reads the list of numbers that the `time` crate's `Serialize` writes: year, day of the year, then optionally
/// hour, minute, second and nanosecond, then optionally the offset's hours, minutes and seconds.
pub(crate) fn read_list(numbers: &[i32]) -> Option<Part<'static>> {
    let mut all = [0; 9];
    all.get_mut(..numbers.len()).filter(|given| matches!(given.len(), 2 | 6 | 9))?.copy_from_slice(numbers);
    let [year, day, hour, minute, second, nanos, zone_hour, zone_minute, zone_second] = all.map(i64::from);
    let clock = (hour - zone_hour) * 3600 + (minute - zone_minute) * 60 + second - zone_second;
    let nanos = u32::try_from(nanos).ok().filter(|&nanos| nanos < 1_000_000_000 && (1..=366).contains(&day))?;
    Some(Part::Time { seconds: (days_to(year, 1, 1) + day - 1) * DAY + clock, nanos })
}

#[inline]
fn field(text: &[u8], at: usize, width: usize, max: i64) -> Option<i64> {
    number::digits(text.get(at..at + width)?).map(|value| value as i64).filter(|&value| value <= max)
}

/// The days from 1970 to a leading `YYYY-MM-DD`.
#[inline]
fn read_date(text: &[u8]) -> Option<i64> {
    let (year, month, day) = (field(text, 0, 4, 9999)?, field(text, 5, 2, 12)?, field(text, 8, 2, 31)?);
    let days = days_to(year, month, day);
    let exists = month > 0 && day > 0 && (day <= 28 || date_of(days).2 == day);
    (exists && text[4] == b'-' && text[7] == b'-').then_some(days)
}

/// The seconds of a leading `HH:MM:SS`. A leap second reads as the one before it.
#[inline]
fn read_clock(text: &[u8], max_second: i64) -> Option<i64> {
    let seconds = field(text, 0, 2, 23)? * 3600 + field(text, 3, 2, 59)? * 60 + field(text, 6, 2, max_second)?.min(59);
    (text[2] == b':' && text[5] == b':').then_some(seconds)
}

/// The seconds of `HH`, `HHMM`, `HH:MM` or `HH:MM:SS`.
fn read_offset(text: &[u8]) -> Option<i64> {
    let hours = field(text, 0, 2, 25)? * 3600;
    match text {
        [_, _] => Some(hours),
        [_, _, _, _] | [_, _, b':', _, _] => Some(hours + field(text, text.len() - 2, 2, 59)? * 60),
        [_, _, b':', _, _, b':', _, _] => Some(hours + field(text, 3, 2, 59)? * 60 + field(text, 6, 2, 59)?),
        _ => None,
    }
}

// Both conversions count years from 1 March, which puts the leap day last.
const MARCH_OF_YEAR_0: i64 = -719_468;

#[inline]
fn days_before_march(year: i64) -> i64 {
    year * 365 + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400)
}

#[inline]
fn days_to(year: i64, month: i64, day: i64) -> i64 {
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    MARCH_OF_YEAR_0 + days_before_march(year) + (153 * month + 2) / 5 + day - 1
}

fn date_of(days: i64) -> (i64, i64, i64) {
    let days = days - MARCH_OF_YEAR_0;
    // 146,097 days are 400 years; the estimate is right or one too high.
    let estimate = ((days + 2) * 400).div_euclid(146_097);
    let year = estimate - i64::from(days_before_march(estimate) > days);
    let in_year = days - days_before_march(year);
    let month = (5 * in_year + 2) / 153;
    let day = in_year - (153 * month + 2) / 5 + 1;
    if month < 10 { (year, month + 3, day) } else { (year + 1, month - 9, day) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_day_of_the_calendar_converts_both_ways() {
        let mut days = FIRST / DAY;
        for year in 0..=9999 {
            let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            for (month, length) in (1..).zip([31, 28 + i64::from(leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
                for day in [1, length] {
                    assert_eq!(days_to(year, month, day), days + day - 1);
                    assert_eq!(date_of(days + day - 1), (year, month, day));
                }
                days += length;
            }
        }
        assert_eq!(days * DAY - 1, LAST);
    }
}
