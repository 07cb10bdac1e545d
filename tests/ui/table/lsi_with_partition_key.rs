use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK")]
#[dynamo(lsi(name = "LSI1", pk = "LSI1PK", sk = "LSI1SK"))]
struct Shop;

fn main() {}
