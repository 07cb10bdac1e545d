use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK")]
#[dynamo(lsi(name = "LSI1", sk = "L1"))]
#[dynamo(lsi(name = "LSI2", sk = "L2"))]
#[dynamo(lsi(name = "LSI3", sk = "L3"))]
#[dynamo(lsi(name = "LSI4", sk = "L4"))]
#[dynamo(lsi(name = "LSI5", sk = "L5"))]
#[dynamo(lsi(name = "LSI6", sk = "L6"))]
struct Shop;

fn main() {}
