#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Projection)]
#[dynamo(entity = Order)]
struct Total {
    totl: u32,
}

fn main() {}
