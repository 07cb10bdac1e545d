//! The hot paths allocate for the values that they return, and for nothing else.

use allocation_counter::measure;
use dynamo_model::{Db, Entity, Table};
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
fn count(work: impl AsyncFn()) -> u64 {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(work());
    measure(|| runtime.block_on(work())).count_total
}

#[test]
fn a_row_of_a_page_allocates_only_its_strings() {
    let canned = Canned::default();
    let db = Db::<Counted>::new(canned.client());
    let [few, many] = [100, 1100].map(|size| {
        let items = Vec::from_iter(rows(size).iter().map(|row| support::json(&row.to_item().unwrap()).to_string()));
        canned.reply(format!(r#"{{"Count":{size},"Items":[{}]}}"#, items.join(",")));
        count(async || assert_eq!(db.query(Row::primary("a")).all().await.unwrap().len(), size as usize))
    });
    assert!((3000..3010).contains(&(many - few)), "1,000 more rows took {} more allocations", many - few);
}

#[test]
fn an_entry_of_a_batch_allocates_only_its_keys() {
    let canned = Canned::default();
    let db = Db::<Counted>::new(canned.client());
    let [few, many] = [5, 25].map(rows).map(|rows| count(async || db.batch_put(&rows).await.unwrap()));
    assert!((40..45).contains(&(many - few)), "20 more entries took {} more allocations", many - few);
}

#[test]
fn a_key_attribute_is_one_allocation() {
    let key = Row::key("a#b", 7);
    assert_eq!(key.pk().unwrap(), "GROUP#a%23b");
    assert_eq!(measure(|| drop((key.pk(), key.sk()))).count_total, 2);
}
