#[path = "../shop.rs"]
mod shop;
use shop::*;

async fn run() {
    let _ = Order::fields().notes.entry("a");
}

fn main() {}
