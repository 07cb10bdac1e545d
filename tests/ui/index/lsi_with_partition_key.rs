use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
#[dynamo(lsi(name = "LSI1", sk = "LSI1SK"))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(lsi(by_user, name = "LSI1", pk = "USER#{user}", sk = "{id}"))]
struct Order {
    id: String,
    user: String,
}

fn main() {}
