#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
struct Account {
    user: User,
    stock: Vec<Stock>,
}

fn main() {}
