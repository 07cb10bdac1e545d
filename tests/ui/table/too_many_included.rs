use dynamo_model::Table;

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK")]
#[dynamo(gsi(name = "GSI1", pk = "G1", include("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9")))]
#[dynamo(gsi(name = "GSI2", pk = "G2", include("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9")))]
#[dynamo(gsi(name = "GSI3", pk = "G3", include("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9")))]
#[dynamo(gsi(name = "GSI4", pk = "G4", include("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9")))]
#[dynamo(gsi(name = "GSI5", pk = "G5", include("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9")))]
#[dynamo(gsi(name = "GSI6", pk = "G6", include("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9")))]
#[dynamo(gsi(name = "GSI7", pk = "G7", include("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9")))]
#[dynamo(gsi(name = "GSI8", pk = "G8", include("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9")))]
#[dynamo(gsi(name = "GSI9", pk = "G9", include("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9")))]
#[dynamo(gsi(name = "GSI10", pk = "G10", include("a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8", "a9")))]
#[dynamo(gsi(name = "GSI11", pk = "G11", include("a0")))]
struct Shop;

fn main() {}
