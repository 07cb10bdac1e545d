#[path = "../shop.rs"]
mod shop;
use shop::*;

fn main() {
    let _ = Order::fields().status.lt(Status::Shipped);
}
