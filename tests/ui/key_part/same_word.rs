use dynamo_model::KeyPart;

#[derive(Clone, KeyPart)]
enum Status {
    Open,
    #[dynamo(rename = "Open")]
    Reopened,
}

fn main() {}
