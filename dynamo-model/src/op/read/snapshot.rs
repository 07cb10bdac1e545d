//! Reading several items as they are at one moment.

use std::collections::HashSet;
use std::sync::Arc;

use aws_sdk_dynamodb::operation::transact_get_items::TransactGetItemsInput;
use aws_sdk_dynamodb::types::{self, TransactGetItem};
use futures_util::future::BoxFuture;

use super::Get;
use super::get::decode;
use crate::codec::{JsonSource, Source};
use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::key::ItemKey;
use crate::model::{Entity, Table};
use crate::op::reasons::Reasons;
use crate::schema::limits;
use crate::wire::{Backoff, Call, Cancellation, Connection, Failure, Refusal, Request, Resend};

/// One read of a transaction.
pub struct Wanted {
    connection: Arc<Connection>,
    key: Result<ItemKey>,
    request: Result<Request>,
}

/// The items of a reply, in order; `None` where there is none.
type Found<'a, 'de> = &'a mut dyn Iterator<Item = Option<JsonSource<'de>>>;

/// The reads of a transaction: a [`Get`], or a tuple or `Vec` of these, which gives a tuple or `Vec` of results.
pub trait Gets: Send + 'static {
    /// What they give.
    type Output;

    #[doc(hidden)]
    fn list(&self, wanted: &mut Vec<Wanted>);
    #[doc(hidden)]
    fn decode(self, found: Found<'_, '_>, now: i64) -> Result<Self::Output>;
}

impl<E: Entity, V: 'static> Gets for Get<E, V> {
    type Output = Option<V>;

    fn list(&self, wanted: &mut Vec<Wanted>) {
        wanted.push(Wanted { connection: self.connection.clone(), key: self.key.clone(), request: self.request() });
    }

    fn decode(self, found: Found<'_, '_>, now: i64) -> Result<Option<V>> {
        let item = found
            .next()
            .ok_or_else(|| Error::new(ErrorKind::Service, "the reply has fewer items than were asked for"))?;
        item.map_or(Ok(None), |mut json| decode(&mut json, &self.reader, Some(now)))
    }
}

impl<G: Gets> Gets for Vec<G> {
    type Output = Vec<G::Output>;

    fn list(&self, wanted: &mut Vec<Wanted>) {
        self.iter().for_each(|get| get.list(wanted));
    }

    fn decode(self, found: Found<'_, '_>, now: i64) -> Result<Self::Output> {
        self.into_iter().map(|get| get.decode(found, now)).collect()
    }
}

macro_rules! tuples {
    ($(($($get:ident $position:tt),*))*) => {$(
        impl<$($get: Gets),*> Gets for ($($get,)*) {
            type Output = ($($get::Output,)*);

            fn list(&self, wanted: &mut Vec<Wanted>) {
                $(self.$position.list(wanted);)*
            }

            fn decode(self, found: Found<'_, '_>, now: i64) -> Result<Self::Output> {
                Ok(($(self.$position.decode(found, now)?,)*))
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

/// Reads that see one moment, from [`Db::read_transaction`]. Await it.
///
/// # Errors
/// `InvalidRequest`, before anything is sent, for more than 100 reads or two of one item.
#[must_use = "a read does nothing until it is awaited"]
pub struct ReadTransaction<G> {
    connection: Arc<Connection>,
    gets: G,
}

impl<T: Table> Db<T> {
    /// Reads items of any entities as they are at one moment: `db.read_transaction((db.get(a), db.get(b)))`. A read
    /// of another table comes from [`Db::table`].
    pub fn read_transaction<G: Gets>(&self, gets: G) -> ReadTransaction<G> {
        ReadTransaction { connection: self.connection.clone(), gets }
    }
}

impl<G: Gets> ReadTransaction<G> {
    /// The request that it would send; `None` if it has no reads.
    ///
    /// # Errors
    /// Whatever can be known without a request.
    pub fn request(&self) -> Result<Option<Request>> {
        let mut wanted = Vec::new();
        self.gets.list(&mut wanted);
        if wanted.len() > limits::TRANSACTION_ACTIONS {
            return Err(Error::request(format!("the transaction has {} reads, and DynamoDB allows 100", wanted.len())));
        }
        let (mut keys, mut reads) = (HashSet::new(), Vec::new());
        for Wanted { connection, key, request } in wanted {
            self.connection.check_same_client(&connection)?;
            if let Some((_, key)) = keys.replace((connection.table.clone(), key?)) {
                return Err(Error::request("the transaction reads this item twice").at(key));
            }
            if let Request::GetItem(input) = request? {
                let get = types::Get::builder().set_table_name(input.table_name).set_key(input.key);
                let get = get
                    .set_projection_expression(input.projection_expression)
                    .set_expression_attribute_names(input.expression_attribute_names);
                reads.push(TransactGetItem::builder().get(get.build()?).build());
            }
        }
        if reads.is_empty() {
            return Ok(None);
        }
        Ok(Some(Request::TransactGetItems(TransactGetItemsInput::builder().set_transact_items(Some(reads)).build()?)))
    }

    async fn run(self, call: &Call) -> Result<G::Output> {
        let mut backoff = Backoff::new(&call.connection);
        let reply = loop {
            let Some(request) = self.request()? else { return self.gets.decode(&mut std::iter::empty(), 0) };
            match call.send(request, Resend::Read).await {
                Ok(reply) => break reply,
                Err(failure) => match failure.passing() {
                    Some(_) if backoff.wait().await => {}
                    _ => return Err(explained(failure)),
                },
            }
        };
        let mut found = Vec::new();
        call.walk(&reply, |name, json| {
            if name != "Responses" {
                return Ok(false);
            }
            json.elements(|json| {
                let mut item = None;
                match json.peek() {
                    Some(b'n') => json.skip()?,
                    _ => json.members(|name, json| {
                        item = item.or((name == "Item").then_some(*json));
                        json.skip()
                    })?,
                }
                found.push(item);
                Ok(())
            })
            .map(|()| true)
        })?;
        self.gets.decode(&mut found.into_iter(), call.connection.second())
    }
}

/// The error of the first read that was cancelled, with the reasons of all.
fn explained(failure: Failure) -> Error {
    let Refusal::Cancelled(cancellations) = failure.refusal else { return failure.error };
    let reasons = cancellations.into_iter().map(|cancellation| match cancellation {
        Cancellation::None | Cancellation::Condition(_) => None,
        Cancellation::Passing(kind) => Some(Error::new(kind, "the transaction was cancelled each time it was tried")),
        Cancellation::Invalid(message) => Some(Error::request(message)),
    });
    let refusal = Reasons(reasons.collect()).refuse().err();
    refusal.map(|error| error.with_source_of(&failure.error)).unwrap_or(failure.error)
}

impl<G: Gets> IntoFuture for ReadTransaction<G> {
    type Output = Result<G::Output>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            let call = Call::new(self.connection.clone(), "read_transaction", None);
            self.run(&call).await.map_err(|error| call.fail(error))
        })
    }
}
