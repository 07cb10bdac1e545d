//! Pieces of the generated documentation.

use proc_macro2::TokenStream;

use crate::ast::entity::Template;

/// Any text as inline code. Escaping keeps a line break in it from ending the code span.
pub fn code(text: &str) -> String {
    let text = text.replace('\n', "\\n").replace('\r', "\\r");
    let fence = "`".repeat(text.matches('`').count() + 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A list of the templates of a partition key and a sort key.
pub fn key_list(pk: &[Template], sk: &[Template]) -> String {
    let line = |name, keys: &[Template]| {
        let keys: Vec<_> = keys.iter().map(|key| code(&key.text)).collect();
        if keys.is_empty() { String::new() } else { format!("\n- {name} key: {}", keys.join(", ")) }
    };
    line("Partition", pk) + &line("Sort", sk)
}

/// A type as a person would write it.
pub fn type_text(ty: &TokenStream) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut text = String::new();
    for piece in ty.to_string().split_whitespace() {
        if text.ends_with([',', ';']) || (text.ends_with(is_word) && piece.starts_with(is_word)) {
            text.push(' ');
        }
        text.push_str(piece);
    }
    text
}
