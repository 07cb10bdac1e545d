use dynamo_model::KeyPart;

#[derive(Clone, KeyPart)]
enum Status {
    #[dynamo(rename = "")]
    Open,
}

fn main() {}
