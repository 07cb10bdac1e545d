//! The values that an attribute or a key part can hold, as a snapshot records them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::Model;
use crate::schema::{Shape, Stored, TimeSpelling};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Values {
    Text,
    Words {
        words: BTreeSet<String>,
        /// Each with the word that it reads as.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        aliases: BTreeMap<String, String>,
    },
    Fixed {
        width: u8,
        alphabet: String,
    },
    Bool,
    /// The bounds are text because other JSON tools round large numbers.
    Integer {
        min: String,
        max: String,
    },
    Decimal,
    Uuid,
    Ulid,
    /// These three hold the time's spelling.
    Instant(String),
    DateTime(String),
    Date(String),
    Bytes,
    Set(Box<Values>),
    /// These two hold the type's [`outline`].
    Serde(String),
    Custom(String),
}

/// What a type's text says of its stored form: its lists, maps and primitives in order, with `_` for any other name.
pub(super) fn outline(rust_type: &str) -> String {
    let primitive = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
    let alike = BTreeMap::from([
        ("", "Box Arc Rc Cow"),
        ("list", "[ Vec VecDeque LinkedList HashSet BTreeSet"),
        ("map", "HashMap BTreeMap IndexMap"),
        ("option", "Option"),
        ("text", "String str"),
        ("tuple", "("),
    ]);
    let spaced = rust_type.replace('[', " [ ").replace('(', " ( ");
    let paths = spaced.split(|letter| " <>,;])&".contains(letter)).filter(|path| !path.starts_with('\''));
    let names = paths.filter_map(|path| path.rsplit(':').next()).filter(|name| !name.is_empty());
    let words = names.map(|name| {
        let is_in = |names: &str| names.split(' ').any(|known| known == name);
        let other = if is_in(primitive) || name.parse::<usize>().is_ok() { name } else { "_" };
        alike.iter().find(|(_, names)| is_in(names)).map_or(other, |(word, _)| word)
    });
    // Whether the whole may be absent is recorded apart.
    words.filter(|word| !word.is_empty()).skip_while(|&word| word == "option").collect::<Vec<_>>().join(" ")
}

impl Values {
    pub fn of(shape: Shape, time: Option<TimeSpelling>) -> Self {
        let spelling = || time.unwrap_or(shape.default_time()).name().into();
        match shape {
            Shape::Text => Self::Text,
            Shape::Words { words, aliases } => Self::Words {
                words: words.iter().map(|&word| word.into()).collect(),
                aliases: aliases.iter().map(|&(alias, word)| (alias.into(), word.into())).collect(),
            },
            Shape::Fixed { width, alphabet } => Self::Fixed { width, alphabet: alphabet.into() },
            Shape::Bool => Self::Bool,
            Shape::Integer { min, max } => Self::Integer { min: min.to_string(), max: max.to_string() },
            Shape::Decimal => Self::Decimal,
            Shape::Uuid => Self::Uuid,
            Shape::Ulid => Self::Ulid,
            Shape::Instant => Self::Instant(spelling()),
            Shape::DateTime => Self::DateTime(spelling()),
            Shape::Date => Self::Date(spelling()),
            Shape::Bytes => Self::Bytes,
        }
    }

    /// The values of a field's attribute, if it has one.
    pub fn of_field(model: &Model, field: usize) -> Option<Self> {
        let slot = &model.fields[field];
        Some(match slot.def.stored {
            Stored::Scalar(part) => Self::of(part.shape, slot.time),
            Stored::Set(shape) => Self::Set(Self::of(shape, slot.time).into()),
            Stored::Serde { .. } => Self::Serde(outline(slot.def.rust_type)),
            Stored::Custom => Self::Custom(outline(slot.def.rust_type)),
            Stored::KeyOnly | Stored::Flattened => return None,
        })
    }

    /// Why a value that was stored as `old` may not read as one of these, or be found by a filter.
    pub fn loses(&self, old: &Self) -> Option<String> {
        let holds = match (old, self) {
            (Self::Words { words: written, aliases: read }, Self::Words { words, aliases }) => {
                // A variant's Rust name is an alias of its word, so an alias that another replaces is a rename.
                let is_renamed = |word| aliases.iter().any(|(alias, of)| of == word && !read.contains_key(alias));
                let read = read.iter().filter(|&(_, word)| !is_renamed(word)).map(|(alias, _)| alias);
                let lost =
                    written.iter().chain(read).find(|&word| !words.contains(word) && !aliases.contains_key(word));
                return lost.map(|word| format!("`{word}` is no longer one of its words"));
            }
            (Self::Set(old), Self::Set(new)) => return new.loses(old),
            (Self::Integer { min: old_min, max: old_max }, Self::Integer { min, max }) => {
                matches!((min.parse::<i128>(), old_min.parse()), (Ok(new), Ok(old)) if new <= old)
                    && matches!((max.parse::<u128>(), old_max.parse()), (Ok(new), Ok(old)) if new >= old)
            }
            (Self::Words { .. } | Self::Fixed { .. } | Self::Uuid | Self::Ulid, Self::Text) => true,
            _ => old == self,
        };
        (!holds).then(|| format!("it was {old}, and is {self}"))
    }

    /// DynamoDB's name for the type. For what serde writes it is a guess.
    pub fn type_code(&self) -> &'static str {
        match self {
            Self::Integer { .. } | Self::Decimal => "N",
            Self::Instant(unit) | Self::DateTime(unit) | Self::Date(unit) if unit.starts_with("epoch") => "N",
            Self::Bool => "BOOL",
            Self::Bytes => "B",
            Self::Set(members) => match members.type_code() {
                "N" => "NS",
                "B" => "BS",
                _ => "SS",
            },
            Self::Serde(outline) if outline.starts_with("list") || outline.starts_with("tuple") => "L",
            Self::Serde(_) => "M",
            _ => "S",
        }
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text => f.write_str("text"),
            Self::Words { words, .. } => write!(f, "one of {}", Vec::from_iter(words.iter().cloned()).join(", ")),
            Self::Fixed { width, alphabet } => write!(f, "{width} characters of `{alphabet}`"),
            Self::Bool => f.write_str("a boolean"),
            Self::Integer { min, max } => write!(f, "an integer from {min} to {max}"),
            Self::Decimal => f.write_str("a decimal number"),
            Self::Uuid => f.write_str("a UUID"),
            Self::Ulid => f.write_str("a ULID"),
            Self::Instant(unit) => write!(f, "a moment spelled `{unit}`"),
            Self::DateTime(unit) => write!(f, "a zoneless time spelled `{unit}`"),
            Self::Date(unit) => write!(f, "a date spelled `{unit}`"),
            Self::Bytes => f.write_str("binary"),
            Self::Set(members) => write!(f, "a set (each member {members})"),
            Self::Serde(outline) => write!(f, "serde's form of `{outline}`"),
            Self::Custom(outline) => write!(f, "a custom form of `{outline}`"),
        }
    }
}
