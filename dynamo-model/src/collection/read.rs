//! Reading every member of a collection in one query: into a struct, or as the rows of an enum.

use futures_util::future::BoxFuture;

use super::place::Place;
use super::{Collection, MemberOf, Members, SameIndex, Select};
use crate::db::Db;
use crate::error::Result;
use crate::expr::{Consistent, KeyQuery, Partition};
use crate::model::{Rows, Table};
use crate::op::read::Query;
use crate::wire::Request;

/// A read of the whole collection `C`, from [`Db::collection`]. Await it to get an `Option<C>`.
///
/// # Errors
/// `NotFound` if the partition holds some members but lacks a required one. `InvalidItem` for a row that does not
/// decode, or a second item for a member that takes one. `InvalidKey` for a key part that cannot be spelled.
#[must_use = "a read does nothing until it is awaited"]
pub struct ReadCollection<C: Members>(Select<C>);

impl<T: Table> Db<T> {
    /// Reads every member of a collection with one query, of as many pages as it takes: `None` if no member has an
    /// item. `partition` is any member's key condition, with no sort parts.
    #[doc = example!(
        "#[derive(Collection)]"
        "struct Account { orders: Vec<Order> }"
        ""
        r#"let account: Option<Account> = db.collection(Order::primary("ada")).await?;"#
    )]
    pub fn collection<C: Members<Table = T>>(
        &self,
        partition: impl Partition<Entity: MemberOf<C>, Slot: SameIndex<C::Slot>>,
    ) -> ReadCollection<C> {
        ReadCollection(self.select::<C>(partition).whole())
    }

    /// Reads the items of an enum's entities from one partition, in the order of their stored keys. `keys` is any
    /// member's key condition.
    ///
    /// Its sort parts apply to every member, by their position in the template. So the members' sort templates must
    /// be alike up to the last of those parts, as `{at}#POST#{id}` and `{at}#LIKE#{id}` are up to `at`. If they are
    /// not, the query fails with `InvalidRequest`.
    pub fn query_all<C: Rows<Table = T> + Collection<Table = T>>(
        &self,
        keys: impl KeyQuery<Entity: MemberOf<C>, Slot: SameIndex<C::Slot>>,
    ) -> Query<C, C::Via> {
        let (place, mut readers) = (Place::new(keys), C::readers());
        let members: Result<Vec<_>> = readers.iter_mut().map(|reader| place.keys_of(reader, None)).collect();
        // A member that no key can match must not claim the rows that the others bring in.
        let mut matches = members.iter().flatten().map(|keys| !keys.partitions.is_empty());
        readers.retain(|_| matches.next().unwrap_or(true));
        Query::new(self.connection.clone(), members.map(|members| place.plan::<C>(&members)), readers)
    }
}

impl<C: Members> Clone for ReadCollection<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Members> ReadCollection<C> {
    /// Reads the latest writes, at twice the read units.
    pub fn consistent(self) -> Self
    where
        C::Via: Consistent,
    {
        Self(self.0.consistent())
    }

    /// Has each request examine at most this many rows. It changes the number of requests, not the result.
    pub fn page_size(self, rows: usize) -> Self {
        Self(self.0.page_size(rows))
    }

    /// The first request that it would send for each shard.
    ///
    /// # Errors
    /// Whatever can be known without a request.
    pub fn requests(&self) -> Result<Vec<Request>> {
        self.0.requests()
    }
}

impl<C: Members> IntoFuture for ReadCollection<C> {
    type Output = Result<Option<C>>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        self.0.run("collection", |rows| {
            let has_items = rows.members.iter().flatten().any(|items| !items.is_empty());
            has_items.then(|| C::whole(rows)).transpose()
        })
    }
}
