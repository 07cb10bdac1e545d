//! The rules of `rename_all`.
//!
//! They must give serde's results, which differ from `heck`'s: serde starts a word at every capital of a variant, so
//! `HTTPServer` is `h_t_t_p_server`, and only at the underscores of a field.

use syn::LitStr;

use super::options::choose;
use crate::errors::Errors;

/// A value of `rename_all`.
#[derive(Clone, Copy)]
pub enum Case {
    Lower,
    Upper,
    Pascal,
    Camel,
    /// Words joined by this character, in capitals or not.
    Joined(char, bool),
}

const CASES: [(&str, Case); 8] = [
    ("lowercase", Case::Lower),
    ("UPPERCASE", Case::Upper),
    ("PascalCase", Case::Pascal),
    ("camelCase", Case::Camel),
    ("snake_case", Case::Joined('_', false)),
    ("SCREAMING_SNAKE_CASE", Case::Joined('_', true)),
    ("kebab-case", Case::Joined('-', false)),
    ("SCREAMING-KEBAB-CASE", Case::Joined('-', true)),
];

impl Case {
    pub fn parse(name: &LitStr, errors: &Errors) -> Option<Self> {
        choose(&name.value(), name, &CASES, "rule of `rename_all`", errors)
    }

    /// Renames a field, which is in snake case.
    pub fn field(self, name: &str) -> String {
        match self {
            Self::Lower => name.to_owned(),
            Self::Upper => name.to_ascii_uppercase(),
            Self::Pascal => name.split('_').map(|word| with_initial(word, char::to_ascii_uppercase)).collect(),
            Self::Camel => self.variant(&Self::Pascal.field(name)),
            Self::Joined(joint, false) => name.replace('_', &joint.to_string()),
            Self::Joined(joint, true) => Self::Joined(joint, false).field(name).to_ascii_uppercase(),
        }
    }

    /// Renames a variant, which is in Pascal case.
    pub fn variant(self, name: &str) -> String {
        match self {
            Self::Lower => name.to_ascii_lowercase(),
            Self::Upper => name.to_ascii_uppercase(),
            Self::Pascal => name.to_owned(),
            Self::Camel => with_initial(name, char::to_ascii_lowercase),
            Self::Joined(..) => {
                let letters = name.char_indices().flat_map(|(at, letter)| {
                    (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain([letter.to_ascii_lowercase()])
                });
                self.field(&letters.collect::<String>())
            }
        }
    }
}

fn with_initial(word: &str, change: fn(&char) -> char) -> String {
    let mut letters = word.chars();
    letters.next().as_ref().map(change).into_iter().chain(letters).collect()
}
