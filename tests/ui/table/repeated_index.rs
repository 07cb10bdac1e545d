use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK")]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK"))]
#[dynamo(gsi(name = "GSI1", pk = "GSI2PK"))]
struct Shop;

fn main() {}
