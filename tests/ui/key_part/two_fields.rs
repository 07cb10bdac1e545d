use dynamo_model::KeyPart;

#[derive(Clone, KeyPart)]
struct Point(u32, u32);

fn main() {}
