//! Moving a node under another parent.
//!
//! The move is one transaction with a check on every link from the new parent to its root. Those links held at the
//! moment of the move and do not pass through the node, so no interleaving of moves can close a cycle.

use super::ancestors::{Level, climb, link_error};
use super::{Tree, key_of, key_with_id};
use crate::codec::Item;
use crate::db::Db;
use crate::error::{ErrorKind, Result};
use crate::expr::{Condition, Node, Path};
use crate::model::{Entity, Locate, Mode, Table};
use crate::op::write::{Kind, Rewrites};
use crate::schema::limits;
use crate::wire::{Backoff, Call};

/// The most ancestors that a moved node can have: each takes an action of the transaction, and the node another.
const MOST_ANCESTORS: usize = limits::TRANSACTION_ACTIONS - 1;

impl<T: Table> Db<T> {
    /// Gives a node another parent, or with `None` makes it a root. Its descendants go with it. Gives the new entity.
    ///
    /// It reads the path from `parent` to the root, and moves the node in one transaction that checks each link of
    /// that path. If one has changed meanwhile, it starts again. A transaction has at most 100 actions, so the node
    /// can end up with at most **99 ancestors**, less one for each `unique` marker that the move rewrites. Its
    /// descendants may lie deeper.
    ///
    /// # Errors
    /// - `Cycle` if `parent` is the node or one of its descendants, or lies under a stored cycle.
    /// - `NotFound`, naming the key, if the node or `parent` does not exist; `InvalidItem` if an ancestor does not.
    /// - `InvalidRequest` if `parent` lies too deep, or its key differs from the node's in more than the id.
    /// - `VersionConflict` if `node` is the entity and out of date; `Contention` if the path keeps changing.
    pub async fn reparent<L: Locate<Entity: Tree<Table = T>>>(
        &self,
        node: L,
        parent: impl Into<Option<<L::Entity as Entity>::Key>>,
    ) -> Result<L::Entity> {
        let (parent, call) = (parent.into(), Call::new(self.connection.clone(), "reparent", Some(L::Entity::DEF.name)));
        let moving = async {
            let mut backoff = Backoff::new(&call.connection);
            loop {
                let path = path_above(&call, &key_of(&node)?, parent.as_ref()).await?;
                if let Some(item) = self.move_under(&node, &path).await? {
                    return L::Entity::from_item(item);
                } else if !backoff.wait().await {
                    let message = "other writers kept moving the new parent or its ancestors, and nothing was written";
                    return Err(link_error(&node, ErrorKind::Contention, message));
                }
            }
        };
        moving.await.map_err(|error| call.fail(error))
    }

    /// Makes the first of `path` the node's parent, and gives the node's new item. `None` if the path has changed.
    async fn move_under<L: Locate<Entity: Tree<Table = T>>>(
        &self,
        node: &L,
        path: &[Level<L::Entity>],
    ) -> Result<Option<Item>> {
        let (model, tree) = (L::Entity::model(), L::Entity::TREE);
        let id = path.first().and_then(|parent| parent.node.part(tree.id)).map(|id| id.into_owned());
        let mut moved = None;
        let rewrite = Kind::Modify(Box::new(|mut item: Item, mode: Mode<'_>| {
            // Only a field whose attribute is absent takes its value from the overrides.
            link_attributes::<L::Entity>().for_each(|name| drop(item.remove(name)));
            let new = (model.reread)(item, vec![(tree.parent, id.clone())], mode)?;
            moved = Some(new.item.clone());
            Ok(new)
        }));
        let write = self.write::<_, Rewrites>("reparent", node, rewrite).with(|intent| {
            intent.reparents = true;
            Ok(())
        });
        let start = self.transaction().with(write);
        let outcome = path.iter().fold(start, |all, level| all.check(level.node.to_key(), unmoved(level))).await;
        let Err(error) = outcome else { return Ok(moved) };
        let mut reasons = error.reasons().iter().flatten();
        match reasons.clone().find(|reason| reason.kind() != ErrorKind::ConditionFailed) {
            Some(reason) => Err(reason.clone().with_source_of(&error)),
            None if reasons.next().is_some() => Ok(None),
            None => Err(error),
        }
    }
}

/// The ancestors that `node` would have under `parent`, if it may go there.
async fn path_above<E: Tree>(call: &Call, node: &E::Key, parent: Option<&E::Key>) -> Result<Vec<Level<E>>> {
    let Some(parent) = parent else { return Ok(Vec::new()) };
    let refuse = |kind, message: &str| Err(link_error(node, kind, message));
    if key_with_id(node, parent.part(E::TREE.id))? != *parent {
        return refuse(ErrorKind::InvalidRequest, "a node and its parent share every part of the key but the id");
    }
    let path = climb(call, parent, |above: &E, below| below == MOST_ANCESTORS || above.to_key() == *node).await?;
    if path.last().is_some_and(|top| top.node.to_key() == *node) {
        refuse(ErrorKind::Cycle, "the new parent is the node itself or one of its descendants")
    } else if path.len() > MOST_ANCESTORS {
        let message = format!("it would have more than the {MOST_ANCESTORS} ancestors that one transaction can check");
        refuse(ErrorKind::InvalidRequest, &message)
    } else {
        Ok(path)
    }
}

/// The attribute of the parent field, and its aliases.
fn link_attributes<E: Tree>() -> impl Iterator<Item = &'static str> {
    let link = &E::model().fields[E::TREE.parent];
    link.def.aliases.iter().copied().chain([link.attribute])
}

/// That the node still exists, and has the parent that it had. Its other fields may change.
fn unmoved<E: Tree>(level: &Level<E>) -> Condition<E> {
    let model = E::model();
    let link = &model.fields[E::TREE.parent];
    // Where no attribute holds the parent, it is read from the index keys.
    let is_stored = link_attributes::<E>().any(|name| level.item.contains_key(name));
    let keys = link.homes.iter().map(|&(key, _)| model.kept[key]).filter(|&key| !is_stored && key != link.attribute);
    let unchanged = |name: &'static str| Node::unchanged(Path::of(name), level.item.get(name));
    let links = Node::all(link_attributes::<E>().chain(keys).map(unchanged));
    Condition::new(Ok(Node::exists(Path::of(model.table.pk.name)) & links))
}
