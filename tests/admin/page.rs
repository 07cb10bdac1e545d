//! The schema page.

use std::collections::BTreeSet;

use dynamo_model::admin::{self, Schema, SchemaFormat};
use dynamo_model::{Entity, Request, Result};
use serde_json::json;

use crate::models::retail::model::{CartItem, Retail, Status};
use crate::models::{Depot, Odd, Oddity, retail};

/// The text of each cell of each row.
fn rows(page: &str) -> Vec<Vec<String>> {
    let text = |cell: &str| -> String {
        let runs = cell.split('<').map(|run| run.split_once('>').map_or("", |(_, text)| text));
        runs.collect::<String>().trim().replace('\n', " ")
    };
    let cells = |row: &str| row.split("</tr>").next().unwrap().split("<td").skip(1).map(text).collect();
    page.split("<tr").skip(1).map(cells).collect()
}

/// The key condition that the page gives for a call.
fn condition(page: &str, call: &str) -> String {
    let row = rows(page).into_iter().find(|row| row.iter().any(|cell| cell == call));
    row.unwrap_or_else(|| panic!("the page lacks {call}")).pop().unwrap()
}

/// The key condition that is sent, with its names and values filled in.
fn sent(requests: Result<Vec<Request>>) -> String {
    let Request::Query(input) = requests.unwrap().remove(0) else { panic!("it is no query") };
    let mut text = input.key_condition_expression.unwrap();
    for (placeholder, name) in input.expression_attribute_names.unwrap() {
        text = text.replace(&placeholder, &name);
    }
    for (placeholder, value) in input.expression_attribute_values.unwrap() {
        text = text.replace(&placeholder, &format!("{:?}", value.as_s().unwrap()));
    }
    text
}

#[tokio::test]
async fn each_access_pattern_compiles_and_sends_the_condition_that_is_shown() {
    let (db, page) = (support::db::<Retail>().await, Schema::of::<Retail>().render(SchemaFormat::Html));
    let (account, status, created_at, sku, order_id, prefix) = ("A", Status::Saved, 7, "S", "O", "P");
    let (from, to) = ("F", "T");
    let values = [
        ("account", account),
        ("status", "SAVED"),
        ("created_at", "0000000007"),
        ("sku", sku),
        ("order_id", order_id),
        ("prefix", prefix),
        ("from", from),
        ("to", to),
    ];
    macro_rules! check {
        ($($call:expr;)*) => {$(
            let shown = condition(&page, stringify!($call));
            let filled = values.iter().fold(shown, |text, (name, value)| text.replace(&format!("{{{name}}}"), value));
            assert_eq!(filled, sent($call.requests()));
        )*};
    }
    check! {
        db.query(CartItem::primary(account));
        db.query(CartItem::primary(account).status(status));
        db.query(CartItem::primary(account).status(status).created_at(created_at));
        db.query(CartItem::by_sku(sku).status(status));
        db.query(CartItem::by_sku(sku).status(status).created_at(created_at));
        db.query(CartItem::by_order(account));
        db.query(CartItem::by_order(account).order_id(order_id));
        db.query(CartItem::by_order(account).order_id_in(from..=to));
        db.query(CartItem::by_order(account).order_id_starts_with(prefix));
    }
    assert!(!page.contains("status_in"), "an enum has no ranges");
}

#[test]
fn shards_projections_and_multi_attribute_keys_show_in_the_patterns() {
    let page = Schema::of::<Depot>().render(SchemaFormat::Html);
    assert_eq!(
        condition(&page, "db.query(Parcel::urgent()).hydrate()"),
        "UrgentPK = \"URGENT#{shard}\"once for each of 4 shards"
    );
    assert_eq!(
        condition(&page, "db.query(Parcel::on_route(origin, stage).grams(grams).at_in(from..=to))"),
        "Origin = \"{origin}\" AND Stage = \"{stage}\" AND Grams = {grams} AND SK BETWEEN \"PARCEL#{to}\" AND \"PARCEL#{from}…\""
    );
    assert!(page.contains("only if urgent is true") && !page.contains("Sample items"));
}

#[tokio::test]
async fn samples_are_grouped_by_partition_in_key_order_on_every_index() {
    let db = support::db::<Retail>().await;
    retail::data::load(&db).await.unwrap();
    let page = Schema::of::<Retail>().with_samples(admin::sample(&db, 100).await.unwrap()).render(SchemaFormat::Html);
    let items = page.split("<section id=items>").nth(1).unwrap().split("</section>").next().unwrap();
    let place = |name: &str| items.split("<h3>").find(|place| place.starts_with(name)).unwrap();
    let sizes = |name| -> Vec<&str> { place(name).split("rowspan=").skip(1).map(|rest| &rest[..1]).collect() };
    assert_eq!(sizes("Table"), ["7", "7", "1", "1", "1", "1", "1", "1"]);
    assert_eq!(sizes("Search_Items"), ["4", "2", "2", "4"]);
    let orders = rows(place("Search_By_OrderID"));
    let orders: Vec<_> = orders[1..].iter().map(|row| &row[row.len() - 3]).collect();
    assert_eq!(orders, ["Order101", "Order101", "Order102", "Order201", "Order202", "Order203"]);
}

#[test]
fn names_and_data_stay_text() {
    let text = "</dd><script>alert(1)</script><img src=x onerror=alert(1)>&lt;\u{202e}\0";
    let known = Oddity { id: text.into(), rank: 1, text: text.into() }.to_item().unwrap();
    let mut foreign =
        support::item(json!({ text: { "M": { text: { "L": [{ "SS": [text] }, { "S": text.repeat(999) }] } } } }));
    for key in <Odd as dynamo_model::Table>::DEF.primary_key() {
        foreign.insert(key.name.into(), known["<!--"].clone());
    }
    let page = Schema::of::<Odd>().with_table_name(text).with_samples([known, foreign]).render(SchemaFormat::Html);
    let body = page.split_once("</style>").unwrap().1;
    let tags: BTreeSet<_> =
        body.split('<').skip(1).map(|tag| tag.split([' ', '>']).next().unwrap().trim_start_matches('/')).collect();
    let own = "a code dd div dl dt h1 h2 h3 header main nav section span table tbody td th thead title tr var wbr";
    assert_eq!(Vec::from_iter(tags).join(" "), own);
    assert_eq!((body.matches("<h1>").count(), body.matches("</title>").count()), (1, 1));
    assert!(body.contains("<dd>&lt;/dd&gt;&lt;script&gt;alert(1)&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;&amp;lt;\\u{202e}\\u{0}</dd>"));
    assert!(body.contains("no entity") && page.len() < 20_000, "{}", page.len());
}
