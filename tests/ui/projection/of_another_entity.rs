#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Projection)]
#[dynamo(entity = Order)]
struct Total {
    total: u32,
}

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.get(User::key("1")).project::<Total>();
}

fn main() {}
