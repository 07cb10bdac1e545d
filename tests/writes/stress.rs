//! Sixteen tasks write at once while a tenth of their requests are faulted.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use dynamo_model::ErrorKind::{Contention, NotFound, NotUnique, OutOfRange, OutcomeUnknown, Service, Throttled};
use dynamo_model::{Db, Entity, ErrorKind, Result};
use fastrand::Rng;
use support::{Fate, Sent};

use crate::fixture::{cancel, rival, sibling};
use crate::model::{Note, Task, Work, note, task};
use crate::retail::model::{CartItem, Product, Retail, Status};
use crate::retail::{line, shop};
use crate::unique::{marker_of, markers};

/// So many operations in a row fight over the same items. Those then stay small, however long the run is.
const ROUND: u32 = 200;
/// Less than a round would buy, so that some checkouts find too little.
const STOCK: u32 = 25;

/// What a write said of itself.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Said {
    Applied,
    Refused,
    Unknown,
}

impl Said {
    #[track_caller]
    fn verify(self, applied: bool, id: u32) {
        assert!(self == Self::Unknown || applied == (self == Self::Applied), "operation {id} said {self:?}");
    }
}

/// What is left to verify when all is done, with the number of the operation.
enum Claim {
    Increment(Said),
    Line(Said),
    Saved(Said, u32),
    /// With a line that was in the cart before.
    Order(Said, u32),
}

struct Run {
    shop: Db<Retail>,
    work: Db<Work>,
    /// `work` without faults.
    truth: Db<Work>,
    operations: u32,
    started: AtomicU32,
    unknown: AtomicU32,
}

fn fault(rng: &mut Rng, sent: &Sent, ambiguous: &AtomicU32) -> Fate {
    let is_write =
        sent.operation.contains("Write") || ["PutItem", "UpdateItem", "DeleteItem"].contains(&&*sent.operation);
    let roll = rng.u8(..70);
    ambiguous.fetch_add((is_write && roll < 5).into(), Relaxed);
    match (roll, sent.body["TransactItems"].as_array()) {
        (0, _) => Fate::LoseRequest,
        (1, _) => Fate::LoseReply,
        (2, _) => Fate::ServerErrorAfter,
        (3, _) => Fate::CorruptReply,
        (4, _) => Fate::CutReply,
        (5, Some(actions)) => cancel(&vec!["TransactionConflict"; actions.len()]),
        (5, None) if is_write => Fate::refuse("TransactionConflictException"),
        (5 | 6, _) => Fate::refuse("ThrottlingException"),
        _ => Fate::Pass,
    }
}

fn sku(round: u32, number: u32) -> String {
    format!("{round}-{number}")
}

impl Run {
    fn next(&self) -> u32 {
        self.started.fetch_add(1, Relaxed)
    }

    /// What a result says. `possible` are the errors that this write can have, besides those of an unlucky wire.
    #[track_caller]
    fn said<T>(&self, result: &Result<T>, possible: &[ErrorKind]) -> Said {
        let Err(error) = result else { return Said::Applied };
        assert!(
            possible.iter().chain(&[Contention, Service, Throttled]).any(|&kind| kind == error.kind()),
            "{error:?}"
        );
        self.unknown.fetch_add((error.kind() == OutcomeUnknown).into(), Relaxed);
        if error.kind() == OutcomeUnknown { Said::Unknown } else { Said::Refused }
    }

    async fn increment(&self, id: u32, rng: &mut Rng) -> Claim {
        let (f, key) = (Note::fields(), Note::key(id / ROUND));
        let update = self.work.update(&key).add(f.count, 1).append(f.log, [id]);
        let modify = self.work.modify(&key, |note| {
            note.count += 1;
            note.log.push(id);
        });
        Claim::Increment(match rng.u8(..4) {
            0 => self.said(&update.exactly_once().returning_nothing().await, &[]),
            1 => self.said(&modify.await, &[OutcomeUnknown]),
            _ => self.said(&update.await, &[OutcomeUnknown]),
        })
    }

    /// Adds a line to a shared cart, and then saves it for later or checks the cart out.
    async fn buy(&self, id: u32, rng: &mut Rng, claims: &mut Vec<(u32, Claim)>) {
        let line =
            line(&format!("{}-{}", id / ROUND, rng.u8(..4)), id.into(), &sku(id / ROUND, rng.u32(..2)), rng.u32(1..4));
        let said = self.said(&self.shop.create(&line).await, &[OutcomeUnknown]);
        claims.push((id, Claim::Line(said)));
        if said == Said::Applied {
            let next = self.next();
            let claim = if rng.u8(..3) == 0 {
                Claim::Saved(self.said(&shop::save_for_later(&self.shop, line.to_key()).await, &[NotFound]), id)
            } else {
                let result = shop::check_out(&self.shop, &line.account, &next.to_string()).await;
                Claim::Order(self.said(&result, &[NotFound, OutOfRange]), id)
            };
            claims.push((next, claim));
        }
    }

    /// Claims a contested handle, and then renames, moves or deletes its holder, or renames a shared task.
    async fn claim(&self, id: u32, rng: &mut Rng) {
        let [first, second] = [(); 2].map(|()| Some(format!("{}-{}", id / ROUND, rng.u8(..12))));
        let own = Task { handle: first, ..task(id) };
        let stored = async |project| self.truth.get(Task::key(project, id)).consistent().await.unwrap();
        let said = self.said(&self.work.create(&own).await, &[NotUnique]);
        said.verify(stored("p").await.is_some(), id);

        let (next, key, handle) = (self.next(), own.to_key(), Task::fields().handle);
        match rng.u8(..4) {
            _ if said != Said::Applied => {
                let rename = self.work.update(Task::key("shared", id / ROUND)).set(handle, second);
                self.said(&rename.exactly_once().await, &[NotUnique]);
            }
            0 => {
                let said = self.said(&self.work.update(key).set(handle, second).exactly_once().await, &[NotUnique]);
                said.verify(stored("p").await.unwrap().version == 2, next);
            }
            1 => {
                let said = self.said(&self.work.modify(key, |task| task.project = "moved".into()).await, &[]);
                said.verify(stored("p").await.is_none(), next);
                said.verify(stored("moved").await.is_some(), next);
            }
            _ => self.said(&self.work.delete(key).await, &[]).verify(stored("p").await.is_none(), next),
        }
    }

    async fn work(self: Arc<Self>, mut rng: Rng) -> Vec<(u32, Claim)> {
        let mut claims = Vec::new();
        while let Some(id) = Some(self.next()).filter(|&id| id < self.operations) {
            match rng.u8(..3) {
                0 => claims.push((id, self.increment(id, &mut rng).await)),
                1 => self.buy(id, &mut rng, &mut claims).await,
                _ => self.claim(id, &mut rng).await,
            }
        }
        claims
    }
}

/// The cart lines by the operation that made them, once the stock is seen to be conserved.
async fn verified_lines(shop: &Db<Retail>) -> HashMap<u32, CartItem> {
    let (mut lines, mut sold) = (HashMap::new(), HashMap::<String, u32>::new());
    for line in shop.scan::<CartItem>().consistent().all().await.unwrap() {
        assert_eq!(line.order_id.is_some(), line.status == Status::Purchased, "{line:?}");
        *sold.entry(line.sku.clone()).or_default() += line.order_id.as_ref().map_or(0, |_| line.quantity);
        assert_eq!(lines.insert(line.created_at as u32, line), None, "a line is there twice");
    }
    for product in shop.scan::<Product>().consistent().all().await.unwrap() {
        assert_eq!(product.stock + sold.get(&product.sku).unwrap_or(&0), STOCK, "{product:?}");
    }
    lines
}

async fn verify_markers(work: &Db<Work>) {
    let mut tasks = work.scan::<Task>().consistent().all().await.unwrap();
    tasks.sort_by_key(|task| task.handle.clone());
    assert_eq!(markers(work).await, tasks.iter().filter_map(marker_of).collect::<Vec<_>>());
}

#[tokio::test(flavor = "multi_thread")]
async fn concurrent_faulted_writes_keep_every_invariant_and_report_the_truth() {
    let operations = std::env::var("DYNAMO_STRESS_OPERATIONS").map_or(2_000, |count| count.parse().expect("a number"));
    let (shop, wire) = support::wired::<Retail>().await;
    let work = sibling::<Work, _>(&shop).await;
    wire.stop_recording();
    for round in 0..=operations / ROUND {
        let products = [0, 1].map(|number| Product { sku: sku(round, number), name: "Thing".into(), stock: STOCK });
        shop.batch_put(products).await.unwrap();
        work.transaction()
            .create(&note(round))
            .create(&Task { project: "shared".into(), ..task(round) })
            .await
            .unwrap();
    }
    let ambiguous = Arc::new(AtomicU32::new(0));
    let (mut rng, counter) = (Rng::with_seed(0), ambiguous.clone());
    wire.script(move |sent| fault(&mut rng, sent, &counter));
    let run =
        Arc::new(Run { truth: rival(&work, &wire), shop, work, operations, started: 0.into(), unknown: 0.into() });
    let mut claims = Vec::new();
    for task in Vec::from_iter((1..=16).map(|seed| tokio::spawn(run.clone().work(Rng::with_seed(seed))))) {
        claims.extend(task.await.unwrap());
    }
    wire.next([]);

    verify_markers(&run.work).await;
    let lines = verified_lines(&run.shop).await;
    let mut counted = HashMap::<u32, u32>::new();
    for counter in run.work.scan::<Note>().consistent().all().await.unwrap() {
        assert_eq!(counter.count as usize, counter.log.len());
        counter.log.into_iter().for_each(|id| *counted.entry(id).or_default() += 1);
    }
    assert!(counted.values().all(|&times| times == 1), "an increment counted twice");
    let orders: HashSet<u32> = lines.values().filter_map(|line| line.order_id.as_ref()?.parse().ok()).collect();
    for (id, claim) in claims {
        match claim {
            Claim::Increment(said) => said.verify(counted.contains_key(&id), id),
            Claim::Line(said) => said.verify(lines.contains_key(&id), id),
            Claim::Saved(said, line) => said.verify(lines[&line].status == Status::Saved, id),
            // Another task's checkout may have emptied the cart first.
            Claim::Order(Said::Applied, line) => assert_eq!(lines[&line].status, Status::Purchased, "operation {id}"),
            Claim::Order(said, _) => said.verify(orders.contains(&id), id),
        }
    }
    let (unknown, ambiguous) = (run.unknown.load(Relaxed), ambiguous.load(Relaxed));
    let (increments, orders) = (counted.len(), orders.len());
    println!(
        "{operations} operations: {increments} increments, {orders} orders, {ambiguous} ambiguous faults, {unknown} unknown outcomes"
    );
    assert!(0 < unknown && unknown <= ambiguous && increments > 0 && orders > 0);
}
