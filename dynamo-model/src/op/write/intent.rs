//! What a caller wants done to one item.

use std::sync::Arc;
use std::time::SystemTime;

use aws_sdk_dynamodb::types::AttributeValue;

use super::step::{Effect, Purpose, Step};
use crate::codec::Item;
use crate::error::{Error, Result};
use crate::expr::{Action, Node, Path, Test};
use crate::key::{Integer, ItemKey, Part};
use crate::model::{Encoded, Entity, Locate, Mode, Model, Stamps, encode};
use crate::schema::{Role, limits};
use crate::wire::Connection;

/// An entity of any type.
pub(crate) trait Storable: Sync {
    fn encoded(&self, mode: Mode<'_>) -> Result<Encoded>;
}

impl<E: Entity> Storable for E {
    fn encoded(&self, mode: Mode<'_>) -> Result<Encoded> {
        encode(self, mode)
    }
}

/// Decodes a stored item, changes it and encodes it.
pub(crate) type Rewrite<'a> = Box<dyn FnMut(Item, Mode<'_>) -> Result<Encoded> + Send + 'a>;

/// Gives the steps for the item as it is stored. They must guard on it.
pub(crate) type Planner<'a> = &'a (dyn Fn(&Intent<'_>, Option<&Item>, SystemTime) -> Result<Vec<Step>> + Sync);

pub(crate) enum Kind<'a> {
    Create(&'a dyn Storable),
    Put(&'a dyn Storable),
    Delete,
    Check,
    /// The changes, and for an upsert the entity to start from where there is no item.
    Update(Vec<Action>, Option<&'a dyn Storable>),
    Modify(Rewrite<'a>),
}

/// What is known of the stored item.
pub(crate) enum Seen {
    /// Nothing, and a blind plan may do.
    Nothing,
    /// It must be read.
    Stale,
    /// It is this, or there is none.
    Item(Option<Item>),
}

pub(crate) struct Intent<'a> {
    pub(crate) connection: Arc<Connection>,
    pub(crate) model: &'static Model,
    pub(crate) key: ItemKey,
    pub(crate) kind: Kind<'a>,
    pub(crate) condition: Node,
    /// The version of the entity in hand.
    pub(crate) version: Option<Integer>,
    pub(crate) seen: Seen,
    /// Whether it may change a tree node's parent.
    pub(crate) reparents: bool,
    /// Plans in place of `kind`, for work on items as they are stored, expired ones too.
    pub(crate) planner: Option<Planner<'a>>,
    /// Markers that the item's values name, but that another item holds.
    pub(super) foreign_markers: Vec<ItemKey>,
}

/// The steps that carry out an intent.
pub(super) struct Plan {
    /// The step on the item itself comes first.
    pub(super) steps: Vec<Step>,
    /// The item afterwards, if it is known and was asked for.
    pub(super) new: Option<Item>,
}

impl<'a> Intent<'a> {
    pub(crate) fn new<L: Locate>(connection: Arc<Connection>, target: &L, kind: Kind<'a>) -> Result<Self> {
        let model = L::Entity::model();
        let version = match model.field_with(Role::Version).filter(|_| L::IN_HAND).and_then(|field| target.part(field))
        {
            Some(Part::Integer(version)) => Some(version),
            _ => None,
        };
        Ok(Self { version, ..Self::at(connection, model, target.item_key()?, kind) })
    }

    pub(crate) fn at(connection: Arc<Connection>, model: &'static Model, key: ItemKey, kind: Kind<'a>) -> Self {
        Self {
            connection,
            model,
            key,
            kind,
            condition: Node::Always(true),
            version: None,
            seen: Seen::Nothing,
            reparents: false,
            planner: None,
            foreign_markers: Vec::new(),
        }
    }

    /// Names the item in `error`.
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.of(self.model.def.name).at(&self.key)
    }

    pub(crate) fn step(&self, effect: Effect, condition: Node) -> Step {
        Step { key: self.key.clone(), effect, condition, purpose: Purpose::Main }
    }

    /// The stamps of a write at `now` to an item that has `version`.
    pub(super) fn stamps(&self, now: SystemTime, version: Option<Integer>, creates: bool) -> Result<Stamps> {
        let model = self.model;
        let mut stamps = Stamps::new();
        if let Some(field) = model.field_with(Role::Version) {
            let next = version.unwrap_or(0.into()).next().ok_or_else(|| Error::item("there is no next version"))?;
            stamps.push((field, Part::Integer(next)));
        }
        stamps.extend(model.time_stamp(Role::UpdatedAt, now));
        stamps.extend(creates.then(|| model.time_stamp(Role::CreatedAt, now)).flatten());
        Ok(stamps)
    }
}

/// Conditions on an item of the entity.
impl Model {
    pub(super) fn exists(&self) -> Node {
        Node::exists(Path::of(self.table.pk.name))
    }

    pub(super) fn expired(&self, now: SystemTime) -> Node {
        let Some(ttl) = self.kept_ttl else { return Node::Always(false) };
        let now = Connection::second_of(now);
        let [low, high] = [now - limits::TTL_HORIZON_SECONDS, now].map(|second| AttributeValue::N(second.to_string()));
        Node::Test(Path::of(self.kept[ttl]), Test::Between(low, high))
    }

    /// That the item is not another entity's with the same key.
    pub(super) fn typed(&self) -> Node {
        match (self.table.type_attribute, self.def.type_name) {
            (Some(attribute), Some(name)) if self.def.shared_keys => {
                Node::equals(Path::of(attribute), AttributeValue::S(name.into()))
            }
            _ => Node::Always(true),
        }
    }
}
