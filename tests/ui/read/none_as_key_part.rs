#[path = "../shop.rs"]
mod shop;
use shop::*;

fn main() {
    let _ = Order::by_coupon(None::<String>);
}
