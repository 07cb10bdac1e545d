#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run() {
    let _ = Order::fields().address.fields();
}

fn main() {}
