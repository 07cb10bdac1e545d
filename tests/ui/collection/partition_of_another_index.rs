#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
struct Account {
    user: User,
    orders: Vec<Order>,
}

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.collection::<Account>(Order::by_store("north"));
}

fn main() {}
