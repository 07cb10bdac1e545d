//! A selection's queries, for people to read.

use std::fmt;

use aws_sdk_dynamodb::types::AttributeValue;

use crate::expr::{Node, Test};
use crate::key::KeyValue;
use crate::op::read::{Plan, Source};

/// The queries of a selection, from [`Select::plan`](crate::Select::plan).
///
/// It prints one line for each query and shard, with the members that it reads and its key condition:
///
/// ```text
/// addresses, user: pk = "user#1" AND sk BETWEEN "address#" AND "metadata"
/// orders: pk = "user#1" AND begins_with(sk, "order#"), descending, limit 10
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SelectionPlan {
    members: Vec<Vec<&'static str>>,
    lines: Vec<String>,
}

impl SelectionPlan {
    pub(super) fn new<'a>(queries: impl Iterator<Item = (Vec<&'static str>, &'a Plan)>) -> Self {
        let mut outline = Self { members: Vec::new(), lines: Vec::new() };
        for (members, plan) in queries {
            let Source::Query(keys) = &plan.rows else { continue };
            let mut options = String::new();
            options.extend(keys.index.map(|index| format!(", on {}", index.name)));
            options.extend(plan.descending.then_some(", descending"));
            options.extend(plan.limit.map(|limit| format!(", limit {limit}")));
            options.extend(plan.consistent.then_some(", consistent"));
            options.extend(plan.hydrates.then_some(", hydrated"));
            let line = |shard| format!("{}: {}{options}", members.join(", "), spell(&keys.condition(shard)));
            outline.lines.extend((0..keys.partitions.len()).map(line));
            outline.members.push(members);
        }
        outline
    }

    /// For each query, the names of the members that it reads, in key order.
    pub fn queries(&self) -> &[Vec<&'static str>] {
        &self.members
    }
}

/// A key condition as DynamoDB's expressions spell it, with values in place of placeholders.
fn spell(node: &Node) -> String {
    let key =
        |value: &AttributeValue| KeyValue::from_attribute(value).map(|key| format!("{key:?}")).unwrap_or_default();
    match node {
        Node::All(nodes) => Vec::from_iter(nodes.iter().map(spell)).join(" AND "),
        Node::Test(path, Test::Compare(comparison, value)) => format!("{path} {} {}", comparison.symbol(), key(value)),
        Node::Test(path, Test::Between(low, high)) => format!("{path} BETWEEN {} AND {}", key(low), key(high)),
        Node::Test(path, Test::BeginsWith(prefix)) => format!("begins_with({path}, {})", key(prefix)),
        other => format!("{other:?}"),
    }
}

impl fmt::Display for SelectionPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lines.is_empty() { f.write_str("no query") } else { f.write_str(&self.lines.join("\n")) }
    }
}
