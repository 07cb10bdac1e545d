use dynamo_model::Table;

#[derive(Table)]
#[dynamo = "shop"]
struct Shop;

fn main() {}
