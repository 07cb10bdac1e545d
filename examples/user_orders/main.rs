//! A user with addresses and orders behind GraphQL, where each query pays only for the members that it asks for.

#[path = "../shared/connect.rs"]
mod connect;
mod model;
mod server;

use std::net::Ipv4Addr;
use std::sync::mpsc;

use async_graphql::Request;
use clap::Parser;
use dynamo_model::{Meter, SelectionPlan};
use tokio::net::TcpListener;

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    place: connect::Place,
    /// Keep a GraphQL server up on loopback, in place of printing the samples
    #[arg(long)]
    serve: bool,
    /// The server's port; 0 takes a free one
    #[arg(long, default_value_t = 8080, requires = "serve")]
    port: u16,
}

const SAMPLES: [&str; 4] = [
    "firstName lastName addresses { street } orders { orderDate amount status }",
    "firstName addresses { street }",
    "latest: orders(last: 2) { orderDate amount }",
    "... on User { lastName } orders @skip(if: true) { amount }",
];

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Options { place, serve, port } = Options::parse();
    let db = place.connect().await?;
    model::load(&db).await?;
    let schema = server::schema(db.clone());

    if serve {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener.map_err(|error| format!("cannot listen on port {port}: {error}"))?;
        println!("POST queries to http://{}/graphql", listener.local_addr()?);
        return Ok(server::serve(schema, listener).await?);
    }
    for fields in SAMPLES {
        let query = format!(r#"{{ user(id: "{}") {{ {fields} }} }}"#, model::USER);
        let (meter, (sender, plans)) = (Meter::new(), mpsc::channel::<SelectionPlan>());
        let response = schema.execute(Request::new(&query).data(db.with_meter(&meter)).data(sender)).await;
        let response = response.into_result().map_err(|errors| format!("{errors:?}"))?;
        println!("{query}\n{}", serde_json::to_string(&response.data)?);
        for plan in plans.try_iter() {
            plan.to_string().lines().for_each(|request| println!("  Query {request}"));
        }
        println!(
            "  requests: {}, rows read: {}, read units: {}\n",
            meter.requests(),
            meter.rows_read(),
            meter.read_units()
        );
    }
    Ok(())
}
