use dynamo_model::Table;

#[derive(Table)]
#[dynamo("shop", pk = "PK")]
struct Shop;

fn main() {}
