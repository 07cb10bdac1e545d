//! The requests of a query or scan, whatever its rows are read as.

use std::ops::Range;

use aws_sdk_dynamodb::operation::{query::QueryInput, scan::ScanInput};

use crate::codec::Item;
use crate::error::Result;
use crate::expr::{KeyPlan, Node, Placeholders};
use crate::schema::{IndexDef, KeyAttribute, Projected, TableDef};
use crate::wire::Request;

/// Where the rows come from.
#[derive(Clone)]
pub(crate) enum Rows {
    Query(KeyPlan),
    /// These segments, out of so many.
    Scan(Range<u32>, u32),
}

/// A read has one *lane* for each shard of a query or segment of a scan, and pages through each.
#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) table: &'static TableDef,
    pub(crate) rows: Rows,
    /// The server's share of the filter.
    pub(crate) filter: Node,
    /// The attributes to ask for, if not all.
    pub(crate) projection: Option<Vec<&'static str>>,
    pub(crate) descending: bool,
    pub(crate) consistent: bool,
    /// Whether each row of the index stands for its item, which is then fetched from the table.
    pub(crate) hydrates: bool,
    pub(crate) limit: Option<usize>,
    pub(crate) page_size: Option<usize>,
    /// The most lanes that are read at once.
    pub(crate) concurrency: usize,
}

impl Plan {
    pub(crate) fn new(table: &'static TableDef, rows: Rows) -> Self {
        Self {
            table,
            rows,
            filter: Node::Always(true),
            projection: None,
            descending: false,
            consistent: false,
            hydrates: false,
            limit: None,
            page_size: None,
            concurrency: 16,
        }
    }

    pub(crate) fn index(&self) -> Option<&'static IndexDef> {
        if let Rows::Query(keys) = &self.rows { keys.index } else { None }
    }

    pub(crate) fn lanes(&self) -> usize {
        match &self.rows {
            _ if self.filter.constant() == Some(false) => 0,
            Rows::Query(keys) => keys.partitions.len(),
            Rows::Scan(segments, _) => segments.len(),
        }
    }

    /// The attributes that a filter may not name.
    pub(crate) fn queried_keys(&self) -> Vec<&'static str> {
        match (&self.rows, self.index()) {
            (Rows::Scan(..), _) => Vec::new(),
            (_, Some(index)) => index.key().map(|key| key.name).collect(),
            (_, None) => self.table.primary_key().map(|key| key.name).collect(),
        }
    }

    /// Whether the rows of its index have this attribute.
    pub(super) fn holds(&self, attribute: &str) -> bool {
        let is_key = || self.position_keys().iter().any(|key| key.name == attribute);
        match self.index().map(|index| index.projected) {
            None | Some(Projected::All) => true,
            Some(Projected::KeysOnly) => is_key(),
            Some(Projected::Include(included)) => included.contains(&attribute) || is_key(),
        }
    }

    /// The attributes by which rows are in order.
    pub(super) fn sort_keys(&self) -> Vec<&'static str> {
        match (&self.rows, self.index()) {
            (Rows::Scan(..), _) => Vec::new(),
            (_, Some(index)) => index.sk.iter().map(|key| key.name).collect(),
            (_, None) => self.table.sk.iter().map(|key| key.name).collect(),
        }
    }

    /// The attributes that say where a row lies.
    pub(super) fn position_keys(&self) -> Vec<KeyAttribute> {
        let of_index = self
            .index()
            .into_iter()
            .flat_map(IndexDef::key)
            .filter(|key| !self.table.primary_key().any(|own| own == *key));
        self.table.primary_key().chain(of_index).collect()
    }

    /// The rows to examine in a lane's next request, when `wanted` results are missing after `round` requests.
    /// Where rows are being dropped, it grows, so that few results do not take many requests.
    fn rows_to_examine(&self, wanted: Option<usize>, round: u32) -> Option<i32> {
        let drops_rows = self.filter.constant().is_none() || matches!(self.rows, Rows::Scan(..));
        let for_limit =
            wanted.map(|wanted| wanted.max(if drops_rows { 50 } else { 1 }).saturating_mul(1 << (2 * round).min(30)));
        let rows = [for_limit, self.page_size].into_iter().flatten().min()?;
        i32::try_from(rows.max(1)).ok()
    }

    pub(crate) fn request(
        &self,
        table: &str,
        lane: usize,
        start: Option<Item>,
        wanted: Option<usize>,
        round: u32,
    ) -> Result<Request> {
        let mut placeholders = Placeholders::default();
        macro_rules! finish {
            ($builder:expr) => {{
                let builder = $builder
                    .table_name(table)
                    .set_index_name(self.index().map(|index| index.name.into()))
                    .set_filter_expression(placeholders.condition(self.filter.clone())?)
                    .set_projection_expression(
                        self.projection.as_ref().map(|names| placeholders.projection(names)).transpose()?,
                    )
                    .set_consistent_read(self.consistent.then_some(true))
                    .set_limit(self.rows_to_examine(wanted, round))
                    .set_exclusive_start_key(start);
                let (names, values) = placeholders.finish();
                builder.set_expression_attribute_names(names).set_expression_attribute_values(values).build()?
            }};
        }
        Ok(match &self.rows {
            Rows::Query(keys) => {
                let query =
                    QueryInput::builder().set_key_condition_expression(placeholders.condition(keys.condition(lane))?);
                Request::Query(finish!(query.set_scan_index_forward(self.descending.then_some(false))))
            }
            Rows::Scan(_, 1) => Request::Scan(finish!(ScanInput::builder())),
            Rows::Scan(segments, total) => Request::Scan(finish!(
                ScanInput::builder().segment((segments.start as usize + lane) as i32).total_segments(*total as i32)
            )),
        })
    }
}
