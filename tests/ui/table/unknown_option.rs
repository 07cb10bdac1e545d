use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", seperator = ":")]
struct Shop;

fn main() {}
