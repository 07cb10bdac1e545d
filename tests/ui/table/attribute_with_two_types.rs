use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK")]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK", sk = number("SK")))]
struct Shop;

fn main() {}
