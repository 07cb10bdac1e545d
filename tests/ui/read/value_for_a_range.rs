#[path = "../shop.rs"]
mod shop;
use shop::*;

fn main() {
    let _ = Order::primary("ann").status(Status::Open).number_in(5);
}
