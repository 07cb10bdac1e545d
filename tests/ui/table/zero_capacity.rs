use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", provisioned(read = 0, write = 5))]
struct Shop;

fn main() {}
