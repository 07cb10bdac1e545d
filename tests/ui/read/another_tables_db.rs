#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Archive>) {
    let _ = db.get(User::key("ann"));
}

fn main() {}
