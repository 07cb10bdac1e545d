//! Judging a filter on the rows of an index that holds only some attributes.
//!
//! Such a row may not decode as the entity. One that is stored as we write it needs no decoding; for any other, the
//! item is fetched from the table.

use super::batch::fetch;
use super::{Judge, Plan};
use crate::codec::Item;
use crate::error::Result;
use crate::expr::{Filter, Judged};
use crate::key::ItemKey;
use crate::model::{Model, Outcome, Reader};
use crate::wire::Call;

/// Whether the item of each row meets `filter`.
pub(super) async fn verdicts(
    call: &Call,
    plan: &Plan,
    (model, filter): &(&'static Model, Filter),
    rows: &[Item],
) -> Result<Vec<bool>> {
    let mut verdicts: Vec<bool> = rows.iter().map(|row| filter.exact.holds_for(row)).collect();
    let doubt = filter.doubt(model, |attribute| plan.holds(attribute));
    let doubted = rows.iter().enumerate().filter(|(_, row)| doubt.holds_for(row));
    let (positions, keys): (Vec<_>, Vec<_>) =
        doubted.filter_map(|(position, row)| Some((position, ItemKey::of_item(plan.table, row)?))).unzip();
    let judge = Judge {
        readers: vec![Reader::new(model, |row, out| row.pass().map(|()| out.push(())))],
        filter: Some((*model, Filter { judged: Judged::Always, ..filter.clone() })),
    };
    let items = fetch(call, plan.table, &keys, plan.consistent, &judge, plan.concurrency).await?;
    for (position, item) in positions.into_iter().zip(items) {
        verdicts[position] = match item {
            Outcome::Found(..) => true,
            Outcome::Skipped => false,
            Outcome::Invalid(error) => return Err(error),
        };
    }
    Ok(verdicts)
}
