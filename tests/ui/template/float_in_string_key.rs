use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "PRICE#{price}")]
struct Order {
    id: String,
    price: f64,
}

fn main() {}
