use dynamo_model::KeyPart;

#[derive(Clone, KeyPart)]
enum Status {
    Open,
    Closed(String),
}

fn main() {}
