#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run(db: dynamo_model::Db<Shop>) {
    let _ = db.update(Category::key("pens")).set(Category::fields().parent, "office");
}

fn main() {}
