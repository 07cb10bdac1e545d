//! Expression text. Every name and value goes through a placeholder, so none is ever read as syntax.

use std::collections::HashMap;

use aws_sdk_dynamodb::types::AttributeValue;

use super::path::Step;
use super::{Node, Path, Test};
use crate::codec::Item;
use crate::error::{Error, Result};
use crate::schema::limits;

/// One clause of an update expression.
#[derive(Debug, Clone)]
pub(crate) enum Clause {
    Set(AttributeValue),
    Remove,
    SetIfAbsent(AttributeValue),
    /// Adds to a number, which starts from the first value if it is absent.
    Add(AttributeValue, AttributeValue),
    /// Appends to a list, which starts from the first value if it is absent.
    Append(AttributeValue, AttributeValue),
    Insert(AttributeValue),
    Delete(AttributeValue),
}

impl Clause {
    pub(crate) fn assign(value: Option<AttributeValue>) -> Self {
        value.map_or(Self::Remove, Self::Set)
    }
}

/// The placeholders of one request.
#[derive(Default)]
pub(crate) struct Placeholders {
    names: Vec<String>,
    values: Vec<AttributeValue>,
    /// The comparisons, functions and logical operators of the condition being written.
    operators: usize,
}

fn push_number(sigil: char, number: usize, out: &mut String) {
    out.push(sigil);
    out.push_str(itoa::Buffer::new().format(number));
}

fn checked(text: String, what: &str) -> Result<String> {
    if text.len() > limits::EXPRESSION_BYTES {
        return Err(Error::request(format!("the {what} is longer than DynamoDB's 4 KB")));
    }
    Ok(text)
}

impl Placeholders {
    /// The names and values as the SDK takes them, which is never empty.
    pub(crate) fn finish(self) -> (Option<HashMap<String, String>>, Option<Item>) {
        fn numbered<T>(sigil: char, list: Vec<T>) -> Option<HashMap<String, T>> {
            let entry = |(number, value)| {
                let mut name = String::with_capacity(4);
                push_number(sigil, number, &mut name);
                (name, value)
            };
            (!list.is_empty()).then(|| list.into_iter().enumerate().map(entry).collect())
        }
        (numbered('#', self.names), numbered(':', self.values))
    }

    fn path(&mut self, path: &Path, out: &mut String) {
        for (position, step) in path.0.iter().enumerate() {
            match step {
                Step::Index(index) => {
                    push_number('[', *index, out);
                    out.push(']');
                }
                Step::Name(name) => {
                    if position > 0 {
                        out.push('.');
                    }
                    let number = self.names.iter().position(|known| known == name).unwrap_or(self.names.len());
                    if number == self.names.len() {
                        self.names.push(name.to_string());
                    }
                    push_number('#', number, out);
                }
            }
        }
    }

    /// Appends `form`, with the path in place of each `#` and the next value in place of each `:`.
    fn fill(&mut self, form: &str, path: &Path, values: impl IntoIterator<Item = AttributeValue>, out: &mut String) {
        let mut values = values.into_iter();
        for character in form.chars() {
            match character {
                '#' => self.path(path, out),
                ':' => {
                    push_number(':', self.values.len(), out);
                    self.values.extend(values.next());
                }
                _ => out.push(character),
            }
        }
    }

    /// The text of a condition; `None` if it always holds. It must be able to.
    pub(crate) fn condition(&mut self, node: Node) -> Result<Option<String>> {
        if node.constant().is_some() {
            return Ok(None);
        }
        let mut text = String::with_capacity(64);
        self.operators = 0;
        self.node(node, false, &mut text);
        if self.operators > limits::OPERATORS {
            return Err(Error::request("the condition has more than DynamoDB's 300 operators and functions"));
        }
        checked(text, "condition").map(Some)
    }

    /// With `tight`, the result is safe as an operand of AND.
    fn node(&mut self, node: Node, tight: bool, out: &mut String) {
        // Past the limit the text is refused, so the rest need not be written.
        if out.len() > limits::EXPRESSION_BYTES {
            return;
        }
        self.operators += match &node {
            Node::Always(_) | Node::Field(..) => 0,
            Node::Test(_, Test::In(operands)) if operands.len() > limits::IN_OPERANDS => 0,
            Node::Test(_, Test::Size(..)) => 2,
            Node::Test(..) | Node::Not(_) => 1,
            Node::All(nodes) | Node::Any(nodes) => nodes.len() - 1,
        };
        match node {
            Node::Always(_) => debug_assert!(false, "constants are folded"),
            Node::Field(_, node) => self.node(*node, tight, out),
            Node::Test(path, Test::In(operands)) if operands.len() > limits::IN_OPERANDS => {
                let chunks =
                    operands.chunks(limits::IN_OPERANDS).map(|chunk| Node::Test(path.clone(), Test::In(chunk.into())));
                self.node(Node::any(chunks), tight, out);
            }
            Node::Test(path, test) => self.test(&path, test, out),
            Node::All(nodes) => self.joined(nodes, " AND ", true, out),
            Node::Any(nodes) => {
                out.push_str(if tight { "(" } else { "" });
                self.joined(nodes, " OR ", false, out);
                out.push_str(if tight { ")" } else { "" });
            }
            Node::Not(node) => match *node {
                Node::Test(path, Test::Exists) => self.fill("attribute_not_exists(#)", &path, [], out),
                node => {
                    out.push_str("NOT (");
                    self.node(node, false, out);
                    out.push(')');
                }
            },
        }
    }

    fn joined(&mut self, nodes: Vec<Node>, operator: &str, tight: bool, out: &mut String) {
        for (position, node) in nodes.into_iter().enumerate() {
            out.push_str(if position > 0 { operator } else { "" });
            self.node(node, tight, out);
        }
    }

    fn test(&mut self, path: &Path, test: Test, out: &mut String) {
        match test {
            Test::Exists => self.fill("attribute_exists(#)", path, [], out),
            Test::Type(code) => self.fill("attribute_type(#, :)", path, [AttributeValue::S(code.into())], out),
            Test::Compare(comparison, operand) => {
                self.fill(&["# ", comparison.symbol(), " :"].concat(), path, [operand], out)
            }
            Test::Between(low, high) => self.fill("# BETWEEN : AND :", path, [low, high], out),
            Test::In(operands) => {
                self.fill(&format!("# IN (:{})", ",:".repeat(operands.len() - 1)), path, operands, out)
            }
            Test::BeginsWith(prefix) => self.fill("begins_with(#, :)", path, [prefix], out),
            Test::Contains(operand) => self.fill("contains(#, :)", path, [operand], out),
            Test::Size(comparison, size) => {
                self.fill(
                    &["size(#) ", comparison.symbol(), " :"].concat(),
                    path,
                    [AttributeValue::N(size.to_string())],
                    out,
                );
            }
        }
    }

    /// The text of an update, whose paths do not overlap.
    pub(crate) fn update(&mut self, clauses: Vec<(Path, Clause)>) -> Result<String> {
        let mut sections = ["SET ", "REMOVE ", "ADD ", "DELETE "].map(|verb| (verb, String::new()));
        for (path, clause) in clauses {
            let (section, form, values) = match clause {
                Clause::Set(value) => (0, "# = :", [Some(value), None]),
                Clause::SetIfAbsent(value) => (0, "# = if_not_exists(#, :)", [Some(value), None]),
                Clause::Add(start, amount) => (0, "# = if_not_exists(#, :) + :", [Some(start), Some(amount)]),
                Clause::Append(start, list) => {
                    (0, "# = list_append(if_not_exists(#, :), :)", [Some(start), Some(list)])
                }
                Clause::Remove => (1, "#", [None, None]),
                Clause::Insert(set) => (2, "# :", [Some(set), None]),
                Clause::Delete(set) => (3, "# :", [Some(set), None]),
            };
            let (verb, text) = &mut sections[section];
            text.push_str(if text.is_empty() { verb } else { ", " });
            if text.len() <= limits::EXPRESSION_BYTES {
                self.fill(form, &path, values.into_iter().flatten(), text);
            }
        }
        let sections: Vec<String> =
            sections.into_iter().map(|(_, text)| text).filter(|text| !text.is_empty()).collect();
        checked(sections.join(" "), "update")
    }

    /// The text of a projection of top-level attributes.
    pub(crate) fn projection(&mut self, attributes: &[&'static str]) -> Result<String> {
        let mut text = String::new();
        for &attribute in attributes {
            self.fill(if text.is_empty() { "#" } else { ", #" }, &Path::of(attribute), [], &mut text);
        }
        checked(text, "projection")
    }
}
