#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
struct Account {
    user: User,
    orders: Vec<Order>,
}

fn run() {
    let _ = Account::members().orders.matching(Order::by_store("north"));
}

fn main() {}
