use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK")]
#[dynamo(lsi(name = "LSI1", sk = "SK"))]
struct Shop;

fn main() {}
