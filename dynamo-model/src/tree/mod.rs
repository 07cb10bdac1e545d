//! Entities that name their parent.

use crate::model::Entity;

/// An entity whose items form trees, declared with `#[dynamo(tree(id = .., parent = .., index = ..))]`.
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
