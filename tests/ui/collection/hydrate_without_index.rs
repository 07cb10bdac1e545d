#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
#[dynamo(hydrate)]
struct Account {
    user: User,
}

fn main() {}
