use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
#[dynamo(gsi(name = "GSI1", pk = "GSI1PK", sk = "GSI1SK"))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
#[dynamo(gsi(by_parent, name = "GSI1", pk = "PARENT#{parent}", sk = "{label}"))]
#[dynamo(tree(id = id, parent = parent, index = by_parent))]
struct Order {
    id: String,
    parent: Option<String>,
    label: Option<String>,
}

fn main() {}
