use dynamo_model::KeyPart;

#[derive(Clone, KeyPart)]
#[dynamo(rename_all = "UPPERCASE")]
struct Sku(String);

fn main() {}
