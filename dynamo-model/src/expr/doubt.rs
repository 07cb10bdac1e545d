//! Where the server cannot judge a condition.
//!
//! A field may decode from more than the attribute that we write: from an alias, from a key, from another program's
//! spelling of a time or an id. For such rows the server is asked to pass the row on, and the client judges it. Decoding
//! marks each of them as irregular.

use std::collections::BTreeMap;

use aws_sdk_dynamodb::types::AttributeValue;

use super::{Comparison, Node, Path, Test};
use crate::codec::Item;
use crate::model::{Mode, Model};
use crate::schema::{PartDef, Role, Shape, Stored};

/// The condition under which `field` is not stored as we write it. Of other attributes it names only those that
/// `may_name` allows, and supposes that the rest are there.
fn doubt(model: &Model, field: usize, may_name: impl Fn(&str) -> bool) -> Node {
    let slot = &model.fields[field];
    if !slot.def.has_attribute() || slot.kept.is_some_and(|key| key < model.primary) {
        return Node::Always(false);
    }
    let path = || Path::of(slot.attribute);
    let test = |test| Node::Test(path(), test);
    let has = |letter: char| test(Test::Contains(AttributeValue::S(letter.into())));
    let keys = slot.homes.iter().map(|&(key, _)| model.kept[key]).filter(|&key| key != slot.attribute);
    let elsewhere = match slot.def.role {
        Role::Computed(_) => Node::Always(true),
        _ if slot.primary_homes > 0 => Node::Always(true),
        _ => Node::any(slot.def.aliases.iter().copied().chain(keys).map(|name| match may_name(name) {
            true => Node::exists(Path::of(name)),
            false => Node::Always(true),
        })),
    };
    let aliases = |shape| match shape {
        Shape::Words { aliases, .. } => aliases.iter().map(|&(alias, _)| AttributeValue::S(alias.into())).collect(),
        _ => Vec::new(),
    };
    let respelled = match slot.def.stored {
        Stored::Set(shape) => {
            Node::any(aliases(shape).into_iter().map(Test::Contains).map(test)) | test(Test::Type("L"))
        }
        Stored::Scalar(PartDef { shape: Shape::Bytes, .. }) => test(Test::Type("L")),
        Stored::Scalar(PartDef { shape: Shape::Bool, .. }) => test(Test::Type("S")),
        Stored::Scalar(PartDef { shape: Shape::Uuid, .. }) => {
            (test(Test::Type("S")) & test(Test::Size(Comparison::Eq, 32))) | Node::any("ABCDEF".chars().map(has))
        }
        Stored::Scalar(PartDef { shape: Shape::Ulid, .. }) => Node::any("abcdefghjkmnpqrstvwxyz".chars().map(has)),
        Stored::Scalar(PartDef { shape, .. }) if shape.is_time() => {
            let unit = slot.time.unwrap_or(shape.default_time());
            let form = unit.zeros().to_owned() + if unit.has_zone(&shape) { "Z" } else { "" };
            let letters = form.chars().filter(char::is_ascii_uppercase).map(has);
            let is_ours =
                Node::Always(!unit.is_epoch()) & test(Test::Size(Comparison::Eq, form.len())) & Node::all(letters);
            (test(Test::Type("S")) & !is_ours) | test(Test::Type("L"))
        }
        Stored::Scalar(PartDef { shape: shape @ Shape::Words { aliases: [_, ..], .. }, .. }) => {
            test(Test::In(aliases(shape)))
        }
        _ => Node::Always(false),
    };
    (!test(Test::Exists) & elsewhere) | respelled
}

impl Node {
    /// A condition that holds only where this one surely does.
    pub(crate) fn surely(&self, model: &Model) -> Self {
        self.allowing_for(false, |field| doubt(model, field, |_| true))
    }

    /// The condition, but `outcome` wherever it cannot be judged. `doubt` says where that is so for a field, and is
    /// asked once for each, since an expression has little room.
    fn allowing_for(&self, outcome: bool, mut doubt: impl FnMut(usize) -> Node) -> Self {
        let mut doubts = BTreeMap::new();
        let judged = self.map_fields(outcome, &mut |field, node, positive| match doubts
            .entry(field)
            .or_insert_with(|| doubt(field))
            .constant()
        {
            Some(true) => Self::Always(positive),
            _ => node,
        });
        let doubted = Self::any(doubts.into_values().filter(|doubt| doubt.constant().is_none()));
        // The doubts go first, since moto fails on a comparison of two types if it gets that far.
        if outcome { doubted | judged } else { !doubted & judged }
    }

    /// Whether the condition holds for the entity that `item` decodes to. An item that does not decode is judged as
    /// it is.
    pub(crate) fn holds_for_entity(&self, model: &Model, item: &Item) -> bool {
        self.constant().unwrap_or_else(|| {
            let regular = (model.reread)(item.clone(), Vec::new(), Mode { lenient: true, ..Mode::default() });
            self.holds_for(regular.as_ref().map_or(item, |regular| &regular.item))
        })
    }
}

/// The rows that the client must judge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Judged {
    Never,
    /// Those that decoding finds not to be stored as we write them.
    IfIrregular,
    Always,
    /// All, once their page is read, since the index lacks attributes that judging them may need.
    Sifted,
}

/// A filter, split between the server and the client.
#[derive(Clone)]
pub(crate) struct Filter {
    /// Holds wherever the filter may.
    pub(crate) server: Node,
    pub(crate) exact: Node,
    pub(crate) judged: Judged,
}

impl Filter {
    /// A filter may name neither the `keys` of the index being queried, nor an attribute that is not `held` by it.
    pub(crate) fn new(exact: Node, model: &Model, keys: &[&str], held: impl Fn(&str) -> bool) -> Self {
        let mut judged = Judged::Never;
        let server = exact.allowing_for(true, |field| {
            let slot = &model.fields[field];
            if slot.def.has_attribute() && keys.contains(&slot.attribute) {
                judged = Judged::Always;
                return Node::Always(true);
            }
            let doubt = doubt(model, field, |name| held(name) && !keys.contains(&name));
            judged = judged.max(match slot.def.role {
                // Decoding passes over a computed attribute, so it cannot tell that one is missing.
                Role::Computed(_) => Judged::Always,
                _ if doubt.constant() == Some(false) => Judged::Never,
                _ => Judged::IfIrregular,
            });
            doubt
        });
        Self { server, exact, judged }
    }

    /// Holds for a row, with only the attributes that are `held`, on which the filter may not be exact.
    pub(crate) fn doubt(&self, model: &Model, held: impl Fn(&str) -> bool) -> Node {
        let mut doubts = BTreeMap::new();
        self.exact.map_fields(true, &mut |field, node, _| {
            doubts.entry(field).or_insert_with(|| doubt(model, field, &held));
            node
        });
        Node::any(doubts.into_values())
    }
}
