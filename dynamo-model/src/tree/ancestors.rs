//! Following parent links up to a root.

use std::collections::HashSet;

use super::{Tree, key_of, key_with_id};
use crate::codec::Item;
use crate::db::Db;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Entity, Locate, Rows, Table};
use crate::op::read::{get_request, read_item};
use crate::wire::Call;

/// A node, and its item as it was stored.
pub(super) struct Level<E> {
    pub(super) node: E,
    pub(super) item: Item,
}

/// An error in the parent link of `node`.
pub(super) fn link_error<L: Locate<Entity: Tree>>(node: &L, kind: ErrorKind, message: impl Into<String>) -> Error {
    let error = Error::new(kind, message).within(L::Entity::model().label(L::Entity::TREE.parent));
    node.item_key().iter().fold(error, Error::at)
}

pub(super) fn stored_cycle<L: Locate<Entity: Tree>>(node: &L) -> Error {
    link_error(node, ErrorKind::Cycle, "the stored links make it its own ancestor; `db.reparent` can mend that")
}

/// The nodes from `start` upwards, to a root or to the first for which `is_last` holds. It is given each node and
/// how many came before it.
pub(super) async fn climb<E: Tree>(
    call: &Call,
    start: &E::Key,
    is_last: impl Fn(&E, usize) -> bool,
) -> Result<Vec<Level<E>>> {
    match climb_once(call, start, &is_last).await {
        // The levels are read one after another, so moves between two reads can look like broken links.
        Err(error) if matches!(error.kind(), ErrorKind::Cycle | ErrorKind::InvalidItem) => {
            climb_once(call, start, &is_last).await
        }
        path => path,
    }
}

async fn climb_once<E: Tree>(
    call: &Call,
    start: &E::Key,
    is_last: &impl Fn(&E, usize) -> bool,
) -> Result<Vec<Level<E>>> {
    let (mut path, mut seen, mut key) = (Vec::<Level<E>>::new(), HashSet::new(), start.clone());
    while seen.insert(key.clone()) {
        let (model, item_key) = (E::model(), key.item_key()?);
        let item = read_item(call, get_request(&call.connection.table, model, &item_key, true, None)?).await;
        let item = item.map_err(|error| error.at(&item_key))?;
        let item = item.filter(|item| !model.is_expired(item, call.connection.second()));
        let node = item.clone().map(<E as Rows>::identify).transpose()?.flatten();
        let Some((node, item)) = node.zip(item) else {
            return Err(match path.last() {
                Some(child) => {
                    link_error(&child.node, ErrorKind::InvalidItem, format!("its parent {item_key} does not exist"))
                }
                None => Error::new(ErrorKind::NotFound, "there is no such item").at(item_key),
            });
        };
        let parent = node.part(E::TREE.parent).filter(|_| !is_last(&node, path.len()));
        let parent = parent.map(|id| key_with_id(&node, Some(id))).transpose()?;
        path.push(Level { node, item });
        let Some(parent) = parent else { return Ok(path) };
        key = parent;
    }
    Err(stored_cycle(&key))
}

impl<T: Table> Db<T> {
    /// The node, its parent and so on, with the root last. It takes one consistent read for each.
    ///
    /// # Errors
    /// `NotFound` if the node does not exist. `InvalidItem`, naming the child, if a parent does not. `Cycle` if the
    /// stored links go round.
    pub async fn path_to_root<L: Locate<Entity: Tree<Table = T>>>(&self, node: L) -> Result<Vec<L::Entity>> {
        self.upwards("path_to_root", key_of(&node), 0).await
    }

    /// The [`path_to_root`](Self::path_to_root) without the node itself: its parent first, and nothing for a root.
    ///
    /// # Errors
    /// As for `path_to_root`.
    pub async fn ancestors<L: Locate<Entity: Tree<Table = T>>>(&self, node: L) -> Result<Vec<L::Entity>> {
        self.upwards("ancestors", key_of(&node), 1).await
    }

    async fn upwards<E: Tree>(&self, operation: &'static str, start: Result<E::Key>, skipped: usize) -> Result<Vec<E>> {
        let call = Call::new(self.connection.clone(), operation, Some(E::DEF.name));
        let path = async { climb(&call, &start?, |_, _| false).await }.await.map_err(|error| call.fail(error))?;
        Ok(path.into_iter().skip(skipped).map(|level| level.node).collect())
    }
}
