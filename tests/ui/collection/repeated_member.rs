#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
struct Account {
    first: Option<Order>,
    orders: Vec<Order>,
}

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.select::<Account>(Order::primary("1")).with(Account::members().orders).await;
}

fn main() {}
