use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK"))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(gsi(by_user, name = "GSI1", pk = "USER#{user}", when = open))]
struct Order {
    id: String,
    #[dynamo(key_only)]
    user: String,
    open: bool,
}

fn main() {}
