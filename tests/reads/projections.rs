//! Projections, and indexes that hold only some attributes.

use std::collections::{BTreeMap, BTreeSet};

use dynamo_model::{Db, Entity, ErrorKind, KeyPart, Projection, Request, Table};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use support::{Fate, Wire};

#[derive(Table)]
#[dynamo(name = "billing", pk = "PK", sk = "SK", ttl = "Expires", entities(Sub, Profile))]
#[dynamo(gsi(name = "Keys", pk = "KPK", sk = "KSK", keys_only))]
#[dynamo(gsi(name = "Some", pk = "IPK", sk = "ISK", include("Price")))]
struct Billing;

#[derive(Debug, Clone, Copy, PartialEq, KeyPart)]
#[dynamo(rename_all = "UPPERCASE")]
enum Tier {
    Free,
    Paid,
}

/// It has no serde impls, so only its `with` functions can read it.
#[derive(Debug, Clone, PartialEq)]
struct Code(u32);

mod hex {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(code: &super::Code, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&format_args!("{:x}", code.0))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<super::Code, D::Error> {
        u32::from_str_radix(&String::deserialize(input)?, 16).map(super::Code).map_err(D::Error::custom)
    }
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Billing, pk = "USER#{user}", sk = "SUB#{n:03}", rename_all = "PascalCase")]
#[dynamo(gsi(by_tier, name = "Keys", pk = "TIER#{tier}", sk = "{rank:03}"))]
#[dynamo(gsi(by_shop, name = "Some", pk = "SHOP#{shop}", sk = "{n:03}"))]
#[dynamo(computed(is_cheap: bool = is_cheap(price)))]
struct Sub {
    #[dynamo(key_only)]
    user: String,
    n: u32,
    tier: Tier,
    rank: u32,
    #[dynamo(key_only)]
    shop: Option<String>,
    price: u32,
    #[dynamo(alias = "Title", default = "untitled")]
    name: String,
    #[dynamo(time = "epoch_millis")]
    paid_at: Timestamp,
    #[serde(with = "hex")]
    code: Code,
    tags: BTreeSet<String>,
    notes: Option<Vec<String>>,
    #[dynamo(default)]
    banned: bool,
}

fn untitled() -> String {
    "untitled".into()
}

fn is_cheap(price: &u32) -> bool {
    *price < 25
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Home {
    city: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Billing, pk = "USER#{user}", sk = "PROFILE")]
struct Profile {
    user: String,
    #[dynamo(ttl)]
    expires: Option<Timestamp>,
    #[dynamo(flatten)]
    home: Home,
    #[dynamo(flatten)]
    rest: BTreeMap<String, String>,
}

/// One field of each kind, in another order than the entity's.
#[derive(Debug, PartialEq, Projection)]
#[dynamo(entity = Sub)]
struct Detail {
    notes: Option<Vec<String>>,
    tags: BTreeSet<String>,
    code: Code,
    paid_at: Timestamp,
    name: String,
    shop: Option<String>,
    tier: Tier,
    n: u32,
    user: String,
    is_cheap: bool,
}

impl From<Sub> for Detail {
    fn from(Sub { notes, tags, code, paid_at, name, shop, tier, n, user, price, .. }: Sub) -> Self {
        Self { notes, tags, code, paid_at, name, shop, tier, n, user, is_cheap: is_cheap(&price) }
    }
}

#[derive(Debug, PartialEq, Projection)]
#[dynamo(entity = Sub, index = by_shop)]
struct Price {
    n: u32,
    price: u32,
}

#[derive(Debug, PartialEq, Projection)]
#[dynamo(entity = Sub, index = by_tier)]
struct Rank {
    n: u32,
    tier: Tier,
    rank: u32,
}

#[derive(Debug, PartialEq, Projection)]
#[dynamo(entity = Sub, index = by_tier, index = by_shop)]
struct Number {
    n: u32,
}

#[derive(Debug, PartialEq, Projection)]
#[dynamo(entity = Profile)]
struct Extras {
    home: Home,
    rest: BTreeMap<String, String>,
}

#[derive(Debug, PartialEq, Projection)]
#[dynamo(entity = Profile)]
struct Owner {
    user: String,
}

fn sub(n: u32) -> Sub {
    Sub {
        user: "u#1".into(),
        n,
        tier: if n == 0 { Tier::Free } else { Tier::Paid },
        rank: 100 - n,
        shop: (n != 1).then(|| "s".into()),
        price: 10 * n,
        name: format!("plan {n}"),
        paid_at: Timestamp::from_millisecond(1_700_000_000_123).unwrap(),
        code: Code(255 + n),
        tags: (0..n).map(|tag| tag.to_string()).collect(),
        notes: (n == 2).then(|| vec!["late".into()]),
        banned: n == 3,
    }
}

fn profile() -> Profile {
    let rest = [("nick".into(), "al".into())].into();
    Profile { user: "u#1".into(), expires: None, home: Home { city: "Oslo".into() }, rest }
}

async fn billing() -> (Db<Billing>, Wire) {
    let (db, wire) = support::wired().await;
    db.batch_put(&Vec::from_iter((0..4).map(sub))).await.unwrap();
    db.put(&profile()).await.unwrap();
    wire.take();
    (db, wire)
}

/// Stores `sub(n)` as another program might have: each attribute is replaced, or with null removed.
async fn put_changed(db: &Db<Billing>, n: u32, changes: Value) {
    let mut item = support::json(&sub(n).to_item().unwrap());
    item.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    item.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    support::put_raw(db, support::item(item)).await;
}

fn numbers(rows: Vec<Number>) -> Vec<u32> {
    rows.into_iter().map(|row| row.n).collect()
}

#[tokio::test]
async fn get_query_and_scan_read_each_kind_of_field_as_the_entity_does() {
    let (db, _) = billing().await;
    let expected = Vec::from_iter((0..4).map(sub).map(Detail::from));
    assert_eq!(
        db.get(Sub::key("u#1", 2u32)).consistent().project::<Detail>().await.unwrap().as_ref(),
        Some(&expected[2])
    );
    assert_eq!(db.get(Sub::key("u#1", 9u32)).project::<Detail>().await.unwrap(), None);
    assert_eq!(db.query(Sub::primary("u#1")).project::<Detail>().all().await.unwrap(), expected);
    let mut scanned = db.scan::<Sub>().project::<Detail>().all().await.unwrap();
    scanned.sort_by_key(|detail| detail.n);
    assert_eq!(scanned, expected);
}

#[tokio::test]
async fn aliases_defaults_and_parts_left_to_the_key_agree_with_the_entity() {
    let (db, _) = billing().await;
    put_changed(&db, 0, json!({ "Name": null, "Title": { "S": "old" }, "N": null, "Notes": { "NULL": true } })).await;
    put_changed(&db, 1, json!({ "Name": null, "Tier": null })).await;
    put_changed(&db, 2, json!({ "Title": { "S": "loses to the name" } })).await;
    let details = db.query(Sub::primary("u#1")).project::<Detail>().all().await.unwrap();
    assert_eq!(Vec::from_iter(details.iter().map(|detail| &detail.name)), ["old", "untitled", "plan 2", "plan 3"]);
    assert_eq!(
        details,
        Vec::from_iter(db.query(Sub::primary("u#1")).all().await.unwrap().into_iter().map(Detail::from))
    );
}

#[tokio::test]
async fn a_bad_attribute_is_an_error_only_for_a_projection_that_has_it() {
    let (db, _) = billing().await;
    for (changes, attribute) in [(json!({ "Code": { "S": "zz" } }), "Code"), (json!({ "PaidAt": null }), "PaidAt")] {
        put_changed(&db, 2, changes).await;
        let error = db.get(sub(2).to_key()).project::<Detail>().await.unwrap_err();
        assert_eq!((error.kind(), error.attribute()), (ErrorKind::InvalidItem, Some(attribute)));
        assert_eq!(db.get(sub(2).to_key()).project::<Price>().await.unwrap(), Some(Price { n: 2, price: 20 }));
    }
    put_changed(&db, 2, json!({ "N": { "N": "7" } })).await;
    let error = db.get(sub(2).to_key()).project::<Price>().await.unwrap_err();
    assert!(error.to_string().contains("contradicts the key"), "{error}");
}

#[test]
fn only_the_projections_attributes_and_the_keys_are_asked_for() {
    let (db, _) = support::uncreated::<Billing>();
    let Request::GetItem(get) = db.get(sub(1).to_key()).project::<Price>().request().unwrap() else { panic!("a get") };
    let names = get.expression_attribute_names.unwrap();
    let asked = BTreeSet::from_iter(get.projection_expression.unwrap().split(", ").map(|name| names[name].as_str()));
    assert_eq!(asked, ["IPK", "ISK", "KPK", "KSK", "N", "PK", "Price", "SK"].into());
}

#[tokio::test]
async fn ranges_filters_and_expiry_apply_to_fields_that_it_lacks() {
    let (db, _) = billing().await;
    let f = Sub::fields();
    put_changed(&db, 0, json!({ "Banned": null })).await;
    let allowed = db.query(Sub::primary("u#1")).filter(f.banned.eq(false)).project::<Number>();
    assert_eq!(numbers(allowed.all().await.unwrap()), [0, 1, 2]);

    let owner = || db.get(Profile::key("u#1")).project::<Owner>();
    assert_eq!(owner().await.unwrap(), Some(Owner { user: "u#1".into() }));
    db.put(&Profile { expires: Timestamp::from_second(Timestamp::now().as_second() - 60).ok(), ..profile() })
        .await
        .unwrap();
    assert_eq!(owner().await.unwrap(), None);

    let ranked = db.query(Sub::by_tier(Tier::Paid).rank_in(..98)).project::<Number>();
    assert_eq!(numbers(ranked.all().await.unwrap()), [3]);
}

#[tokio::test]
async fn flattened_fields_take_what_they_take_in_the_entity() {
    let Profile { home, rest, .. } = profile();
    let extras = billing().await.0.get(Profile::key("u#1")).project::<Extras>().await.unwrap();
    assert_eq!(extras, Some(Extras { home, rest }));
}

#[tokio::test]
async fn a_keys_only_index_gives_keys_and_the_parts_of_its_own_keys() {
    let (db, wire) = billing().await;
    let paid = db.query(Sub::by_tier(Tier::Paid));
    assert_eq!(paid.clone().keys().all().await.unwrap(), [3, 2, 1].map(|n| sub(n).to_key()));
    let ranks = paid.project::<Rank>().descending().all().await.unwrap();
    assert_eq!(ranks, [1, 2, 3].map(|n| Rank { n, tier: Tier::Paid, rank: 100 - n }));
    assert_eq!(wire.operations(), ["Query", "Query"]);
}

#[tokio::test]
async fn an_include_index_gives_and_filters_on_its_attributes() {
    let (db, wire) = billing().await;
    let (shop, f) = (db.query(Sub::by_shop("s")), Sub::fields());
    let prices = shop.clone().filter(f.price.gt(5)).project::<Price>().all().await.unwrap();
    assert_eq!(prices, [Price { n: 2, price: 20 }, Price { n: 3, price: 30 }]);

    let error = shop.filter(f.banned.eq(false)).project::<Price>().all().await.unwrap_err();
    assert_eq!((error.kind(), error.attribute()), (ErrorKind::InvalidRequest, Some("Banned")));
    assert_eq!(wire.operations(), ["Query"]);
}

#[tokio::test]
async fn hydrating_fetches_whole_items_in_the_order_of_the_index() {
    let (db, wire) = billing().await;
    let paid = db.query(Sub::by_tier(Tier::Paid)).hydrate();
    assert_eq!(paid.clone().all().await.unwrap(), [3, 2, 1].map(sub));
    assert_eq!(wire.operations(), ["Query", "BatchGetItem"]);

    let allowed = paid.clone().filter(Sub::fields().banned.eq(false)).limit(1);
    let first = allowed.clone().page().await.unwrap();
    assert_eq!((first.items, allowed.after(first.next).all().await.unwrap()), (vec![sub(2)], vec![sub(1)]));
    assert_eq!(paid.project::<Detail>().first().await.unwrap(), Some(sub(3).into()));
}

#[tokio::test]
async fn hydrating_leaves_out_items_that_went_or_moved_after_the_index_was_read() {
    let (db, wire) = billing().await;
    let other = Db::<Billing>::new(wire.bypass()).with_table_name(db.table_name());
    let meanwhile = async move {
        other.delete(sub(3).to_key()).await.unwrap();
        other.put(&Sub { tier: Tier::Free, ..sub(1) }).await.unwrap();
    };
    wire.next([Fate::Pass, Fate::After(Box::pin(meanwhile))]);
    assert_eq!(db.query(Sub::by_tier(Tier::Paid)).hydrate().all().await.unwrap(), [sub(2)]);
}
