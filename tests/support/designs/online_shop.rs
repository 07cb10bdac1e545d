//! Nine entities with a type attribute, over two overloaded indexes. Some values live only in an index's key.

#![allow(clippy::duplicated_attributes, reason = "two indexes of one entity have the same sort template")]

use dynamo_model::{Entity, Table};
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

#[derive(Table)]
#[dynamo(name = "OnlineShop", pk = "PK", sk = "SK", type_attribute = "EntityType")]
#[dynamo(gsi(name = "GSI1", pk = "GSI1-PK", sk = "GSI1-SK"))]
#[dynamo(gsi(name = "GSI2", pk = "GSI2-PK", sk = "GSI2-SK"))]
#[dynamo(entities(Customer, Product, Warehouse, WarehouseItem, Order, OrderItem, Invoice, Shipment, ShipmentItem))]
pub struct OnlineShop;

impl super::Design for OnlineShop {
    const SAMPLE: &'static str = "online-shop";
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = OnlineShop, type_name = "customer", pk = "c#{id}", sk = "c#{id}", rename_all = "PascalCase")]
pub struct Customer {
    #[dynamo(key_only)]
    pub id: String,
    pub email: String,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = OnlineShop, type_name = "product", pk = "p#{id}", sk = "p#{id}", rename_all = "PascalCase")]
pub struct Product {
    #[dynamo(key_only)]
    pub id: String,
    pub detail: ProductDetail,
    pub price: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ProductDetail {
    pub name: String,
    pub description: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = OnlineShop, type_name = "warehouse", pk = "w#{id}", sk = "w#{id}", rename_all = "PascalCase")]
pub struct Warehouse {
    #[dynamo(key_only)]
    pub id: String,
    pub address: Address,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Address {
    pub country: String,
    pub county: String,
    pub city: String,
    pub street: String,
    pub number: String,
    pub zip_code: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = OnlineShop, type_name = "warehouseItem", pk = "p#{product}", sk = "w#{warehouse}")]
#[dynamo(gsi(by_warehouse, name = "GSI2", pk = table.sk, sk = table.pk), rename_all = "PascalCase")]
pub struct WarehouseItem {
    #[dynamo(key_only)]
    pub product: String,
    #[dynamo(key_only)]
    pub warehouse: String,
    pub quantity: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = OnlineShop, type_name = "order", pk = "o#{order}", sk = "c#{customer}", rename_all = "PascalCase")]
pub struct Order {
    #[dynamo(key_only)]
    pub order: String,
    #[dynamo(key_only)]
    pub customer: String,
    #[dynamo(time = "seconds")]
    pub date: DateTime,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = OnlineShop, type_name = "orderItem", pk = "o#{order}", sk = "p#{product}", rename_all = "PascalCase")]
#[dynamo(gsi(by_product, name = "GSI1", pk = "p#{product}", sk = "{date:seconds}"))]
#[dynamo(gsi(by_customer, name = "GSI2", pk = "c#{customer}", sk = "{date:seconds}"))]
pub struct OrderItem {
    #[dynamo(key_only)]
    pub order: String,
    #[dynamo(key_only)]
    pub product: String,
    #[dynamo(key_only)]
    pub customer: String,
    #[dynamo(key_only)]
    pub date: DateTime,
    pub price: String,
    pub quantity: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = OnlineShop, type_name = "invoice", pk = "o#{order}", sk = "i#{id}", rename_all = "PascalCase")]
#[dynamo(gsi(by_id, name = "GSI1", pk = "i#{id}", sk = "i#{id}"))]
#[dynamo(gsi(by_customer, name = "GSI2", pk = "c#{customer}", sk = "{date:seconds}"))]
pub struct Invoice {
    #[dynamo(key_only)]
    pub order: String,
    #[dynamo(key_only)]
    pub id: String,
    #[dynamo(key_only)]
    pub customer: String,
    #[dynamo(time = "seconds")]
    pub date: DateTime,
    pub amount: String,
    pub detail: InvoiceDetail,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct InvoiceDetail {
    pub payments: Vec<Payment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Payment {
    pub r#type: String,
    pub amount: u32,
    pub data: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = OnlineShop, type_name = "shipment", pk = "o#{order}", sk = "sh#{id}", rename_all = "PascalCase")]
#[dynamo(gsi(by_id, name = "GSI1", pk = "sh#{id}", sk = "sh#{id}"))]
#[dynamo(gsi(by_warehouse, name = "GSI2", pk = "w#{warehouse}", sk = "sh#{id}"))]
pub struct Shipment {
    #[dynamo(key_only)]
    pub order: String,
    #[dynamo(key_only)]
    pub id: String,
    #[dynamo(key_only)]
    pub warehouse: String,
    pub address: Address,
    pub r#type: String,
    #[dynamo(time = "seconds")]
    pub date: DateTime,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = OnlineShop, type_name = "shipmentItem", pk = "o#{order}", sk = "shp#{id}", rename_all = "PascalCase")]
#[dynamo(gsi(by_shipment, name = "GSI1", pk = "sh#{shipment}", sk = "p#{product}"))]
pub struct ShipmentItem {
    #[dynamo(key_only)]
    pub order: String,
    #[dynamo(key_only)]
    pub id: String,
    #[dynamo(key_only)]
    pub shipment: String,
    #[dynamo(key_only)]
    pub product: String,
    pub quantity: String,
}
