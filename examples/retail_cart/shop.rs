//! What a shop does to a cart.

use std::collections::BTreeMap;

use dynamo_model::{Db, Entity, Result};

use super::model::{CartItem, CartItemKey, Product, Retail, Status};

/// The status is part of the sort key, so this moves the item.
pub async fn save_for_later(db: &Db<Retail>, key: CartItemKey) -> Result<CartItem> {
    db.modify(key, |item| item.status = Status::Saved).await
}

/// Buys every active item of the account, all or nothing. Stock is a `u32`, so it cannot go below zero.
pub async fn check_out(db: &Db<Retail>, account: &str, order: &str) -> Result<()> {
    let cart = db.query(CartItem::primary(account).status(Status::Active)).consistent().all().await?;
    let mut wanted = BTreeMap::new();
    let mut transaction = db.transaction();
    for item in &cart {
        *wanted.entry(&item.sku).or_insert(0) += item.quantity;
        let buy = db.modify(item.to_key(), |item| {
            item.status = Status::Purchased;
            item.order_id = Some(order.into());
        });
        // The stock is lowered by the quantity read above, so that must still be the quantity.
        transaction = transaction.with(buy.when(CartItem::fields().quantity.eq(item.quantity)));
    }
    for (sku, quantity) in wanted {
        transaction = transaction.with(db.update(Product::key(sku)).sub(Product::fields().stock, quantity));
    }
    transaction.await
}
