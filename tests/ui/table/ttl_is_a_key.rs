use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", ttl = "SK")]
struct Shop;

fn main() {}
