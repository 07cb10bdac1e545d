use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "CUSTOMER#{custmer}", sk = "ORDER")]
struct Order {
    #[dynamo(key_only)]
    customer: String,
}

fn main() {}
