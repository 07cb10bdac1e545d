#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.get(Stock::key("pen")).project::<Address>();
}

fn main() {}
