#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.update(Stock::key("pen")).set(Stock::fields().version, 2);
}

fn main() {}
