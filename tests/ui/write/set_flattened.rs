#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.update(User::key("ann")).set(User::fields().address, Address { city: "Oslo".into() });
}

fn main() {}
