//! Ranges and prefixes of text, whose stored order is not the order of its values.

use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use dynamo_model::bounds::Batchable;
use dynamo_model::{Db, Meter, Request};
use fastrand::Rng;

use crate::hostile::{self, pick};
use crate::oracle::{agrees, ordered, stored};
use crate::texts::{Ask, Bang, Colon, Dash, Hash, Pipe, SPELLINGS, Texts};

impl Ask<'_> {
    fn accepts(&self, text: &str) -> bool {
        match self {
            Self::Is(wanted) => text == *wanted,
            Self::In(ends) => RangeBounds::<&str>::contains(ends, &text),
            Self::StartsWith(prefix) => text.starts_with(prefix),
        }
    }
}

/// Whether the sort condition of the request, which DynamoDB must accept, takes in `key`.
fn reads(requests: &[Request], key: &str) -> bool {
    let [Request::Query(query)] = requests else { return false };
    let values = query.expression_attribute_values().unwrap();
    let value = |name: &str| {
        let value = values[name].as_s().unwrap().as_str();
        assert!((1..=1024).contains(&value.len()), "{query:?}");
        value
    };
    match query.key_condition_expression().unwrap().strip_prefix("#0 = :0").unwrap() {
        "" => true,
        " AND #1 = :1" => key == value(":1"),
        " AND #1 < :1" => key < value(":1"),
        " AND #1 <= :1" => key <= value(":1"),
        " AND #1 >= :1" => key >= value(":1"),
        " AND #1 BETWEEN :1 AND :2" => (value(":1")..=value(":2")).contains(&key),
        " AND begins_with(#1, :1)" => key.starts_with(value(":1")),
        other => panic!("unknown condition {other}"),
    }
}

/// All text of at most `length` tokens, in order.
fn words(tokens: &[String], length: usize) -> Vec<String> {
    let mut words = vec![String::new()];
    for _ in 0..length {
        words = tokens.iter().flat_map(|token| words.iter().map(move |word| format!("{token}{word}"))).collect();
        words.push(String::new());
    }
    words.sort();
    words.dedup();
    words
}

/// The values of one spelling in order, and the least and greatest stored key of any run of them.
struct Keys<'a> {
    values: Vec<&'a str>,
    sorted: Vec<String>,
    /// Level n holds the extremes of each run of 2^n values, as positions in `sorted`.
    levels: Vec<Vec<(usize, usize)>>,
}

impl<'a> Keys<'a> {
    fn new(pairs: Vec<(&'a str, String)>) -> Self {
        let mut sorted: Vec<_> = pairs.iter().map(|(_, key)| key.clone()).collect();
        sorted.sort();
        assert!(sorted.windows(2).all(|pair| pair[0] != pair[1]), "two values have one key");
        let ranks = pairs.iter().map(|(_, key)| sorted.binary_search(key).unwrap()).map(|rank| (rank, rank));
        let mut levels = vec![Vec::from_iter(ranks)];
        for level in 0..pairs.len().ilog2() as usize {
            let halves = levels[level].iter().zip(&levels[level][1 << level..]);
            levels.push(halves.map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))).collect());
        }
        Self { values: pairs.into_iter().map(|(value, _)| value).collect(), sorted, levels }
    }

    fn extremes(&self, ask: &Ask<'_>) -> Option<[&str; 2]> {
        let start = self.values.partition_point(|value| match *ask {
            Ask::Is(low) | Ask::StartsWith(low) | Ask::In((Included(low), _)) => *value < low,
            Ask::In((Excluded(low), _)) => *value <= low,
            Ask::In((Unbounded, _)) => false,
        });
        let count = self.values[start..].partition_point(|value| ask.accepts(value));
        let level = count.checked_ilog2()? as usize;
        let [a, b] = [start, start + count - (1 << level)].map(|at| self.levels[level][at]);
        Some([&self.sorted[a.0.min(b.0)], &self.sorted[a.1.max(b.1)]])
    }
}

fn check<E: Texts>(db: &Db<E::Table>, values: &[String], asks: &[Ask<'_>]) {
    let items: Vec<_> = values.iter().filter_map(|text| Some((&**text, E::new(1, text).to_item().ok()?))).collect();
    for spelling in SPELLINGS {
        let keys = items.iter().filter_map(|(text, item)| Some((*text, item.get(spelling)?.as_s().unwrap().clone())));
        let keys = Keys::new(keys.collect());
        for ask in asks {
            let requests = E::ask(db, spelling, ask.clone()).requests().unwrap();
            for key in keys.extremes(ask).into_iter().flatten() {
                assert!(reads(&requests, key), "{spelling} {ask:?} loses {key:?}: {requests:?}");
            }
        }
    }
}

fn no_key_is_lost<E: Texts>() {
    let (db, _wire) = support::uncreated::<E::Table>();
    let tokens = hostile::tokens(E::SEPARATOR);
    let [short, middling, values] = [1, 2, 4].map(|length| words(&tokens, length));
    let mut asks = Vec::new();
    for end in &middling {
        let closed: [Bound<&str>; 2] = [Included(end), Excluded(end)];
        asks.extend([Ask::Is(end), Ask::StartsWith(end)]);
        asks.extend(closed.into_iter().flat_map(|end| [Ask::In((end, Unbounded)), Ask::In((Unbounded, end))]));
        for other in &short {
            let (low, high) = (end.min(other).as_str(), end.max(other).as_str());
            asks.push(Ask::In((Included(low), Included(high))));
        }
    }
    // Neighbours share a start, which is where escapes are half known.
    let mut rng = Rng::with_seed(E::SEPARATOR.into());
    for _ in 0..400 {
        let start = rng.usize(..values.len() - 1);
        let near = Vec::from_iter(values[start..].iter().take(2 << rng.usize(..8)).map(String::as_str));
        asks.extend([Ask::In(hostile::ends(&mut rng, &near)), Ask::StartsWith(near[0])]);
    }
    check::<E>(&db, &values, &asks);
}

async fn queries_equal_filters<E: Texts + Batchable>() {
    let (db, mut rng) = (support::db::<E::Table>().await, Rng::with_seed(E::SEPARATOR.into()));
    let texts = Vec::from_iter((0..40).map(|_| hostile::text(&mut rng, E::SEPARATOR)));
    let texts = Vec::from_iter(texts.iter().map(String::as_str));
    let rows = Vec::from_iter((0..).zip(&texts[..30]).map(|(id, text)| E::new(id, text)));
    db.batch_put(rows.clone()).await.unwrap();
    for spelling in SPELLINGS {
        let indexed = rows.iter().filter(|row| spelling != "bare" || !row.text().is_empty());
        let in_order = ordered(indexed, |row| stored(row, spelling));
        for round in 0..10 {
            let text = pick(&mut rng, &texts);
            let ask = match round {
                0 => Ask::Is(text),
                1 | 2 => Ask::StartsWith(&text[..text.floor_char_boundary(rng.usize(..4))]),
                _ => Ask::In(hostile::ends(&mut rng, &texts)),
            };
            let expected = in_order.iter().filter(|tied| ask.accepts(tied[0].text())).cloned().collect();
            agrees(&mut rng, E::ask(&db, spelling, ask.clone()), expected, &format!("{spelling} {ask:?}")).await;
        }
    }
}

macro_rules! separators {
    ($($name:ident $entity:ty),*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn the_key_condition_takes_in_every_key_of_the_range() {
                no_key_is_lost::<$entity>();
            }

            #[tokio::test]
            async fn a_query_equals_a_filter() {
                queries_equal_filters::<$entity>().await;
            }
        }
    )*};
}

separators!(hash Hash, bang Bang, dash Dash, colon Colon, pipe Pipe);

#[test]
fn ends_near_the_longest_key_are_cut_without_loss() {
    let (db, _wire) = support::uncreated();
    let tokens = ["a", "\u{7F}", "é", "#", "\u{10FFFF}"].map(String::from);
    for length in [1012, 1020] {
        let lengthen = |words: Vec<String>| Vec::from_iter(words.into_iter().map(|word| "x".repeat(length) + &word));
        let (values, ends) = (lengthen(words(&tokens, 3)), lengthen(words(&tokens, 3)));
        let asks = ends.iter().map(String::as_str).flat_map(|end| {
            [Ask::StartsWith(end), Ask::In((Included(end), Unbounded)), Ask::In((Unbounded, Included(end)))]
        });
        match length {
            1012 => check::<Hash>(&db, &values, &Vec::from_iter(asks)),
            // No item is that long in every spelling, but a query may still ask.
            _ => asks.for_each(|ask| {
                let key = format!("T#{}", values[0]);
                let requests = Hash::ask(&db, "last", ask.clone()).requests().unwrap();
                assert!(reads(&requests, &key) || !ask.accepts(&values[0]), "{ask:?}");
            }),
        }
    }
}

#[tokio::test]
async fn ordinary_text_reads_no_row_beyond_its_ends() {
    let db = support::db().await;
    let texts = ["ann", "bob", "bobby", "cy", "dee", "k1", "k10", "k1x", "k2"];
    db.batch_put((0..).zip(texts).map(|(id, text)| Hash::new(id, text))).await.unwrap();
    let asks = [
        Ask::Is("k1"),
        Ask::StartsWith("bob"),
        Ask::In((Included("bob"), Included("cy"))),
        Ask::In((Unbounded, Included("k1"))),
        Ask::In((Included("k10"), Unbounded)),
        Ask::In((Included("b"), Excluded("d"))),
    ];
    for (spelling, ask) in
        ["inner", "last", "raw", "bare"].into_iter().flat_map(|name| asks.iter().map(move |ask| (name, ask)))
    {
        let meter = Meter::new();
        let found = Hash::ask(&db.with_meter(&meter), spelling, ask.clone()).count().await.unwrap();
        let expected = texts.iter().filter(|text| ask.accepts(text)).count();
        assert_eq!((found, meter.rows_read()), (expected, expected as u64), "{spelling} {ask:?}");
    }
}
