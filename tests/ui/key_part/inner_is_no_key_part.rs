use dynamo_model::KeyPart;

#[derive(Clone, KeyPart)]
struct Tags(Vec<String>);

fn main() {}
