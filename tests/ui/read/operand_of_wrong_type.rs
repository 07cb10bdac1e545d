#[path = "../shop.rs"]
mod shop;
use shop::*;

fn main() {
    let _ = Order::fields().total.eq("ten");
}
