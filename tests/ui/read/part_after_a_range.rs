#[path = "../shop.rs"]
mod shop;
use shop::*;

fn main() {
    let _ = Order::primary("ann").status(Status::Open).number_in(1..5).number(2);
}
