#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
struct Account {
    #[dynamo(rename = "Profile")]
    user: User,
}

fn main() {}
