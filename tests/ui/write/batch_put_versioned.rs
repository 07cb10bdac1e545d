#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Shop>, stock: Vec<Stock>) {
    let _ = db.batch_put(&stock);
}

fn main() {}
