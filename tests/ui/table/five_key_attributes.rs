use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK")]
#[dynamo(gsi(name = "GSI1", pk = ["a", "b", "c", "d", "e"]))]
struct Shop;

fn main() {}
