#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.update(Order::key("ann", Status::Open, 1)).add(Order::fields().store, 1);
}

fn main() {}
