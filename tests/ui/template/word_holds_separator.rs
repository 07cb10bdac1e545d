use dynamo_model::{Entity, KeyPart, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
struct Shop;

#[derive(Clone, KeyPart)]
enum Language {
    #[dynamo(rename = "C#")]
    CSharp,
}

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "LANG#{language}")]
struct Order {
    id: String,
    language: Language,
}

fn main() {}
