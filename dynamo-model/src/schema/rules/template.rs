//! Each template must spell keys that its attribute can hold, and that parse in one way.

use super::keys::{Key, is_optional, key_on, type_word};
use super::message::{Message, Verdict};
use super::text::{has_byte, same, starts_with};
use crate::schema::{EntityDef, Format, KeyAttribute, KeyType, MarkerDef, Placeholder, Spelling, TableDef, Template};

/// What a key is for. Each use adds rules of its own.
#[derive(Clone, Copy)]
struct Usage {
    /// Every item has it.
    primary: bool,
    /// Queries take ranges of it.
    sorted: bool,
}

/// A template with all that decides how it is spelled.
#[derive(Clone, Copy)]
pub(super) struct Bound<'a> {
    pub(super) entity: &'a EntityDef,
    pub(super) template: &'a Template,
    pub(super) attribute: &'a KeyAttribute,
}

pub(super) const fn check(table: &TableDef, entity: &EntityDef, keys: &[Key<'_>]) -> Verdict {
    each!(key in keys => {
        if let Some(index) = key.index
            && let Some(first) = key_on(keys, key.attribute.name)
            && !same(first.template.text, key.template.text)
        {
            check!(check_repeat(table, entity, first, key, index.name));
        }
        let bound = Bound { entity, template: key.template, attribute: key.attribute };
        check!(bound.check(table.separator, Usage { primary: key.index.is_none(), sorted: key.sort }));
    });
    each!(marker in entity.markers => { check!(check_marker(table, entity, marker)) });
    Ok(())
}

/// Checks a second template for the attribute that `first` fills.
const fn check_repeat(table: &TableDef, entity: &EntityDef, first: &Key<'_>, key: &Key<'_>, index: &str) -> Verdict {
    let one = Bound { entity, template: first.template, attribute: first.attribute };
    if one.is_like(&Bound { template: key.template, ..one }, true) {
        return Ok(());
    }
    let (attribute, text) = (key.attribute.name, key.template.text);
    match first.index {
        None => refuse!(
            "`{}`: index `{}` writes \"{}\" to `{}`, which is a key of table `{}` and holds \"{}\"",
            "write `{}` in place of that template",
            entity.name,
            index,
            text,
            attribute,
            table.rust_name,
            first.template.text,
            if first.sort { "table.sk" } else { "table.pk" },
        ),
        Some(other) => refuse!(
            "`{}`: the attribute `{}` is \"{}\" on index `{}` and \"{}\" on index `{}`, but it holds one value",
            "give it the same template on both",
            entity.name,
            attribute,
            first.template.text,
            other.name,
            text,
            index,
        ),
    }
}

const fn check_marker(table: &TableDef, entity: &EntityDef, marker: &MarkerDef) -> Verdict {
    const USAGE: Usage = Usage { primary: false, sorted: false };
    let field = entity.fields[marker.field].name;
    let pk = Bound { entity, template: &marker.pk, attribute: &table.pk };
    check!(pk.check(table.separator, USAGE));
    match (&table.sk, &marker.sk) {
        (Some(attribute), Some(template)) => Bound { entity, template, attribute }.check(table.separator, USAGE),
        (Some(attribute), None) if Bound { attribute, ..pk }.check(table.separator, USAGE).is_err() => refuse!(
            "`{}.{}`: the `unique` marker repeats \"{}\" in the {} key `{}`, which cannot hold it",
            "write `unique(pk = \"..\", sk = \"..\")`",
            entity.name,
            field,
            marker.pk.text,
            type_word(attribute.kind),
            attribute.name,
        ),
        (None, Some(_)) => refuse!(
            "`{}.{}`: the `unique` marker has a sort key template, but table `{}` has no sort key",
            "write `unique = \"{}\"`",
            entity.name,
            field,
            table.rust_name,
            marker.pk.text,
        ),
        _ => Ok(()),
    }
}

impl Bound<'_> {
    pub(super) const fn spelling(&self, part: &Placeholder) -> Result<Spelling, &'static str> {
        Spelling::of(part, &self.entity.fields[part.field], self.attribute.kind, self.template.is_bare())
    }

    /// Whether the two have the same literals and spellings, and if asked the same fields.
    pub(super) const fn is_like(&self, other: &Self, same_fields: bool) -> bool {
        let mut theirs = other.template.parts;
        each!(a in self.template.parts => {
            let [b, rest @ ..] = theirs else { return false };
            theirs = rest;
            let alike = same(a.tail, b.tail)
                && a.descending == b.descending
                && (a.field == b.field || !same_fields)
                && matches!((self.spelling(a), other.spelling(b)), (Ok(a), Ok(b)) if same_spelling(&a, &b));
            if !alike {
                return false;
            }
        });
        theirs.is_empty() && same(self.template.head, other.template.head)
    }

    const fn check(&self, separator: u8, usage: Usage) -> Verdict {
        let mut parts = self.template.parts;
        if parts.is_empty() {
            return self.check_literal();
        }
        while let [part, rest @ ..] = parts {
            parts = rest;
            if let Some(rule) = self.broken_rule(part, matches!(rest, []), separator, usage) {
                let field = &self.entity.fields[part.field];
                return Err(Message::new(
                    "`{}.{}` (`{}`) does not fit \"{}\", the template of `{}`\n{}",
                    &[
                        self.entity.name,
                        field.name,
                        field.rust_type,
                        self.template.text,
                        self.attribute.name,
                        rule.as_str(),
                    ],
                ));
            }
        }
        Ok(())
    }

    const fn check_literal(&self) -> Verdict {
        let fix = match self.attribute.kind {
            KeyType::Text => return Ok(()),
            KeyType::Number if is_shortest_number(self.template.head.as_bytes()) => return Ok(()),
            KeyType::Number => "write a number in its shortest form, such as \"0\", or one number field, \"{field}\"",
            KeyType::Binary => "write one `Vec<u8>` field, \"{field}\"",
        };
        refuse!(
            "`{}`: the {} key `{}` cannot hold the literal \"{}\"",
            "{}",
            self.entity.name,
            type_word(self.attribute.kind),
            self.attribute.name,
            self.template.text,
            fix,
        )
    }

    /// The rule that one placeholder breaks, with the fix.
    const fn broken_rule(&self, part: &Placeholder, last: bool, separator: u8, usage: Usage) -> Option<Message> {
        let field = &self.entity.fields[part.field];
        let spelling = match self.spelling(part) {
            Ok(spelling) => spelling,
            Err(rule) => return Some(Message::new(rule, &[])),
        };
        let rule = match spelling {
            _ if usage.primary && is_optional(field) => {
                "every item has a primary key, so it takes no `Option`; make the field required, or use it in an index"
            }
            Spelling::Plain if usage.sorted && matches!(part.format, Format::Default) => {
                return Some(Message::new(
                    "plain digits sort as text, 10 before 9; write `{{}:010}` to pad them, or `{{}:plain}` to do without ranges",
                    &[field.name, field.name],
                ));
            }
            Spelling::Verbatim if !last => {
                "`raw` text may hold the separator, so it must be the last part; move it to the end, or remove `raw`"
            }
            _ if !last && !starts_with(part.tail, separator) && spelling.width().is_none() => {
                return Some(Message::new(
                    "its width varies, so the next part cannot be told from it; put `{}` straight after it",
                    &[Message::character(separator).as_str()],
                ));
            }
            Spelling::Words(words) => return broken_word(words, separator, self.template.is_bare()),
            _ => return None,
        };
        Some(Message::new(rule, &[]))
    }
}

const fn broken_word(words: &[&str], separator: u8, bare: bool) -> Option<Message> {
    each!(word in words => {
        if word.is_empty() {
            return Some(Message::new("one of its words is empty; rename that variant", &[]));
        }
        if !bare && has_byte(word, separator) {
            return Some(Message::new(
                "its word \"{}\" holds the separator `{}`, and words are not escaped; rename that variant",
                &[word, Message::character(separator).as_str()],
            ));
        }
    });
    None
}

/// Whether DynamoDB returns this number as it is written, so that a stored key still fits the template.
const fn is_shortest_number(text: &[u8]) -> bool {
    let digits = match text {
        [b'0'] => return true,
        [b'-', digits @ ..] => digits,
        _ => text,
    };
    let mut points = 0;
    each!(byte in digits => {
        match *byte {
            b'.' => points += 1,
            b'0'..=b'9' => {}
            _ => return false,
        }
    });
    matches!(digits, [b'1'..=b'9', ..] | [b'0', b'.', ..])
        && (points == 0 || points == 1 && matches!(digits, [.., b'1'..=b'9']))
}

/// `==`, which is not `const`.
const fn same_spelling(a: &Spelling, b: &Spelling) -> bool {
    use Spelling as S;
    match (*a, *b) {
        (S::Words(a), S::Words(mut b)) => {
            each!(word in a => {
                match b {
                    [other, rest @ ..] if same(word, other) => b = rest,
                    _ => return false,
                }
            });
            b.is_empty()
        }
        (S::Fixed { width, alphabet }, S::Fixed { width: w, alphabet: a }) => width == w && same(alphabet, a),
        (S::Padded(a), S::Padded(b)) | (S::Signed(a), S::Signed(b)) => a == b,
        (S::Time { unit, zoned }, S::Time { unit: u, zoned: z }) => unit as u8 == u as u8 && zoned == z,
        (S::Shard { count, hashed }, S::Shard { count: c, hashed: h }) => count == c && hashed == h,
        (S::Epoch(a), S::Epoch(b)) => a as u8 == b as u8,
        (S::Escaped, S::Escaped)
        | (S::Verbatim, S::Verbatim)
        | (S::Bool, S::Bool)
        | (S::Plain, S::Plain)
        | (S::Uuid, S::Uuid)
        | (S::Ulid, S::Ulid)
        | (S::Number, S::Number)
        | (S::Binary, S::Binary) => true,
        _ => false,
    }
}
