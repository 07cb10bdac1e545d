use dynamo_model::KeyPart;

#[derive(Clone, KeyPart)]
#[serde(try_from = "String")]
struct Email(String);

fn main() {}
