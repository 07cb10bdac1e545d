//! Reading the nodes under one, breadth first.
//!
//! Each node takes a query for its children. The queries start in the order in which their nodes were found, whatever
//! their level, and their results are handed out in that order.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream, FuturesOrdered};
use futures_util::{StreamExt, TryStreamExt};

use super::ancestors::stored_cycle;
use super::{Tree, key_of};
use crate::db::Db;
use crate::error::Result;
use crate::model::{Entity, Locate, Table};
use crate::op::read::Cursor;

/// How many pages may be asked for or held, for each request that may be under way. Those beyond the first keep
/// the others busy while the oldest request is slow.
const PAGES_AHEAD: usize = 4;

/// A walk over the nodes under one, from [`Db::descendants`]. Finish it with [`stream`](Self::stream),
/// [`stream_with_depth`](Self::stream_with_depth) or [`all`](Self::all).
///
/// It is no snapshot: a node that moves meanwhile is given at most once, and may be missed. To see to that, the walk
/// keeps the key of each node that it has found.
///
/// # Errors
/// `Cycle` if the first node turns out to be its own descendant. `InvalidItem` for a node that does not decode, whose
/// descendants are then left out. A stream goes on after either, and ends after a request that fails.
#[must_use = "a walk does nothing until it is finished"]
pub struct Descendants<E: Tree> {
    db: Db<E::Table>,
    top: Result<E::Key>,
    max_depth: usize,
    concurrency: usize,
}

impl<T: Table> Db<T> {
    /// Reads the children of a node, then theirs and so on, with one [`children`](Self::children) query for each
    /// node. The node itself is not read, and need not exist.
    pub fn descendants<L: Locate<Entity: Tree<Table = T>>>(&self, node: L) -> Descendants<L::Entity> {
        Descendants { db: self.clone(), top: key_of(&node), max_depth: usize::MAX, concurrency: 32 }
    }
}

impl<E: Tree> Descendants<E> {
    /// Goes down at most this many levels; 1 gives the children. The nodes of the last level take no query.
    pub fn max_depth(mut self, levels: usize) -> Self {
        self.max_depth = levels;
        self
    }

    /// Has at most this many queries under way; 32 unless told otherwise. The order of the results does not change.
    pub fn concurrency(mut self, queries: usize) -> Self {
        self.concurrency = queries.max(1);
        self
    }

    /// Every node, level by level.
    pub async fn all(self) -> Result<Vec<E>> {
        self.stream().try_collect().await
    }

    /// The nodes one by one, level by level. Siblings come together, in the order of the tree's index.
    pub fn stream(self) -> BoxStream<'static, Result<E>> {
        self.stream_with_depth().map_ok(|(_, node)| node).boxed()
    }

    /// A [`stream`](Self::stream) that gives each node's depth before it: 1 for a child, 2 for a grandchild.
    pub fn stream_with_depth(self) -> BoxStream<'static, Result<(usize, E)>> {
        let top = match &self.top {
            Ok(top) => top.clone(),
            Err(error) => return stream::iter([Err(error.clone().during("descendants"))]).boxed(),
        };
        let first = Family { parent: top.clone(), depth: 1, after: None };
        let mut walk = Walk {
            waiting: VecDeque::from_iter((self.max_depth > 0).then_some(first)),
            asked: FuturesOrdered::new(),
            under_way: Arc::default(),
            found: VecDeque::new(),
            seen: HashSet::new(),
            settings: self,
            top,
        };
        stream::poll_fn(move |context| walk.poll_next(context)).boxed()
    }
}

/// The children of one node.
struct Family<K> {
    parent: K,
    /// The depth of the children.
    depth: usize,
    /// Where their last page ended.
    after: Option<Cursor>,
}

type Answer<E> = (Family<<E as Entity>::Key>, Result<Vec<E>>);

struct Walk<E: Tree> {
    settings: Descendants<E>,
    top: E::Key,
    waiting: VecDeque<Family<E::Key>>,
    /// The pages that are under way, or have come and wait for an earlier one.
    asked: FuturesOrdered<BoxFuture<'static, Answer<E>>>,
    /// How many families in `asked` have not had their last page.
    under_way: Arc<AtomicUsize>,
    /// What is next to be handed out.
    found: VecDeque<Result<(usize, E)>>,
    seen: HashSet<E::Key>,
}

impl<E: Tree> Walk<E> {
    fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<(usize, E)>>> {
        loop {
            if let Some(row) = self.found.pop_front() {
                return Poll::Ready(Some(row));
            }
            while self.has_room()
                && let Some(family) = self.waiting.pop_front()
            {
                self.under_way.fetch_add(1, Ordering::Relaxed);
                let page = self.ask(family);
                self.asked.push_back(page);
            }
            match self.asked.poll_next_unpin(context) {
                Poll::Ready(Some((family, page))) => self.take(family, page),
                Poll::Ready(None) => return Poll::Ready(None),
                // A page that came before its turn has made room.
                Poll::Pending if self.has_room() && !self.waiting.is_empty() => {}
                Poll::Pending => return Poll::Pending,
            }
        }
    }

    fn has_room(&self) -> bool {
        let most = self.settings.concurrency;
        self.under_way.load(Ordering::Relaxed) < most && self.asked.len() < most.saturating_mul(PAGES_AHEAD)
    }

    fn ask(&self, mut family: Family<E::Key>) -> BoxFuture<'static, Answer<E>> {
        let query = self.settings.db.children(&family.parent).after(family.after.take());
        let under_way = self.under_way.clone();
        Box::pin(async move {
            let page = query.page().await;
            // Of errors, only that of a row which does not decode has a cursor.
            family.after = page.as_ref().map_or_else(|error| error.cursor().cloned(), |page| page.next.clone());
            under_way.fetch_sub(family.after.is_none().into(), Ordering::Relaxed);
            (family, page.map(|page| page.items))
        })
    }

    fn take(&mut self, family: Family<E::Key>, page: Result<Vec<E>>) {
        match page {
            Ok(nodes) => nodes.into_iter().for_each(|node| self.meet(node, family.depth)),
            Err(error) => {
                if family.after.is_none() {
                    self.waiting.clear();
                    self.asked = FuturesOrdered::new();
                }
                self.found.push_back(Err(error.during("descendants")));
            }
        }
        if family.after.is_some() {
            let page = self.ask(family);
            self.asked.push_front(page);
        }
    }

    fn meet(&mut self, node: E, depth: usize) {
        let key = node.to_key();
        // A node has one parent, so the only cycle that a walk down can enter is one through its first node.
        if key == self.top {
            self.found.push_back(Err(stored_cycle(&key).of(E::DEF.name).during("descendants")));
        } else if self.seen.insert(key.clone()) {
            let family = Family { parent: key, depth: depth + 1, after: None };
            self.waiting.extend((depth < self.settings.max_depth).then_some(family));
            self.found.push_back(Ok((depth, node)));
        }
    }
}
