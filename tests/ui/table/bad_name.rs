use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "my shop", pk = "PK")]
struct Shop;

fn main() {}
