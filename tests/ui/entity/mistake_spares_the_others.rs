use dynamo_model::{Entity, Table};

#[derive(Table)]
#[dynamo(name = "shop", pk = "PK", sk = "SK", entities(Order, User))]
struct Shop;

#[derive(Entity)]
#[dynamo(table = Shop, pk = "ORDER#{id", sk = "ORDER")]
#[dynamo(gsi(by_user, name = "GSI1", pk = "{id}"))]
struct Order {
    id: String,
}

#[derive(Entity)]
#[dynamo(table = Shop, pk = "USER#{id}", sk = "USER")]
struct User {
    id: String,
}

async fn run(db: dynamo_model::Db<Shop>, order: Order) -> dynamo_model::Result<()> {
    db.put(&order).await?;
    db.get(Order::key("1")).await?;
    db.get(User::key("1")).await?;
    db.query(Order::by_user("1")).all().await?;
    Ok(())
}

fn main() {}
