#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
#[dynamo(index = "GSI2")]
struct Coupon {
    orders: Vec<Order>,
}

fn main() {}
