#[path = "../shop.rs"]
mod shop;

#[derive(dynamo_model::Projection)]
#[dynamo(entity = shop::Order, index = by_store, index = by_store)]
struct Total {
    total: u32,
}

fn main() {}
