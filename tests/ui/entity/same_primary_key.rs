use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order, Note))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
struct Order {
    id: String,
}

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{order}", sk = "{title}")]
struct Note {
    order: String,
    title: String,
}

fn main() {}
