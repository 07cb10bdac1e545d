#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
#[dynamo(index = "GSI1")]
struct Store {
    orders: Vec<Order>,
}

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.select::<Store>(Order::by_store("north")).consistent();
}

fn main() {}
