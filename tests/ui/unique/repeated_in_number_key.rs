use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = number("SK"), entities(Order))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "0")]
struct Order {
    id: String,
    #[dynamo(unique = "CODE#{code}")]
    code: String,
}

fn main() {}
