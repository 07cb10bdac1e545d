//! The tightest range of stored sort keys that loses no row of a query.

use std::cmp::Ordering;
use std::ops::Bound;

use super::text_range::{TextRange, Upper, stored_prefix};
use super::{Integer, KeyValue, Part, Parts, Pattern, Piece, number, time};
use crate::error::Result;
use crate::schema::{KeyType, Shape, Spelling, TimeSpelling};

/// What a query asks of one key part.
#[derive(Debug, Clone)]
pub(crate) enum PartTest {
    Is(Part<'static>),
    In([Bound<Part<'static>>; 2]),
    StartsWith(Part<'static>),
}

impl PartTest {
    pub(crate) fn accepts(&self, value: &Part<'_>) -> bool {
        let within = |end: &Bound<Part<'_>>, side| match end {
            Bound::Included(end) => value.compare(end).is_some_and(|order| order == side || order.is_eq()),
            Bound::Excluded(end) => value.compare(end) == Some(side),
            Bound::Unbounded => true,
        };
        match (self, value) {
            (Self::Is(wanted), _) => wanted == value,
            (Self::In([low, high]), _) => within(low, Ordering::Greater) && within(high, Ordering::Less),
            (Self::StartsWith(Part::Text(prefix)), Part::Text(text)) => text.starts_with(&**prefix),
            (Self::StartsWith(Part::Bytes(prefix)), Part::Bytes(bytes)) => bytes.starts_with(prefix),
            (Self::StartsWith(_), _) => false,
        }
    }
}

/// Stored values of one sort attribute, both ends included. A missing end is open.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct KeyRange {
    pub(crate) low: Option<KeyValue>,
    pub(crate) high: Option<KeyValue>,
    /// Whether `high` is the first value past the range, and not its last. One key condition cannot always say so.
    pub(crate) high_excluded: bool,
}

impl KeyRange {
    /// The range that holds the keys of `pattern` whose leading parts are `known` and whose next part passes
    /// `test`; `None` if no key can.
    pub(crate) fn of(pattern: &Pattern, known: Parts<'_, '_>, test: Option<&PartTest>) -> Result<Option<Self>> {
        let bound = pattern.pieces.iter().take_while(|piece| known(piece.field).is_some()).count();
        let Some(piece) = pattern.pieces.get(bound) else {
            let key = pattern.spell(None, known).map_err(|error| error.within(pattern.attribute.name))?;
            let key = key.filter(|key| pattern.check_length(key.as_bytes().len()).is_ok());
            return Ok(key.map(|key| Self { low: Some(key.clone()), high: Some(key), high_excluded: false }));
        };
        let range = match pattern.attribute.kind {
            KeyType::Text => Self::of_text(pattern, bound, known, test),
            KeyType::Number => Self::of_number(piece, test),
            KeyType::Binary => Ok(Some(Self::of_binary(test))),
        };
        Ok(range.map_err(|error| error.within(pattern.attribute.name))?.and_then(|range| range.fitted(pattern.limit)))
    }

    fn of_text(pattern: &Pattern, bound: usize, known: Parts<'_, '_>, test: Option<&PartTest>) -> Result<Option<Self>> {
        let mut prefix = pattern.template.head.to_owned();
        for piece in &pattern.pieces[..bound] {
            known(piece.field).map_or(Ok(()), |part| piece.write(&part, &mut prefix))?;
            prefix.push_str(piece.tail);
        }
        if prefix.len() > pattern.limit {
            return Ok(None);
        }
        let piece = &pattern.pieces[bound];
        let is_last = bound + 1 == pattern.pieces.len();
        let (lower, upper) = match test {
            Some(PartTest::StartsWith(Part::Text(start))) => {
                let start = stored_prefix(piece, start);
                (start.clone(), Upper::AllOf(start))
            }
            Some(PartTest::In(ends)) if matches!(piece.shape, Shape::Text | Shape::Fixed { .. }) => {
                if is_empty(ends) {
                    return Ok(None);
                }
                let range = TextRange { piece, low: text_end(&ends[0]), high: text_end(&ends[1]) };
                let upper = match (range.upper(), range.high) {
                    // The whole of the upper end was spelled, and no part follows it.
                    (Upper::AllOf(text), Bound::Included(high))
                        if is_last && piece.tail.is_empty() && text == high && !high.ends_with('%') =>
                    {
                        Upper::At(text)
                    }
                    (upper, _) => upper,
                };
                (range.lower(), upper)
            }
            Some(PartTest::In(ends)) => {
                let Some(values) = round_inward(piece, ends) else { return Ok(None) };
                let mut texts = [None, None];
                for ((text, value), end) in texts.iter_mut().zip(values).zip(ends) {
                    if *end != Bound::Unbounded {
                        piece.write(&value, text.insert(String::new()))?;
                    }
                }
                if piece.descending {
                    texts.reverse();
                }
                let [low, high] = texts;
                let upper = match high {
                    Some(high) if is_last => Upper::At(high + piece.tail),
                    Some(high) => Upper::AllOf(high + piece.tail),
                    None => Upper::AllOf(String::new()),
                };
                (low.unwrap_or_default(), upper)
            }
            _ => (String::new(), Upper::AllOf(String::new())),
        };
        let (high, high_excluded) = match upper {
            Upper::At(text) => (Some(KeyValue::Text(format!("{prefix}{text}"))), false),
            Upper::AllOf(text) => (after_all(&KeyValue::Text(format!("{prefix}{text}"))), true),
        };
        Ok(Some(Self { low: Some(KeyValue::Text(prefix + &lower)), high, high_excluded }))
    }

    fn of_number(piece: &Piece, test: Option<&PartTest>) -> Result<Option<Self>> {
        let Some(PartTest::In(ends)) = test else { return Ok(Some(Self::default())) };
        let ends = match piece.shape {
            Shape::Decimal => storable_ends(ends, piece.shape, None),
            _ => round_inward(piece, ends).map(|values| inclusive_ends(ends, values)),
        };
        let Some(ends) = ends else { return Ok(None) };
        let high_excluded = matches!(ends[1], Bound::Excluded(_));
        let [low, high] = ends.map(|end| {
            let (Bound::Included(value) | Bound::Excluded(value)) = end else { return Ok(None) };
            let mut text = String::new();
            piece.write(&value, &mut text).map(|()| Some(KeyValue::Number(text)))
        });
        Ok(Some(Self { low: low?, high: high?, high_excluded }))
    }

    fn of_binary(test: Option<&PartTest>) -> Self {
        let value = |end: &Bound<Part<'_>>| match end {
            Bound::Included(Part::Bytes(bytes)) | Bound::Excluded(Part::Bytes(bytes)) => {
                Some(KeyValue::Binary(bytes.to_vec()))
            }
            _ => None,
        };
        match test {
            Some(PartTest::In([low, high])) => {
                Self { low: value(low), high: value(high), high_excluded: matches!(high, Bound::Excluded(_)) }
            }
            Some(PartTest::StartsWith(Part::Bytes(prefix))) => {
                let prefix = KeyValue::Binary(prefix.to_vec());
                Self { high: after_all(&prefix), low: Some(prefix), high_excluded: true }
            }
            _ => Self::default(),
        }
    }

    /// The range with ends that DynamoDB accepts: neither empty, nor too long, nor crossed.
    fn fitted(mut self, limit: usize) -> Option<Self> {
        let cut = |value: KeyValue| match value {
            KeyValue::Text(text) => KeyValue::Text(text[..text.floor_char_boundary(limit)].into()),
            KeyValue::Binary(bytes) => KeyValue::Binary(bytes[..bytes.len().min(limit)].into()),
            number => number,
        };
        self.low = self.low.filter(|low| !low.as_bytes().is_empty()).map(cut);
        // A key within the limit that is at most a longer end is at most its cut, unless a character was split.
        while let Some(high) = self.high.take_if(|high| high.as_bytes().len() > limit) {
            self.high_excluded =
                !matches!(&high, KeyValue::Text(text) if text.is_char_boundary(limit)) && high.kind() == KeyType::Text;
            self.high = match cut(high) {
                high if self.high_excluded => after_all(&high),
                high => Some(high),
            };
        }
        let is_empty = self.high.as_ref().is_some_and(|high| {
            high.as_bytes().is_empty()
                || self.low.as_ref().is_some_and(|low| low > high || (low == high && self.high_excluded))
        });
        (!is_empty).then_some(self)
    }

    /// The one value in the range, if it has only one.
    pub(crate) fn only(&self) -> Option<&KeyValue> {
        self.low.as_ref().filter(|_| self.low == self.high)
    }

    /// The prefix, if the range is all that starts with one.
    pub(crate) fn prefix(&self) -> Option<&KeyValue> {
        self.low
            .as_ref()
            .filter(|low| self.high_excluded && low.kind() != KeyType::Number && after_all(low) == self.high)
    }

    /// Whether every value of this range comes before every value of `other`.
    pub(crate) fn is_before(&self, other: &Self) -> bool {
        match (&self.high, &other.low) {
            (Some(high), Some(low)) => high < low || (high == low && self.high_excluded),
            _ => false,
        }
    }

    /// The least range that holds both.
    pub(crate) fn hull(&self, other: &Self) -> Self {
        let reach = |range: &Self| (range.high.is_none(), range.high.clone(), !range.high_excluded);
        let top = if reach(self) >= reach(other) { self } else { other };
        Self { low: self.low.clone().min(other.low.clone()), ..top.clone() }
    }
}

fn text_end<'a>(end: &'a Bound<Part<'_>>) -> Bound<&'a str> {
    match end {
        Bound::Included(Part::Text(text)) => Bound::Included(text),
        Bound::Excluded(Part::Text(text)) => Bound::Excluded(text),
        _ => Bound::Unbounded,
    }
}

fn is_empty(ends: &[Bound<Part<'_>>; 2]) -> bool {
    match ends {
        [Bound::Included(low), Bound::Included(high)] => low.compare(high) == Some(Ordering::Greater),
        [Bound::Included(low) | Bound::Excluded(low), Bound::Included(high) | Bound::Excluded(high)] => {
            low.compare(high) != Some(Ordering::Less)
        }
        _ => false,
    }
}

/// `values` as the ends of a range, but open where `ends` is.
fn inclusive_ends<'a>(ends: &[Bound<Part<'_>>; 2], [low, high]: [Part<'a>; 2]) -> [Bound<Part<'a>>; 2] {
    [(&ends[0], low), (&ends[1], high)]
        .map(|(end, value)| if *end == Bound::Unbounded { Bound::Unbounded } else { Bound::Included(value) })
}

/// Ends that an attribute can hold, and that take in the same stored values; `None` if the range is empty. Times are
/// rounded inward to their spelling, and numbers to those that DynamoDB has.
pub(crate) fn storable_ends<'a>(
    ends: &[Bound<Part<'a>>; 2],
    shape: Shape,
    unit: Option<TimeSpelling>,
) -> Option<[Bound<Part<'a>>; 2]> {
    let [low, high] = ends;
    let ends = match shape {
        Shape::Decimal | Shape::Integer { .. } => {
            [storable_number(low, Ordering::Greater)?, storable_number(high, Ordering::Less)?]
        }
        _ if shape.is_time() => {
            let unit = unit.unwrap_or(shape.default_time());
            let [first, last] = time::round_inward(ends, unit, false)?;
            // An end that needs no rounding stays, so that it also sorts an epoch with a fraction.
            [(low, first), (high, last)].map(|(end, rounded)| match *end {
                Bound::Included(Part::Time { seconds, nanos }) | Bound::Excluded(Part::Time { seconds, nanos })
                    if time::check(seconds, nanos, unit, false).is_err() =>
                {
                    Bound::Included(rounded)
                }
                _ => end.clone(),
            })
        }
        _ => ends.clone(),
    };
    (!is_empty(&ends)).then_some(ends)
}

/// One end of a range of numbers, whose values lie `inward` of it; `None` if no number does.
fn storable_number<'a>(end: &Bound<Part<'a>>, inward: Ordering) -> Option<Bound<Part<'a>>> {
    let (Bound::Included(value) | Bound::Excluded(value)) = end else { return Some(Bound::Unbounded) };
    let storable = match value {
        Part::Decimal(text) => match number::toward_zero(text) {
            Some(text) => Part::Decimal(text.into()),
            None => return (Part::Decimal("0".into()).compare(value) == Some(inward)).then_some(Bound::Unbounded),
        },
        Part::Integer(value) => Part::Integer(Integer::parse(&number::toward_zero(&value.to_string())?)?),
        other => other.clone(),
    };
    Some(match storable.compare(value)? {
        Ordering::Equal => end.clone(),
        side if side == inward => Bound::Included(storable),
        _ => Bound::Excluded(storable),
    })
}

/// The first and last value in the range that `piece` can spell.
fn round_inward(piece: &Piece, ends: &[Bound<Part<'_>>; 2]) -> Option<[Part<'static>; 2]> {
    let nines = |width: u8| Integer::from(10u128.checked_pow(width.into()).map_or(u128::MAX, |power| power - 1));
    let (first, last) = match piece.spelling {
        Spelling::Time { unit, .. } => return time::round_inward(ends, unit, true),
        Spelling::Epoch(unit) => return time::round_inward(ends, unit, false),
        Spelling::Padded(width) => (0.into(), nines(width)),
        Spelling::Signed(width) => ((-10i128.pow(u32::from(width) - 1)).into(), nines(width)),
        Spelling::Number => (i128::MIN.into(), u128::MAX.into()),
        _ => (0.into(), u128::MAX.into()),
    };
    let inclusive = |end: &Bound<Part<'_>>, inward: fn(Integer) -> Option<Integer>, open: Integer| match *end {
        Bound::Included(Part::Integer(value)) => Some(value),
        Bound::Excluded(Part::Integer(value)) => inward(value),
        _ => Some(open),
    };
    let mut low = inclusive(&ends[0], Integer::next, first)?.max(first);
    let mut high = inclusive(&ends[1], Integer::previous, last)?.min(last);
    if piece.spelling == Spelling::Number {
        // Only 38 digits are stored, so an end of 39 moves inward to one that ends in zero.
        let storable = |value: Integer| number::check(&value.to_string()).is_ok();
        while !storable(low) {
            low = low.next()?;
        }
        while !storable(high) {
            high = high.previous()?;
        }
    }
    (low <= high).then_some([Part::Integer(low), Part::Integer(high)])
}

/// The first value after all that start with `prefix`; `None` if there is none.
fn after_all(prefix: &KeyValue) -> Option<KeyValue> {
    match prefix {
        KeyValue::Text(text) => {
            let text = text.trim_end_matches(char::MAX);
            let last = text.chars().next_back()?;
            let next = (last..=char::MAX).nth(1)?;
            Some(KeyValue::Text(format!("{}{next}", &text[..text.len() - last.len_utf8()])))
        }
        KeyValue::Binary(bytes) => {
            let last = bytes.iter().rposition(|&byte| byte != u8::MAX)?;
            Some(KeyValue::Binary([&bytes[..last], &[bytes[last] + 1]].concat()))
        }
        KeyValue::Number(_) => None,
    }
}
