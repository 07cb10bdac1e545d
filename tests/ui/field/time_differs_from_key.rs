use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
#[dynamo(gsi(name = "GSI1", pk = "at"))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(gsi(by_user, name = "GSI1", pk = "{at:seconds}"))]
struct Order {
    id: String,
    #[dynamo(time = "millis")]
    at: jiff::Timestamp,
}

fn main() {}
