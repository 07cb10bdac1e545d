use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK"))]
#[dynamo(gsi(name = "GSI2", pk = "GSI1PK"))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(gsi(by_user, name = "GSI1", pk = "USER#{user}"))]
#[dynamo(gsi(by_buyer, name = "GSI2", pk = "BUYER#{user}"))]
struct Order {
    id: String,
    user: String,
}

fn main() {}
