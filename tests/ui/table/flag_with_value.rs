use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", partial = true)]
struct Shop;

fn main() {}
