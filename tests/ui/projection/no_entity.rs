#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Projection)]
struct Total {
    total: u32,
}

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.query(Order::primary("1")).project::<Total>().all().await;
}

fn main() {}
