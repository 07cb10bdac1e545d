//! A user, their addresses and their orders, in one partition.

use async_graphql::SimpleObject;
use dynamo_model::{Collection, Db, Entity, Result, Table};
use serde::{Deserialize, Serialize};

#[derive(Table)]
#[dynamo(name = "dynamo-single-table-graphql", pk = "pk", sk = "sk", entities(User, Address, Order))]
pub struct Shop;

#[derive(Collection)]
pub struct Account {
    pub user: User,
    pub addresses: Vec<Address>,
    pub orders: Vec<Order>,
}

#[derive(Entity)]
#[dynamo(table = Shop, pk = "user#{id}", sk = "metadata")]
pub struct User {
    #[dynamo(key_only)]
    pub id: String,
    pub data: UserData,
}

#[derive(Entity)]
#[dynamo(table = Shop, pk = "user#{user}", sk = "address#{id:plain}")]
pub struct Address {
    #[dynamo(key_only)]
    pub user: String,
    #[dynamo(key_only)]
    pub id: u32,
    pub data: AddressData,
}

/// The stored keys are not padded, so `order#10` comes before `order#2`. A new table would say `{id:010}`.
#[derive(Entity)]
#[dynamo(table = Shop, pk = "user#{user}", sk = "order#{id:plain}")]
pub struct Order {
    #[dynamo(key_only)]
    pub user: String,
    #[dynamo(key_only)]
    pub id: u32,
    pub data: OrderData,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UserData {
    pub first_name: String,
    pub last_name: String,
}

#[derive(Serialize, Deserialize, SimpleObject)]
#[graphql(name = "Address")]
pub struct AddressData {
    pub street: String,
}

#[derive(Serialize, Deserialize, SimpleObject)]
#[serde(rename_all = "camelCase")]
#[graphql(name = "Order")]
pub struct OrderData {
    pub order_date: String,
    pub amount: u32,
    pub status: String,
}

pub const USER: &str = "112233";

pub fn order(id: u32, date: &str, amount: u32, status: &str) -> Order {
    Order { user: USER.into(), id, data: OrderData { order_date: date.into(), amount, status: status.into() } }
}

/// Stores one user with two addresses and three orders.
pub async fn load(db: &Db<Shop>) -> Result<()> {
    let address = |id, street: &str| Address { user: USER.into(), id, data: AddressData { street: street.into() } };
    let data = UserData { first_name: "Test".into(), last_name: "User".into() };
    db.put(&User { id: USER.into(), data }).await?;
    db.batch_put(&[address(1, "1 Main Street"), address(2, "2 High Street")]).await?;
    let orders = [order(1, "Jan", 5, "delivered"), order(2, "Feb", 3, "shipped"), order(3, "Mar", 2, "pending")];
    db.batch_put(&orders).await?;
    Ok(())
}
