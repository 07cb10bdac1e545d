use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
#[dynamo(type_attribute = "type")]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK", keys_only))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(type_name = "order", shared_keys)]
#[dynamo(gsi(by_user, name = "GSI1", pk = "USER#{user}"))]
struct Order {
    id: String,
    user: String,
}

fn main() {}
