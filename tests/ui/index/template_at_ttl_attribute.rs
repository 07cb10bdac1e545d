use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
#[dynamo(ttl = "expires")]
#[dynamo(gsi(name = "GSI1", pk = number("expires")))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(gsi(by_user, name = "GSI1", pk = "{at}"))]
struct Order {
    id: String,
    at: u64,
}

fn main() {}
