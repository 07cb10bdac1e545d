use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = PK)]
struct Shop;

fn main() {}
