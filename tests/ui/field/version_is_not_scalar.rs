use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order))]
struct Shop;

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Revision(u64);

impl dynamo_model::KeyPart for Revision {
    const SHAPE: dynamo_model::Shape = u64::SHAPE;

    fn to_part(&self) -> dynamo_model::Part<'_> {
        self.0.to_part()
    }

    fn from_part(part: dynamo_model::Part<'_>) -> Option<Self> {
        u64::from_part(part).map(Self)
    }
}

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id}", sk = "ORDER")]
struct Order {
    id: String,
    #[dynamo(version)]
    version: Revision,
}

fn main() {}
