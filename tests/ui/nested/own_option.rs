use dynamo_model::Nested;

#[derive(serde::Serialize, serde::Deserialize, Nested)]
struct Address {
    #[dynamo(rename = "City")]
    city: String,
}

fn main() {}
