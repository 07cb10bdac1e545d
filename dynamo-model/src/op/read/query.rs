//! The builder of a query or scan.

use std::marker::PhantomData;
use std::sync::Arc;

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};

use super::{Cursor, CursorArg, Judge, Pager, Plan, Source};
use crate::db::Db;
use crate::error::{Error, Result};
use crate::expr::{Condition, Consistent, Filter, Holds, Judged, KeyQuery, Node, Via};
use crate::model::{Entity, Model, Reader, Table};
use crate::schema::{Projected, rules};
use crate::wire::{Call, Connection, Request};

/// A query or scan for rows of `E`, through the index that `I` describes, each read as a `V`.
///
/// Finish it with [`all`](Self::all), [`first`](Self::first), [`count`](Self::count), [`stream`](Self::stream) or
/// [`page`](Self::page). Rows of other entities and expired items are left out.
///
/// # Errors
/// `InvalidItem`, naming the key, for a row that should be a result but does not decode. `InvalidKey` for a key part
/// that cannot be spelled, and `InvalidCursor`.
#[must_use = "a query does nothing until you await its `.all()`, `.first()`, `.count()` or `.page()`, or poll its `.stream()`"]
pub struct Query<E, I, V = E> {
    connection: Arc<Connection>,
    pub(crate) plan: Result<Plan>,
    readers: Vec<Reader<V>>,
    filter: Option<(&'static Model, Node)>,
    after: Option<Cursor>,
    marker: PhantomData<fn() -> (E, I)>,
}

/// Some results, and where they left off.
#[derive(Debug, Clone, PartialEq)]
pub struct Page<V> {
    /// The results, in order.
    pub items: Vec<V>,
    /// Where to go on; `None` at the end. The page after a cursor may be empty.
    pub next: Option<Cursor>,
}

impl<E, I, V> Clone for Query<E, I, V> {
    fn clone(&self) -> Self {
        let Self { connection, plan, readers, filter, after, marker } = self;
        Self {
            connection: connection.clone(),
            plan: plan.clone(),
            readers: readers.clone(),
            filter: filter.clone(),
            after: after.clone(),
            marker: *marker,
        }
    }
}

impl<T: Table> Db<T> {
    /// Reads the items that meet a key condition, in the order of their stored keys.
    #[doc = example!(
        r#"let recent = db.query(Order::primary("ada").id_in(100..)).descending().limit(20);"#
        "let first = recent.clone().page().await?;"
        "if let Some(cursor) = first.next {"
        "    let second = recent.after(cursor).page().await?;"
        "}"
    )]
    pub fn query<K: KeyQuery<Entity: Entity<Table = T>>>(&self, keys: K) -> Query<K::Entity, K::Via> {
        let keys = keys.into_condition();
        let mut reader = Reader::of::<K::Entity>();
        reader.tests = keys.client_tests();
        Query::new(
            self.connection.clone(),
            keys.plan(K::Entity::model()).map(|keys| Plan::new(T::DEF, Source::Query(keys))),
            vec![reader],
        )
    }
}

impl<E, I, V: Send + 'static> Query<E, I, V> {
    pub(crate) fn new(connection: Arc<Connection>, plan: Result<Plan>, readers: Vec<Reader<V>>) -> Self {
        Self { connection, plan, readers, filter: None, after: None, marker: PhantomData }
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut Plan) -> Result<()>) -> Self {
        self.plan = self.plan.and_then(|mut plan| change(&mut plan).map(|()| plan));
        self
    }

    pub(super) fn setting(self, change: impl FnOnce(&mut Plan)) -> Self {
        self.with(|plan| {
            change(plan);
            Ok(())
        })
    }

    /// The same rows, each read by `reader`, which needs only these attributes.
    pub(crate) fn read_as<J, W: Send + 'static>(
        self,
        mut reader: Reader<W>,
        attributes: Option<Vec<&'static str>>,
    ) -> Query<E, J, W> {
        reader.tests = self.readers.into_iter().flat_map(|reader| reader.tests).collect();
        let query = Query {
            connection: self.connection,
            plan: self.plan,
            readers: vec![reader],
            filter: self.filter,
            after: self.after,
            marker: PhantomData,
        };
        query.setting(|plan| plan.projection = attributes)
    }

    /// Gives at most this many results. Rows that are filtered out do not count.
    pub fn limit(self, results: usize) -> Self {
        self.setting(|plan| plan.limit = Some(results))
    }

    /// Has each request examine at most this many rows. It changes the number of requests, not the results.
    pub fn page_size(self, rows: usize) -> Self {
        self.setting(|plan| plan.page_size = Some(rows))
    }

    /// Reads at most this many shards or segments at once; 16 unless told otherwise.
    pub fn concurrency(self, requests: usize) -> Self {
        self.setting(|plan| plan.concurrency = requests.max(1))
    }

    /// Goes on after the [`Page::next`] of the same query; `None` starts at the beginning. Only the limit, the page
    /// size, the consistency and what the rows are read as may differ.
    pub fn after(mut self, cursor: impl CursorArg) -> Self {
        self.after = cursor.into();
        self
    }

    /// Reads the latest writes, at twice the read units.
    pub fn consistent(self) -> Self
    where
        I: Consistent,
    {
        self.setting(|plan| plan.consistent = true)
    }

    /// Settles who judges the filter, and which attributes are asked for.
    fn prepare(
        plan: Result<Plan>,
        readers: Vec<Reader<V>>,
        filter: Option<(&'static Model, Node)>,
    ) -> Result<(Plan, Judge<V>)> {
        let mut plan = plan?;
        let mut judge = Judge { readers, filter: None };
        if let Some((model, exact)) = filter {
            let mut filter = Filter::new(exact, model, &plan.queried_keys(), |attribute| plan.holds(attribute));
            match filter.exact.attributes().into_iter().find(|attribute| !plan.holds(attribute)) {
                Some(attribute) if !plan.hydrates => {
                    return Err(Error::request("the index does not hold it, so a filter on it needs `.hydrate()`")
                        .within(attribute));
                }
                Some(_) => {}
                None => plan.filter = std::mem::replace(&mut plan.filter, Node::Always(true)) & filter.server.clone(),
            }
            filter.judged = match filter.judged {
                // An item that is fetched later may have changed.
                _ if plan.hydrates => Judged::Always,
                Judged::Never => Judged::Never,
                _ if plan.index().is_some_and(|index| index.projected != Projected::All) => Judged::Sifted,
                // A projection does not decode every field, so it cannot tell what is irregular.
                _ if plan.projection.is_some() => Judged::Always,
                judged => judged,
            };
            plan.projection = plan.projection.take().filter(|_| filter.judged == Judged::Never);
            judge.filter = Some((model, filter));
        }
        if let Some(mut attributes) = plan.projection.take() {
            attributes.extend(judge.readers.iter().flat_map(|reader| &reader.model.kept));
            attributes.retain(|attribute| plan.holds(attribute));
            attributes.sort_unstable();
            attributes.dedup();
            plan.projection = Some(attributes);
        }
        Ok((plan, judge))
    }

    fn start(self) -> (Call, Result<Pager<V>>) {
        let operation = if matches!(self.plan, Ok(Plan { rows: Source::Scan(..), .. })) { "scan" } else { "query" };
        let entity = if let [only] = &self.readers[..] { Some(only.model.def.name) } else { None };
        let call = Call::new(self.connection.clone(), operation, entity);
        let pager = self.pager(&call);
        (call, pager)
    }

    /// Its rows, for a call that may make other queries too.
    pub(crate) fn pager(self, call: &Call) -> Result<Pager<V>> {
        let (plan, judge) = Self::prepare(self.plan, self.readers, self.filter)?;
        Pager::new(call, plan, judge, self.after.as_ref())
    }

    /// The first request that it would send for each shard or segment, from the beginning. There is none if no row
    /// can match.
    ///
    /// # Errors
    /// Whatever can be known without a request.
    pub fn requests(&self) -> Result<Vec<Request>> {
        let (plan, _) = Self::prepare(self.plan.clone(), self.readers.clone(), self.filter.clone())?;
        (0..plan.lanes()).map(|lane| plan.request(&self.connection.table, lane, None, plan.limit, 0)).collect()
    }

    /// Every result, from as many requests as it takes.
    pub async fn all(self) -> Result<Vec<V>>
    where
        I: Holds,
    {
        let (call, pager) = self.start();
        async { pager?.all(&call).await }.await.map_err(|error| call.fail(error))
    }

    /// The first result.
    pub async fn first(self) -> Result<Option<V>>
    where
        I: Holds,
    {
        Ok(self.setting(|plan| plan.limit = Some(plan.limit.unwrap_or(1).min(1))).all().await?.pop())
    }

    /// The number of results. It reads them all, and costs the same read units as [`all`](Self::all).
    pub async fn count(self) -> Result<usize>
    where
        I: Holds,
    {
        futures_util::TryStreamExt::try_fold(self.stream(), 0, async |count, _| Ok(count + 1)).await
    }

    /// The next results: as many as the [`limit`](Self::limit), or without one, those of the next request that has
    /// any.
    ///
    /// A page ends early before a row that does not decode. The page after it is that row's error, whose
    /// [`cursor`](Error::cursor) goes past it.
    pub async fn page(self) -> Result<Page<V>>
    where
        I: Holds,
    {
        let (call, pager) = self.start();
        async { pager?.page(&call).await }.await.map_err(|error| call.fail(error))
    }

    /// The results one by one, holding one page of each shard or segment. It goes on after a row that does not
    /// decode, and ends after a request that fails.
    pub fn stream(self) -> BoxStream<'static, Result<V>>
    where
        I: Holds,
    {
        let (call, pager) = self.start();
        match pager {
            Err(error) => stream::iter([Err(call.fail(error))]).boxed(),
            Ok(pager) => stream::unfold(Box::new((call, pager)), |mut state| async move {
                let row = state.1.next(&state.0).await?.map_err(|error| state.0.fail(error));
                Some((row, state))
            })
            .fuse()
            .boxed(),
        }
    }
}

impl<E: Entity, I, V: Send + 'static> Query<E, I, V> {
    /// Keeps the items that meet `condition`. The others are still read and paid for. Several filters must all hold.
    #[doc = example!(r#"let query = db.query(Order::primary("ada")).filter(f.cents.gt(500) & !f.note.exists());"#)]
    pub fn filter(mut self, condition: Condition<E>) -> Self {
        match condition.node {
            Ok(node) => {
                self.filter = Some((E::model(), self.filter.map_or(Node::Always(true), |(_, filter)| filter) & node))
            }
            Err(error) => self.plan = Err(error),
        }
        self
    }
}

impl<E, const GLOBAL: bool, const REACH: usize, V: Send + 'static> Query<E, Via<GLOBAL, REACH>, V> {
    /// Goes from the last key to the first.
    pub fn descending(self) -> Self {
        self.setting(|plan| plan.descending = true)
    }
}

impl<E: Entity, const GLOBAL: bool, const REACH: usize> Query<E, Via<GLOBAL, REACH>> {
    /// Gives only the primary key of each item, which every index holds.
    pub fn keys(self) -> Query<E, Via<GLOBAL, { rules::WHOLE }>, E::Key> {
        self.read_as(Reader::keys(), Some(Vec::new()))
    }

    /// Fetches the whole item of each row of the index from the table, in the index's order. An item that has since
    /// gone, or no longer meets the query, is left out.
    pub fn hydrate(self) -> Query<E, Via<GLOBAL, { rules::WHOLE }>> {
        self.read_as(Reader::of::<E>(), None).setting(|plan| plan.hydrates = true)
    }
}
