use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "{at:010}")]
struct Order {
    id: String,
    #[dynamo(created_at)]
    at: u64,
}

fn main() {}
