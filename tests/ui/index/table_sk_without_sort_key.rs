use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", entities(Order))]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK"))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}")]
#[dynamo(gsi(by_user, name = "GSI1", pk = table.sk))]
struct Order {
    id: String,
    user: String,
}

fn main() {}
