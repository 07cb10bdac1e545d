//! The twenty sample items.

use dynamo_model::{Db, Result};

use super::model::Status::{Active, Purchased, Saved};
use super::model::{CartItem, Product, Retail, User};

const USERS: [&str; 4] = ["Vinayak", "Rohit", "Virat", "Rahul"];
const PRODUCTS: [(&str, u32); 4] = [("Shampoo", 200), ("Soap", 150), ("Rice", 350), ("Flour", 250)];

pub async fn load(db: &Db<Retail>) -> Result<()> {
    let users = (1..).zip(USERS).map(|(id, name)| User { id: format!("{id}"), name: name.into() });
    let products =
        (1..).zip(PRODUCTS).map(|(sku, (name, stock))| Product { sku: format!("{sku}"), name: name.into(), stock });
    let carts = [
        ("1", Active, 1699346905, 1, 3, None),
        ("1", Purchased, 1698347905, 3, 4, Some("Order101")),
        ("1", Purchased, 1698347905, 4, 1, Some("Order101")),
        ("1", Purchased, 1699347905, 4, 2, Some("Order102")),
        ("1", Saved, 1699347905, 1, 1, None),
        ("1", Saved, 1699347905, 2, 1, None),
        ("2", Active, 1799346905, 1, 1, None),
        ("2", Purchased, 1798347905, 3, 4, Some("Order201")),
        ("2", Purchased, 1698347905, 4, 1, Some("Order202")),
        ("2", Purchased, 1719347905, 4, 2, Some("Order203")),
        ("2", Saved, 1699347905, 1, 1, None),
        ("2", Saved, 1799347905, 2, 1, None),
    ];
    let carts = carts.map(|(account, status, created_at, sku, quantity, order)| CartItem {
        account: account.into(),
        status,
        created_at,
        sku: sku.to_string(),
        order_id: order.map(Into::into),
        name: PRODUCTS[sku - 1].0.into(),
        quantity,
    });
    db.batch_put(users).await?;
    db.batch_put(products).await?;
    db.batch_put(&carts).await
}
