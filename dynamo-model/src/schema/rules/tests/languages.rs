//! The overlap test against brute force.

use std::collections::HashSet;

use super::model::*;
use crate::schema::rules::automaton::{Automaton, Class};
use crate::schema::{EntityDef, Shape, TableDef};

/// The bytes that keys are made of. Each kind of byte that a part below treats apart has one here.
const BYTES: &[u8] = b"a01#-";

type Fits = fn(&[u8], u8) -> bool;

fn digits(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_digit)
}

/// Each placeholder, with a plain statement of the text that it spells under a separator.
const PARTS: [(&str, Fits); 8] = [
    ("{text}", |text, separator| !text.contains(&separator)),
    ("{text:raw}", |_, _| true),
    ("{word}", |text, _| matches!(text, b"a" | b"a0" | b"1")),
    ("{code}", |text, _| matches!(text, b"a" | b"#")),
    ("{i:02}", |text, _| text.len() == 2 && digits(text)),
    ("{i:signed2}", |text, _| text.len() == 2 && digits(text.strip_prefix(b"-").unwrap_or(text))),
    ("{i:plain}", |text, _| {
        str::from_utf8(text).is_ok_and(|text| text.parse::<i64>().is_ok_and(|value| value.to_string() == text))
    }),
    ("{text:hash2}", |text, _| matches!(text, b"0" | b"1")),
];

enum Token {
    Byte(u8),
    Part(Fits),
}

fn spells(tokens: &[Token], key: &[u8], separator: u8) -> bool {
    match tokens {
        [] => key.is_empty(),
        [Token::Byte(byte), rest @ ..] => key.first() == Some(byte) && spells(rest, &key[1..], separator),
        [Token::Part(fits), rest @ ..] => {
            (0..=key.len()).any(|at| fits(&key[..at], separator) && spells(rest, &key[at..], separator))
        }
    }
}

/// A template of up to three tokens.
fn random_entity(random: &mut fastrand::Rng) -> (EntityDef, Vec<Token>) {
    let mut text = String::new();
    let mut tokens = Vec::new();
    for _ in 0..random.usize(1..=3) {
        if random.bool() {
            let byte = BYTES[random.usize(..BYTES.len())];
            text.push(byte.into());
            tokens.push(Token::Byte(byte));
        } else {
            let (placeholder, fits) = PARTS[random.usize(..PARTS.len())];
            text.push_str(placeholder);
            tokens.push(Token::Part(fits));
        }
    }
    if text == "{text}" {
        tokens = vec![Token::Part(|_, _| true)];
    }
    let fields = vec![
        field("text", Shape::Text),
        field("word", words(&["a", "a0", "1"])),
        field("code", Shape::Fixed { width: 1, alphabet: "a#" }),
        field("i", I64),
    ];
    (with_fields("E", fields, text.leak(), ""), tokens)
}

/// Every key of one to six bytes, which is as long as three tokens can force a key to be.
fn short_keys() -> Vec<Vec<u8>> {
    let mut keys = vec![Vec::new()];
    let mut next = 0;
    while keys[next].len() < 6 {
        let longer: Vec<_> = BYTES.iter().map(|&byte| [&keys[next][..], &[byte]].concat()).collect();
        keys.extend(longer);
        next += 1;
    }
    keys.split_off(1)
}

#[test]
fn two_templates_collide_just_when_some_key_fits_both() {
    let mut random = fastrand::Rng::with_seed(7);
    let keys = short_keys();
    for separator in [b'#', b'-'] {
        let shop = TableDef { sk: None, separator, ..table(&[]) };
        let legal = std::iter::repeat_with(|| random_entity(&mut random))
            .filter(|(entity, _)| crate::schema::rules::check_alone(&shop, entity).is_ok());
        let languages: Vec<(_, HashSet<_>)> = legal
            .take(60)
            .map(|(entity, tokens)| (entity, keys.iter().filter(|key| spells(&tokens, key, separator)).collect()))
            .collect();
        let mut outcomes = [0, 0];
        for (a, ours) in &languages {
            for (b, theirs) in &languages {
                let collide = crate::schema::rules::collision::check(&shop, a, &[b]).is_err();
                assert_eq!(collide, !ours.is_disjoint(theirs), "{} and {}", a.pk.text, b.pk.text);
                outcomes[usize::from(collide)] += 1;
            }
        }
        assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
    }
}

#[test]
fn an_automaton_that_runs_out_of_nodes_loses_no_text() {
    let many: Vec<_> = (0..600).map(|n| format!("w{n}")).collect();
    let many: Vec<_> = many.iter().map(String::as_str).collect();
    for padding in (2030..2055).chain([0]) {
        let mut template = Automaton::EMPTY;
        template.literal(&"a".repeat(padding));
        let first = template.either();
        template.literal("bb");
        let second = template.or_else(first);
        template.exactly(3, Class::of("cd"));
        template.join(second);
        template.one_of(&many);
        template.literal("#");
        let meets = |start: &str, end: &str| {
            let mut key = Automaton::EMPTY;
            key.literal(start);
            key.any_number(Class::of("a"));
            key.literal(end);
            template.meets(&key)
        };
        assert!(meets("", "bbw0#") && meets("", "cdcw599#"), "{padding}");
        assert!(!meets("x", "bbw0#"));
        assert!(padding > 0 || !meets("", "bbw0!"));
    }
}
