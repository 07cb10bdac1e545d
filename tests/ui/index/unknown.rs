use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK"))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(gsi(by_user, name = "GSI2", pk = "USER#{user}"))]
struct Order {
    id: String,
    user: String,
}

fn main() {}
