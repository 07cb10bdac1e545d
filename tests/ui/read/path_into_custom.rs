#[path = "../shop.rs"]
mod shop;
use shop::*;

fn main() {
    let _ = User::fields().avatar.at(0);
}
