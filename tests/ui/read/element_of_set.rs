#[path = "../shop.rs"]
mod shop;
use shop::*;

fn main() {
    let _ = Order::fields().tags.at(0);
}
