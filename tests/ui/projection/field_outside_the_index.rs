#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Projection)]
#[dynamo(entity = Order, index = by_coupon)]
struct Total {
    total: u32,
}

fn main() {}
