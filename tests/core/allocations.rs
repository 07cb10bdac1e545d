//! The hot paths allocate for the values that they return, and for nothing else.

use std::io;
use std::time::Duration;

use allocation_counter::{AllocationInfo, measure};
use dynamo_model::{Db, Entity, Table, admin};
use serde_json::{Value, json};
use support::Canned;

#[derive(Table)]
#[dynamo(name = "counted", pk = "PK", sk = "SK", entities(Row))]
struct Counted;

/// Three strings, so three allocations.
#[derive(Entity)]
#[dynamo(table = Counted, pk = "GROUP#{group}", sk = "ROW#{number:06}")]
struct Row {
    #[dynamo(key_only)]
    group: String,
    number: u32,
    name: String,
    note: Option<String>,
    active: bool,
}

fn rows(count: u32) -> Vec<Row> {
    let row = |number| Row { group: "a".into(), number, name: "Ada".into(), note: Some("hi".into()), active: true };
    (0..count).map(row).collect()
}

/// The allocations of `work`, after a first run that fills the client's caches.
fn measured(work: impl AsyncFn()) -> AllocationInfo {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(work());
    measure(|| runtime.block_on(work()))
}

#[test]
fn a_row_of_a_page_allocates_only_its_strings() {
    let canned = Canned::default();
    let db = Db::<Counted>::new(canned.client());
    let [few, many] = [100, 1100].map(|size| {
        let items = Vec::from_iter(rows(size).iter().map(|row| support::json(&row.to_item().unwrap()).to_string()));
        canned.reply(format!(r#"{{"Count":{size},"Items":[{}]}}"#, items.join(",")));
        measured(async || assert_eq!(db.query(Row::primary("a")).all().await.unwrap().len(), size as usize)).count_total
    });
    assert!((3000..3010).contains(&(many - few)), "1,000 more rows took {} more allocations", many - few);
}

#[test]
fn an_entry_of_a_batch_allocates_only_its_keys() {
    let canned = Canned::default();
    let db = Db::<Counted>::new(canned.client());
    let [few, many] = [5, 25].map(rows).map(|rows| measured(async || db.batch_put(&rows).await.unwrap()).count_total);
    assert!((40..45).contains(&(many - few)), "20 more entries took {} more allocations", many - few);
}

#[test]
fn a_key_attribute_is_one_allocation() {
    let key = Row::key("a#b", 7);
    assert_eq!(key.pk().unwrap(), "GROUP#a%23b");
    assert_eq!(measure(|| drop((key.pk(), key.sk()))).count_total, 2);
}

/// The most bytes that `work` holds at once, on a table whose every segment has this many pages.
fn peak(pages: u32, work: impl AsyncFn(&Db<Counted>)) -> u64 {
    let canned = Canned::default();
    let db = Db::<Counted>::new(canned.client());
    let items =
        Vec::from_iter(rows(200).iter().map(|row| support::json(&row.to_item().unwrap()).to_string())).join(",");
    canned.answer(Duration::ZERO, move |request| {
        let request: Value = serde_json::from_slice(request).unwrap();
        let read = request["ExclusiveStartKey"]["SK"]["S"].as_str().map_or(0, |page| page.parse().unwrap()) + 1;
        let key =
            if read < pages { json!({ "PK": { "S": "GROUP#a" }, "SK": { "S": read.to_string() } }) } else { json!({}) };
        format!(r#"{{"Items":[{items}],"LastEvaluatedKey":{key}}}"#).into()
    });
    measured(async || work(&db).await).bytes_max
}

#[test]
fn a_parallel_scan_and_an_export_hold_no_more_of_a_larger_table() {
    let [scans, exports] = [
        [3, 30].map(|pages| {
            peak(pages, async |db| {
                assert_eq!(db.scan::<Row>().parallel(4).count().await.unwrap(), 800 * pages as usize)
            })
        }),
        [3, 30].map(|pages| peak(pages, async |db| _ = admin::export(db, io::sink()).segments(4).await.unwrap())),
    ];
    for [small, large] in [scans, exports] {
        assert!(large < small + small / 4, "{small} bytes for 3 pages a segment, and {large} for 30");
    }
}
