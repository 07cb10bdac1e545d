//! Comparing a query with a filter in Rust.

use std::fmt::Debug;

use dynamo_model::bounds::{Holds, Via};
use dynamo_model::{Cursor, Entity, ErrorKind, KeyValue, Query, Result};
use fastrand::Rng;
use futures_util::TryStreamExt;

pub type Whole<E, const GLOBAL: bool> = Query<E, Via<GLOBAL, { usize::MAX }>>;

pub trait Row: Entity + Clone + Debug + PartialEq {}

impl<E: Entity + Clone + Debug + PartialEq> Row for E {}

#[track_caller]
pub fn kind<T: Debug>(result: Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

/// The stored value of a key attribute.
pub fn stored(row: &impl Entity, attribute: &str) -> KeyValue {
    KeyValue::from_attribute(&row.to_item().unwrap()[attribute]).unwrap()
}

/// The rows in order, with those that tie in one group.
pub fn ordered<'a, E: Row, K: PartialOrd>(rows: impl IntoIterator<Item = &'a E>, key: impl Fn(&E) -> K) -> Vec<Vec<E>> {
    let mut rows: Vec<_> = rows.into_iter().map(|row| (key(row), row)).collect();
    rows.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
    rows.chunk_by(|a, b| a.0 == b.0).map(|tied| tied.iter().map(|(_, row)| E::clone(row)).collect()).collect()
}

/// Asserts that `found` is the groups in order, each in any order.
#[track_caller]
pub fn assert_groups<T: Debug + PartialEq>(found: &[T], groups: &[Vec<T>], what: &str) {
    let mut rest = found;
    let matches = groups
        .iter()
        .all(|group| rest.split_off(..group.len()).is_some_and(|tied| group.iter().all(|row| tied.contains(row))));
    assert!(matches && rest.is_empty(), "{what}\nfound {found:?}\nexpected {groups:?}");
}

/// Every result, from pages whose cursors pass through text.
pub async fn paged<E, I: Holds, V: Send + 'static>(query: &Query<E, I, V>) -> Vec<Vec<V>> {
    let (mut pages, mut cursor) = (Vec::new(), None);
    loop {
        let page = query.clone().after(cursor).page().await.unwrap();
        pages.push(page.items);
        assert!(pages.len() < 1000, "the pages do not end");
        let Some(next) = page.next else { return pages };
        cursor = Some(Cursor::from_readable_text(&next.to_readable_text()).unwrap());
    }
}

/// Reads the query in a direction and a way that `rng` picks, and asserts that it gives `expected`.
pub async fn agrees<E: Row, const GLOBAL: bool>(
    rng: &mut Rng,
    mut query: Whole<E, GLOBAL>,
    mut expected: Vec<Vec<E>>,
    what: &str,
) {
    if rng.bool() {
        query = query.descending();
        expected.reverse();
    }
    let found = match rng.u8(..12) {
        0 => Ok(paged(&query.limit(rng.usize(1..6))).await.concat()),
        1 => query.page_size(rng.usize(1..6)).stream().try_collect().await,
        _ => query.all().await,
    };
    assert_groups(&found.unwrap_or_else(|error| panic!("{what}: {error}")), &expected, what);
}
