//! A key template that parses loses no character, and has only formats that the runtime can spell.

#![no_main]

#[path = "../../dynamo-derive/src/template.rs"]
mod template;

/// The macro's module of this name needs `syn`. The parser takes only the wording of a hint from it.
mod errors {
    pub fn suggest(_: &str, known: &[&str], plural: &str) -> String {
        format!("the {plural} are {known:?}")
    }
}

use template::Format;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let doubled = |literal: &str| literal.replace('{', "{{").replace('}', "}}");
    if !text.is_empty() {
        assert_eq!(template::parse(&doubled(text)), Ok((text.into(), Vec::new())), "any text can be a literal");
    }
    let Ok((head, parts)) = template::parse(text) else { return };
    let written = parts.iter().fold(doubled(&head), |all, part| all + &part.written + &doubled(&part.tail));
    assert_eq!(written, text);
    for (position, part) in parts.iter().enumerate() {
        let is_last = position + 1 == parts.len();
        let is_delimited = is_last || !part.tail.is_empty();
        let can_be_spelled = match part.format {
            Format::Default | Format::Time(_) => true,
            Format::Raw => is_last && !part.descending,
            Format::Plain => is_delimited && !part.descending,
            Format::Padded(width) => (1..=39).contains(&width),
            Format::Signed(width) => (2..=38).contains(&width),
            Format::Hash(count) | Format::Shard(count) => {
                (2..=256).contains(&count) && is_delimited && !part.descending
            }
        };
        assert!(can_be_spelled, "{part:?}");
    }
});
