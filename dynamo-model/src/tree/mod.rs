//! Entities that name their parent.

mod ancestors;
mod descendants;
mod reparent;

pub use descendants::Descendants;

use crate::db::Db;
use crate::error::Result;
use crate::expr::{KeyCondition, KeyQuery, Via};
use crate::key::Part;
use crate::model::{Entity, EntityKey, KeyParts, Locate, Table};
use crate::op::read::Query;
use crate::schema::rules;

/// An entity whose items form trees, declared with `#[dynamo(tree(id = .., parent = .., index = ..))]`.
///
/// A node's parent is the item whose primary key is the node's own, with `parent` in the place of `id`. Read a tree
/// with [`Db::children`], [`Db::descendants`], [`Db::ancestors`] and [`Db::path_to_root`], and move a node with
/// [`Db::reparent`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree",
    note = "add `#[dynamo(tree(id = .., parent = .., index = ..))]` to it"
)]
pub trait Tree: Entity {
    #[doc(hidden)]
    const TREE: TreeDef;

    /// Whether it has no parent.
    fn is_root(&self) -> bool {
        self.part(Self::TREE.parent).is_none()
    }
}

/// What `tree(..)` says.
#[derive(Debug, Clone, Copy)]
pub struct TreeDef {
    /// The position of the field that a child names.
    pub id: usize,
    /// The position of the field in which it names it.
    pub parent: usize,
    /// The position of the entity's index whose partitions are siblings.
    pub index: usize,
}

/// The parts of a node's primary key, each with its field.
fn primary_parts<L: Locate>(node: &L) -> impl Iterator<Item = (usize, Part<'_>)> {
    L::Entity::model().primary_fields.iter().filter_map(|&field| Some((field, node.part(field)?)))
}

/// The key that is `node`'s but for its id.
fn key_with_id<L: Locate<Entity: Tree>>(node: &L, id: Option<Part<'_>>) -> Result<<L::Entity as Entity>::Key> {
    let field = L::Entity::TREE.id;
    let others = primary_parts(node).filter(|(other, _)| *other != field);
    EntityKey::from_parts(&KeyParts(others.chain(id.as_ref().map(|id| (field, id.borrowed()))).collect()))
}

fn key_of<L: Locate<Entity: Tree>>(node: &L) -> Result<<L::Entity as Entity>::Key> {
    key_with_id(node, node.part(L::Entity::TREE.id))
}

/// The partition of the tree's index that holds a node's children.
struct ChildrenOf<L>(L);

impl<L: Locate<Entity: Tree>> KeyQuery for ChildrenOf<L> {
    type Entity = L::Entity;
    type Via = Via<true, { rules::WHOLE }>;
    type Slot = ();

    fn into_condition(self) -> KeyCondition {
        let TreeDef { id, parent, index } = L::Entity::TREE;
        primary_parts(&self.0).fold(KeyCondition::on(Some(index)), |keys, (field, part)| {
            keys.is(if field == id { parent } else { field }, part)
        })
    }
}

impl<T: Table> Db<T> {
    /// Queries the tree's index for the children of a node, in the index's order. If the index does not hold every
    /// attribute, the query [hydrates](Query::hydrate).
    ///
    /// The node itself is not read, and need not exist. Like any GSI, the index can lag behind a write.
    pub fn children<L: Locate<Entity: Tree<Table = T>>>(
        &self,
        node: L,
    ) -> Query<L::Entity, Via<true, { rules::WHOLE }>> {
        let query = self.query(ChildrenOf(node));
        match const { rules::reach(T::DEF, L::Entity::DEF, L::Entity::TREE.index) } {
            rules::WHOLE => query,
            _ => query.hydrate(),
        }
    }
}
