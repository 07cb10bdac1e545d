use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", entities(Order))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}")]
struct Order {
    id: String,
    #[dynamo(unique(pk = "CODE#{code}", sk = "CODE"))]
    code: String,
}

fn main() {}
