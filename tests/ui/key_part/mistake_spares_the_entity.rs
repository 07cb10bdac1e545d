use dynamo_model::{Entity, KeyPart, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
struct Shop;

#[derive(Clone, KeyPart)]
#[dynamo(rename_all = "UPPER")]
enum Status {
    Open,
}

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "{status}")]
struct Order {
    id: String,
    status: Status,
}

fn main() {
    let _ = Order::primary("1").status(Status::Open);
}
