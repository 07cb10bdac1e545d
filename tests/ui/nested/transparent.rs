use dynamo_model::Nested;

#[derive(serde::Serialize, serde::Deserialize, Nested)]
#[serde(transparent)]
struct Address {
    city: String,
}

fn main() {}
