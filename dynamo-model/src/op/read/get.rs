//! Reading one item.

use std::marker::PhantomData;
use std::sync::Arc;

use aws_sdk_dynamodb::operation::get_item::GetItemInput;
use futures_util::future::BoxFuture;

use crate::codec::{Item, JsonSource};
use crate::db::Db;
use crate::error::{Error, Result};
use crate::expr::Placeholders;
use crate::key::ItemKey;
use crate::model::{Entity, Locate, Model, Outcome, Reader, RowReader, Table};
use crate::wire::{Call, Connection, Reply, Request};

/// A read of one item, from [`Db::get`]. Await it to get an `Option<V>`.
///
/// # Errors
/// `InvalidKey` for a key that cannot be spelled; `InvalidItem` if the item does not decode.
#[must_use = "a read does nothing until it is awaited"]
pub struct Get<E, V = E> {
    pub(super) connection: Arc<Connection>,
    pub(super) key: Result<ItemKey>,
    pub(crate) reader: Reader<V>,
    /// The attributes to ask for, if not all.
    pub(crate) projection: Option<Vec<&'static str>>,
    consistent: bool,
    entity: PhantomData<fn() -> E>,
}

impl<T: Table> Db<T> {
    /// Reads one item: `None` if there is none, or it has expired.
    #[doc = example!(r#"let order: Option<Order> = db.get(Order::key("ada", 7)).await?;"#)]
    pub fn get<L: Locate<Entity: Entity<Table = T>>>(&self, key: L) -> Get<L::Entity> {
        let (connection, reader) = (self.connection.clone(), Reader::of::<L::Entity>());
        Get { connection, key: key.item_key(), reader, projection: None, consistent: false, entity: PhantomData }
    }
}

impl<E: Entity, V> Get<E, V> {
    /// The same item, read by `reader`, which needs only these attributes.
    pub(crate) fn read_as<W>(self, reader: Reader<W>, projection: Option<Vec<&'static str>>) -> Get<E, W> {
        let Self { connection, key, consistent, entity, .. } = self;
        Get { connection, key, reader, projection, consistent, entity }
    }

    /// Reads the latest write, at twice the read units.
    pub fn consistent(mut self) -> Self {
        self.consistent = true;
        self
    }

    /// The request that it would send.
    ///
    /// # Errors
    /// `InvalidKey` for a key that cannot be spelled.
    pub fn request(&self) -> Result<Request> {
        let key = self.key.as_ref().map_err(Error::clone)?;
        get_request(&self.connection.table, E::model(), key, self.consistent, self.projection.as_deref())
    }
}

impl<E: Entity, V: Send + 'static> IntoFuture for Get<E, V> {
    type Output = Result<Option<V>>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let request = self.request();
        Box::pin(async move {
            let call = Call::new(self.connection, "get", Some(E::DEF.name));
            let fail = |error| call.fail(self.key.iter().fold(error, Error::at));
            let reply = call.read(request.map_err(fail)?).await.map_err(fail)?;
            decode_member(&call, &reply, "Item", self.reader, Some(call.connection.second())).map_err(fail)
        })
    }
}

pub(crate) fn get_request(
    table: &str,
    model: &Model,
    key: &ItemKey,
    consistent: bool,
    projection: Option<&[&'static str]>,
) -> Result<Request> {
    let mut placeholders = Placeholders::default();
    let input = GetItemInput::builder()
        .table_name(table)
        .set_key(Some(key.to_item(model.table)))
        .set_consistent_read(consistent.then_some(true))
        .set_projection_expression(projection.map(|attributes| placeholders.projection(attributes)).transpose()?)
        .set_expression_attribute_names(placeholders.finish().0);
    Ok(Request::GetItem(input.build()?))
}

/// Sends a `GetItem`, and gives the item as it is stored.
pub(crate) async fn read_item(call: &Call, request: Request) -> Result<Option<Item>> {
    let mut item = None;
    call.walk(&call.read(request).await?, |name, json| {
        if name == "Item" {
            item = Some(json.item()?).filter(|item| !item.is_empty());
        }
        Ok(name == "Item")
    })?;
    Ok(item)
}

/// Decodes the item that `json` is at. An empty object is no item.
pub(super) fn decode<V>(json: &mut JsonSource<'_>, reader: &Reader<V>, now: Option<i64>) -> Result<Option<V>> {
    if json.take_empty_object() {
        return Ok(None);
    }
    match RowReader::new(std::slice::from_ref(reader), now).read(json)? {
        Outcome::Found(value, _) => Ok(Some(value)),
        Outcome::Skipped => Ok(None),
        Outcome::Invalid(error) => Err(error),
    }
}

/// Decodes the item that is the member `name` of a reply.
pub(crate) fn decode_member<V>(
    call: &Call,
    reply: &Reply,
    name: &str,
    reader: Reader<V>,
    now: Option<i64>,
) -> Result<Option<V>> {
    let mut value = None;
    call.walk(reply, |member, json| {
        if member == name {
            value = decode(json, &reader, now)?;
        }
        Ok(member == name)
    })?;
    Ok(value)
}
