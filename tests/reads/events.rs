//! Change events, from records that the embedded engine produced.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_sdk_dynamodb::config::{Credentials, SharedCredentialsProvider};
use aws_sdk_dynamodb::types::StreamSpecification;
use dynamo_model::events::sdk::types::{AttributeValue, Record, ShardIteratorType};
use dynamo_model::events::{self, Change, Event, sdk};
use dynamo_model::{Db, Entity, ErrorKind, Result, Rows, Table};
use dynoxide::actions::get_records::GetRecordsRequest;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Table)]
#[dynamo(name = "club", pk = "pk", sk = "sk", ttl = "expires", type_attribute = "type")]
#[dynamo(entities(Member, Pass, Draft, Post))]
pub struct Club;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Club, type_name = "member", pk = "MEMBER#{id:04}", sk = "PROFILE")]
pub struct Member {
    #[dynamo(key_only)]
    id: u32,
    #[dynamo(unique = "EMAIL#{email}")]
    email: String,
    visits: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Entity)]
#[dynamo(table = Club, type_name = "pass", pk = "MEMBER#{member:04}", sk = "PASS#{code}")]
pub struct Pass {
    #[dynamo(key_only)]
    member: u32,
    #[dynamo(key_only)]
    code: String,
    #[dynamo(ttl)]
    expires: Option<u64>,
    rooms: BTreeSet<String>,
    floors: BTreeSet<i8>,
    secrets: BTreeSet<Vec<u8>>,
    photo: Vec<u8>,
    uses: Vec<Use>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Use {
    paid: bool,
    guest: Option<String>,
    prices: BTreeMap<String, f64>,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Club, type_name = "draft", shared_keys, pk = "TEXT#{id}", sk = "TEXT")]
pub struct Draft {
    #[dynamo(key_only)]
    id: String,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Club, type_name = "post", shared_keys, pk = "TEXT#{id}", sk = "TEXT")]
pub struct Post {
    #[dynamo(key_only)]
    id: String,
}

/// The table in an engine that the test holds, since only that can sweep expired items.
struct Streamed {
    db: Db<Club>,
    engine: dynoxide::Database,
    streams: sdk::Client,
}

impl Streamed {
    /// `Club`, with a stream of this view type.
    async fn new(view: &str) -> Self {
        let engine = dynoxide::Database::memory().unwrap();
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(dynoxide::server::serve_on(listener, engine.clone()));
        let config = SdkConfig::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::from_static("us-east-1"))
            .credentials_provider(SharedCredentialsProvider::new(Credentials::new(
                "local", "local", None, None, "tests",
            )))
            .http_client(aws_smithy_http_client::Builder::new().build_http())
            .endpoint_url(url)
            .build();
        let db = Db::<Club>::new(aws_sdk_dynamodb::Client::new(&config));
        db.create_table().await.unwrap();
        let stream = StreamSpecification::builder().stream_enabled(true).stream_view_type(view.into()).build().unwrap();
        db.client().update_table().table_name(db.table_name()).stream_specification(stream).send().await.unwrap();
        Self { db, engine, streams: sdk::Client::new(&config) }
    }

    /// Every record: as the Streams SDK reads it, and as the engine's own JSON, which has Lambda's form.
    async fn records(&self) -> (Vec<Record>, Value) {
        let listed = self.streams.list_streams().send().await.unwrap();
        let arn = listed.streams()[0].stream_arn().unwrap();
        let stream = self.streams.describe_stream().stream_arn(arn).send().await.unwrap().stream_description.unwrap();
        let start = self.streams.get_shard_iterator().stream_arn(arn).shard_id(stream.shards()[0].shard_id().unwrap());
        let start = start.shard_iterator_type(ShardIteratorType::TrimHorizon).send().await.unwrap();
        let shard_iterator = start.shard_iterator.unwrap();
        let records = self.streams.get_records().shard_iterator(&shard_iterator).send().await.unwrap().records.unwrap();
        let json = self.engine.get_records(GetRecordsRequest { shard_iterator, limit: None }).unwrap();
        (records, serde_json::to_value(json).unwrap())
    }

    /// The events, which both kinds of record must give alike.
    async fn events<V: Rows + Debug>(&self) -> Vec<Result<Event<V>>> {
        let (records, json) = self.records().await;
        let events = events::from_records::<V>(&records);
        for payload in [serde_json::to_vec(&json), serde_json::to_vec_pretty(&json)] {
            assert_eq!(format!("{:?}", events::from_lambda::<V>(&payload.unwrap()).unwrap()), format!("{events:?}"));
        }
        events
    }

    async fn changes<V: Rows + Debug>(&self) -> Vec<Change<V>> {
        self.events().await.into_iter().map(|event| event.unwrap().change).collect()
    }

    async fn put_raw(&self, item: Value) {
        support::put_raw(&self.db, support::item(item)).await;
    }
}

fn member(id: u32, visits: u32) -> Member {
    Member { id, email: format!("{id}@example.com"), visits }
}

fn pass(code: &str) -> Pass {
    Pass { member: 1, code: code.into(), ..Pass::default() }
}

fn lambda(payload: &Value) -> Vec<Result<Event<Member>>> {
    events::from_lambda(payload.to_string().as_bytes()).unwrap()
}

#[tokio::test]
async fn each_view_type_gives_inserts_changes_removals_and_expiries_with_its_images() {
    let started = SystemTime::now() - Duration::from_secs(60);
    let expired = Pass { expires: Some(started.duration_since(UNIX_EPOCH).unwrap().as_secs()), ..pass("day#1") };
    let views = [("KEYS_ONLY", false, false), ("NEW_IMAGE", false, true), ("OLD_IMAGE", true, false)];
    for (view, has_old, has_new) in views.into_iter().chain([("NEW_AND_OLD_IMAGES", true, true)]) {
        let table = Streamed::new(view).await;
        table.db.create(&member(1, 0)).await.unwrap();
        table.db.update(Member::key(1)).add(Member::fields().visits, 1).await.unwrap();
        table.db.put(&expired).await.unwrap();
        table.db.delete(Member::key(1)).await.unwrap();
        assert_eq!(table.engine.sweep_ttl().unwrap(), 1);

        let (old, new) = (|item: ClubItem| has_old.then_some(item), |item: ClubItem| has_new.then_some(item));
        let expected = [
            Change::Insert { new: new(member(1, 0).into()) },
            Change::Modify { old: old(member(1, 0).into()), new: new(member(1, 1).into()) },
            Change::Insert { new: new(expired.clone().into()) },
            Change::Remove { old: old(member(1, 1).into()) },
            Change::Expire { old: old(expired.clone().into()) },
        ];
        assert_eq!(table.changes::<ClubItem>().await, expected, "{view}");
        // The other two records are of the marker of the member's email.
        assert_eq!(table.records().await.0.len(), 7);

        let passes = Vec::from_iter(table.events::<Pass>().await.into_iter().map(Result::unwrap));
        let keys = Vec::from_iter(passes.iter().map(|event| (event.key_of::<Pass>(), event.key_of::<Member>())));
        assert_eq!(keys, vec![(Some(expired.to_key()), None); 2], "{view}");
        assert_eq!(passes[1].change, Change::Expire { old: has_old.then(|| expired.clone()) });
        assert!(passes.iter().all(|event| event.time > Some(started)));
    }
}

#[tokio::test]
async fn every_type_of_value_comes_through() {
    let table = Streamed::new("NEW_IMAGE").await;
    let prices = BTreeMap::from([("a \"b\"\n".into(), -1.5), ("zero".into(), 0.0)]);
    let full = Pass {
        rooms: ["gym\\".into(), "säuna".into()].into(),
        floors: [-1, 3].into(),
        secrets: [vec![0, 255], vec![7]].into(),
        photo: vec![1, 2, 254],
        uses: vec![
            Use { paid: true, guest: None, prices },
            Use { paid: false, guest: Some("".into()), prices: [].into() },
        ],
        ..pass("\"🎟\"")
    };
    table.db.put(&full).await.unwrap();
    assert_eq!(table.changes().await, [Change::Insert { new: Some(full) }]);
}

#[tokio::test]
async fn a_record_that_does_not_decode_is_its_own_error_with_its_sequence_number() {
    let table = Streamed::new("NEW_AND_OLD_IMAGES").await;
    table.db.put(&pass("first")).await.unwrap();
    table.put_raw(json!({ "pk": { "S": "MEMBER#0001" }, "sk": { "S": "PASS#bad" }, "photo": { "N": "1" } })).await;
    table.db.put(&pass("bad")).await.unwrap();
    table.put_raw(json!({ "pk": { "S": "LOCKER#1" }, "sk": { "S": "of a newer deployment" } })).await;
    table.db.put(&pass("last")).await.unwrap();

    let (records, json) = table.records().await;
    let numbers = [0, 1, 2, 4].map(|position| records[position].dynamodb().unwrap().sequence_number().unwrap());
    for events in [table.events::<Pass>().await, events::from_lambda(json.to_string().as_bytes()).unwrap()] {
        let [Ok(first), Err(new), Err(old), Ok(last)] = &events[..] else { panic!("{events:?}") };
        assert_eq!(
            [
                &first.sequence_number,
                new.sequence_number().unwrap(),
                old.sequence_number().unwrap(),
                &last.sequence_number
            ],
            numbers
        );
        assert_eq!(last.change, Change::Insert { new: Some(pass("last")) });
        for error in [new, old] {
            assert_eq!((error.kind(), error.attribute()), (ErrorKind::InvalidItem, Some("photo")));
            assert_eq!(error.key(), Some(r#"("MEMBER#0001", "PASS#bad")"#));
        }
        assert!(old.to_string().contains("in the old image") && !new.to_string().contains("old"));
    }
    assert_eq!(table.changes::<Member>().await, []);
}

#[tokio::test]
async fn a_key_that_looks_like_the_entitys_and_fits_none_is_an_error_with_or_without_an_image() {
    for view in ["KEYS_ONLY", "NEW_IMAGE"] {
        let table = Streamed::new(view).await;
        table.put_raw(json!({ "pk": { "S": "MEMBER#one" }, "sk": { "S": "PROFILE" } })).await;
        let events = table.events::<Member>().await;
        let [Err(error)] = &events[..] else { panic!("{events:?}") };
        assert_eq!((error.kind(), error.key()), (ErrorKind::InvalidItem, Some(r#"("MEMBER#one", "PROFILE")"#)));
    }
}

#[tokio::test]
async fn an_entity_that_takes_a_shared_key_is_inserted_and_the_other_removed() {
    let (draft, post) = (Draft { id: "1".into() }, Post { id: "1".into() });
    let [images, keys] = [Streamed::new("NEW_AND_OLD_IMAGES").await, Streamed::new("KEYS_ONLY").await];
    for table in [&images, &keys] {
        table.db.create(&draft).await.unwrap();
        support::put_raw(&table.db, post.to_item().unwrap()).await;
    }
    let expected = [Change::Insert { new: Some(draft.clone()) }, Change::Remove { old: Some(draft.clone()) }];
    assert_eq!(images.changes().await, expected);
    assert_eq!(images.changes().await, [Change::Insert { new: Some(post.clone()) }]);
    assert_eq!(
        images.changes::<ClubItem>().await[1],
        Change::Modify { old: Some(draft.into()), new: Some(post.into()) }
    );
    assert_eq!(keys.changes::<Post>().await, [Change::Insert { new: None }, Change::Modify { old: None, new: None }]);
}

/// The records of two new members, without those of their markers.
async fn two_inserts() -> (Vec<Record>, Value) {
    let table = Streamed::new("NEW_IMAGE").await;
    for id in [1, 2] {
        support::put_raw(&table.db, member(id, 0).to_item().unwrap()).await;
    }
    table.records().await
}

#[tokio::test]
async fn a_damaged_record_does_not_hide_the_next() {
    let (mut records, payload) = two_inserts().await;
    let intact = Vec::from_iter(lambda(&payload).into_iter().map(Result::unwrap));
    let damages = [
        ("/dynamodb/NewImage/visits", json!({ "X": "1" }), true),
        ("/dynamodb/NewImage/pk", json!({ "B": "no base64" }), true),
        ("/dynamodb/NewImage", json!([1]), true),
        ("/dynamodb/Keys", json!({ "id": { "S": "of another table" } }), true),
        ("/eventName", json!("UPSERT"), true),
        ("/dynamodb/SequenceNumber", json!(null), false),
        ("/dynamodb", json!(7), false),
        ("", json!({ "messageId": "of a queue" }), false),
    ];
    for (place, value, is_numbered) in damages {
        let mut payload = payload.clone();
        *payload["Records"][0].pointer_mut(place).unwrap() = value;
        let events = lambda(&payload);
        let [Err(error), Ok(next)] = &events[..] else { panic!("{place}: {events:?}") };
        assert_eq!((error.kind(), next), (ErrorKind::InvalidItem, &intact[1]), "{place}");
        assert_eq!(error.sequence_number(), is_numbered.then_some(&*intact[0].sequence_number), "{place}");
    }

    let image = records[0].dynamodb.as_mut().unwrap().new_image.as_mut().unwrap();
    image.insert("visits".into(), AttributeValue::N(r#"1"},"other":{"N":"2"#.into()));
    records.insert(1, Record::builder().build());
    let events = events::from_records::<Member>(&records);
    let [Err(number), Err(_), Ok(next)] = &events[..] else { panic!("{events:?}") };
    assert_eq!((number.attribute(), next), (Some("visits"), &intact[1]));
}

#[tokio::test]
async fn nulls_empty_images_and_unknown_members_of_a_payload_change_nothing() {
    let (_, mut payload) = two_inserts().await;
    let intact = format!("{:?}", lambda(&payload));
    payload["window"] = json!({ "start": "now" });
    let record = &mut payload["Records"][0];
    (record["userIdentity"], record["eventSourceARN"]) = (json!(null), json!("arn"));
    record["dynamodb"]["OldImage"] = json!({});
    assert_eq!(format!("{:?}", lambda(&payload)), intact);
}

#[tokio::test]
async fn a_payload_that_is_cut_short_or_from_no_stream_is_refused_whole() {
    let payload = two_inserts().await.1.to_string();
    let cut = (0..payload.len()).map(|length| &payload.as_bytes()[..length]);
    for bytes in cut.chain([&b"{}"[..], b"[]", br#"{"Records":7}"#, br#"{"Records":[]}x"#, b"\xff"]) {
        assert_eq!(events::from_lambda::<Member>(bytes).unwrap_err().kind(), ErrorKind::InvalidItem);
    }
    assert!(lambda(&json!({ "Records": [] })).is_empty());
}
