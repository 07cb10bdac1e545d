//! Spans, meters, `request()`, and errors that are safe to log.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use dynamo_model::{Entity, Error, Meter, Request};
use serde_json::{Value, json};
use support::Fate;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::subscriber::Interest;
use tracing::{Event, Metadata, Subscriber};

use crate::fixture::{fresh, plant};
use crate::model::*;

const SECRET: &str = "hunter2";

#[derive(Debug, Default)]
struct Fields(BTreeMap<&'static str, String>);

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.0.insert(field.name(), format!("{value:?}").trim_matches('"').into());
    }
}

/// Keeps the fields of the library's spans and events.
#[derive(Clone, Default)]
struct Recorder(Arc<Mutex<Vec<Fields>>>);

impl Recorder {
    fn push(&self, record: impl FnOnce(&mut Fields)) -> Id {
        let (mut all, mut fields) = (self.0.lock().unwrap(), Fields::default());
        record(&mut fields);
        all.push(fields);
        Id::from_u64(all.len() as u64)
    }
}

impl Subscriber for Recorder {
    /// Other tests' threads have no subscriber, and must go on seeing no spans.
    fn register_callsite(&self, _: &'static Metadata<'static>) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("dynamo_model")
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        self.push(|fields| span.record(fields))
    }

    fn record(&self, span: &Id, values: &Record<'_>) {
        values.record(&mut self.0.lock().unwrap()[span.into_u64() as usize - 1]);
    }

    fn event(&self, event: &Event<'_>) {
        self.push(|fields| event.record(fields));
    }

    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn costing(units: f64, mut reply: Value) -> Fate {
    reply["ConsumedCapacity"] = json!({ "TableName": "work", "CapacityUnits": units });
    Fate::Reply(reply)
}

#[tokio::test]
async fn each_operation_has_one_span_with_its_cost_and_no_item_data() {
    let (db, wire) = support::wired::<Work>().await;
    let recorder = Recorder::default();
    // With one subscriber, `tracing` takes the interest of whichever thread meets a span first for that of all.
    let _second = tracing::Dispatch::new(Recorder::default());
    let _guard = tracing::subscriber::set_default(recorder.clone());
    let secret = Task { project: SECRET.into(), title: SECRET.into(), ..task(1) };
    wire.next([
        costing(0.5, json!({ "Item": fresh(&secret) })),
        Fate::refuse("ThrottlingException"),
        costing(3.0, json!({})),
    ]);
    db.modify(secret.to_key(), |task| task.priority = 1).await.unwrap();
    db.update(secret.to_key()).set(Task::fields().title, SECRET).await.unwrap_err();
    db.batch_put((0..30).map(note)).await.unwrap();
    db.transaction().create(&secret).await.unwrap();
    db.read_transaction(vec![db.get(&secret)]).await.unwrap();
    db.get(&secret).await.unwrap();
    db.query(Task::by_owner(SECRET)).all().await.unwrap();
    db.scan::<Note>().all().await.unwrap();

    let spans = recorder.0.lock().unwrap();
    let all = |name| spans.iter().map(|span| span.0.get(name).map_or("", String::as_str)).collect::<Vec<_>>();
    assert_eq!(
        all("db.operation.name"),
        ["modify", "update", "batch_put", "transaction", "read_transaction", "get", "query", "scan"]
    );
    assert_eq!(all("db.system.name"), ["aws.dynamodb"; 8]);
    assert_eq!(all("db.collection.name"), [db.table_name(); 8]);
    assert_eq!(all("dynamo_model.entity")[5..], ["Task", "Task", "Note"]);
    assert_eq!(all("aws.dynamodb.index_name")[5..], ["", "ByOwner", ""]);
    assert_eq!(all("aws.dynamodb.scanned_count")[7], "31");
    assert_eq!(all("otel.name")[0], format!("modify {}", db.table_name()));
    assert_eq!(all("dynamo_model.attempts"), ["3", "1", "2", "1", "1", "1", "1", "1"]);
    assert_eq!([all("dynamo_model.read_units")[0], all("dynamo_model.write_units")[0]], ["0.5", "3.0"]);
    assert_eq!(all("error.type"), ["", "NotFound", "", "", "", "", "", ""]);
    assert!(!format!("{spans:?}").contains(SECRET));
}

#[tokio::test]
async fn a_meter_adds_up_what_every_write_costs() {
    let (db, wire) = support::wired::<Work>().await;
    let meter = Meter::new();
    let metered = db.with_meter(&meter);
    let listed = |units: [f64; 2]| {
        Fate::Reply(json!({ "ConsumedCapacity": units.map(|units| json!({ "CapacityUnits": units })) }))
    };
    wire.next([
        costing(1.0, json!({})),
        costing(2.0, json!({ "Attributes": fresh(&note(1)) })),
        listed([4.0, 8.0]),
        listed([16.0, 0.0]),
    ]);
    metered.put(&note(1)).await.unwrap();
    metered.update(Note::key(1)).add(Note::fields().count, 0).await.unwrap();
    metered.transaction().put(&note(1)).await.unwrap();
    metered.batch_put([note(1)]).await.unwrap();
    assert_eq!((meter.requests(), meter.write_units(), meter.read_units()), (4, 31.0, 0.0));
    assert!(wire.take().iter().all(|sent| sent.body["ReturnConsumedCapacity"] == "TOTAL"));

    db.put(&note(1)).await.unwrap();
    assert_eq!((meter.requests(), wire.take()[0].body.get("ReturnConsumedCapacity")), (4, None));
    metered.modify(Note::key(1), |note| note.count = 1).await.unwrap();
    assert!(meter.write_units() > 31.0 && meter.read_units() > 0.0, "{meter:?}");
}

#[tokio::test]
async fn request_shows_what_would_be_sent_and_sends_nothing() {
    let (db, wire) = support::wired::<Work>().await;
    let one = note(1);
    let update = || db.upsert(&one).add(Note::fields().count, 1);
    let Ok(Request::UpdateItem(shown)) = update().request() else { panic!("an upsert starts with an update") };
    let Ok(Some(Request::BatchWriteItem { body, .. })) = db.batch_put([&one]).request() else {
        panic!("it is a batch")
    };
    assert!(matches!(db.create(&one).request(), Ok(Request::PutItem(put)) if put.item == one.to_item().ok()));
    assert!(matches!(db.delete(&one).request(), Ok(Request::DeleteItem(_))));
    assert!(
        matches!(db.modify(&one, |_| ()).request(), Ok(Request::GetItem(get)) if get.consistent_read == Some(true))
    );
    assert!(matches!(db.transaction().put(&one).request(), Ok(Some(Request::TransactWriteItems(_)))));
    assert!(matches!(db.read_transaction(vec![db.get(&one)]).request(), Ok(Some(Request::TransactGetItems(_)))));
    assert_eq!(wire.operations(), [""; 0]);

    db.batch_put([&one]).await.unwrap();
    update().await.unwrap();
    let sent = wire.take();
    assert_eq!(sent[0].body, serde_json::from_slice::<Value>(&body).unwrap());
    assert_eq!(sent[1].body["UpdateExpression"].as_str(), shown.update_expression());
    assert_eq!(sent[1].body["ConditionExpression"].as_str(), shown.condition_expression());
}

/// All that a logger could print of an error.
fn printed(error: &Error) -> String {
    let chain = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    let reasons = error.reasons().iter().flatten().map(printed);
    chain.map(|error| format!("{error} {error:?} {error:#?}")).chain(reasons).collect()
}

#[tokio::test]
async fn errors_and_their_sources_hold_no_attribute_values() {
    let (db, wire) = support::wired::<Work>().await;
    let (f, secret) = (Task::fields(), Task { title: SECRET.into(), ..holder(1, SECRET) });
    let (text, plain) = (Note::fields().text, Note { text: SECRET.into(), ..note(1) });
    db.transaction().create(&secret).create(&plain).await.unwrap();
    plant(&db, &note(2), |item| item["count"] = json!({ "S": SECRET })).await;
    let mut errors = vec![
        db.create(&plain).await.unwrap_err(),
        db.create(&secret).await.unwrap_err(),
        db.create(&holder(2, SECRET)).await.unwrap_err(),
        db.put(&secret).await.unwrap_err(),
        db.delete(&plain).when(text.ne(SECRET)).await.unwrap_err(),
        db.update(secret.to_key()).set(f.log.at(3), SECRET).await.unwrap_err(),
        db.update(secret.to_key()).set(f.owner, SECRET.repeat(400)).await.unwrap_err(),
        db.modify(Note::key(2), |_| ()).await.unwrap_err(),
        db.update(Note::key(2)).set(text, SECRET).await.unwrap_err(),
        db.transaction().create(&plain).check(secret.to_key(), f.title.ne(SECRET)).await.unwrap_err(),
    ];
    for fate in [|| Fate::CorruptReply, || Fate::CutReply, || Fate::LoseReply] {
        wire.script(move |_| fate());
        errors.push(db.update(&plain).set(text, SECRET).await.unwrap_err());
        errors.push(db.create(&plain).await.unwrap_err());
        errors.push(db.batch_put([&plain]).await.unwrap_err());
    }
    assert!(printed(&errors[0]).contains("ConditionalCheckFailedException"), "the SDK's error is the source");
    for error in errors {
        assert!(!printed(&error).contains(SECRET), "{}", printed(&error));
    }
}
