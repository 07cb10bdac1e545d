//! The table as a Terraform resource, laid out as `terraform fmt` would.

use super::structure::{Capacity, Index, Key, Structure};

type Argument = (&'static str, String);

/// A string literal in which nothing is interpolated.
fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>().replace("${", "$${").replace("%{", "%%{"))
}

fn block(header: &str, arguments: &[Argument], blocks: &[String]) -> String {
    let width = arguments.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    let mut body: String = arguments.iter().map(|(name, value)| format!("{name:width$} = {value}\n")).collect();
    body.extend(blocks.iter().flat_map(|block| ["\n", block]));
    let body: String = body.lines().flat_map(|line| [if line.is_empty() { "" } else { "  " }, line, "\n"]).collect();
    format!("{header} {{\n{body}}}\n")
}

fn capacity(capacity: Option<Capacity>) -> impl Iterator<Item = Argument> {
    let arguments =
        |Capacity { read, write }| [("read_capacity", read.to_string()), ("write_capacity", write.to_string())];
    capacity.into_iter().flat_map(arguments)
}

fn keys(key: &Key) -> impl Iterator<Item = Argument> {
    key.roles().map(|(name, role)| (if role == "HASH" { "hash_key" } else { "range_key" }, quoted(name)))
}

fn index(table: &Structure, index: &Index) -> String {
    let (mut arguments, mut blocks) = (vec![("name", quoted(&index.name))], Vec::new());
    // Only recent providers know `key_schema`, so it is kept for the keys that need it.
    if index.key.is_multi_attribute() {
        let schema =
            |(name, role)| block("key_schema", &[("attribute_name", quoted(name)), ("key_type", quoted(role))], &[]);
        blocks.extend(index.key.roles().map(schema));
    } else {
        arguments.extend(keys(&index.key).skip(usize::from(!index.global)));
    }
    arguments.push(("projection_type", quoted(index.projection.code())));
    if let Some(names) = index.projection.included() {
        let names: Vec<_> = names.iter().map(|name| quoted(name)).collect();
        arguments.push(("non_key_attributes", format!("[{}]", names.join(", "))));
    }
    arguments.extend(capacity(table.provisioned.filter(|_| index.global)));
    block(if index.global { "global_secondary_index" } else { "local_secondary_index" }, &arguments, &blocks)
}

/// The resource is labelled after `model_name`, so that it has one address in every stage.
pub(super) fn resource(model_name: &str, table: &Structure) -> String {
    let mut arguments = vec![("name", quoted(&table.name)), ("billing_mode", quoted(table.billing_mode()))];
    arguments.extend(capacity(table.provisioned).chain(keys(&table.key)));
    if let Some(view) = &table.stream {
        arguments.extend([("stream_enabled", "true".into()), ("stream_view_type", quoted(view))]);
    }
    let mut blocks = Vec::new();
    for key in table.key_attributes() {
        blocks.push(block("attribute", &[("name", quoted(&key.name)), ("type", quoted(&key.kind))], &[]));
    }
    blocks.extend(table.indexes.iter().map(|each| index(table, each)));
    if let Some(name) = &table.ttl {
        blocks.push(block("ttl", &[("attribute_name", quoted(name)), ("enabled", "true".into())], &[]));
    }
    blocks.push(block("lifecycle", &[("prevent_destroy", "true".into())], &[]));

    let label = model_name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let lead = if label.starts_with(|letter: char| letter.is_ascii_digit()) { "_" } else { "" };
    block(&format!("resource \"aws_dynamodb_table\" \"{lead}{label}\""), &arguments, &blocks)
}
