//! The table of these tests, and the ways in which they damage it.

use aws_sdk_dynamodb::types::AttributeValue;
use dynamo_model::admin::{self, Fault, Repair, Report};
use dynamo_model::{Db, Entity, Item, Table};
use serde_json::{Value, json};
use support::{Fate, Wire};

#[derive(Table)]
#[dynamo(name = "club", pk = "PK", sk = "SK", ttl = "expires")]
#[dynamo(gsi(name = "ByCity", pk = "G1PK", sk = "G1SK"), gsi(name = "ByCode", pk = "G2PK"))]
#[dynamo(entities(Member, Locker, Guest, Note))]
pub struct Club;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Club, pk = "MEMBER#{id}", sk = "MEMBER")]
#[dynamo(gsi(by_city, name = "ByCity", pk = "CITY#{city}", sk = "{visits:04}#{id}"))]
#[dynamo(computed(regular: bool = is_regular(visits)))]
#[rustfmt::skip]
pub struct Member {
    pub id: String,
    #[dynamo(unique = "EMAIL#{email}")] pub email: Option<String>,
    pub city: Option<String>,
    pub visits: u32,
    #[dynamo(version)] pub version: u64,
    #[dynamo(updated_at)] pub updated: u64,
    #[dynamo(ttl)] pub expires: Option<u64>,
}

fn is_regular(visits: &u32) -> bool {
    *visits >= 10
}

/// Its code is stored only in index keys.
#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Club, pk = "LOCKER#{id}", sk = "LOCKER")]
#[dynamo(gsi(by_room, name = "ByCity", pk = "ROOM#{room}", sk = "CODE#{code}"))]
#[dynamo(gsi(by_code, name = "ByCode", pk = "CODE#{code}"))]
#[rustfmt::skip]
pub struct Locker {
    #[dynamo(key_only)] pub id: String,
    #[dynamo(key_only)] pub code: String,
    pub room: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Club, pk = "GUEST#{id}", sk = "GUEST")]
#[rustfmt::skip]
pub struct Guest {
    #[dynamo(key_only)] pub id: String,
    #[dynamo(unique = "GUESTMAIL#{mail}")] pub mail: String,
    pub town: Option<String>,
    #[dynamo(ttl)] pub expires: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Club, pk = "NOTE#{id}", sk = "NOTE")]
#[rustfmt::skip]
pub struct Note {
    #[dynamo(key_only)] pub id: String,
    pub text: String,
}

pub fn member(id: &str) -> Member {
    Member {
        id: id.into(),
        email: None,
        city: Some("Oslo".into()),
        visits: 3,
        version: 7,
        updated: 1000,
        expires: None,
    }
}

pub fn mailed(id: &str, email: &str) -> Member {
    Member { email: Some(email.into()), version: 0, ..member(id) }
}

/// A time at which an item has expired, and which is not so far back that DynamoDB ignores it.
pub fn yesterday() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() - 86_400
}

pub fn text(text: &str) -> AttributeValue {
    AttributeValue::S(text.into())
}

/// The entity's item with these attributes in its place; `null` removes one.
pub fn edited(entity: &impl Entity, edits: Value) -> Item {
    let mut item = support::json(&entity.to_item().unwrap());
    for (name, value) in edits.as_object().unwrap() {
        item[name] = value.clone();
    }
    item.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    support::item(item)
}

/// The entity's item as it was before the index `ByCity` was added.
pub fn unindexed(entity: &impl Entity) -> Item {
    edited(entity, json!({ "G1PK": null, "G1SK": null }))
}

pub fn marker(email: &str, owner: &str) -> Item {
    let key = json!({ "S": format!("EMAIL#{email}") });
    let owner = json!({ "S": format!("MEMBER#{owner}") });
    support::item(json!({ "PK": key, "SK": key, "unique_owner_pk": owner, "unique_owner_sk": { "S": "MEMBER" } }))
}

pub async fn fill<T: Table>(db: &Db<T>, items: impl IntoIterator<Item = Item>) {
    for item in items {
        support::put_raw(db, item).await;
    }
}

/// The table's items, in key order.
pub async fn contents<T: Table>(db: &Db<T>) -> Vec<Value> {
    support::raw_items(db).await.iter().map(support::json).collect()
}

/// The partition key, attribute, fault and repair of each finding, in the order of the first two.
pub fn found(report: &Report) -> Vec<(&str, &str, Fault, Repair)> {
    let findings = report.findings.iter();
    let mut found: Vec<_> = findings
        .map(|one| (one.key.pk.as_str().unwrap(), one.attribute.as_deref().unwrap_or(""), one.fault, one.repair))
        .collect();
    found.sort_by_key(|one| (one.0, one.1));
    found
}

pub async fn assert_clean<T: Table>(db: &Db<T>) {
    let report = admin::audit(db).await.unwrap();
    assert!(report.is_clean(), "{report:#?}");
}

/// Lets another client act just before the first request of this operation.
pub fn before<T: Table, F: Future<Output = ()> + Send + 'static>(
    (db, wire): (&Db<T>, &Wire),
    operation: &'static str,
    act: impl FnOnce(Db<T>) -> F,
) {
    let mut act = Some(act(Db::<T>::new(wire.bypass()).with_table_name(db.table_name())));
    wire.script(move |sent| match act.take_if(|_| sent.operation == operation) {
        Some(act) => Fate::After(Box::pin(act)),
        None => Fate::Pass,
    });
}

/// Gives the first request of this operation this fate.
pub fn once(wire: &Wire, operation: &'static str, fate: Fate) {
    let mut fate = Some(fate);
    wire.script(move |sent| fate.take_if(|_| sent.operation == operation).unwrap_or(Fate::Pass));
}

/// An item for each fault that a backfill repairs.
pub fn repairable() -> Vec<Item> {
    vec![
        unindexed(&member("bare")),
        edited(&member("moved"), json!({ "city": { "S": "Rome" } })),
        edited(&member("left"), json!({ "city": { "NULL": true }, "G1SK": null })),
        edited(&member("sum"), json!({ "regular": { "BOOL": true } })),
        unindexed(&Member { expires: Some(yesterday()), ..member("expired") }),
        mailed("unmarked", "u").to_item().unwrap(),
        marker("orphan", "nobody"),
        edited(&locker("half"), json!({ "G2PK": null })),
    ]
}

pub fn locker(id: &str) -> Locker {
    Locker { id: id.into(), code: "1234".into(), room: "a".into() }
}

/// An item for each fault that someone has to decide on, and the first holder of the duplicate value.
pub fn unrepairable() -> Vec<Item> {
    vec![
        support::item(json!({ "PK": { "S": "STRANGER" }, "SK": { "S": "x" } })),
        edited(&member("broken"), json!({ "visits": { "S": "many" }, "G1PK": null })),
        edited(&member("liar"), json!({ "id": { "S": "other" }, "G1PK": null })),
        edited(&member("wide"), json!({ "visits": { "N": "10000" } })),
        edited(&locker("torn"), json!({ "G2PK": { "S": "CODE#9999" } })),
        edited(&locker("blank"), json!({ "G1SK": null, "G2PK": null })),
        edited(&Note { id: "stray".into(), text: "t".into() }, json!({ "G2PK": { "S": "theirs" } })),
        mailed("first", "d").to_item().unwrap(),
        marker("d", "first"),
        mailed("second", "d").to_item().unwrap(),
    ]
}
