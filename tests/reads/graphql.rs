//! The server of the `user_orders` example, over HTTP.

#[path = "../../examples/user_orders/model.rs"]
mod model;
#[path = "../../examples/user_orders/server.rs"]
mod server;

use aws_smithy_runtime_api::client::http::HttpConnector;
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use aws_smithy_types::byte_stream::ByteStream;
use dynamo_model::{Db, Meter, Selected, graphql};
use model::{Account, Shop, USER, User};
use serde_json::{Value, json};
use support::Wire;
use tokio::net::TcpListener;

/// The example's table, and the wire to it.
struct Site {
    db: Db<Shop>,
    wire: Wire,
}

impl Site {
    async fn new() -> Self {
        let (db, wire) = support::wired().await;
        model::load(&db).await.unwrap();
        Self { db, wire }
    }

    /// Posts a request to a server of its own, and gives the response and what it cost.
    async fn post(&self, body: Value) -> (Value, Meter) {
        let (meter, listener) = (Meter::new(), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let mut request = HttpRequest::new(body.to_string().into());
        request.set_method("POST").unwrap();
        request.set_uri(format!("http://{}/graphql", listener.local_addr().unwrap())).unwrap();
        request.headers_mut().insert("content-type", "application/json");
        let server = tokio::spawn(server::serve(server::schema(self.db.with_meter(&meter)), listener));
        self.wire.take();
        let response = aws_smithy_http_client::Connector::builder().build_http().call(request).await.unwrap();
        let body = ByteStream::new(response.into_body()).collect().await.unwrap().to_vec();
        server.abort();
        (serde_json::from_slice(&body).unwrap(), meter)
    }

    /// Asks for fields of the user.
    async fn ask(&self, fields: &str) -> (Value, Meter) {
        let (mut response, meter) =
            self.post(json!({ "query": format!(r#"{{ user(id: "{USER}") {{ {fields} }} }}"#) })).await;
        assert_eq!(response["errors"], Value::Null);
        (response["data"]["user"].take(), meter)
    }
}

fn amounts(orders: &Value) -> Vec<u64> {
    orders.as_array().unwrap().iter().map(|order| order["amount"].as_u64().unwrap()).collect()
}

#[tokio::test]
async fn the_items_are_stored_with_their_fields_in_one_map() {
    let items = support::raw_items(&Site::new().await.db).await;
    let keys = Vec::from_iter(items.iter().map(|item| item["sk"].as_s().unwrap()));
    assert_eq!(keys, ["address#1", "address#2", "metadata", "order#1", "order#2", "order#3"]);
    let data = json!({ "orderDate": { "S": "Jan" }, "amount": { "N": "5" }, "status": { "S": "delivered" } });
    let order = json!({ "pk": { "S": "user#112233" }, "sk": { "S": "order#1" }, "data": { "M": data } });
    assert_eq!(support::json(&items[3]), order);
}

#[tokio::test]
async fn the_full_query_makes_one_request() {
    let site = Site::new().await;
    let (user, _) = site.ask("firstName lastName addresses { street } orders { orderDate amount status }").await;
    let expected = json!({
        "firstName": "Test",
        "lastName": "User",
        "addresses": [{ "street": "1 Main Street" }, { "street": "2 High Street" }],
        "orders": [
            { "orderDate": "Jan", "amount": 5, "status": "delivered" },
            { "orderDate": "Feb", "amount": 3, "status": "shipped" },
            { "orderDate": "Mar", "amount": 2, "status": "pending" },
        ],
    });
    assert_eq!(user, expected);
    assert_eq!(site.wire.operations(), ["Query"]);
}

#[tokio::test]
async fn ten_thousand_orders_cost_nothing_to_a_query_that_does_not_ask_for_them() {
    let site = Site::new().await;
    site.wire.stop_recording();
    let orders = Vec::from_iter((1..=10_000).map(|id| model::order(id, "Jan", id, "delivered")));
    site.db.batch_put(&orders).await.unwrap();

    let (user, small) = site.ask("firstName addresses { street }").await;
    assert_eq!(user["addresses"].as_array().unwrap().len(), 2);
    assert_eq!((small.requests(), small.rows_read()), (1, 3));
    assert!((0.5..=1.0).contains(&small.read_units()), "{small:?}");

    let (user, last) = site.ask("orders(last: 10) { amount }").await;
    assert_eq!(amounts(&user["orders"]), Vec::from_iter(9990..=9999));
    assert_eq!((last.requests(), last.rows_read()), (2, 1 + 10), "the user, and ten orders");

    let whole = Meter::new();
    let account = site.db.with_meter(&whole).collection::<Account>(User::primary(USER)).await.unwrap().unwrap();
    assert_eq!((account.orders.len(), whole.rows_read()), (10_000, 10_003));
    for (read, meter) in
        [("{ firstName addresses }", small), ("the last 10 orders", last), ("the whole partition", whole)]
    {
        println!("{read}: {} read units", meter.read_units());
    }
}

#[tokio::test]
async fn aliases_and_fragments_select_their_members() {
    let site = Site::new().await;
    let query = r#"{ user(id: "112233") { ...Places ... on User { bought: orders { amount } } } }
        fragment Places on User { ...Deeper } fragment Deeper on User { orders_: addresses { street } }"#;
    let (response, meter) = site.post(json!({ "query": query })).await;
    assert_eq!(amounts(&response["data"]["user"]["bought"]), [5, 3, 2]);
    assert_eq!(response["data"]["user"]["orders_"][1]["street"], "2 High Street");
    assert_eq!(meter.requests(), 1);

    let (user, meter) = site.ask("orders: firstName").await;
    assert_eq!((user, meter.rows_read()), (json!({ "orders": "Test" }), 1));
}

#[tokio::test]
async fn skipped_fields_are_not_read() {
    let site = Site::new().await;
    let query = r#"query($skip: Boolean!, $include: Boolean!) {
        user(id: "112233") { orders @skip(if: $skip) { amount } ...Places @include(if: $include) firstName }
    } fragment Places on User { addresses { street } }"#;
    for (skip, include, rows) in [(true, false, 1), (true, true, 3), (false, false, 4), (false, true, 6)] {
        let body = json!({ "query": query, "variables": { "skip": skip, "include": include } });
        let (response, meter) = site.post(body).await;
        let has = |field| response["data"]["user"].get(field).is_some();
        assert_eq!((has("orders"), has("addresses"), meter.rows_read()), (!skip, include, rows));
    }
}

#[tokio::test]
async fn one_read_serves_every_alias_of_a_list() {
    let site = Site::new().await;
    let cases: [(_, _, &[u64], &[u64], _); 7] = [
        ("(last: 1)", "(last: 2)", &[2], &[3, 2], 2),
        ("(first: 2)", "(first: 1)", &[5, 3], &[5], 2),
        ("(first: 1)", "(last: 1)", &[5], &[2], 3),
        ("(first: 1)", "", &[5], &[5, 3, 2], 3),
        ("(first: 2, last: 1)", "(first: 1, last: null)", &[3], &[5], 2),
        ("(last: 0)", "(last: 0)", &[], &[], 0),
        ("(last: 9)", "(last: 1)", &[5, 3, 2], &[2], 3),
    ];
    for (a, b, in_a, in_b, rows) in cases {
        let (user, meter) = site.ask(&format!("a: orders{a} {{ amount }} b: orders{b} {{ amount }}")).await;
        assert_eq!((&amounts(&user["a"])[..], &amounts(&user["b"])[..]), (in_a, in_b), "{a} {b}");
        assert_eq!(meter.rows_read(), 1 + rows, "{a} {b}");
    }
}

#[tokio::test]
async fn a_limit_can_come_from_a_variable() {
    let site = Site::new().await;
    let query = r#"query($first: Int, $last: Int = 2) { user(id: "112233") { orders(first: $first, last: $last) { amount } } }"#;
    for (variables, expected) in [(json!({}), &[3, 2][..]), (json!({ "last": 1 }), &[2])] {
        let (response, meter) = site.post(json!({ "query": query, "variables": variables })).await;
        assert_eq!(amounts(&response["data"]["user"]["orders"]), expected);
        assert_eq!(meter.rows_read(), 1 + expected.len() as u64);
    }
}

#[tokio::test]
async fn an_unknown_user_is_null() {
    let (response, _) = Site::new().await.post(json!({ "query": r#"{ user(id: "9") { orders { amount } } }"# })).await;
    assert_eq!(response, json!({ "data": { "user": null } }));
}

#[tokio::test]
async fn a_client_sees_the_kind_of_an_error_and_no_key() {
    let site = Site::new().await;
    support::put_raw(&site.db, support::item(json!({ "pk": { "S": "user#112233" }, "sk": { "S": "order#4" } }))).await;
    let (response, _) = site.post(json!({ "query": r#"{ user(id: "112233") { orders { amount } } }"# })).await;
    assert_eq!(response["errors"][0]["extensions"]["code"], "InvalidItem");
    assert!(!response.to_string().contains("order#4"), "{response}");
}

#[test]
fn a_member_that_was_not_selected_is_an_error_and_not_an_empty_list() {
    assert!(graphql::selected(&Selected::<Vec<u8>>::No).unwrap_err().message.contains("did not select"));
}
