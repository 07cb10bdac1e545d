//! Where a query or scan left off.
//!
//! The bytes are a version, four of the query's fingerprint, and a JSON array with an entry for each lane: `null`
//! before its start, `true` past its end, or the keys of the last row handed out.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound;

use aws_sdk_dynamodb::types::AttributeValue;
use base64_simd::URL_SAFE_NO_PAD;

use super::Judge;
use super::plan::{Plan, Rows};
use crate::codec::{Item, JsonSink, JsonSource, value};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::{Node, Test};
use crate::key::{self, KeyValue, Part, PartTest, number};
use crate::schema::limits;

const VERSION: u8 = 1;
/// Room for the longest keys of the most lanes, and more.
const LONGEST_TEXT: usize = 16 * 1024 * 1024;

/// The position of the last row that a query or scan handed out. Pass it to `after` on the same query.
///
/// It holds table keys, so it has no `Display` or `Serialize`. To give it to a client, choose
#[cfg_attr(feature = "sealed-cursors", doc = "[`seal`](Self::seal),")]
#[cfg_attr(not(feature = "sealed-cursors"), doc = "`seal` (feature `sealed-cursors`),")]
/// or [`to_readable_text`](Self::to_readable_text) if it may see those keys.
#[derive(Clone, PartialEq, Eq)]
pub struct Cursor(pub(super) Vec<u8>);

/// What `after` takes: a [`Cursor`], or an `Option` of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a cursor",
    note = "pass `Page::next`; read a client's text with `Cursor::from_readable_text`, or with `Cursor::unseal` (feature `sealed-cursors`)"
)]
pub trait CursorArg: Into<Option<Cursor>> {}

impl CursorArg for Cursor {}
impl CursorArg for Option<Cursor> {}

/// Where one lane is.
#[derive(Clone)]
pub(super) enum Position {
    /// After the row with these keys, or at the start.
    After(Option<Item>),
    End,
}

pub(super) fn invalid(why: &str) -> Error {
    Error::new(ErrorKind::InvalidCursor, format!("the cursor {why}"))
}

pub(super) fn from_text(text: &str) -> Result<Vec<u8>> {
    let text = Some(text).filter(|text| text.len() <= LONGEST_TEXT);
    text.and_then(|text| URL_SAFE_NO_PAD.decode_to_vec(text).ok()).ok_or_else(|| invalid("is damaged"))
}

impl Cursor {
    /// URL-safe text from which anyone can read the keys of the last row, and which anyone can alter to start
    /// elsewhere in the same query.
    pub fn to_readable_text(&self) -> String {
        URL_SAFE_NO_PAD.encode_to_string(&self.0)
    }

    /// Reads the text of [`to_readable_text`](Self::to_readable_text).
    ///
    /// # Errors
    /// `InvalidCursor` if it is damaged. Whether it belongs to a query is checked when that query runs.
    pub fn from_readable_text(text: &str) -> Result<Self> {
        let cursor = Self(from_text(text)?);
        cursor.parse().map(|_| cursor.clone())
    }

    pub(super) fn new(fingerprint: u32, positions: impl Iterator<Item = Result<Position>>) -> Result<Self> {
        let mut bytes = [&[VERSION][..], &fingerprint.to_be_bytes(), b"["].concat();
        for position in positions {
            match position? {
                Position::After(None) => JsonSink::new(&mut bytes).start("null"),
                // Sorted, so that one position is always the same cursor.
                Position::After(Some(keys)) => _ = JsonSink::item(&mut bytes, BTreeMap::from_iter(&keys))?,
                Position::End => JsonSink::new(&mut bytes).start("true"),
            }
        }
        bytes.push(b']');
        Ok(Self(bytes))
    }

    fn parse(&self) -> Result<(u32, Vec<Position>)> {
        let damaged = || invalid("is damaged");
        let ([version, fingerprint @ ..], json) = self.0.split_first_chunk::<5>().ok_or_else(damaged)?;
        if *version != VERSION {
            return Err(invalid("is damaged, or of another version of the library"));
        }
        let mut positions = Vec::new();
        let mut position = |json: &mut JsonSource<'_>| {
            positions.push(match json.peek() {
                Some(b'{') => Position::After(Some(json.item()?)),
                _ => match json.word()? {
                    "null" => Position::After(None),
                    "true" => Position::End,
                    _ => return Err(damaged()),
                },
            });
            Ok(())
        };
        JsonSource::new(json)
            .and_then(|mut json| json.elements(&mut position).and_then(|()| json.finish()))
            .map_err(|_| damaged())?;
        Ok((u32::from_be_bytes(*fingerprint), positions))
    }

    /// The position of each lane of `plan`, if the cursor is of that query and lies inside it.
    pub(super) fn positions(&self, plan: &Plan, fingerprint: u32) -> Result<Vec<Position>> {
        let (own, positions) = self.parse()?;
        if own != fingerprint || positions.len() != plan.lanes() {
            return Err(invalid("belongs to another query"));
        }
        let keys = plan.position_keys();
        let is_key = |item: &Item| {
            keys.iter().enumerate().all(|(position, key)| {
                let is_partition = position == 0
                    || plan.index().is_some_and(|index| index.pk.contains(key) && plan.table.sk != Some(*key));
                let limit = if is_partition { limits::PARTITION_KEY_BYTES } else { limits::SORT_KEY_BYTES };
                let value =
                    item.get(key.name).and_then(KeyValue::from_attribute).filter(|value| value.kind() == key.kind);
                value.is_some_and(|value| key::check_length(value.as_bytes().len(), limit).is_ok())
            })
        };
        let is_inside = |(lane, position): (usize, &Position)| match (position, &plan.rows) {
            (Position::After(Some(item)), _)
                if item.len() != keys.len() || !is_key(item) || value::size(item).is_err() =>
            {
                false
            }
            (Position::After(Some(item)), Rows::Query(keys)) => keys.condition(lane).holds_for(item),
            _ => true,
        };
        if positions.iter().enumerate().all(is_inside) {
            Ok(positions)
        } else {
            Err(invalid("points outside its query"))
        }
    }
}

/// It shows no keys.
impl fmt::Debug for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cursor").finish_non_exhaustive()
    }
}

impl Error {
    /// For a page that stopped at a row which does not decode: the cursor past that row.
    pub fn cursor(&self) -> Option<&Cursor> {
        self.attachment()
    }
}

/// What tells one query from another: all that decides its rows and their order. It is the same in every process.
pub(super) fn fingerprint<V>(plan: &Plan, table: &str, judge: &Judge<V>) -> u32 {
    let mut print = Fingerprint(crc32fast::Hasher::new());
    print.add(table).add(plan.index().map_or("", |index| index.name)).add([u8::from(plan.descending)]);
    for reader in &judge.readers {
        for template in reader.model.table_keys() {
            print.add(template.template.head);
            template.pieces.iter().for_each(|piece| _ = print.add(piece.tail));
        }
        // Different ranges can have one key condition.
        reader.tests.iter().for_each(|(_, test)| print.test(test));
    }
    match &plan.rows {
        Rows::Query(keys) => (0..keys.partitions.len()).for_each(|lane| print.node(&keys.condition(lane))),
        Rows::Scan(segments, total) => {
            _ = print.add([segments.start, segments.end, *total].map(u32::to_be_bytes).as_flattened())
        }
    }
    judge.filter.iter().for_each(|(_, filter)| print.node(&filter.exact));
    print.0.finalize()
}

struct Fingerprint(crc32fast::Hasher);

impl Fingerprint {
    fn add(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(&(bytes.as_ref().len() as u64).to_be_bytes());
        self.0.update(bytes.as_ref());
        self
    }

    /// Adds parts whose order, which may be a hash table's, does not count.
    fn unordered<T>(&mut self, parts: impl IntoIterator<Item = T>, add: impl Fn(&mut Self, T)) {
        let mut prints = Vec::from_iter(parts.into_iter().map(|part| {
            let mut print = Self(crc32fast::Hasher::new());
            add(&mut print, part);
            print.0.finalize().to_be_bytes()
        }));
        prints.sort_unstable();
        self.add(prints.as_flattened());
    }

    fn test(&mut self, test: &PartTest) {
        let mut part = |mark: &str, part: &Part<'_>| match part {
            // How `Debug` escapes text depends on the compiler.
            Part::Text(text) => _ = self.add(mark).add(&**text),
            other => _ = self.add(mark).add(format!("{other:?}")),
        };
        match test {
            PartTest::Is(value) => part("=", value),
            PartTest::StartsWith(prefix) => part("begins", prefix),
            PartTest::In(ends) => ends.iter().zip([[">=", ">"], ["<=", "<"]]).for_each(|(end, marks)| match end {
                Bound::Included(value) => part(marks[0], value),
                Bound::Excluded(value) => part(marks[1], value),
                Bound::Unbounded => {}
            }),
        }
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Always(value) => _ = self.add([u8::from(*value)]),
            Node::All(nodes) => self.add("and").unordered(nodes, Self::node),
            Node::Any(nodes) => self.add("or").unordered(nodes, Self::node),
            Node::Not(node) => self.add("not").node(node),
            Node::Field(_, node) => self.node(node),
            Node::Test(path, test) => match (test, self.add(path.to_string())) {
                (Test::Exists, _) => {}
                (Test::Type(code), print) => _ = print.add(code),
                (Test::Compare(comparison, operand), print) => print.add(comparison.symbol()).value(operand),
                (Test::Between(low, high), print) => [low, high].into_iter().for_each(|end| print.value(end)),
                (Test::In(operands), print) => print.unordered(operands, Self::value),
                (Test::BeginsWith(prefix), print) => print.add("begins").value(prefix),
                (Test::Contains(operand), print) => print.add("contains").value(operand),
                (Test::Size(comparison, size), print) => _ = print.add(comparison.symbol()).add(size.to_string()),
            },
        }
    }

    fn value(&mut self, value: &AttributeValue) {
        self.add(value::type_code(value));
        match value {
            AttributeValue::S(text) => _ = self.add(text),
            AttributeValue::N(digits) => _ = self.add(number::canonical(digits).unwrap_or_default()),
            AttributeValue::B(bytes) => _ = self.add(bytes),
            AttributeValue::Bool(value) => _ = self.add([u8::from(*value)]),
            AttributeValue::L(list) => list.iter().for_each(|element| self.value(element)),
            AttributeValue::M(map) => self.unordered(map, |print, (name, value)| print.add(name).value(value)),
            set => self
                .unordered(value::members(set).unwrap_or_default(), |print, member| _ = print.add(member.as_bytes())),
        }
    }
}
