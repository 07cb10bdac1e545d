#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.query(Order::primary("ann")).after("AXw96plb");
}

fn main() {}
