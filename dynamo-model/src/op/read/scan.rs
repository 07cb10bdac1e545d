//! What only a scan has.

use std::ops::Range;

use aws_sdk_dynamodb::types::AttributeValue;

use super::{Plan, Query, Source};
use crate::db::Db;
use crate::error::Error;
use crate::expr::{Consistent, Holds, Node, Path, Test};
use crate::model::{Entity, Reader, Rows, Table};
use crate::schema::{KeyType, limits};

/// The most segments that one scan reads, each of which has an entry in its cursor.
const MOST_SEGMENTS: usize = 1024;

/// Says of a [`Query`] that it is a scan of the table.
#[derive(Debug, Clone, Copy)]
pub struct Scanning;

impl Consistent for Scanning {}
impl Holds for Scanning {}

impl<T: Table> Db<T> {
    /// Reads the whole table for the items of one entity, or of an enum of them such as the table's own. The order
    /// is DynamoDB's, and every item is paid for.
    #[doc = example!("let free = db.scan::<Order>().parallel(8).filter(f.cents.eq(0)).count().await?;")]
    pub fn scan<R: Rows<Table = T>>(&self) -> Query<R, Scanning> {
        let readers = R::readers();
        let mut plan = Plan::new(T::DEF, Source::Scan(0..1, 1));
        // A row without the leading literals is neither a result nor an error, so it need not be sent.
        if let [only] = &readers[..] {
            let heads = only.model.table_keys().iter().filter(|key| !key.template.head.is_empty());
            let heads = heads.filter(|key| key.attribute.kind == KeyType::Text);
            let starts = heads.map(|key| {
                Node::Test(Path::of(key.attribute.name), Test::BeginsWith(AttributeValue::S(key.template.head.into())))
            });
            plan.filter = Node::all(starts);
        }
        Query::new(self.connection.clone(), Ok(plan), readers)
    }
}

impl<R, V: Send + 'static> Query<R, Scanning, V> {
    /// Splits the table into this many segments (at most 1,024), which are read in parallel.
    pub fn parallel(self, segments: u32) -> Self {
        self.segments(0..segments, segments)
    }

    /// Reads only these segments (at most 1,024) out of `total`, so that separate workers can share a scan.
    pub fn segments(self, segments: Range<u32>, total: u32) -> Self {
        self.with(|plan| {
            if !(1..=limits::SCAN_SEGMENTS).contains(&total) || segments.end > total || segments.len() > MOST_SEGMENTS {
                let rule = "a scan has 1 to 1,000,000 segments, of which one call reads at most 1,024";
                return Err(Error::request(format!("cannot read the segments {segments:?} of {total}: {rule}")));
            }
            plan.rows = Source::Scan(segments, total);
            Ok(())
        })
    }
}

impl<E: Entity> Query<E, Scanning> {
    /// Gives only the primary key of each item.
    pub fn keys(self) -> Query<E, Scanning, E::Key> {
        self.read_as(Reader::keys(), Some(Vec::new()))
    }
}
