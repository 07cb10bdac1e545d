//! Five single-table designs that AWS publishes as NoSQL Workbench files, modelled with the derives alone.
//!
//! Their items are not in the repository. `DESIGN_SAMPLES` names a folder that holds `NAME.json` and
//! `NAME.patterns.jsonl` for each, and the build script sets `cfg(design_samples)` when it does.

pub mod device_state_log;
pub mod online_shop;
pub mod recurring_payments;
pub mod session_management;
pub mod social_network;

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use dynamo_model::{Db, Item, Table};
use serde_json::Value;

/// The start of 2019, when none of the items had expired.
const SAMPLE_TIME: Duration = Duration::from_secs(1_546_300_800);

/// A table that has a published sample.
pub trait Design: Table {
    /// The name of its files, without their endings.
    const SAMPLE: &'static str;
}

fn read<T: Design>(ending: &str) -> String {
    let folder = std::env::var_os("DESIGN_SAMPLES").expect("DESIGN_SAMPLES names the folder of the samples");
    let path = Path::new(&folder).join(format!("{}.{ending}", T::SAMPLE));
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{} cannot be read: {error}", path.display()))
}

/// The table as the Workbench file describes it.
pub fn published<T: Design>() -> Value {
    serde_json::from_str::<Value>(&read::<T>("json")).expect("a Workbench file is JSON")["DataModel"][0].take()
}

/// The published items, those of the facets too.
pub fn items<T: Design>() -> Vec<Item> {
    let table = published::<T>();
    let holders = table["TableFacets"].as_array().into_iter().flatten().chain([&table]);
    holders.filter_map(|holder| holder["TableData"].as_array()).flatten().cloned().map(crate::item).collect()
}

/// The access patterns: each has a name, a raw key condition and the table keys that it finds.
pub fn patterns<T: Design>() -> Vec<Value> {
    read::<T>("patterns.jsonl").lines().map(|line| serde_json::from_str(line).expect("a pattern is JSON")).collect()
}

/// A new table into which the plain SDK has put the published items. By the handle's clock none has expired.
pub async fn load<T: Design>() -> Db<T> {
    let db = crate::db::<T>().await.with_clock(|| UNIX_EPOCH + SAMPLE_TIME);
    for item in items::<T>() {
        crate::put_raw(&db, item).await;
    }
    db
}
