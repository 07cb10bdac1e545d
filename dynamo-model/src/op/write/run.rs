//! The loop behind every write: plan, send, learn from a refusal, and plan again.

use std::collections::hash_map::{Entry, HashMap};
use std::mem;
use std::time::SystemTime;

use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsInput;
use aws_sdk_dynamodb::types::ReturnValue;
use futures_util::future::try_join_all;

use super::intent::{Intent, Kind, Plan, Seen};
use super::step::{Effect, Purpose, Step};
use super::token;
use crate::codec::{Item, value};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::Node;
use crate::op::read::{get_request, read_item};
use crate::op::reasons::{Reasons, too_many, twice};
use crate::schema::limits;
use crate::wire::{Backoff, Call, Cancellation, Failure, Refusal, Reply, Request, Resend};

/// Which item a single write gives back.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Returns {
    Nothing,
    Old,
    New,
}

/// The item that a write gives back.
pub(crate) enum Returned {
    Item(Option<Item>),
    /// It is the `Attributes` of this reply, which has not been walked.
    Reply(Reply),
}

pub(crate) struct Run<'a> {
    intents: Vec<Intent<'a>>,
    returns: Returns,
    /// Whether even one step goes as a transaction, whose token lets it be resent.
    tokened: bool,
    reasons: Reasons,
}

/// A request, and for each of its steps the intent that it serves and what its failure means.
struct Attempt {
    request: Request,
    /// `None` for a transaction, which its token governs.
    resend: Option<Resend>,
    steps: Vec<(usize, Purpose)>,
}

#[allow(clippy::large_enum_variant, reason = "it is matched at once, and a box would cost each write an allocation")]
enum Next {
    Read,
    Send(Attempt),
    /// There is nothing to write.
    Done,
}

impl<'a> Run<'a> {
    pub(crate) fn new(intents: Vec<Intent<'a>>, returns: Returns, tokened: bool) -> Self {
        Self { reasons: Reasons(vec![None; intents.len()]), intents, returns, tokened }
    }

    /// The first request that it would send.
    pub(crate) fn first_request(mut self) -> Result<Option<Request>> {
        let Some(now) = self.intents.first().map(|intent| intent.connection.now()) else { return Ok(None) };
        match self.plan(now)?.0 {
            Next::Send(attempt) => Ok(Some(attempt.request)),
            _ => self.stale().next().map(|intent| intent.read_request()).transpose(),
        }
    }

    pub(crate) async fn run(mut self, call: &Call) -> Result<Returned> {
        let mut backoff = Backoff::new(&call.connection);
        let mut refusal = None;
        loop {
            let planned = self.plan(call.connection.now());
            let (next, new) = planned.map_err(|error| refusal.iter().fold(error, Error::with_source_of))?;
            let attempt = match next {
                Next::Read => {
                    self.read(call).await?;
                    continue;
                }
                Next::Done => return Ok(self.returned(new)),
                Next::Send(attempt) => attempt,
            };
            let sent = match attempt.resend {
                Some(resend) => call.send(attempt.request, resend).await,
                None => token::send(call, attempt.request, &mut backoff).await,
            };
            let failure = match sent {
                Ok(reply) if self.is_in_reply(&new) => return Ok(Returned::Reply(reply)),
                Ok(reply) => {
                    // The write is applied, whatever else the reply says.
                    call.walk(&reply, |_, _| Ok(false)).ok();
                    return Ok(self.returned(new));
                }
                Err(failure) => failure,
            };
            let error = failure.error.clone();
            let was_contended = self.learn(failure, &attempt.steps)?;
            if was_contended && !backoff.wait().await {
                let message = "other writers kept changing the item, and nothing was written";
                return Err(self.blame_first(Error::new(ErrorKind::Contention, message).with_source_of(&error)));
            }
            refusal = Some(error);
        }
    }

    fn stale(&mut self) -> impl Iterator<Item = &mut Intent<'a>> {
        self.intents.iter_mut().filter(|intent| matches!(intent.seen, Seen::Stale))
    }

    async fn read(&mut self, call: &Call) -> Result<()> {
        let mut reads = Vec::new();
        for intent in self.stale() {
            let request = intent.read_request()?;
            reads.push(async move {
                intent.seen = Seen::Item(read_item(call, request).await.map_err(|error| intent.blame(error))?);
                Ok::<_, Error>(())
            });
        }
        try_join_all(reads).await.map(drop)
    }

    fn is_in_reply(&self, new: &Option<Item>) -> bool {
        match self.returns {
            Returns::Nothing => false,
            Returns::Old => {
                !matches!(self.intents[0].seen, Seen::Item(_)) && !matches!(self.intents[0].kind, Kind::Create(_))
            }
            Returns::New => new.is_none(),
        }
    }

    fn returned(mut self, new: Option<Item>) -> Returned {
        Returned::Item(match (self.returns, self.intents.pop().map(|intent| intent.seen)) {
            (Returns::Old, Some(Seen::Item(old))) => old,
            (Returns::New, _) => new,
            _ => None,
        })
    }

    /// What to do next, and the item that the first intent will leave.
    fn plan(&mut self, now: SystemTime) -> Result<(Next, Option<Item>)> {
        let (mut steps, mut new) = (Vec::new(), None);
        for (position, intent) in self.intents.iter_mut().enumerate() {
            match intent.plan(now, self.returns, self.tokened) {
                Ok(Some(plan)) => {
                    new = plan.new;
                    steps.extend(plan.steps.into_iter().map(|step| (position, step)));
                }
                Ok(None) => intent.seen = Seen::Stale,
                // What is wrong with the item itself says more than what is wrong with its markers.
                Err(error) => self.reasons.0[position] = Some(intent.blame(error)),
            }
        }
        self.reasons.refuse()?;
        if self.stale().next().is_some() {
            return Ok((Next::Read, None));
        }
        let returns = match self.returns {
            _ if !self.is_in_reply(&new) => None,
            Returns::Old => Some(ReturnValue::AllOld),
            _ => Some(ReturnValue::AllNew),
        };
        let next = match &steps[..] {
            [] => Next::Done,
            // The item was read consistently, and is as it should be.
            [(_, Step { effect: Effect::Check, .. })] if matches!(self.intents[0].seen, Seen::Item(_)) => Next::Done,
            [(_, step)] if !self.tokened => {
                let is_plain = step.condition.constant().is_some() && returns.is_none();
                let (intent, (_, step)) = (&self.intents[0], steps.remove(0));
                let request = step
                    .request(&intent.connection.table, intent.model.table, returns)
                    .map_err(|error| intent.blame(error))?;
                Next::Send(Attempt {
                    request,
                    resend: Some(if is_plain { Resend::Safe } else { Resend::Never }),
                    steps: vec![(0, Purpose::Main)],
                })
            }
            _ => Next::Send(self.transaction(steps)?),
        };
        Ok((next, new))
    }

    fn transaction(&mut self, mut steps: Vec<(usize, Step)>) -> Result<Attempt> {
        // The actions' own items are known to differ.
        if steps.iter().any(|(_, step)| step.purpose != Purpose::Main) {
            self.join_markers(&mut steps)?;
        }
        if steps.len() > limits::TRANSACTION_ACTIONS {
            return Err(too_many(steps.len()));
        }
        let sizes = steps
            .iter()
            .map(|(_, step)| if let Effect::Put(item) = &step.effect { value::size(item).unwrap_or(0) } else { 0 });
        if steps.len() * limits::ITEM_BYTES > limits::TRANSACTION_BYTES
            && sizes.sum::<usize>() > limits::TRANSACTION_BYTES
        {
            return Err(Error::request("the items of the transaction are larger than DynamoDB's 4 MB"));
        }
        let purposes = steps.iter().map(|(position, step)| (*position, step.purpose.clone())).collect();
        let actions = steps.into_iter().map(|(position, step)| {
            let intent = &self.intents[position];
            step.action(&intent.connection.table, intent.model.table).map_err(|error| intent.blame(error))
        });
        let input = TransactWriteItemsInput::builder().set_transact_items(Some(actions.collect::<Result<_>>()?));
        let request = Request::TransactWriteItems(input.client_request_token(token::fresh()).build()?);
        Ok(Attempt { request, resend: None, steps: purposes })
    }

    /// A transaction touches an item once. Where one action releases a marker and another claims it, the claim
    /// takes it over; any other repeat is refused.
    fn join_markers(&mut self, steps: &mut Vec<(usize, Step)>) -> Result<()> {
        let (mut first_at, mut repeats) = (HashMap::new(), Vec::new());
        for (at, (position, step)) in steps.iter().enumerate() {
            match first_at.entry((&self.intents[*position].connection.table, &step.key)) {
                Entry::Vacant(entry) => _ = entry.insert(at),
                Entry::Occupied(entry) => repeats.push((*entry.get(), at)),
            }
        }
        for &(first, second) in &repeats {
            if let (Purpose::Release(_), Purpose::Claim(_)) = (&steps[first].1.purpose, &steps[second].1.purpose) {
                steps.swap(first, second);
            }
            let position = steps[second].0;
            match (&steps[first].1.purpose, &steps[second].1.purpose) {
                (Purpose::Claim(_) | Purpose::Release(_), Purpose::Release(_)) => {
                    let [kept, released] =
                        [first, second].map(|at| mem::replace(&mut steps[at].1.condition, Node::Always(true)));
                    steps[first].1.condition = kept | released;
                }
                (_, &Purpose::Claim(field)) => {
                    self.reasons.0[position] = Some(self.intents[position].not_unique(field))
                }
                _ => {
                    self.reasons.0[position] =
                        Some(twice().of(self.intents[position].model.def.name).at(&steps[second].1.key))
                }
            }
        }
        repeats.iter().rev().for_each(|&(_, second)| drop(steps.remove(second)));
        self.reasons.refuse()
    }

    /// Takes in a refusal. True if it came of another writer, so that the next attempt should wait.
    fn learn(&mut self, mut failure: Failure, steps: &[(usize, Purpose)]) -> Result<bool> {
        let passing = failure.passing();
        let cancellations = match mem::replace(&mut failure.refusal, Refusal::Other) {
            _ if failure.unsure => return Err(self.blame_first(failure.of_write())),
            Refusal::Conflict => return Ok(true),
            Refusal::Condition(item) => vec![Cancellation::Condition(item)],
            Refusal::Cancelled(reasons)
                if reasons.len() == steps.len()
                    && reasons.iter().any(|reason| !matches!(reason, Cancellation::None)) =>
            {
                reasons
            }
            _ => return Err(self.blame_first(failure.error)),
        };
        let mut was_contended = false;
        for (cancellation, (position, purpose)) in cancellations.into_iter().zip(steps) {
            let intent = &mut self.intents[*position];
            let reason = match (cancellation, purpose) {
                (Cancellation::Passing(kind), _) if passing.is_some() => {
                    Error::new(kind, "the transaction was cancelled each time it was tried")
                }
                (Cancellation::None | Cancellation::Passing(_), _) => continue,
                (Cancellation::Invalid(message), _) => Error::request(message),
                (Cancellation::Condition(item), Purpose::Main) => {
                    was_contended |= intent.saw(item);
                    continue;
                }
                // The plan rested on an item that has changed since, so what else it met says nothing.
                (Cancellation::Condition(_), _) if matches!(intent.seen, Seen::Stale) => continue,
                (Cancellation::Condition(_), Purpose::Release(marker)) => {
                    intent.foreign_markers.push(marker.clone());
                    continue;
                }
                (Cancellation::Condition(_), Purpose::Arrival) => {
                    Error::new(ErrorKind::AlreadyExists, "another item has the key that it would move to")
                }
                (Cancellation::Condition(_), Purpose::Claim(field)) => intent.not_unique(*field),
            };
            self.reasons.0[*position].get_or_insert(intent.blame(reason));
        }
        Ok(was_contended)
    }

    fn blame_first(&self, error: Error) -> Error {
        if let [only] = &self.intents[..] { only.blame(error) } else { error }
    }
}

impl Intent<'_> {
    /// `None` if the item must be read first.
    fn plan(&mut self, now: SystemTime, returns: Returns, tokened: bool) -> Result<Option<Plan>> {
        if let Some(planner) = self.planner {
            // With nothing seen it plans for no item, and a refusal returns the one that there is.
            let stored = match &self.seen {
                Seen::Stale => return Ok(None),
                Seen::Nothing => None,
                Seen::Item(stored) => stored.as_ref(),
            };
            return planner(self, stored, now).map(|steps| Some(Plan { steps, new: None }));
        }
        // A transaction returns no items, so one that is wanted must be known beforehand.
        let is_unreturned = match (returns, &self.kind) {
            (Returns::Nothing, _) | (_, Kind::Create(_)) | (Returns::New, Kind::Put(_)) => false,
            _ => tokened,
        };
        match mem::replace(&mut self.seen, Seen::Nothing) {
            Seen::Nothing if !is_unreturned => self.blind(now, returns == Returns::New),
            Seen::Nothing | Seen::Stale => Ok(None),
            Seen::Item(stored) => {
                let plan = self.informed(stored.as_ref(), now);
                self.seen = Seen::Item(stored);
                plan.map(Some)
            }
        }
    }

    /// Takes in the item on which the condition failed. True if it had changed since it was read.
    fn saw(&mut self, item: Option<Item>) -> bool {
        let had_changed = matches!(self.seen, Seen::Item(_));
        // A create fails only on an item, though a server or a mock may not return it.
        let is_bare_create = matches!(self.kind, Kind::Create(_)) && self.condition.constant().is_some();
        let item = item.or_else(|| is_bare_create.then(Item::new));
        // It is read again after the wait, when this one would be old.
        self.seen = if had_changed { Seen::Stale } else { Seen::Item(item) };
        // The writer that changed the item may have claimed these for it.
        self.foreign_markers.clear();
        had_changed
    }

    fn read_request(&self) -> Result<Request> {
        get_request(&self.connection.table, self.model, &self.key, true, None)
    }

    fn not_unique(&self, field: usize) -> Error {
        self.blame(Error::new(ErrorKind::NotUnique, "another item has this value").within(self.model.label(field)))
    }
}
