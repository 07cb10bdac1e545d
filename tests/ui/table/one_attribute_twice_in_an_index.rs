use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK")]
#[dynamo(gsi(name = "GSI1", pk = "user", sk = ["day", "user"]))]
struct Shop;

fn main() {}
