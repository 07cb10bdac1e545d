#[path = "../shop.rs"]
mod shop;
use shop::*;

fn main() {
    let _ = Order::primary("ann").status_starts_with("Op");
}
