//! Each published access pattern as a typed read. The rows to expect come from the samples.

use dynamo_model::{Collection, Db, Entity, ErrorKind, ItemKey, Locate, Projection, Result};
use jiff::civil::date;
use serde_json::{Value, json};
use support::designs::{self, Design};

/// The patterns of a design that no test has dealt with yet.
struct Patterns(Vec<Value>);

impl Patterns {
    async fn of<T: Design>() -> (Db<T>, Self) {
        (designs::load().await, Self(designs::patterns::<T>()))
    }

    /// The keys that the pattern finds, in groups that tie on the index's key.
    fn expected(&mut self, name: &str) -> Vec<Vec<Value>> {
        let position = self.0.iter().position(|pattern| pattern["pattern"] == name);
        let mut pattern = self.0.remove(position.unwrap_or_else(|| panic!("no pattern `{name}` is left")));
        serde_json::from_value(pattern["expect"].take()).unwrap()
    }

    #[track_caller]
    fn check(&mut self, name: &str, rows: Result<impl IntoIterator<Item: Row>>) {
        let keys = rows.unwrap().into_iter().map(|row| row.key());
        let mut keys = keys.map(|ItemKey { pk, sk }| json!([pk.as_str(), sk.unwrap().as_str()]));
        for mut group in self.expected(name) {
            let mut found = Vec::from_iter(keys.by_ref().take(group.len()));
            [&mut group, &mut found].into_iter().for_each(|keys| keys.sort_by_key(Value::to_string));
            assert_eq!(found, group, "{name}");
        }
        assert_eq!(keys.next(), None, "{name}");
    }

    fn assert_none_left(self) {
        assert_eq!(self.0, [] as [Value; 0]);
    }
}

trait Row {
    fn key(&self) -> ItemKey;
}

impl<L: Locate> Row for L {
    fn key(&self) -> ItemKey {
        self.item_key().unwrap()
    }
}

/// Defines a collection enum whose rows have keys.
macro_rules! collection {
    ($(#[$option:meta])? $name:ident: $($entity:ident),*) => {
        #[derive(Collection)]
        $(#[$option])?
        #[allow(clippy::large_enum_variant, reason = "a variant holds its entity")]
        enum $name { $($entity($entity)),* }

        impl $name {
            fn keys(rows: Vec<Self>) -> impl Iterator<Item = Key> {
                rows.into_iter().map(|row| match row { $(Self::$entity(entity) => Key(Row::key(&entity))),* })
            }
        }
    };
}

struct Key(ItemKey);

impl Row for Key {
    fn key(&self) -> ItemKey {
        self.0.clone()
    }
}

mod online_shop {
    use support::designs::online_shop::*;

    use super::*;

    collection!(WholeOrder: Order, Invoice, OrderItem, Shipment, ShipmentItem);
    collection!(#[dynamo(index = "GSI1")] ShipmentDetail: Shipment, ShipmentItem);
    collection!(#[dynamo(index = "GSI2")] Activity: Invoice, OrderItem);

    #[tokio::test]
    #[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
    async fn every_pattern_gives_its_rows() {
        let (db, mut patterns) = Patterns::of::<OnlineShop>().await;
        let id = "12345";
        patterns.check("customer", db.get(Customer::key(id)).await);
        patterns.check("product", db.get(Product::key(id)).await);
        patterns.check("warehouse", db.get(Warehouse::key(id)).await);
        patterns.check("inventory of a product", db.query(WarehouseItem::primary(id)).all().await);
        patterns.check("same", db.query(WarehouseItem::primary("99887")).all().await);
        patterns.check("whole order", db.query_all(Order::primary(id)).all().await.map(WholeOrder::keys));
        patterns.check("products of an order", db.query(OrderItem::primary(id)).all().await);
        patterns.check("invoice of an order", db.query(Invoice::primary(id)).all().await);
        patterns.check("shipments of an order", db.query(Shipment::primary(id)).all().await);

        let day = date(2020, 6, 21);
        let ordered = OrderItem::by_product("99887").date_in(day.at(0, 0, 0, 0)..=day.at(23, 59, 0, 0));
        patterns.check("orders of a product in a range", db.query(ordered).all().await);
        patterns.check("invoice, and its payments, by id (2 patterns)", db.query(Invoice::by_id("55443")).all().await);
        patterns.check("shipment detail", db.query_all(Shipment::by_id("98765")).all().await.map(ShipmentDetail::keys));
        patterns.check("shipments of a warehouse", db.query(Shipment::by_warehouse(id)).all().await);
        patterns.check("inventory of a warehouse", db.query(WarehouseItem::by_warehouse(id)).all().await);
        patterns.check("same, hits the broken item", db.query(WarehouseItem::by_warehouse("12376")).all().await);

        // A bare date sorts before every time of its day, so as an upper bound it leaves that day out.
        for (end, [invoices, products, activity]) in [
            (15, ["customer invoices in a range", "customer products in a range", "customer activity in a range"]),
            (30, ["invoices, wider", "products, wider", "activity, wider"]),
        ] {
            let june = || date(2020, 6, 1).at(0, 0, 0, 0)..date(2020, 6, end).at(0, 0, 0, 0);
            patterns.check(invoices, db.query(Invoice::by_customer(id).date_in(june())).all().await);
            patterns.check(products, db.query(OrderItem::by_customer(id).date_in(june())).all().await);
            let both = db.query_all(Invoice::by_customer(id).date_in(june()));
            patterns.check(activity, both.all().await.map(Activity::keys));
        }
        patterns.assert_none_left();
    }
}

mod device_state_log {
    use support::designs::device_state_log::*;

    use super::*;

    #[tokio::test]
    #[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
    async fn every_pattern_gives_its_rows() {
        let (db, mut patterns) = Patterns::of::<DeviceStateLog>().await;
        let april = |day| date(2020, 4, day).at(0, 0, 0, 0);
        let warnings = db.query(Log::primary("12345").state(State::Warning1));
        patterns.check("logs in a state, newest first", warnings.descending().all().await);
        patterns.check("all logs of a device", db.query(Log::primary("12345")).descending().all().await);
        let operated = Log::by_operator("Liz").date_in(april(20)..april(25));
        patterns.check("operator between dates", db.query(operated).all().await);
        patterns.check("escalated", db.query(Log::escalated("Sara")).all().await);
        let escalated = Log::escalated("Sara").state(State::Warning4);
        patterns.check("escalated in a state", db.query(escalated.clone()).all().await);
        patterns.check("escalated in a state on a day", db.query(escalated.date_in(april(27)..april(28))).all().await);
        patterns.assert_none_left();
    }
}

mod social_network {
    use support::designs::social_network::*;

    use super::*;

    collection!(User: UserInfo, UserCounts);

    #[tokio::test]
    #[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
    async fn every_pattern_that_names_an_entitys_key_gives_its_rows() {
        let (db, mut patterns) = Patterns::of::<SocialNetwork>().await;
        let id = "12345";
        patterns.check("user info", db.query_all(UserInfo::primary(id)).all().await.map(User::keys));
        patterns.check("followers", db.query(Follower::primary(id)).all().await);
        patterns.check("following", db.query(Following::primary(id)).all().await);
        patterns.check("posts", db.query(Post::primary(id)).all().await);
        patterns.check("likes", db.query(Like::primary(id)).all().await);
        patterns.check("like count", db.get(LikeCount::key(id)).await);
        patterns.check("timeline", db.query(TimelineEntry::primary(id)).all().await);

        // No typed read can state this one: it misspells a literal of the sort key, and so finds nothing.
        assert!(patterns.expected("like count as the README spells it").is_empty());
        let misspelled = LikeCountKey::parse(LikeCount::key(id).pk().unwrap(), "count");
        assert_eq!(misspelled.unwrap_err().kind(), ErrorKind::InvalidKey);
        patterns.assert_none_left();
    }
}

mod recurring_payments {
    use support::designs::recurring_payments::*;

    use super::*;

    /// What both indexes hold.
    #[derive(Debug, PartialEq, Projection)]
    #[dynamo(entity = Subscription, index = to_remind, index = to_charge)]
    struct Notice {
        account: String,
        email: String,
        next_payment_date: jiff::civil::Date,
    }

    #[tokio::test]
    #[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
    async fn every_pattern_gives_its_rows_or_names_the_faulty_receipt() {
        let (db, mut patterns) = Patterns::of::<RecurringPayments>().await;
        patterns.check("subscriptions", db.query(Subscription::primary("123")).all().await);
        let subscription = db.get(Subscription::key("123", "123", "999")).await.unwrap().unwrap();
        patterns.check("one subscription", Ok([subscription.to_key()]));
        let rebuilt = Receipt::key("123", "2023-05-28T14:15:39.247Z".parse::<jiff::Timestamp>().unwrap(), "999");
        patterns.check("receipt key rebuilt from its attributes", db.get(rebuilt).await);

        let reminders = db.query(Subscription::to_remind(date(2023, 6, 21)));
        let payments = db.query(Subscription::to_charge(date(2023, 6, 28)));
        patterns.check("reminders due", reminders.clone().keys().all().await);
        patterns.check("payments due", payments.clone().keys().all().await);
        assert_eq!(payments.clone().hydrate().all().await.unwrap(), std::slice::from_ref(&subscription));
        let Subscription { account, email, next_payment_date, .. } = subscription;
        let notices = [Notice { account, email, next_payment_date }];
        assert_eq!(reminders.project::<Notice>().all().await.unwrap(), notices);
        assert_eq!(payments.project::<Notice>().all().await.unwrap(), notices);

        // The one row of this pattern has no time in its key, so it comes as an error and not as a receipt.
        let error = db.query(Receipt::primary("123")).all().await.unwrap_err();
        let key = &patterns.expected("receipts").concat()[0];
        assert_eq!((error.kind(), error.key()), (ErrorKind::InvalidItem, Some(&*format!("({}, {})", key[0], key[1]))));
        patterns.assert_none_left();
    }
}

mod session_management {
    use support::designs::session_management::*;

    use super::*;

    #[tokio::test]
    #[cfg_attr(not(design_samples), ignore = "DESIGN_SAMPLES is not set")]
    async fn every_pattern_gives_its_rows() {
        let (db, mut patterns) = Patterns::of::<SessionManagement>().await;
        patterns.check("session", db.get(Session::key("c342etj3", "ABC")).await);
        patterns.check("children", db.query(ChildSession::primary("c342etj3")).all().await);
        patterns.check("parent of a child", db.query(ChildSession::by_id("ert54fbgn")).all().await);
        patterns.check("last login", db.query(Session::by_customer("ABC")).first().await);
        patterns.check("session id of a customer", db.query(Session::by_customer("ABC").id("d0004tj2")).all().await);
        patterns.check("sessions of a customer", db.query(Session::by_customer("ABC")).all().await);
        patterns.assert_none_left();
    }
}
