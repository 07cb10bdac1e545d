use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "")]
struct Shop;

fn main() {}
