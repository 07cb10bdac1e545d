use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", separator = "%")]
struct Shop;

fn main() {}
