//! A condition means what it would on the decoded value, however that value is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dynamo_model::{Condition, Db, Entity, ErrorKind, Item, Nested, Table};
use fastrand::Rng;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ulid::Ulid;
use uuid::Uuid;

use crate::hostile::{Stage, pick};
use crate::oracle::kind;

#[derive(Table)]
#[dynamo(name = "documents", pk = "pk", sk = "sk", entities(Doc))]
#[dynamo(gsi(name = "ranks", pk = "shelf", sk = number("rank")), gsi(name = "topics", pk = "tpk"))]
struct Documents;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Documents, pk = "D", sk = "{id:03}")]
#[dynamo(gsi(by_rank, name = "ranks", pk = "{shelf}", sk = "{rank}"), gsi(by_topic, name = "topics", pk = "T#{topic}"))]
#[dynamo(computed(is_long: bool = is_long(text)))]
#[rustfmt::skip]
struct Doc {
    id: u16,
    shelf: String,
    rank: i32,
    topic: Option<String>,
    #[dynamo(rename = "a.b c", alias = "old")] text: Option<String>,
    #[dynamo(default = "seven")] size: u32,
    #[dynamo(default = "some_seven")] quota: Option<u32>,
    big: Option<u128>,
    ratio: Option<f64>,
    flag: Option<bool>,
    stage: Option<Stage>,
    tags: BTreeSet<String>,
    stages: BTreeSet<Stage>,
    #[dynamo(default)] list: Vec<i32>,
    bytes: Option<Vec<u8>>,
    #[dynamo(time = "seconds")] at: Option<Timestamp>,
    #[dynamo(time = "epoch_seconds")] epoch: Option<Timestamp>,
    uuid: Option<Uuid>,
    ulid: Option<Ulid>,
    place: Option<Place>,
    #[dynamo(default)] map: BTreeMap<String, i32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Nested)]
#[serde(rename_all = "PascalCase")]
struct Place {
    city: Option<String>,
    #[serde(default = "seven")]
    floor: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rooms: Vec<String>,
}

fn seven() -> u32 {
    7
}

fn some_seven() -> Option<u32> {
    Some(7)
}

fn is_long(text: &Option<String>) -> bool {
    text.as_ref().is_some_and(|text| text.len() > 1)
}

const UUID: Uuid = Uuid::from_u128(0xab);
const ULID: Ulid = Ulid(31);

/// Each attribute as any program might have stored it. `null` leaves it out, and we write the first form.
fn forms() -> Value {
    let nil = json!({"NULL": true});
    json!({
        "id": [{"N": "its number"}, null],
        "shelf": [{"S": "s"}],
        "rank": [{"N": "-1"}, {"N": "0"}, {"N": "1"}],
        "topic": [null, nil, {"S": "x"}, {"S": "y"}],
        "tpk": [null, {"S": "T#x"}, {"S": "another program's"}],
        "a.b c": [null, nil, {"S": ""}, {"S": "a"}, {"S": "ab"}, {"S": "é"}],
        "old": [null, {"S": "a"}, {"S": "bb"}],
        "is_long": [{"BOOL": true}, null],
        "size": [{"N": "0"}, null, {"N": "7.0"}, {"N": "4294967295"}],
        "quota": [null, nil, {"N": "7"}, {"N": "8"}],
        "big": [null, {"N": "0"}, {"N": "9".repeat(38)}],
        "ratio": [null, nil, {"N": "-1.5"}, {"N": "0"}, {"N": "1E-130"}, {"N": "1e20"}],
        "flag": [null, nil, {"BOOL": true}, {"BOOL": false}, {"S": "true"}],
        "stage": [null, {"S": "DO"}, {"S": "DONE"}, {"S": "finished"}, {"S": "Done"}],
        "tags": [null, nil, {"SS": ["a"]}, {"SS": ["b", "a"]}, {"L": []}, {"L": [{"S": "a"}, {"S": "a"}]}],
        "stages": [null, {"SS": ["DONE"]}, {"SS": ["finished", "DO"]}],
        "list": [null, {"L": []}, {"L": [{"N": "2"}, {"N": "1"}]}, {"L": [{"N": "1"}]}],
        "bytes": [null, {"B": ""}, {"B": "AP8="}, {"B": "AQ=="}, {"L": [{"N": "0"}, {"N": "255"}]}],
        "at": [null, {"S": "1970-01-01T00:01:39Z"}, {"S": "1970-01-01T00:01:40Z"}, {"S": "1970-01-01 00:01:40Z"},
            {"S": "1970-01-01T02:01:40+02:00"}, {"S": "1969-12-31T23:01:41-0100"}, {"S": "1970-01-01T00:01:40.000Z"}],
        "epoch": [null, {"N": "99"}, {"N": "100"}, {"S": "1970-01-01T00:01:40Z"}],
        "uuid": [null, {"S": UUID}, {"S": UUID.to_string().to_uppercase()}, {"S": UUID.simple()}, {"S": Uuid::nil()}],
        "ulid": [null, {"S": ULID}, {"S": ULID.to_string().to_lowercase()}, {"S": Ulid(32)}],
        "place": [null, nil, {"M": {}}, {"M": {"City": nil, "Floor": {"N": "7"}}},
            {"M": {"City": {"S": "Lyon"}, "Floor": {"N": "1"}, "Rooms": {"L": [{"S": "hall"}]}}}],
        "map": [null, {"M": {"a.b": {"N": "1"}}}, {"M": {"a": {"N": "1"}, "x-y": {"N": "2"}, "é 1": {"N": "3"}}}],
    })
}

/// The row that has the form of each attribute which `choose` picks by its name.
fn row(id: usize, mut choose: impl FnMut(&str, &[Value]) -> Value) -> Item {
    let mut item = json!({"pk": {"S": "D"}, "sk": {"S": format!("{id:03}")}});
    for (name, forms) in forms().as_object().unwrap() {
        match choose(name, forms.as_array().unwrap()) {
            Value::Null => {}
            _ if name == "id" => item[name] = json!({"N": id.to_string()}),
            form => item[name] = form,
        }
    }
    // A computed attribute may be missing, but is not wrong.
    let mut item = support::item(item);
    if item.remove("is_long").is_some() {
        item.extend(Doc::from_item(item.clone()).unwrap().to_item().unwrap().remove_entry("is_long"));
    }
    item
}

/// A condition, and the same in Rust.
#[derive(Clone)]
struct Case(String, Condition<Doc>, Rc<dyn Fn(&Doc) -> bool>);

impl Case {
    fn not(self) -> Self {
        Self(format!("!({})", self.0), !self.1, Rc::new(move |doc| !self.2(doc)))
    }

    fn random(rng: &mut Rng, atoms: &[Self], depth: u8) -> Self {
        if depth == 0 {
            return pick(rng, atoms);
        }
        let [a, b] = [depth - 1, rng.u8(..depth)].map(|depth| Self::random(rng, atoms, depth));
        let joined = match rng.bool() {
            true => Self(format!("({} & {})", a.0, b.0), a.1 & b.1, Rc::new(move |doc| a.2(doc) && b.2(doc))),
            false => Self(format!("({} | {})", a.0, b.0), a.1 | b.1, Rc::new(move |doc| a.2(doc) || b.2(doc))),
        };
        if rng.bool() { joined.not() } else { joined }
    }
}

#[rustfmt::skip]
fn atoms() -> Vec<Case> {
    macro_rules! cases {
        ($doc:ident; $($condition:expr => $holds:expr,)*) => {
            vec![$(Case(stringify!($condition).into(), $condition, Rc::new(move |#[allow(unused_variables)] $doc| $holds))),*]
        };
    }
    let (f, at, half) = (Doc::fields(), Timestamp::from_second(100).unwrap(), Timestamp::from_millisecond(99_500).unwrap());
    let place = f.place.fields();
    let mut atoms = cases! { d;
        f.id.between(5, 20) => (5..=20).contains(&d.id),
        f.id.is_in(0..150) => true,
        f.rank.ne(0) => d.rank != 0,
        f.rank.between(1, -1) => false,
        f.shelf.starts_with("t") => false,
        f.topic.eq("x") => d.topic.as_deref() == Some("x"),
        f.topic.exists() => d.topic.is_some(),
        f.text.eq("a") => d.text.as_deref() == Some("a"),
        f.text.eq("") => d.text.as_deref() == Some(""),
        f.text.is_in([None, Some("bb".to_owned())]) => matches!(d.text.as_deref(), None | Some("bb")),
        f.text.gt("a") => d.text.as_deref().is_some_and(|text| text > "a"),
        f.text.le("") => d.text.as_deref() == Some(""),
        f.text.starts_with("") => d.text.is_some(),
        f.text.contains("b") => d.text.as_ref().is_some_and(|text| text.contains('b')),
        f.is_long.eq(true) => is_long(&d.text),
        f.size.eq(7) => d.size == 7,
        f.size.lt(7) => d.size < 7,
        f.size.ge(u32::MAX) => d.size == u32::MAX,
        f.size.is_in([0; 0]) => false,
        f.size.exists() => true,
        f.quota.eq(None) => d.quota.is_none(),
        f.quota.le(7) => d.quota.is_some_and(|quota| quota <= 7),
        f.big.lt(u128::MAX) => d.big.is_some(),
        f.big.between(1, u128::MAX - 6) => d.big > Some(0),
        f.big.eq(u128::MAX) => false,
        f.ratio.eq(-0.0) => d.ratio == Some(0.0),
        f.ratio.lt(f64::MAX) => d.ratio.is_some(),
        f.ratio.between(f64::MIN_POSITIVE, f64::INFINITY) => d.ratio.is_some_and(|ratio| ratio > 0.0),
        f.ratio.between(f64::MIN_POSITIVE, 1.0) => d.ratio == Some(1e-130),
        f.ratio.gt(f64::NAN) => false,
        f.flag.eq(true) => d.flag == Some(true),
        f.stage.eq(Stage::Done) => d.stage == Some(Stage::Done),
        f.tags.contains("a") => d.tags.contains("a"),
        f.tags.eq(BTreeSet::new()) => d.tags.is_empty(),
        f.tags.eq(BTreeSet::from(["a".to_owned(), "b".into()])) => d.tags.len() == 2,
        f.tags.size().lt(2) => d.tags.len() < 2,
        f.tags.exists() => !d.tags.is_empty(),
        f.stages.contains(Stage::Done) => d.stages.contains(&Stage::Done),
        f.list.contains(1) => d.list.contains(&1),
        f.list.size().eq(0) => d.list.is_empty(),
        f.list.is_in([vec![], vec![1]]) => d.list.len() < 2,
        f.list.at(1).eq(1) => d.list.get(1) == Some(&1),
        f.bytes.eq(vec![0, 255]) => d.bytes == Some(vec![0, 255]),
        f.bytes.starts_with(&[0][..]) => d.bytes.as_ref().is_some_and(|bytes| bytes.starts_with(&[0])),
        f.bytes.size().between(0, 1) => d.bytes.as_ref().is_some_and(|bytes| bytes.len() < 2),
        f.at.eq(at) => d.at == Some(at),
        f.at.eq(half) => false,
        f.at.gt(half) => d.at > Some(half),
        f.at.between(Timestamp::MIN, at) => d.at.is_some_and(|own| own <= at),
        f.epoch.ge(at) => d.epoch >= Some(at),
        f.epoch.gt(at) => d.epoch > Some(at),
        f.uuid.eq(UUID) => d.uuid == Some(UUID),
        f.uuid.ge(UUID) => d.uuid >= Some(UUID),
        f.ulid.eq(ULID) => d.ulid == Some(ULID),
        f.place.exists() => d.place.is_some(),
        place.city.eq(None) => d.place.as_ref().is_none_or(|place| place.city.is_none()),
        place.city.starts_with("L") => d.place.as_ref().is_some_and(|place| place.city.is_some()),
        place.floor.ge(7) => d.place.as_ref().is_some_and(|place| place.floor >= 7),
        place.rooms.size().eq(0) => d.place.as_ref().is_some_and(|place| place.rooms.is_empty()),
        place.rooms.contains("hall") => d.place.as_ref().is_some_and(|place| !place.rooms.is_empty()),
        f.map.entry("a.b").eq(1) => d.map.contains_key("a.b"),
        f.map.entry("x-y").gt(1) => d.map.contains_key("x-y"),
        f.map.entry("é 1").eq(None) => !d.map.contains_key("é 1"),
        f.map.size().le(1) => d.map.len() <= 1,
    };
    // moto's `begins_with` is false for all binary.
    atoms.retain(|atom| support::endpoint().is_none() || !atom.0.contains("bytes.starts_with"));
    atoms
}

async fn filled(rng: &mut Rng) -> (Db<Documents>, Vec<(Item, Doc)>) {
    // One odd attribute makes the client judge its whole row, which would hide a fault with another. So each form
    // also has a row to itself.
    let mut items = Vec::new();
    for (odd, forms) in forms().as_object().unwrap() {
        for form in &forms.as_array().unwrap()[1..] {
            items.push(row(items.len(), |name, forms| if name == odd { form } else { &forms[0] }.clone()));
        }
    }
    for _ in 0..16 {
        items.push(row(items.len(), |_, forms| pick(rng, forms)));
    }
    let db = support::db().await;
    for item in &items {
        support::put_raw(&db, item.clone()).await;
    }
    (db, items.into_iter().map(|item| (item.clone(), Doc::from_item(item).unwrap())).collect())
}

#[tokio::test]
async fn a_filter_keeps_the_rows_that_rust_would() {
    let (mut rng, atoms) = (Rng::with_seed(1), atoms());
    let (db, rows) = filled(&mut rng).await;
    let joined = Vec::from_iter((0..40).map(|_| Case::random(&mut rng, &atoms, 2)));
    let mut wrong = Vec::new();
    for Case(name, condition, holds) in atoms.iter().cloned().flat_map(|atom| [atom.clone(), atom.not()]).chain(joined)
    {
        let found = match rng.u8(..4) {
            0 => db.scan::<Doc>().filter(condition).all().await.map(|docs| docs.iter().map(Doc::to_key).collect()),
            1 => db.query(Doc::by_rank("s")).filter(condition).keys().all().await,
            _ => db
                .query(Doc::primary())
                .filter(condition)
                .all()
                .await
                .map(|docs| docs.iter().map(Doc::to_key).collect()),
        };
        let found = found.map(|keys| BTreeSet::from_iter(keys.iter().map(|key| key.id)));
        let expected = BTreeSet::from_iter(rows.iter().filter(|(_, doc)| holds(doc)).map(|(_, doc)| doc.id));
        match found.map(|found| found.symmetric_difference(&expected).next().copied()) {
            Ok(None) => {}
            Ok(Some(id)) => wrong.push(format!("{name} misjudges {}", support::json(&rows[usize::from(id)].0))),
            Err(error) => wrong.push(format!("{name}: {error}")),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn a_write_condition_holds_where_rust_says_so() {
    let (mut rng, atoms) = (Rng::with_seed(2), atoms());
    let (db, rows) = filled(&mut rng).await;
    for Case(name, condition, holds) in atoms.iter().cloned().flat_map(|atom| [atom.clone(), atom.not()]) {
        // Most rows lack the field, so the outcome is chosen first.
        let wanted = rng.u8(..4) > 0;
        let (item, doc) =
            rng.choice(Vec::from_iter(rows.iter().filter(|(_, doc)| holds(doc) == wanted))).unwrap_or(&rows[0]).clone();
        let write =
            if rng.bool() { db.delete(doc.to_key()).when(condition).await } else { db.put(&doc).when(condition).await };
        let expected = if holds(&doc) { Ok(()) } else { Err(ErrorKind::ConditionFailed) };
        assert_eq!(write.map_err(|error| error.kind()), expected, "{name} on {}", support::json(&item));
        if expected.is_ok() {
            support::put_raw(&db, item).await;
        }
    }
}

#[tokio::test]
async fn filters_are_grouped_and_may_name_the_keys_of_the_index() {
    let (db, rows) = filled(&mut Rng::with_seed(3)).await;
    let f = Doc::fields();
    let query = db.query(Doc::by_rank("s").rank_in(..1)).filter(f.rank.eq(0) | f.size.eq(0)).filter(f.quota.eq(7));
    let expected =
        rows.iter().filter(|(_, doc)| doc.rank < 1 && (doc.rank == 0 || doc.size == 0) && doc.quota == Some(7));
    assert_eq!(query.count().await.unwrap(), expected.count());
    let expected = rows.iter().filter(|(item, doc)| {
        item.get("tpk").is_some_and(|key| key.as_s().unwrap() == "T#x") && doc.topic.as_deref() == Some("x")
    });
    assert_eq!(db.query(Doc::by_topic("x")).filter(f.topic.exists()).count().await.unwrap(), expected.count());
}

#[tokio::test]
async fn an_epoch_with_a_fraction_lies_between_its_neighbours() {
    let (db, epoch) = (support::db::<Documents>().await, Doc::fields().epoch);
    support::put_raw(
        &db,
        row(0, |name, forms| match name {
            "epoch" => json!({"N": "100.5"}),
            "is_long" => Value::Null,
            _ => forms[0].clone(),
        }),
    )
    .await;
    let [before, after] = [100, 101].map(|second| Timestamp::from_second(second).unwrap());
    let found = db.scan::<Doc>().filter(epoch.gt(before) & epoch.lt(after)).first().await.unwrap().unwrap();
    assert_eq!(found.epoch, Timestamp::from_millisecond(100_500).ok());
}

#[tokio::test]
async fn a_filter_that_dynamodb_would_refuse_is_not_sent() {
    let ((db, wire), f) = (support::uncreated::<Documents>(), Doc::fields());
    assert_eq!(kind(db.scan::<Doc>().filter(f.size.is_in(0..2000)).all().await), ErrorKind::InvalidRequest);
    assert_eq!(kind(db.scan::<Doc>().filter(f.map.entry("").exists()).all().await), ErrorKind::InvalidRequest);
    assert_eq!(db.scan::<Doc>().filter(!Condition::always()).all().await.unwrap(), []);
    assert!(wire.take().is_empty());

    // What another program may have stored is asked once for each field, not once for each test.
    let many = (0..50).map(|id| f.ulid.eq(Ulid(id))).reduce(|a, b| a | b).unwrap();
    assert_eq!(db.scan::<Doc>().filter(many).requests().unwrap().len(), 1);
}
