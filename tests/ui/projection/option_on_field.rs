#[path = "../shop.rs"]
mod shop;

#[derive(dynamo_model::Projection)]
#[dynamo(entity = shop::Order)]
struct Total {
    #[dynamo(default)]
    total: u32,
}

fn main() {}
