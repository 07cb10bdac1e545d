//! Deciding which rows of a reply are results.

use crate::codec::JsonSource;
use crate::error::Result;
use crate::expr::Filter;
use crate::model::{Model, Outcome, Reader, RowReader};

/// The readers of a query, and the client's share of its filter.
pub(crate) struct Judge<V> {
    pub(crate) readers: Vec<Reader<V>>,
    pub(crate) filter: Option<(&'static Model, Filter)>,
}

impl<V> Judge<V> {
    pub(crate) fn reader<'de>(&self, now: i64) -> RowReader<'_, 'de, V> {
        RowReader::new(&self.readers, Some(now))
    }

    /// Reads the row that `json` is at.
    #[inline]
    pub(crate) fn read<'de>(
        &self,
        reader: &mut RowReader<'_, 'de, V>,
        json: &mut JsonSource<'de>,
    ) -> Result<Outcome<V>> {
        let mut start = *json;
        let outcome = reader.read(json)?;
        match (&self.filter, &outcome) {
            (Some((model, filter)), &Outcome::Found(_, irregular))
                if filter.unjudged || (filter.doubtful && irregular) =>
            {
                Ok(if filter.exact.holds_for_entity(model, &start.item()?) { outcome } else { Outcome::Skipped })
            }
            _ => Ok(outcome),
        }
    }
}
