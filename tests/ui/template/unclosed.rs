use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "LINE#{n:010")]
struct Order {
    id: String,
    n: u32,
}

fn main() {
    let key = Order::key("1", 2);
    let _ = (key.sk(), Order::primary("1").n_in(1..3), Order::fields().n.eq(2));
}
