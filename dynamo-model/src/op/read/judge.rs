//! Deciding which rows of a reply are results.

use crate::codec::JsonSource;
use crate::error::Result;
use crate::expr::{Filter, Judged};
use crate::key::{Part, PartTest};
use crate::model::{Model, Outcome, Reader, RowReader};
use crate::schema::IndexDef;

/// The readers of a query, and the client's share of its filter.
pub(crate) struct Judge<V> {
    pub(crate) readers: Vec<Reader<V>>,
    pub(crate) filter: Option<(&'static Model, Filter)>,
}

impl<V> Judge<V> {
    /// Leaves out rows that are in a sparse index only because their key there is stale.
    pub(super) fn require_membership(&mut self, index: &IndexDef) {
        for reader in &mut self.readers {
            let when = reader.model.indexes.iter().find(|own| own.def.name == index.name).and_then(|own| own.when);
            reader.tests.extend(when.map(|field| (field, PartTest::Is(Part::Bool(true)))));
        }
    }

    pub(crate) fn reader<'de>(&self, now: i64) -> RowReader<'_, 'de, V> {
        RowReader::new(&self.readers, Some(now))
    }

    /// Reads the row that `json` is at, and appends it to `out` if it is a result.
    #[inline(always)]
    pub(crate) fn read<'de>(
        &self,
        reader: &mut RowReader<'_, 'de, V>,
        json: &mut JsonSource<'de>,
        out: &mut Vec<V>,
    ) -> Result<Outcome<()>> {
        let start = json.position();
        let outcome = reader.read_into(json, out)?;
        if let (Some((model, filter)), &Outcome::Found((), irregular)) = (&self.filter, &outcome)
            && (filter.judged == Judged::Always || (filter.judged == Judged::IfIrregular && irregular))
            && !filter.exact.holds_for_entity(model, &json.at(start).item()?)
        {
            out.pop();
            return Ok(Outcome::Skipped);
        }
        Ok(outcome)
    }
}
