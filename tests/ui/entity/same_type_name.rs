use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(User, Order))]
#[dynamo(type_attribute = "type")]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "USER#{id}", sk = "USER", type_name = "order")]
struct User {
    id: String,
}

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER", type_name = "order")]
struct Order {
    id: String,
}

fn main() {}
