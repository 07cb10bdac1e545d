use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
#[dynamo(ttl = "expires")]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK", keys_only))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(gsi(by_user, name = "GSI1", pk = "USER#{user}"))]
struct Order {
    id: String,
    user: String,
    #[dynamo(ttl)]
    expires: u64,
}

fn main() {}
