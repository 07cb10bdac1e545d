use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
struct Shop;

fn day_of(at: &u64) -> u64 {
    at / 86_400
}

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(computed(day: String = day_of(at)))]
struct Order {
    id: String,
    at: u64,
}

fn main() {}
