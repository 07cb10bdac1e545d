//! A retail cart in one table: four access patterns, saving an item for later, and checking out.

#[path = "../shared/connect.rs"]
mod connect;
mod data;
mod model;
mod shop;

use clap::Parser;
use comfy_table::presets::UTF8_FULL_CONDENSED;
use dynamo_model::Result;
use model::{CartItem, Product, Status};

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    place: connect::Place,
}

#[tokio::main]
async fn main() -> Result<()> {
    let db = Options::parse().place.connect().await?;
    data::load(&db).await?;
    println!("The table holds {} items.", db.scan::<model::RetailItem>().consistent().count().await?);

    show("1. What account 1 has purchased, newest first", &model::in_status(&db, "1", Status::Purchased).await?);
    let period = model::during(&db, "1", Status::Purchased, 1698347905..=1699347905).await?;
    show("2. The same from 1698347905 to 1699347905, both included", &period);
    show("3. Who has purchased SKU 4, newest first", &model::of_product(&db, "4", Status::Purchased).await?);
    show("4. The items of Order101", &model::of_order(&db, "1", "Order101").await?);

    let saved = shop::save_for_later(&db, CartItem::key("2", Status::Active, 1799346905, "1")).await?;
    show("Account 2 saves an item for later", &[saved]);

    shop::check_out(&db, "1", "Order103").await?;
    show("Account 1 checks out", &model::of_order(&db, "1", "Order103").await?);
    if let Some(product) = db.get(Product::key("1")).consistent().await? {
        println!("{} left in stock: {}", product.name, product.stock);
    }
    Ok(())
}

fn show(title: &str, items: &[CartItem]) {
    let mut table = comfy_table::Table::new();
    table
        .load_preset(UTF8_FULL_CONDENSED)
        .set_header(["Account", "Status", "Time", "SKU", "Item", "Quantity", "Order"]);
    for CartItem { account, status, created_at, sku, order_id, name, quantity } in items {
        let order = order_id.as_deref().unwrap_or_default();
        table.add_row([
            account,
            &format!("{status:?}"),
            &created_at.to_string(),
            sku,
            name,
            &quantity.to_string(),
            order,
        ]);
    }
    println!("\n{title}\n{table}");
}
