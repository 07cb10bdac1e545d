#[path = "../shop.rs"]
mod shop;
use shop::*;

fn main() {
    let _ = Order::primary("ann").status_in(Status::Open..=Status::Shipped);
}
