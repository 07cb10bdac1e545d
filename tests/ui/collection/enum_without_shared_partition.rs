#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
enum Row {
    User(User),
    Stock(Stock),
}

fn main() {}
