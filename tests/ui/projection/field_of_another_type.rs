#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Projection)]
#[dynamo(entity = Order)]
struct Total {
    total: u64,
}

fn main() {}
