//! A write is never applied twice, and never reported falsely.

use std::net::TcpListener;
use std::time::{Duration, SystemTime};

use aws_sdk_dynamodb::config::timeout::TimeoutConfig;
use aws_smithy_async::time::TimeSource;
use dynamo_model::ErrorKind::{AlreadyExists, OutcomeUnknown, Service, Throttled};
use dynamo_model::{Db, Result};
use serde_json::{Value, json};
use support::{Fate, Wire};

use crate::fixture::{Clock, cancel, kind, rows, through};
use crate::model::*;

/// The faults after which the write has applied, though the client cannot know it.
const APPLIED: [fn() -> Fate; 4] =
    [|| Fate::LoseReply, || Fate::ServerErrorAfter, || Fate::CorruptReply, || Fate::CutReply];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Form {
    Create,
    ConditionalPut,
    PutReturningOld,
    VersionedDelete,
    Add,
    Append,
    Upsert,
    Modify,
    Put,
    Delete,
    Batch,
    Move,
    Claim,
    Transaction,
}

const UNREPEATABLE: [Form; 8] = {
    use Form::*;
    [Create, ConditionalPut, PutReturningOld, VersionedDelete, Add, Append, Upsert, Modify]
};

async fn write(db: &Db<Work>, form: Form, exactly_once: bool) -> Result<()> {
    macro_rules! send {
        ($write:expr) => {
            if exactly_once { $write.exactly_once().await.map(drop) } else { $write.await.map(drop) }
        };
    }
    let (f, key, other, new) = (Note::fields(), Note::key(1), Note { count: 7, ..note(1) }, note(2));
    match form {
        Form::Create => send!(db.create(&new)),
        Form::ConditionalPut => send!(db.put(&other).when(f.count.eq(0))),
        Form::PutReturningOld => send!(db.put(&other).returning_old()),
        Form::VersionedDelete => send!(db.delete(Doc { version: 1, ..Doc::default() })),
        Form::Add => send!(db.update(key).add(f.count, 1)),
        Form::Append => send!(db.update(key).append(f.log, [1]).returning_nothing()),
        Form::Upsert => send!(db.upsert(&other).add(f.count, 1)),
        Form::Modify => send!(db.modify(key, |note| note.count += 1)),
        Form::Put => db.put(&other).await,
        Form::Delete => db.delete(key).await,
        Form::Batch => db.batch_put([other, new]).await,
        Form::Move => db.modify(key, |note| note.id += 1).await.map(drop),
        Form::Claim => db.create(&holder(1, "a")).await,
        Form::Transaction => db.transaction().create(&new).with(db.update(key).add(f.count, 1)).await,
    }
}

struct Bench {
    db: Db<Work>,
    wire: Wire,
}

impl Bench {
    async fn new() -> Self {
        let (db, wire) = support::wired::<Work>().await;
        Self { db: Clock::on(&db).0, wire }
    }

    /// Puts the table in its first state, and gives the next writes these fates.
    async fn reset(&self, fates: impl IntoIterator<Item = Fate>) {
        self.wire.next([]);
        let clear = self.db.transaction().delete(Note::key(2)).delete(Doc::key(0)).delete(Task::key("p", 1));
        clear.await.unwrap();
        self.db.transaction().put(&note(1)).create(&Doc::default()).await.unwrap();
        let mut fates = Vec::from_iter(fates).into_iter();
        self.wire.script(move |sent| match &*sent.operation {
            "GetItem" | "Scan" => Fate::Pass,
            _ => fates.next().unwrap_or(Fate::Pass),
        });
        self.wire.take();
    }

    /// The result of a write that meets these fates, its attempts, and the table afterwards.
    async fn run(
        &self,
        form: Form,
        exactly_once: bool,
        fates: impl IntoIterator<Item = Fate>,
    ) -> (Result<()>, usize, Vec<Value>) {
        self.reset(fates).await;
        let result = write(&self.db, form, exactly_once).await;
        (result, self.wire.operations().iter().filter(|&name| name != "GetItem").count(), rows(&self.db).await)
    }
}

#[tokio::test]
async fn a_write_that_may_have_applied_is_not_resent() {
    let bench = Bench::new().await;
    for form in UNREPEATABLE {
        let (result, _, once) = bench.run(form, false, []).await;
        result.unwrap();
        for fate in APPLIED {
            let (result, attempts, table) = bench.run(form, false, [fate()]).await;
            assert_eq!((kind(result), attempts, &table), (OutcomeUnknown, 1, &once), "{form:?}");
        }
        let (result, attempts, table) = bench.run(form, false, [Fate::LoseRequest]).await;
        assert_eq!((kind(result), attempts), (OutcomeUnknown, 1), "{form:?}");
        assert_ne!(table, once, "{form:?}");
    }
}

async fn assert_resent(forms: impl IntoIterator<Item = Form>, exactly_once: bool) {
    let bench = Bench::new().await;
    for form in forms {
        let (.., once) = bench.run(form, false, []).await;
        let fates = APPLIED.map(|fate| fate());
        for fates in [Vec::from(fates), vec![Fate::LoseRequest]] {
            // The SDK gives up after three attempts, and only transactions go on from there.
            let count = if exactly_once { fates.len() } else { fates.len().min(2) };
            let (result, attempts, table) = bench.run(form, exactly_once, fates.into_iter().take(count)).await;
            assert_eq!(
                (result.map_err(|error| error.kind()), attempts, &table),
                (Ok(()), count + 1, &once),
                "{form:?}"
            );
        }
    }
}

#[tokio::test]
async fn plain_puts_and_deletes_are_resent() {
    assert_resent([Form::Put, Form::Delete, Form::Batch], false).await;
}

#[tokio::test]
async fn a_tokened_write_is_resent_and_applies_once() {
    assert_resent(UNREPEATABLE.into_iter().chain([Form::Move, Form::Claim, Form::Transaction]), true).await;
}

#[tokio::test]
async fn a_refused_write_is_resent() {
    let bench = Bench::new().await;
    let throttled = || Fate::refuse("ProvisionedThroughputExceededException");
    let (.., once) = bench.run(Form::Add, false, []).await;
    let (result, attempts, table) = bench.run(Form::Add, false, [throttled(), throttled()]).await;
    assert_eq!((result.is_ok(), attempts, &table), (true, 3, &once));
    let (result, _, table) = bench.run(Form::Add, false, (0..9).map(|_| throttled())).await;
    assert_eq!(kind(result), Throttled);
    assert_ne!(table, once);
}

#[tokio::test]
async fn a_refusal_after_a_lost_reply_is_not_taken_for_the_outcome() {
    let mut bench = Bench::new().await;
    bench.db = bench.db.with_retries(1);
    let then = |fate: fn() -> Fate| [Fate::LoseReply].into_iter().chain((0..20).map(move |_| fate()));
    for form in [Form::Put, Form::Batch, Form::Transaction] {
        assert_eq!(kind(bench.run(form, false, then(|| Fate::refuse("ThrottlingException"))).await.0), OutcomeUnknown);
        assert_eq!(kind(bench.run(form, false, then(|| Fate::LoseRequest)).await.0), OutcomeUnknown);
    }
    let conflicts = then(|| cancel(&["TransactionConflict", "None"]));
    assert_eq!(kind(bench.run(Form::Transaction, false, conflicts).await.0), OutcomeUnknown);
    let running = (0..20).map(|_| Fate::refuse("TransactionInProgressException"));
    assert_eq!(kind(bench.run(Form::Transaction, false, running).await.0), OutcomeUnknown);
}

#[tokio::test]
async fn a_tokened_write_whose_retry_is_refused_reports_the_refusal() {
    let bench = Bench::new().await;
    bench.reset([Fate::LoseReply]).await;
    assert_eq!(kind(bench.db.create(&note(1)).exactly_once().await), AlreadyExists);
}

#[tokio::test]
async fn a_read_is_resent_and_a_damaged_reply_is_never_believed() {
    let (db, wire) = support::wired::<Work>().await;
    db.create(&note(1)).await.unwrap();
    for fate in APPLIED {
        wire.next([fate()]);
        assert_eq!(db.get(Note::key(1)).consistent().await.unwrap(), Some(note(1)));
        wire.script(move |_| fate());
        assert_eq!(kind(db.get(Note::key(1)).await), Service);
        assert_eq!(kind(db.modify(Note::key(1), |note| note.count += 1).await), Service, "nothing was written");
    }
}

fn hang() -> Fate {
    Fate::After(Box::pin(std::future::pending()))
}

#[tokio::test]
async fn a_timeout_of_the_sdk_leaves_the_outcome_unknown() {
    let (db, wire) = support::wired::<Work>().await;
    let limit = Duration::from_millis(300);
    let [per_attempt, per_call] =
        [TimeoutConfig::builder().operation_attempt_timeout(limit), TimeoutConfig::builder().operation_timeout(limit)]
            .map(|timeouts| through(&db, wire.config().timeout_config(timeouts.build())));
    for db in [&per_attempt, &per_call] {
        wire.next([hang()]);
        assert_eq!(kind(write(db, Form::Add, false).await), OutcomeUnknown);
        assert_eq!(wire.take().len(), 1);
    }
    let hang_then = |fate: fn() -> Fate| {
        let mut first = Some(hang());
        wire.script(move |_| first.take().unwrap_or_else(fate));
    };
    hang_then(|| Fate::refuse("ThrottlingException"));
    assert_eq!(kind(write(&per_attempt, Form::Put, false).await), OutcomeUnknown);
    hang_then(|| Fate::Reply(json!({})));
    write(&per_attempt, Form::Transaction, false).await.unwrap();
}

#[tokio::test]
async fn a_refused_connection_wrote_nothing() {
    let (db, wire) = support::uncreated::<Work>();
    // The listener is dropped, so the port is closed.
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let db = through(&db, wire.config().endpoint_url(format!("http://{closed}")));
    for form in [Form::Add, Form::Put, Form::Batch, Form::Transaction] {
        assert_eq!(kind(write(&db, form, false).await), Service, "{form:?}");
        assert_eq!(wire.take().len(), 3, "{form:?} is retried as the client's settings say");
    }
}

/// The real time, and as much more as its clock has been advanced.
#[derive(Debug)]
struct Ahead(Clock);

impl TimeSource for Ahead {
    fn now(&self) -> SystemTime {
        SystemTime::now() + self.0.time().duration_since(Clock::new().time()).unwrap()
    }
}

#[tokio::test]
async fn a_transaction_is_not_resent_once_its_token_may_be_forgotten() {
    let (db, wire) = support::wired::<Work>().await;
    let clock = Clock::new();
    let slow = through(&db, wire.config().time_source(Ahead(clock.clone())));
    wire.script(move |_| {
        clock.advance(5 * 60);
        Fate::LoseRequest
    });
    assert_eq!(kind(slow.create(&note(1)).exactly_once().await), OutcomeUnknown);
    assert_eq!(wire.take().len(), 2);
}
