//! boto3 and this library read each other's items, for every attribute type.

use std::collections::{BTreeMap, BTreeSet};

use dynamo_model::{Db, Entity, Table};
use serde::{Deserialize, Serialize};

#[derive(Table)]
#[dynamo(name = "interop", pk = "PK", sk = "SK", entities(Everything))]
struct Interop;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Inner {
    nothing: Option<String>,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    #[serde(with = "dynamo_model::helpers::set")]
    set: BTreeSet<u8>,
    mixed: (String, i8, bool, (), Vec<u8>),
}

#[derive(Debug, PartialEq, Entity)]
#[dynamo(table = Interop, pk = "ALL#{group}", sk = "BY#{writer}")]
struct Everything {
    #[dynamo(key_only)]
    group: String,
    #[dynamo(key_only)]
    writer: String,
    text: String,
    empty: String,
    widest: i128,
    unsigned: u64,
    fraction: f64,
    tiny: f64,
    bytes: Vec<u8>,
    yes: bool,
    no: bool,
    absent: Option<u8>,
    strings: BTreeSet<String>,
    numbers: BTreeSet<i64>,
    blobs: BTreeSet<Vec<u8>>,
    list: Vec<Inner>,
    map: BTreeMap<String, Vec<String>>,
    time: jiff::Timestamp,
}

/// `interop.py` has the same value in Python.
fn everything(writer: &str) -> Everything {
    Everything {
        group: "C#".into(),
        writer: writer.into(),
        text: "\"a\\b\"\n\u{0}é日本🙂".into(),
        empty: String::new(),
        widest: 1 - 10i128.pow(38),
        unsigned: u64::MAX,
        fraction: -0.1,
        tiny: 1.5e-100,
        bytes: (0..=255).collect(),
        yes: true,
        no: false,
        absent: None,
        strings: ["", "a,]", "é"].map(String::from).into(),
        numbers: [i64::MIN, 0, 7].into(),
        blobs: [vec![0], vec![255, 254]].into(),
        list: vec![Inner {
            nothing: None,
            bytes: vec![1, 2],
            set: [3, 4].into(),
            mixed: ("x".into(), -1, true, (), vec![5]),
        }],
        map: [("a.b".into(), Vec::new()), ("ключ".into(), vec!["v".into()])].into(),
        time: "2024-02-29T12:00:00.5Z".parse().unwrap(),
    }
}

/// Has boto3 check the items of these writers, and then write its own.
fn boto3(db: &Db<Interop>, writers: &[&str]) {
    let mut python = std::process::Command::new("python3");
    python.arg("tests/core/interop.py").args([&support::endpoint().expect("a server is named"), db.table_name()]);
    assert!(python.args(writers).status().unwrap().success());
}

#[tokio::test]
#[ignore = "needs boto3 and DYNAMO_TEST_ENDPOINT, which .ci/moto gives it"]
async fn boto3_and_we_read_each_others_items() {
    let db = support::db::<Interop>().await;
    // A put goes through the SDK's types, and a batch through our JSON.
    db.put(&everything("put")).await.unwrap();
    db.batch_put([everything("batch")]).await.unwrap();
    boto3(&db, &["put", "batch"]);

    let all = ["batch", "boto3", "put"].map(everything);
    assert_eq!(db.query(Everything::primary("C#")).all().await.unwrap(), all);
    let raw = support::raw_items(&db).await.into_iter().map(|item| Everything::from_item(item).unwrap());
    assert_eq!(Vec::from_iter(raw), all);
}
