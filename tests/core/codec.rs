//! Values are stored and read alike by both back ends, and as serde says.

use std::collections::BTreeMap;

use dynamo_model::sdk::types::AttributeValue;
use dynamo_model::{Entity, Item, Request};
use fastrand::Rng;
use serde_json::{Value, json};
use support::Fate;

use crate::oracle::assert_groups;
use crate::values::{Adjacent, Audit, Internal, Loose, Sample, Styled, Tree, Untagged, Values};

fn samples(seed: u64, count: u16) -> Vec<Sample> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(|id| Sample::random(&mut rng, id)).collect()
}

fn stored(entity: &impl Entity) -> Value {
    support::json(&entity.to_item().unwrap())
}

/// `entity` as it reads back with these attributes replaced.
fn read_with<E: Entity>(entity: &E, attributes: Value) -> E {
    E::from_item(entity.to_item().unwrap().into_iter().chain(support::item(attributes)).collect()).unwrap()
}

/// Asserts that the items decode to `expected`, both from the SDK's form and from the bytes of a reply.
async fn assert_read(items: Vec<Item>, expected: &[Sample]) {
    let (db, wire) = support::uncreated::<Values>();
    wire.next([Fate::Reply(json!({ "Items": Vec::from_iter(items.iter().map(support::json)) }))]);
    let from_bytes = db.scan::<Sample>().all().await.unwrap();
    assert_eq!(from_bytes.len(), expected.len());
    for ((item, from_bytes), expected) in items.into_iter().zip(from_bytes).zip(expected) {
        assert_eq!((&Sample::from_item(item).unwrap(), &from_bytes), (expected, expected));
    }
}

#[tokio::test]
async fn both_back_ends_write_and_read_alike() {
    let ((db, _wire), samples) = (support::uncreated::<Values>(), samples(1, 300));
    for sample in &samples {
        let Ok(Some(Request::BatchWriteItem { table, body })) = db.batch_put([sample]).request() else { panic!() };
        let mut body: Value = serde_json::from_slice(&body).unwrap();
        let item = support::item(body["RequestItems"][table][0]["PutRequest"]["Item"].take());
        assert_eq!(support::json(&item), stored(sample));
    }
    assert_read(samples.iter().map(|sample| sample.to_item().unwrap()).collect(), &samples).await;
}

#[tokio::test]
async fn values_survive_the_engine_by_either_way() {
    let (batched, single, samples) = (support::db::<Values>().await, support::db::<Values>().await, samples(2, 30));
    batched.batch_put(&samples).await.unwrap();
    for sample in batched.scan::<Sample>().all().await.unwrap() {
        single.put(&sample).await.unwrap();
    }
    let items = support::raw_items(&single).await;
    let json = |items: &[Item]| Vec::from_iter(items.iter().map(support::json));
    assert_eq!(json(&items), json(&support::raw_items(&batched).await));
    assert_groups(&Vec::from_iter(items.into_iter().map(|item| Sample::from_item(item).unwrap())), &[samples], "read");
}

#[tokio::test]
async fn what_serde_dynamo_writes_decodes_equal() {
    let samples = samples(3, 300);
    let write = |sample: &Sample| {
        let mut item: Item = serde_dynamo::to_item(sample).unwrap();
        item.insert("id".into(), AttributeValue::S(format!("{:03}", sample.id)));
        item
    };
    assert_read(samples.iter().map(write).collect(), &samples).await;
    for sample in &samples {
        let (ours, theirs) = (stored(sample), support::json(&write(sample)));
        for name in ["helped_strings", "helped_numbers", "helped_blobs", "map", "tuple", "list", "signed", "text"] {
            assert_eq!(ours[name], theirs[name]);
        }
    }
}

#[test]
fn the_type_of_a_field_decides_its_attribute() {
    let sample = Sample {
        maybe: Some(String::new()),
        bytes: vec![0, 255],
        list: vec![2, 1, 2],
        strings: ["a".into()].into(),
        blobs: [vec![1]].into(),
        jiff: Some("2024-05-06T12:00:00+02:00".parse().unwrap()),
        tree: Tree::Record { bytes: vec![0, 255], set: [1].into(), by_number: [(-1, 'x')].into() },
        ..Sample::default()
    };
    let expected = json!({
        "id": {"S": "000"}, "text": {"S": ""}, "maybe": {"S": ""}, "signed": {"N": "0"}, "unsigned": {"N": "0"},
        "double": {"N": "0"}, "single": {"N": "0"}, "flag": {"BOOL": false}, "colour": {"S": "DARKRED"},
        "bytes": {"B": "AP8="}, "list": {"L": [{"N": "2"}, {"N": "1"}, {"N": "2"}]}, "strings": {"SS": ["a"]},
        "blobs": {"BS": ["AQ=="]}, "jiff": {"S": "2024-05-06T10:00:00.000000000Z"}, "map": {"M": {}},
        "tuple": {"L": [{"NULL": true}, {"S": "\0"}, {"L": [{"N": "0"}, {"N": "0"}]}]},
        "tree": {"M": {"Record": {"M": {"bytes": {"B": "AP8="}, "set": {"NS": ["1"]}, "by_number": {"M": {"-1": {"S": "x"}}}}}}},
    });
    assert_eq!(stored(&sample), expected);
    assert_eq!(read_with(&sample, json!({"uuid": {"NULL": true}, "numbers": {"NULL": true}})), sample);
}

#[test]
fn any_spelling_of_a_moment_reads_but_none_without_a_zone() {
    for zone in ["T10:00:00Z", "T10:00:00+00:00", "T10:00:00+0000", "t10:00:00.0z", " 12:00:00+02:00"] {
        let sample = read_with(&Sample::default(), json!({"jiff": {"S": format!("2024-05-06{zone}")}}));
        assert_eq!(sample.jiff, Some("2024-05-06T10:00:00Z".parse().unwrap()));
    }
    for text in ["2024-05-06T12:00:00", "2024-05-06", "2023-02-29T00:00:00Z"] {
        let mut item = Sample::default().to_item().unwrap();
        item.insert("jiff".into(), AttributeValue::S(text.into()));
        assert_eq!(Sample::from_item(item).unwrap_err().attribute(), Some("jiff"));
    }
}

#[test]
fn tagged_enums_decode_as_they_do_from_json() {
    let internal = json!({"M": {"n": {"N": "5"}, "ratio": {"N": "2"}, "kind": {"S": "Count"}}});
    let adjacent = json!({"L": [{"S": "Number"}, {"N": "-4"}]});
    let sample = read_with(&Sample::default(), json!({"tagged": {"L": [internal, adjacent, {"N": "1.5"}]}}));
    assert_eq!(sample.tagged, Some((Internal::Count { n: 5, ratio: 2.0 }, Adjacent::Number(-4), Untagged::Real(1.5))));
}

#[tokio::test]
async fn serde_attributes_shape_items_and_filters() {
    let styled = Styled { user_name: "Ab".into(), renamed: 1, contested: 2, both: 3, halves: 4, ..Styled::default() };
    let mut expected = json!({
        "id": {"S": "S#Ab"}, "userName": {"S": "Ab"}, "Renamed": {"N": "1"}, "ours": {"N": "2"},
        "zeroDefault": {"N": "0"}, "nineDefault": {"NULL": true}, "both": {"S": "3"}, "halves": {"S": "4"},
    });
    assert_eq!(stored(&Styled { cache: 5, ..styled.clone() }), expected);
    assert_eq!(read_with(&styled, json!({"cache": {"N": "5"}, "former": {"N": "5"}})), styled);

    expected.as_object_mut().unwrap().retain(|name, _| !name.ends_with("Default") && name != "Renamed");
    expected["former"] = json!({"N": "5"});
    let db = support::db::<Values>().await;
    support::put_raw(&db, support::item(expected)).await;
    db.create(&Styled { user_name: "ab".into(), note: "n".into(), ..Styled::default() }).await.unwrap();
    let f = Styled::fields();
    let filter = f.user_name.eq("Ab")
        & f.renamed.eq(5)
        & f.contested.eq(2)
        & f.both.eq(3)
        & f.note.eq("")
        & f.nine_default.eq(9);
    let found = db.scan::<Styled>().filter(filter).all().await.unwrap();
    assert_eq!(found, [Styled { renamed: 5, nine_default: Some(9), ..styled }]);
    assert_eq!(support::raw_items(&db).await.len(), 2);
}

#[tokio::test]
async fn flattened_fields_are_attributes_of_the_item() {
    let db = support::db::<Values>().await;
    let full = Loose {
        name: "full".into(),
        audit: Some(Audit { by: "me".into(), revision: 10u128.pow(30) + 1 }),
        shape: Tree::Pair(1, None),
        rest: BTreeMap::from([("more".into(), json!([true]))]),
    };
    let expected = json!({
        "id": {"S": "L#full"}, "by": {"S": "me"}, "revision": {"N": "1000000000000000000000000000001"},
        "Pair": {"L": [{"N": "1"}, {"NULL": true}]}, "more": {"L": [{"BOOL": true}]},
    });
    assert_eq!(stored(&full), expected);
    for loose in [full.clone(), Loose::default()] {
        db.batch_put([&loose]).await.unwrap();
        assert_eq!(db.get(&loose).await.unwrap().as_ref(), Some(&loose));
        assert_eq!(read_with(&loose, json!({})), loose);
    }
    for taken in ["id", "by"] {
        let clashing = Loose { rest: BTreeMap::from([(taken.into(), json!(1))]), ..full.clone() };
        assert_eq!(clashing.to_item().unwrap_err().attribute(), Some(taken));
    }
}
