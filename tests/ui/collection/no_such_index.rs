#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
#[dynamo(index = "GSI9")]
struct Store {
    orders: Vec<Order>,
}

fn main() {}
