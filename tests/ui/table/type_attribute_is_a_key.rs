use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", type_attribute = "SK")]
struct Shop;

fn main() {}
