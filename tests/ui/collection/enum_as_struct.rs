#[path = "../shop.rs"]
mod shop;
use shop::*;

#[derive(dynamo_model::Collection)]
enum Row {
    User(User),
    Order(Order),
}

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.collection::<Row>(User::primary("1"));
}

fn main() {}
