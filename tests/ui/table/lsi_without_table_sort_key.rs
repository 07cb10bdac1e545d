use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK")]
#[dynamo(lsi(name = "LSI1", sk = "LSI1SK"))]
struct Shop;

fn main() {}
