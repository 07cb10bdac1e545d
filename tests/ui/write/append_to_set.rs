#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.update(Order::key("ann", Status::Open, 1)).append(Order::fields().tags, ["gift"]);
}

fn main() {}
