use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}#{id:hash1000}", sk = "ORDER")]
struct Order {
    id: String,
    n: u32,
}

fn main() {}
