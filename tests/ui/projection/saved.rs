#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Projection)]
#[dynamo(entity = Order)]
struct Total {
    total: u32,
}

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.put(&Total { total: 1 });
}

fn main() {}
