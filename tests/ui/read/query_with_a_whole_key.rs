#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.query(Order::key("ann", Status::Open, 1));
}

fn main() {}
