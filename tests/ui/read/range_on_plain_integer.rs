#[path = "../shop.rs"]
mod shop;
use shop::*;

fn main() {
    let _ = Order::by_store("north").till_in(1..5);
}
