use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK")]
#[dynamo(gsi(name = "G1", pk = "G1PK"))]
struct Shop;

fn main() {}
