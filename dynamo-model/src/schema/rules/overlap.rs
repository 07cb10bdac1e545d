//! Whether two templates can spell one key.
//!
//! The answer may be a false yes, since the range of an integer and the calendar are left out. It is never a false no.

use super::automaton::{Automaton, Class};
use super::template::Bound;
use super::text::{end_apart, same, start_apart, starts_with};
use crate::schema::{Format, PartDef, Placeholder, Shape, Spelling, Template};

const DIGIT: Class = Class::of("0123456789");
const NONZERO: Class = Class::of("123456789");
const HEX: Class = Class::of("0123456789abcdef");
const OCTAL: Class = Class::of("01234567");
const CROCKFORD: Class = Class::of("0123456789ABCDEFGHJKMNPQRSTVWXYZ");

/// A quick proof that no key fits both: two literals that would stand at one place in it disagree.
pub(super) const fn literals_differ(a: &Bound<'_>, b: &Bound<'_>, separator: u8) -> bool {
    if end_apart(last_literal(a.template), last_literal(b.template)) {
        return true;
    }
    let (mut a_literal, mut b_literal) = (a.template.head, b.template.head);
    let (mut a_parts, mut b_parts) = (a.template.parts, b.template.parts);
    while same(a_literal, b_literal)
        && let [a_part, a_rest @ ..] = a_parts
        && let [b_part, b_rest @ ..] = b_parts
        && ends_at_separator(a, a_part, separator)
        && ends_at_separator(b, b_part, separator)
    {
        (a_literal, b_literal) = (a_part.tail, b_part.tail);
        (a_parts, b_parts) = (a_rest, b_rest);
    }
    start_apart(a_literal.as_bytes(), b_literal.as_bytes())
}

const fn last_literal(template: &Template) -> &'static [u8] {
    match template.parts {
        [.., last] => last.tail.as_bytes(),
        [] => template.head.as_bytes(),
    }
}

/// Whether the literal after `part` is sure to start at the next separator.
const fn ends_at_separator(bound: &Bound<'_>, part: &Placeholder, separator: u8) -> bool {
    let Some(PartDef { shape, .. }) = &bound.entity.fields[part.field].part else { return false };
    let free_of_it = match shape {
        Shape::Text => !matches!(part.format, Format::Raw),
        Shape::Words { .. } | Shape::Bool | Shape::Ulid => true,
        Shape::Integer { .. } | Shape::Uuid => !matches!(separator, b'-' | b'~'),
        Shape::Instant | Shape::DateTime | Shape::Date => !matches!(separator, b'-' | b':' | b'.'),
        Shape::Fixed { .. } | Shape::Decimal | Shape::Bytes => false,
    };
    free_of_it && starts_with(part.tail, separator)
}

/// Whether some key fits both. A template that has no spelling has no keys.
pub(super) const fn share_a_key(a: &Bound<'_>, b: &Bound<'_>, separator: u8) -> bool {
    let mut ours = Automaton::EMPTY;
    let mut theirs = Automaton::EMPTY;
    describe(a, separator, &mut ours) && describe(b, separator, &mut theirs) && ours.meets(&theirs)
}

const fn describe(bound: &Bound<'_>, separator: u8, out: &mut Automaton) -> bool {
    out.literal(bound.template.head);
    each!(part in bound.template.parts => {
        let (Ok(spelling), Some(def)) = (bound.spelling(part), &bound.entity.fields[part.field].part) else {
            return false;
        };
        describe_part(spelling, &def.shape, part.descending, separator, out);
        out.literal(part.tail);
    });
    true
}

const fn describe_part(spelling: Spelling, shape: &Shape, descending: bool, separator: u8, out: &mut Automaton) {
    match (spelling, shape) {
        (Spelling::Plain | Spelling::Number, Shape::Integer { min, .. }) => integer(*min < 0, out),
        (Spelling::Plain | Spelling::Number | Spelling::Epoch(_) | Spelling::Verbatim | Spelling::Binary, _) => {
            out.any_number(Class::ANY);
        }
        (Spelling::Escaped, _) => out.any_number(Class::ANY.without(separator)),
        (Spelling::Words(words), _) => out.one_of(words),
        (Spelling::Bool, _) => out.one_of(&["true", "false"]),
        (Spelling::Fixed { width, alphabet }, _) => out.exactly(width, Class::of(alphabet)),
        (Spelling::Padded(width), _) => out.exactly(width, DIGIT),
        (Spelling::Signed(width), _) => {
            let sign = Class::byte(if descending { b'~' } else { b'-' });
            out.exactly(1, if matches!(shape, Shape::Integer { min: 0.., .. }) { DIGIT } else { DIGIT.or(sign) });
            out.exactly(width.saturating_sub(1), DIGIT);
        }
        (Spelling::Uuid, _) => layout("00000000-0000-0000-0000-000000000000", HEX, out),
        (Spelling::Ulid, _) => {
            out.exactly(1, OCTAL);
            out.exactly(25, CROCKFORD);
        }
        (Spelling::Time { unit, zoned }, _) => {
            layout(unit.zeros(), DIGIT, out);
            out.literal(if zoned { "Z" } else { "" });
        }
        (Spelling::Shard { count: count @ ..=10, .. }, _) => {
            out.exactly(1, Class::of("0123456789".split_at(count as usize).0));
        }
        (Spelling::Shard { .. }, _) => integer(false, out),
    }
}

/// `zeros`, with any of `digit` for each `0`.
const fn layout(zeros: &str, digit: Class, out: &mut Automaton) {
    each!(byte in zeros.as_bytes() => { out.exactly(1, if *byte == b'0' { digit } else { Class::byte(*byte) }) });
}

/// Digits with no leading zero.
const fn integer(signed: bool, out: &mut Automaton) {
    let zero = out.either();
    out.literal("0");
    let other = out.or_else(zero);
    if signed {
        out.one_of(&["-", ""]);
    }
    out.exactly(1, NONZERO);
    out.any_number(DIGIT);
    out.join(other);
}
