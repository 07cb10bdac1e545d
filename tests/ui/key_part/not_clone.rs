use dynamo_model::KeyPart;

#[derive(KeyPart)]
struct Sku(String);

fn main() {}
