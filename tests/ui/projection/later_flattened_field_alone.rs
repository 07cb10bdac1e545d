use std::collections::BTreeMap;

use dynamo_model::{Entity, Projection, Table};

#[derive(Table)]
#[dynamo(name = "app", pk = "PK", entities(User))]
struct App;

#[derive(serde::Serialize, serde::Deserialize)]
struct Home {
    city: String,
}

#[derive(Entity)]
#[dynamo(table = App, pk = "{id}")]
struct User {
    id: String,
    #[dynamo(flatten)]
    home: Home,
    #[dynamo(flatten)]
    rest: BTreeMap<String, String>,
}

#[derive(Projection)]
#[dynamo(entity = User)]
struct Extras {
    rest: BTreeMap<String, String>,
}

fn main() {}
