#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.collection::<Address>(Order::primary("ada"));
}

fn main() {}
