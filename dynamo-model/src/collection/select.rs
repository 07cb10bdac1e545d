//! Reading some members of a collection, each with its own range, direction and limit.

use std::sync::Arc;

use futures_util::future::{BoxFuture, try_join_all};

use super::member::Tagged;
use super::place::Place;
use super::planner::{Wanted, group};
use super::{Gathered, Member, MemberOf, Members, Pick, SameIndex, SelectionPlan};
use crate::db::Db;
use crate::error::{Error, Result};
use crate::expr::{Consistent, Partition};
use crate::model::{Reader, Table};
use crate::op::read::{Plan, Query};
use crate::wire::{Call, Connection, Request};

/// A read of some members of the collection `C`, from [`Db::select`]. Await it to get `C`'s selection struct.
///
/// Members share a query where no other declared item can lie between them. The other queries run at the same time,
/// so they are not one snapshot.
///
/// # Errors
/// `InvalidItem` for a row that does not decode, or a second item for a member that takes one. `InvalidKey` for a key
/// part that cannot be spelled. `InvalidRequest` if a member is selected twice, or matches another partition.
#[must_use = "a selection does nothing until it is awaited"]
pub struct Select<C: Members> {
    connection: Arc<Connection>,
    place: Place,
    picks: Vec<Pick<C::Table>>,
    /// Whether one query reads every member, whatever lies between them.
    is_whole: bool,
    consistent: bool,
    page_size: Option<usize>,
}

/// One query of a selection.
struct Step<T: Table> {
    /// Positions in [`Select::picks`].
    picks: Vec<usize>,
    plan: Plan,
    readers: Vec<Reader<Tagged<T>>>,
}

impl<T: Table> Step<T> {
    fn query(self, connection: &Arc<Connection>) -> Query<(), (), Tagged<T>> {
        Query::new(connection.clone(), Ok(self.plan), self.readers)
    }
}

impl<T: Table> Db<T> {
    /// Starts a read of some members of a collection; add each by [`with`](Select::with). `partition` is any member's
    /// key condition, with no sort parts.
    pub fn select<C: Members<Table = T>>(
        &self,
        partition: impl Partition<Entity: MemberOf<C>, Slot: SameIndex<C::Slot>>,
    ) -> Select<C> {
        let (connection, place) = (self.connection.clone(), Place::new(partition));
        Select { connection, place, picks: Vec::new(), is_whole: false, consistent: false, page_size: None }
    }
}

impl<C: Members> Clone for Select<C> {
    fn clone(&self) -> Self {
        Self { connection: self.connection.clone(), place: self.place.clone(), picks: self.picks.clone(), ..*self }
    }
}

impl<C: Members> Select<C> {
    /// Selects a member.
    pub fn with<E>(mut self, member: Member<C, E>) -> Self {
        self.picks.push(member.pick);
        self
    }

    /// Selects every member, for one query.
    pub(super) fn whole(self) -> Self {
        Self { picks: C::picks(), is_whole: true, ..self }
    }

    /// Reads the latest writes, at twice the read units.
    pub fn consistent(self) -> Self
    where
        C::Via: Consistent,
    {
        Self { consistent: true, ..self }
    }

    /// Has each request examine at most this many rows. It changes the number of requests, not the results.
    pub fn page_size(self, rows: usize) -> Self {
        Self { page_size: Some(rows), ..self }
    }

    /// The queries that it would make. A member that can have no items is in none.
    ///
    /// # Errors
    /// Whatever can be known without a request.
    pub fn plan(&self) -> Result<SelectionPlan> {
        let names = |step: &Step<C::Table>| step.picks.iter().map(|&pick| self.picks[pick].name).collect();
        Ok(SelectionPlan::new(self.steps()?.iter().map(|step| (names(step), &step.plan))))
    }

    /// The first request that it would send for each query and shard.
    ///
    /// # Errors
    /// Whatever can be known without a request.
    pub fn requests(&self) -> Result<Vec<Request>> {
        let mut requests = Vec::new();
        for step in self.steps()? {
            requests.extend(step.query(&self.connection).requests()?);
        }
        Ok(requests)
    }

    fn steps(&self) -> Result<Vec<Step<C::Table>>> {
        let mut members = Vec::new();
        for (position, pick) in self.picks.iter().enumerate() {
            if self.picks[..position].iter().any(|earlier| earlier.number == pick.number) {
                let message = format!("`{}.{}` is selected twice, but its result has one place", C::NAME, pick.name);
                return Err(Error::request(message));
            }
            let mut reader = (pick.reader)();
            let keys = self.place.keys_of(&mut reader, pick.matching.as_ref())?;
            if !keys.partitions.is_empty() && pick.limit().is_none_or(|(limit, _)| limit > 0) {
                members.push((position, reader, keys));
            }
        }
        let wanted = members.iter().map(|(position, reader, keys)| {
            let pick = &self.picks[*position];
            let (is_limited, is_narrowed) = (pick.limit().is_some(), pick.matching.is_some());
            Wanted { model: reader.model, keys, is_limited, is_narrowed }
        });
        let groups = match self.is_whole {
            true => vec![(0..members.len()).collect()],
            false => group::<C::Table>(&self.place, &Vec::from_iter(wanted)),
        };
        let step = |group: Vec<usize>| {
            let members = Vec::from_iter(group.into_iter().map(|member| &members[member]));
            let mut plan = self.place.plan::<C>(members.iter().map(|(.., keys)| keys));
            (plan.consistent, plan.page_size) = (self.consistent, self.page_size);
            if let Some((limit, descending)) = members.first().and_then(|(pick, ..)| self.picks[*pick].limit()) {
                (plan.limit, plan.descending) = (Some(limit), descending);
            }
            let (picks, readers) = members.into_iter().map(|(pick, reader, _)| (*pick, reader.clone())).unzip();
            Step { picks, plan, readers }
        };
        Ok(groups.into_iter().map(step).collect())
    }

    async fn gather(&self, call: &Call) -> Result<Gathered<C::Table>> {
        let pagers = self.steps()?.into_iter().map(|step| step.query(&self.connection).pager(call));
        let pagers = pagers.collect::<Result<Vec<_>>>()?;
        let replies = try_join_all(pagers.into_iter().map(|pager| pager.all(call))).await?;

        let mut members = Vec::from_iter(C::picks().iter().map(|_| None));
        self.picks.iter().for_each(|pick| members[pick.number] = Some(Vec::new()));
        for (number, item) in replies.into_iter().flatten() {
            members[number].get_or_insert_default().push(item);
        }
        // Only a limited member is read backwards, so that the others can share a query whatever their direction.
        for pick in &self.picks {
            if pick.descending != pick.limit().is_some_and(|(_, backwards)| backwards) {
                members[pick.number].iter_mut().for_each(|items| items.reverse());
            }
        }
        Ok(Gathered { members })
    }

    /// Makes the queries under one span, and has `finish` take their rows.
    pub(super) fn run<V: 'static>(
        self,
        operation: &'static str,
        finish: fn(&mut Gathered<C::Table>) -> Result<V>,
    ) -> BoxFuture<'static, Result<V>> {
        Box::pin(async move {
            let call = Call::new(self.connection.clone(), operation, None);
            let mut rows = self.gather(&call).await.map_err(|error| call.fail(error))?;
            finish(&mut rows).map_err(|error| call.fail(self.place.label().iter().fold(error, Error::at)))
        })
    }
}

impl<C: Members> IntoFuture for Select<C> {
    type Output = Result<C::Selection>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        self.run("select", C::selection)
    }
}
