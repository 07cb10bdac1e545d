#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Archive>) {
    let _ = db.query(Order::primary("ann"));
}

fn main() {}
