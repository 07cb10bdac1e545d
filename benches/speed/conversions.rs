//! Work that needs no client.

use dynamo_model::events::{self, Change};
use dynamo_model::{Entity, KeyValue};

use crate::case::{Case, OURS, SERDE, World};
use crate::shapes::{Flat, rows_of, samples};
use crate::writes::sdk_item;

const REPEATS: u32 = 200;

pub fn cases(world: &'static World) -> Vec<Case> {
    // One whose option is set, since serde_dynamo would store `None` and we would not.
    let value: &Flat = samples::<Flat>(9).leak().iter().find(|value| value.note.is_some()).unwrap();
    let item: &_ = Box::leak(Box::new(value.to_item().unwrap()));
    let key: &_ = Box::leak(Box::new(value.to_key()));
    let formatted = || [format!("GROUP#{}", key.group), format!("FLAT#{}", key.id)].map(KeyValue::Text);
    vec![
        (world.case("to_item", "{}", item.clone()))
            .function(OURS, REPEATS, move || value, |value| value.to_item().unwrap())
            .function(SERDE, REPEATS, move || value, |value| sdk_item(value, &value.id))
            .done(),
        (world.case("from_item", "{}", value.clone()))
            .function(OURS, REPEATS, || item.clone(), |item| Flat::from_item(item).unwrap())
            .function(SERDE, REPEATS, || item.clone(), |item| serde_dynamo::from_item(item).unwrap())
            .done(),
        event(world, value),
        (world.case("composing a key", "{}", formatted()))
            .function(OURS, REPEATS, move || key, |key| [key.pk().unwrap(), key.sk().unwrap()])
            .function("format!", REPEATS, || (), move |()| formatted())
            .done(),
    ]
}

/// A Lambda payload of one insert, from its bytes to the new entity.
fn event(world: &'static World, value: &'static Flat) -> Case {
    #[derive(serde::Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Payload {
        records: Vec<Record>,
    }
    #[derive(serde::Deserialize)]
    struct Record {
        dynamodb: Images,
    }
    #[derive(serde::Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Images {
        new_image: serde_dynamo::Item,
    }

    let images = format!(
        r#""Keys":{},"NewImage":{},"SequenceNumber":"100000000000000000001","SizeBytes":300,"StreamViewType":"NEW_IMAGE""#,
        support::json(&crate::reads::sdk_key::<Flat>(&value.id)),
        rows_of(std::slice::from_ref(value))[0],
    );
    let record = r#""eventID":"1","eventName":"INSERT","eventSource":"aws:dynamodb","awsRegion":"us-east-1""#;
    let payload: &str =
        format!(r#"{{"Records":[{{{record},"dynamodb":{{"ApproximateCreationDateTime":1700000000,{images}}}}}]}}"#)
            .leak();
    (world.case("a stream event", "{}", value.clone()))
        .function(
            OURS,
            REPEATS,
            move || payload.as_bytes(),
            |payload| match events::from_lambda(payload).unwrap().remove(0).unwrap().change {
                Change::Insert { new } => new.unwrap(),
                _ => unreachable!("the record is an insert"),
            },
        )
        .function(
            SERDE,
            REPEATS,
            move || payload.as_bytes(),
            |payload| {
                serde_dynamo::from_item(
                    serde_json::from_slice::<Payload>(payload).unwrap().records.remove(0).dynamodb.new_image,
                )
                .unwrap()
            },
        )
        .done()
}
