#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
enum Row {}

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.query_all::<Row>(User::primary("1")).all().await;
}

fn main() {}
