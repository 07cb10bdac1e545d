//! Clients that a user builds: with mocks, interceptors or retry settings of their own.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::config::interceptors::{
    BeforeSerializationInterceptorContextMut, FinalizerInterceptorContextRef, InterceptorContext,
};
use aws_sdk_dynamodb::config::retry::{ClassifyRetry, RetryAction, RetryConfig};
use aws_sdk_dynamodb::config::{BehaviorVersion, ConfigBag, Credentials, Intercept, Region, RuntimeComponents};
use aws_sdk_dynamodb::operation::batch_get_item::BatchGetItemOutput;
use aws_sdk_dynamodb::operation::batch_write_item::{BatchWriteItemInput, BatchWriteItemOutput};
use aws_sdk_dynamodb::operation::delete_item::DeleteItemOutput;
use aws_sdk_dynamodb::operation::get_item::GetItemOutput;
use aws_sdk_dynamodb::operation::put_item::{PutItemError, PutItemOutput};
use aws_sdk_dynamodb::operation::query::QueryOutput;
use aws_sdk_dynamodb::operation::scan::ScanOutput;
use aws_sdk_dynamodb::operation::transact_get_items::TransactGetItemsOutput;
use aws_sdk_dynamodb::operation::transact_write_items::{TransactWriteItemsError, TransactWriteItemsOutput};
use aws_sdk_dynamodb::operation::update_item::UpdateItemOutput;
use aws_sdk_dynamodb::types::error::{
    ConditionalCheckFailedException, InternalServerError, TransactionCanceledException,
};
use aws_sdk_dynamodb::types::{AttributeValue, CancellationReason, ItemResponse};
use aws_smithy_mocks::{MockResponseInterceptor, Rule, RuleMode, create_mock_http_client, mock};
use aws_smithy_runtime_api::box_error::BoxError;
use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::retries::classifiers::RetryClassifierPriority;
use dynamo_model::ErrorKind::{AlreadyExists, OutcomeUnknown, Service, Throttled, UnreadableResult};
use dynamo_model::{BatchWrite, Db, Entity, Item};
use serde_json::json;
use support::Fate;

use crate::fixture::{fresh, kind, rows, through};
use crate::model::*;

/// What `mock_client!` builds, which needs a feature of the SDK that the other tests do not.
fn mocked(rules: impl IntoIterator<Item = Rule>) -> Db<Work> {
    let mocks = MockResponseInterceptor::new().rule_mode(RuleMode::MatchAny);
    let config = aws_sdk_dynamodb::Config::builder()
        .behavior_version(BehaviorVersion::latest())
        .region(Region::from_static("us-east-1"))
        .credentials_provider(Credentials::new("local", "local", None, None, "tests"))
        .retry_config(RetryConfig::disabled())
        .http_client(create_mock_http_client())
        .interceptor(rules.into_iter().fold(mocks, |mocks, rule| mocks.with_rule(&rule)));
    Db::new(Client::from_conf(config.build()))
}

fn item(id: u32) -> Option<Item> {
    note(id).to_item().ok()
}

#[tokio::test]
async fn mocked_reads_give_the_mocks_items() {
    let db = mocked([
        mock!(Client::get_item).then_output(|| GetItemOutput::builder().set_item(item(1)).build()),
        mock!(Client::query).then_output(|| QueryOutput::builder().items(item(1).unwrap()).build()),
        mock!(Client::scan)
            .sequence()
            .output(|| {
                ScanOutput::builder()
                    .items(item(1).unwrap())
                    .last_evaluated_key("PK", AttributeValue::S("NOTE#1".into()))
                    .last_evaluated_key("SK", AttributeValue::S("NOTE".into()))
                    .build()
            })
            .output(|| ScanOutput::builder().items(item(2).unwrap()).build())
            .build(),
        mock!(Client::transact_get_items).then_output(|| {
            let responses = [None, item(2)].map(|item| ItemResponse::builder().set_item(item).build());
            TransactGetItemsOutput::builder().set_responses(Some(responses.into())).build()
        }),
    ]);
    assert_eq!(db.get(Note::key(1)).await.unwrap(), Some(note(1)));
    assert_eq!(db.query(Note::primary(1)).all().await.unwrap(), [note(1)]);
    assert_eq!(db.scan::<Note>().all().await.unwrap(), [note(1), note(2)]);
    assert_eq!(db.read_transaction((db.get(Note::key(1)), db.get(Note::key(2)))).await.unwrap(), (None, Some(note(2))));
}

#[tokio::test]
async fn mocked_writes_give_the_mocks_outputs() {
    let db = mocked([
        mock!(Client::put_item)
            .match_requests(|put| put.item == item(1))
            .then_output(|| PutItemOutput::builder().build()),
        mock!(Client::update_item).then_output(|| UpdateItemOutput::builder().set_attributes(item(1)).build()),
        mock!(Client::delete_item).then_output(|| DeleteItemOutput::builder().set_attributes(item(1)).build()),
        mock!(Client::get_item).then_output(|| GetItemOutput::builder().set_item(item(1)).build()),
        mock!(Client::transact_write_items).then_output(|| TransactWriteItemsOutput::builder().build()),
    ]);
    db.create(&note(1)).await.unwrap();
    assert_eq!(db.update(Note::key(1)).add(Note::fields().count, 0).await.unwrap(), note(1));
    assert_eq!(db.delete(Note::key(1)).returning_old().await.unwrap(), Some(note(1)));
    assert_eq!(db.modify(Note::key(1), |note| note.id = 2).await.unwrap(), note(2));
}

#[tokio::test]
async fn a_mock_sees_the_entries_of_a_batch() {
    let gets = mock!(Client::batch_get_item).then_compute_output(|input| {
        let asked = &input.request_items().unwrap()["work"];
        assert_eq!(asked.consistent_read, Some(true));
        let is_asked = |item: &Item| asked.keys().iter().any(|key| key["PK"] == item["PK"]);
        BatchGetItemOutput::builder().responses("work", (0..9).filter_map(item).filter(is_asked).collect()).build()
    });
    // Each call leaves all but its first entry unprocessed.
    let writes = mock!(Client::batch_write_item).then_compute_output(|input| {
        BatchWriteItemOutput::builder()
            .unprocessed_items("work", input.request_items().unwrap()["work"][1..].into())
            .build()
    });
    let db = mocked([gets, writes.clone()]);
    assert_eq!(
        db.batch_get([2, 9, 1].map(Note::key)).consistent().await.unwrap(),
        [Some(note(2)), None, Some(note(1))]
    );
    db.batch_write([BatchWrite::put(note(1)), BatchWrite::put(note(2)), BatchWrite::delete(Note::key(3))])
        .await
        .unwrap();
    assert_eq!(writes.num_calls(), 3);
}

#[tokio::test]
async fn mocked_errors_have_their_kinds() {
    let reasons = ["None", "ConditionalCheckFailed"].map(|code| CancellationReason::builder().code(code).build());
    let cancelled = TransactionCanceledException::builder().set_cancellation_reasons(Some(reasons.into())).build();
    let db = mocked([
        mock!(Client::put_item)
            .sequence()
            .error(|| PutItemError::ConditionalCheckFailedException(ConditionalCheckFailedException::builder().build()))
            .error(|| PutItemError::InternalServerError(InternalServerError::builder().build()))
            .build(),
        mock!(Client::transact_write_items)
            .then_error(move || TransactWriteItemsError::TransactionCanceledException(cancelled.clone())),
    ]);
    assert_eq!(kind(db.create(&note(1)).await), AlreadyExists);
    assert_eq!(kind(db.create(&note(1)).await), OutcomeUnknown);
    let error = db.transaction().create(&note(1)).create(&note(2)).await.unwrap_err();
    assert!(error.kind() == AlreadyExists && error.reasons()[0].is_none(), "{error}");
}

#[tokio::test]
async fn a_mock_that_lacks_what_is_needed_fails_clearly() {
    let reply = |body: String| HttpResponse::new(200.try_into().unwrap(), body.into());
    let db = mocked([
        mock!(Client::update_item).then_output(|| UpdateItemOutput::builder().build()),
        mock!(Client::transact_get_items).then_output(|| TransactGetItemsOutput::builder().build()),
        mock!(Client::get_item)
            .sequence()
            .http_response(move || reply(json!({ "Item": fresh(&note(1)) }).to_string()))
            .http_response(move || reply(String::new()))
            .build(),
    ]);
    assert_eq!(kind(db.update(Note::key(1)).add(Note::fields().count, 1).await), UnreadableResult);
    assert_eq!(kind(db.read_transaction(vec![db.get(Note::key(1))]).await), Service);
    assert_eq!(db.get(Note::key(1)).await.unwrap(), Some(note(1)));
    assert_eq!(kind(db.get(Note::key(1)).await), Service, "an empty body is not an absent item");
}

/// Stamps the items of batches, and notes each call's end. With `fails`, it turns that into an error.
#[derive(Debug, Clone, Default)]
struct Auditor {
    calls: Arc<Mutex<u32>>,
    fails: bool,
}

impl Intercept for Auditor {
    fn name(&self) -> &'static str {
        "auditor"
    }

    fn modify_before_serialization(
        &self,
        context: &mut BeforeSerializationInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let tables =
            context.input_mut().downcast_mut::<BatchWriteItemInput>().and_then(|input| input.request_items.as_mut());
        for put in
            tables.into_iter().flatten().flat_map(|(_, writes)| writes).filter_map(|write| write.put_request.as_mut())
        {
            put.item.insert("audited".into(), AttributeValue::Bool(true));
        }
        Ok(())
    }

    fn read_after_execution(
        &self,
        _: &FinalizerInterceptorContextRef<'_>,
        _: &RuntimeComponents,
        _: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        *self.calls.lock().unwrap() += 1;
        if self.fails { Err("the audit log is full".into()) } else { Ok(()) }
    }
}

#[tokio::test]
async fn an_interceptor_sees_every_call_and_can_change_a_batch() {
    let (plain, wire) = support::wired::<Work>().await;
    let auditor = Auditor::default();
    let db = through(&plain, wire.config().interceptor(auditor.clone()));
    db.batch_put([note(1), note(2)]).await.unwrap();
    db.batch_delete([Note::key(2)]).await.unwrap();
    let new = db.update(Note::key(1)).add(Note::fields().count, 1).await.unwrap();
    assert_eq!(db.batch_get([1, 2].map(Note::key)).consistent().await.unwrap(), [Some(new.clone()), None]);
    assert_eq!(db.scan::<Note>().consistent().all().await.unwrap(), [new]);
    assert_eq!(*auditor.calls.lock().unwrap(), 5);
    assert_eq!(rows(&plain).await[0]["audited"], json!({ "BOOL": true }));
}

#[tokio::test]
async fn an_interceptor_that_fails_after_a_write_does_not_make_it_look_refused() {
    let (plain, wire) = support::wired::<Work>().await;
    let db = through(&plain, wire.config().interceptor(Auditor { fails: true, ..Auditor::default() }));
    let error = db.create(&note(1)).await.unwrap_err();
    assert!(error.kind() == OutcomeUnknown && error.to_string().contains("the audit log is full"), "{error:?}");
    assert_eq!(rows(&plain).await.len(), 1);
    assert!(!format!("{:?}", std::error::Error::source(&db.create(&note(1)).await.unwrap_err())).contains("text"));
}

/// Retries every error, and has the last word.
#[derive(Debug)]
struct Stubborn;

impl ClassifyRetry for Stubborn {
    fn classify_retry(&self, context: &InterceptorContext) -> RetryAction {
        if context.is_failed() { RetryAction::transient_error() } else { RetryAction::NoActionIndicated }
    }

    fn name(&self) -> &'static str {
        "stubborn"
    }

    fn priority(&self) -> RetryClassifierPriority {
        let last = RetryClassifierPriority::run_after(RetryClassifierPriority::transient_error_classifier());
        RetryClassifierPriority::run_after(last)
    }
}

#[tokio::test]
async fn own_retry_settings_hold_but_cannot_apply_a_write_twice() {
    let (plain, wire) = support::wired::<Work>().await;
    let add = |db: &Db<Work>| db.update(Note::key(1)).add(Note::fields().count, 1);
    plain.create(&note(1)).await.unwrap();
    let patient = RetryConfig::standard().with_max_attempts(7).with_max_backoff(Duration::from_millis(1));
    for (retries, attempts) in [(RetryConfig::disabled(), 1), (patient, 7)] {
        let db = through(&plain, wire.config().retry_config(retries).retry_classifier(Stubborn));
        wire.take();
        wire.script(|_| Fate::refuse("ThrottlingException"));
        assert_eq!((kind(add(&db).await), wire.take().len()), (Throttled, attempts));
        wire.next([Fate::LoseReply]);
        assert_eq!((kind(add(&db).await), wire.take().len()), (OutcomeUnknown, 1));
    }
    assert_eq!(add(&plain).await.unwrap().count, 3);
}
