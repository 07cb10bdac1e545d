use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK"))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(gsi(by_parent, name = "GSI1", pk = "PARENT#{parent}", when = open))]
#[dynamo(tree(id = id, parent = parent, index = by_parent))]
struct Order {
    id: String,
    parent: Option<String>,
    open: bool,
}

fn main() {}
