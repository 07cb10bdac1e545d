#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
#[dynamo(index = "GSI1")]
struct Store {
    orders: Vec<Order>,
    user: User,
}

fn main() {}
