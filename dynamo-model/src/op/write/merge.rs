//! Carrying a change of an entity over to its stored item, which may hold more than the model knows.

use aws_sdk_dynamodb::types::AttributeValue;

use crate::codec::{Item, value};
use crate::expr::{Clause, Path};
use crate::model::{Mode, Model};

/// `new`, with whatever `stored` has that `base`, the model's view of it, does not.
fn merge_value(stored: &AttributeValue, base: &AttributeValue, new: &AttributeValue) -> AttributeValue {
    use AttributeValue::{L, M};
    match (stored, base, new) {
        (M(stored), M(base), M(new)) => M(merge_map(stored, base, new, &|_| false)),
        (L(stored), L(base), L(new)) if stored.len() == base.len() => {
            // An element that is unchanged is followed to its new place. One that changed keeps what is unknown
            // only if nothing around it moved.
            let is_same = |position: usize| new.get(position).is_some_and(|new| value::same(&base[position], new));
            let has_more = |position: &usize| !value::same(&stored[*position], &base[*position]);
            let mut moved: Vec<usize> =
                (0..base.len()).filter(|&position| !is_same(position)).filter(has_more).collect();
            let in_place = base.len() == new.len()
                && !moved.iter().any(|&from| new.iter().any(|new| value::same(&base[from], new)));
            let elements = new.iter().enumerate().map(|(position, new)| {
                let from = match in_place || (position < base.len() && is_same(position)) {
                    true => Some(position),
                    false => {
                        moved.iter().position(|&from| value::same(&base[from], new)).map(|found| moved.remove(found))
                    }
                };
                from.map_or_else(|| new.clone(), |from| merge_value(&stored[from], &base[from], new))
            });
            L(elements.collect())
        }
        _ => new.clone(),
    }
}

fn merge_map(stored: &Item, base: &Item, new: &Item, is_modelled: &dyn Fn(&str) -> bool) -> Item {
    let unknown =
        stored.iter().filter(|(name, _)| !base.contains_key(*name) && !new.contains_key(*name) && !is_modelled(name));
    let known = new.iter().map(|(name, new)| match stored.get(name).zip(base.get(name)) {
        Some((stored, base)) => (name.clone(), merge_value(stored, base, new)),
        None => (name.clone(), new.clone()),
    });
    unknown.map(|(name, value)| (name.clone(), value.clone())).chain(known).collect()
}

/// The item to store: `new`, with the attributes of `stored` that the model does not know, at any depth.
pub(crate) fn merge(model: &Model, stored: &Item, base: &Item, new: &Item) -> Item {
    let mut merged = merge_map(stored, base, new, &|name| model.attributes().any(|modelled| modelled == name));
    // What looks unknown inside a value may be an alias, or a value that serde now omits. It must not change what
    // the item reads as, so an attribute in which it would is written plainly.
    let grown: Vec<_> =
        new.iter().filter(|(name, new)| merged.get(*name).is_some_and(|merged| !value::same(merged, new))).collect();
    for (name, plain) in grown {
        let mut trial = new.clone();
        trial.extend(merged.get_key_value(name).map(|(name, value)| (name.clone(), value.clone())));
        let reread = (model.reread)(trial, Vec::new(), Mode { lenient: true, ..Mode::default() });
        if !reread.is_ok_and(|reread| reread.item.get(name).is_some_and(|reread| value::same(reread, plain))) {
            merged.insert(name.clone(), plain.clone());
        }
    }
    merged
}

/// More clauses than this inside one attribute, and it is written whole.
const NESTED_CLAUSES: usize = 16;

/// The clauses that turn `old` into `new`.
pub(crate) fn difference(old: &Item, new: &Item) -> Vec<(Path, Clause)> {
    let mut clauses = Vec::new();
    differ(&Path::default(), old, new, &mut clauses);
    clauses
}

fn differ(at: &Path, old: &Item, new: &Item, clauses: &mut Vec<(Path, Clause)>) {
    clauses.extend(old.keys().filter(|name| !new.contains_key(*name)).map(|name| (at.entry(name), Clause::Remove)));
    for (name, new) in new {
        let before = clauses.len();
        match (old.get(name), new) {
            (Some(old), _) if value::same(old, new) => continue,
            (Some(AttributeValue::M(old)), AttributeValue::M(new)) => differ(&at.entry(name), old, new, clauses),
            _ => {}
        }
        if !(1..=NESTED_CLAUSES).contains(&(clauses.len() - before)) {
            clauses.truncate(before);
            clauses.push((at.entry(name), Clause::Set(new.clone())));
        }
    }
}
