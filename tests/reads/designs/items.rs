//! Each model describes the published table, and reads and writes its items.

use dynamo_model::schema::{KeyAttribute, Projected};
use dynamo_model::{Db, Entity, Error, ErrorKind, Item, ItemKey, Table};
use futures_util::StreamExt;
use serde_json::{Value, json};
use support::designs::{self, Design, device_state_log, online_shop, recurring_payments};
use support::designs::{session_management, social_network};

/// A copy of a sample, made by reading each item as its entity and writing that.
struct Rewritten<T> {
    from: Db<T>,
    to: Db<T>,
    errors: Vec<Error>,
}

impl<T: Design> Rewritten<T> {
    async fn start() -> Self {
        assert_describes::<T>(&designs::published::<T>());
        Self { from: designs::load().await, to: support::db().await, errors: Vec::new() }
    }

    /// Copies the items of one entity, of which `count` must decode.
    async fn entity<E: Entity<Table = T>>(&mut self, count: usize) {
        let rows: Vec<_> = self.from.scan::<E>().stream().collect().await;
        assert_eq!(rows.iter().flatten().count(), count, "{}", E::DEF.name);
        for row in rows {
            match row {
                Ok(entity) => self.to.create(&entity).await.unwrap(),
                Err(error) => self.errors.push(error),
            }
        }
    }

    /// Each published item that the copy does not hold exactly, and what it holds under that key.
    async fn differences(&self) -> Vec<(Item, Option<Item>)> {
        let (published, mut copied) = (support::raw_items(&self.from).await, support::raw_items(&self.to).await);
        assert_eq!(published.len(), designs::items::<T>().len());
        let key = |item: &Item| ItemKey::of_item(T::DEF, item);
        let pairs = published.into_iter().map(|item| {
            let copy = copied.extract_if(.., |copy| key(copy) == key(&item)).next();
            (item, copy)
        });
        let differences = pairs.filter(|(item, copy)| copy.as_ref() != Some(item)).collect();
        assert_eq!(copied, []);
        differences
    }

    async fn assert_equal(self) {
        assert_eq!(self.differences().await, []);
        assert!(self.errors.is_empty(), "{:?}", self.errors);
    }
}

fn assert_describes<T: Table>(published: &Value) {
    let keys = |keys: Vec<KeyAttribute>| -> Value {
        let named = ["PartitionKey", "SortKey"].into_iter().zip(keys);
        named
            .map(|(role, key)| (role, json!({ "AttributeName": key.name, "AttributeType": key.kind.code() })))
            .collect()
    };
    assert_eq!(published["TableName"], T::DEF.name);
    assert_eq!(published["KeyAttributes"], keys(T::DEF.primary_key().collect()));
    let indexes = published["GlobalSecondaryIndexes"].as_array().cloned().unwrap_or_default();
    assert_eq!(indexes.len(), T::DEF.indexes.len());
    for (mut published, index) in indexes.into_iter().zip(T::DEF.indexes) {
        // Every index holds the table's keys, whether or not it lists them.
        if let Some(Value::Array(names)) = published.pointer_mut("/Projection/NonKeyAttributes") {
            names.retain(|name| T::DEF.primary_key().all(|key| name != key.name));
        }
        let projection = match index.projected {
            Projected::All => json!({ "ProjectionType": "ALL" }),
            Projected::KeysOnly => json!({ "ProjectionType": "KEYS_ONLY" }),
            Projected::Include(names) => json!({ "ProjectionType": "INCLUDE", "NonKeyAttributes": names }),
        };
        let own =
            json!({ "IndexName": index.name, "KeyAttributes": keys(index.key().collect()), "Projection": projection });
        assert_eq!(published, own);
    }
}

#[tokio::test]
#[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
async fn the_online_shop_writes_back_equal_but_for_the_index_keys_that_one_item_lacks() {
    use online_shop::*;
    let mut copy = Rewritten::<OnlineShop>::start().await;
    copy.entity::<Customer>(3).await;
    copy.entity::<Product>(2).await;
    copy.entity::<Warehouse>(2).await;
    copy.entity::<WarehouseItem>(3).await;
    copy.entity::<Order>(1).await;
    copy.entity::<OrderItem>(2).await;
    copy.entity::<Invoice>(1).await;
    copy.entity::<Shipment>(2).await;
    copy.entity::<ShipmentItem>(3).await;
    assert!(copy.errors.is_empty(), "{:?}", copy.errors);

    let differences = copy.differences().await;
    let [(faulty, Some(written))] = &differences[..] else { panic!("{differences:?}") };
    let mut mended = faulty.clone();
    assert_eq!(mended.insert("GSI2-PK".into(), faulty["SK"].clone()), None);
    assert_eq!(mended.insert("GSI2-SK".into(), faulty["PK"].clone()), None);
    assert_eq!(*written, mended);
}

#[tokio::test]
#[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
async fn the_device_state_log_writes_back_equal() {
    let mut copy = Rewritten::start().await;
    copy.entity::<device_state_log::Log>(11).await;
    copy.assert_equal().await;
}

#[tokio::test]
#[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
async fn the_social_network_writes_back_equal() {
    use social_network::*;
    let mut copy = Rewritten::<SocialNetwork>::start().await;
    copy.entity::<UserInfo>(1).await;
    copy.entity::<UserCounts>(1).await;
    copy.entity::<Follower>(3).await;
    copy.entity::<Following>(3).await;
    copy.entity::<Post>(2).await;
    copy.entity::<Like>(3).await;
    copy.entity::<LikeCount>(1).await;
    copy.entity::<TimelineEntry>(3).await;
    copy.assert_equal().await;
}

#[tokio::test]
#[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
async fn the_recurring_payments_write_back_equal_but_for_the_receipt_whose_key_is_wrong() {
    use recurring_payments::*;
    let mut copy = Rewritten::<RecurringPayments>::start().await;
    copy.entity::<Subscription>(1).await;
    copy.entity::<Receipt>(0).await;

    let differences = copy.differences().await;
    let ([(faulty, None)], [error]) = (&differences[..], &copy.errors[..]) else { panic!("{differences:?}") };
    let key = ItemKey::of_item(RecurringPayments::DEF, faulty).unwrap().to_string();
    assert_eq!((error.kind(), error.key(), error.attribute()), (ErrorKind::InvalidItem, Some(&*key), Some("SK")));

    // Under the key that its attributes spell, it is a receipt.
    let mut mended = support::json(faulty);
    let [date, sku] = ["ProcessedDate", "SKU"].map(|name| faulty[name].as_s().unwrap());
    mended["SK"]["S"] = json!(format!("REC#{date}#SKU#{sku}"));
    let mended = support::item(mended);
    assert_eq!(Receipt::from_item(mended.clone()).unwrap().to_item().unwrap(), mended);
}

#[tokio::test]
#[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
async fn the_sessions_write_back_equal() {
    let mut copy = Rewritten::start().await;
    copy.entity::<session_management::Session>(3).await;
    copy.entity::<session_management::ChildSession>(3).await;
    copy.assert_equal().await;
}
