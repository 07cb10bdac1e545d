use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK")]
#[dynamo(name = "store")]
struct Shop;

fn main() {}
