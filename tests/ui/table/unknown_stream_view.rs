use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", stream = new_images)]
struct Shop;

fn main() {}
