//! What some of an entity's fields need of its item.

use super::Model;
use crate::schema::{EntityDef, Stored};

/// Whether the flattened ones among `fields` are the entity's first flattened fields, in its order. Each takes its
/// attributes from what those before it left.
pub const fn flattens_in_order(entity: &EntityDef, fields: &[usize]) -> bool {
    let (mut rest, mut next) = (fields, 0);
    while let [field, others @ ..] = rest {
        rest = others;
        if matches!(entity.fields[*field].stored, Stored::Flattened) {
            while next < *field && !matches!(entity.fields[next].stored, Stored::Flattened) {
                next += 1;
            }
            if next != *field {
                return false;
            }
            next += 1;
        }
    }
    true
}

impl Model {
    /// The attributes that these fields are read from, each once. `None` if one is flattened, and so may be in any.
    pub(crate) fn attributes_for(&self, fields: &[usize]) -> Option<Vec<&'static str>> {
        let mut attributes = self.kept.clone();
        for slot in fields.iter().map(|&field| &self.fields[field]) {
            match slot.def.stored {
                Stored::Flattened => return None,
                Stored::KeyOnly => {}
                _ => attributes.extend([&slot.attribute].into_iter().chain(slot.def.aliases)),
            }
        }
        attributes.sort_unstable();
        attributes.dedup();
        Some(attributes)
    }
}
