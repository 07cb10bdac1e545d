use dynamo_model::Nested;

#[derive(serde::Serialize, serde::Deserialize, Nested)]
enum Address {
    Home,
}

fn main() {}
