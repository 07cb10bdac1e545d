use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop")]
struct Shop;

fn main() {}
