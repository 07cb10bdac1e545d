//! An entity's access patterns: each call that its derive generates, and the key condition that the call sends.

use crate::expr::KeyCondition;
use crate::key::{Pattern, Piece};
use crate::model::Model;
use crate::schema::{KeyType, Shape, Spelling, rules};

pub(super) struct Access {
    /// `None` is the table.
    pub index: Option<&'static str>,
    pub call: String,
    pub condition: String,
    pub note: String,
}

/// What is asked of the first sort part that has no value.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Any,
    Range,
    Prefix,
}

pub(super) fn of(model: &'static Model) -> Vec<Access> {
    let call = format!("db.get({}::key({}))", model.def.name, names(model, &model.primary_fields));
    let keys: Vec<_> = model.table_keys().iter().collect();
    let condition = condition(&keys, &[], &model.primary_fields, Next::Any);
    let mut all = vec![Access { index: None, call, condition, note: String::new() }];
    for index in std::iter::once(None).chain((0..model.indexes.len()).map(Some)) {
        queries(model, index, &mut all);
    }
    all
}

fn names(model: &Model, fields: &[usize]) -> String {
    fields.iter().map(|&field| model.def.fields[field].name).collect::<Vec<_>>().join(", ")
}

fn queries(model: &'static Model, position: Option<usize>, all: &mut Vec<Access>) {
    let (index, [partition, sort]) = KeyCondition::on(position).patterns(model);
    let pieces = |patterns: &[&'static Pattern]| Vec::from_iter(patterns.iter().flat_map(|pattern| &pattern.pieces));
    let mut known = Vec::new();
    for piece in pieces(&partition) {
        if piece.shards().is_none() && !known.contains(&piece.field) {
            known.push(piece.field);
        }
    }
    let method = position.map_or("primary", |position| model.def.indexes[position].method);
    let mut chain = format!("{}::{method}({})", model.def.name, names(model, &known));
    let is_partial = position.is_some_and(|position| rules::reach(model.table, model.def, position) != rules::WHOLE);
    let mut add = |chain: &str, known: &[usize], next| {
        let open = pieces(&partition).into_iter().filter(|piece| !known.contains(&piece.field));
        let shards: usize = open.filter_map(Piece::shards).map(usize::from).product();
        all.push(Access {
            index: index.map(|index| index.name),
            call: format!("db.query({chain}){}", if is_partial { ".hydrate()" } else { "" }),
            condition: condition(&partition, &sort, known, next),
            note: if shards > 1 { format!("once for each of {shards} shards") } else { String::new() },
        });
    };
    add(&chain, &known, Next::Any);
    for piece in pieces(&sort) {
        if known.contains(&piece.field) {
            continue;
        }
        let name = piece.name;
        if !matches!(piece.spelling, Spelling::Words(_) | Spelling::Bool | Spelling::Plain) {
            add(&format!("{chain}.{name}_in(from..=to)"), &known, Next::Range);
        }
        if piece.shape == Shape::Text {
            add(&format!("{chain}.{name}_starts_with(prefix)"), &known, Next::Prefix);
        }
        chain += &format!(".{name}({name})");
        known.push(piece.field);
        add(&chain, &known, Next::Any);
    }
}

/// The start of a key, up to the first part that is not `known`, and that part.
fn spell<'a>(pattern: &'a Pattern, known: &[usize]) -> (String, Option<&'a Piece>) {
    let mut text = pattern.template.head.to_owned();
    for piece in &pattern.pieces {
        let name = match piece.shards() {
            Some(_) => "shard",
            None if known.contains(&piece.field) => piece.name,
            None => return (text, Some(piece)),
        };
        text.extend(["{", name, "}", piece.tail]);
    }
    (text, None)
}

fn condition(partition: &[&Pattern], sort: &[&Pattern], known: &[usize], next: Next) -> String {
    let mut tests = Vec::new();
    for pattern in partition.iter().chain(sort) {
        let (name, (start, open)) = (pattern.attribute.name, spell(pattern, known));
        let quote = if pattern.attribute.kind == KeyType::Text { "\"" } else { "" };
        let value = |end: &str| format!("{quote}{start}{end}{quote}");
        let Some(piece) = open else {
            tests.push(format!("{name} = {}", value("")));
            continue;
        };
        let [low, high] = if piece.descending { ["{to}", "{from}"] } else { ["{from}", "{to}"] };
        let rest = if pattern.pieces.last().is_some_and(|last| std::ptr::eq(last, piece)) { piece.tail } else { "…" };
        match next {
            Next::Range => tests.push(format!("{name} BETWEEN {} AND {}", value(low), value(&[high, rest].concat()))),
            Next::Prefix => tests.push(format!("begins_with({name}, {})", value("{prefix}"))),
            Next::Any if start.is_empty() => {}
            Next::Any => tests.push(format!("begins_with({name}, {})", value(""))),
        }
        break;
    }
    tests.join("\nAND ")
}
