//! A struct that derives `Nested`. serde stores it, so only serde's attributes describe it.

use syn::DeriveInput;

use super::field::{Container, Field, Storage};
use super::named_fields;
use crate::attr::options::Options;
use crate::attr::serde::{self, SerdeField};

const NO_PATHS: &str = "remove it, or set and compare the value as a whole, without `Nested`";

/// The fields that have one known path.
pub fn fields(input: &DeriveInput, options: Options) -> Option<Vec<Field>> {
    let errors = options.errors;
    refuse_own_options(options);
    let mut serde_options = serde::container(&input.attrs, errors);
    serde_options.all("deny_unknown_fields");
    let container = Container::new(input, None, &mut serde_options);
    serde::refuse_rest(serde_options, "Nested", NO_PATHS);

    let with_path = |(ident, source): (_, &syn::Field)| {
        refuse_own_options(Options::of(&source.attrs, "dynamo", errors));
        let mut options = serde::member(&source.attrs, errors);
        let one_way = !options.all_of(&["skip_serializing", "skip_deserializing"]).is_empty();
        let field = container.field(ident, &source.vis, &source.ty, SerdeField::take(&mut options));
        serde::refuse_rest(options, "Nested", NO_PATHS);
        (field.storage == Storage::Attribute && field.aliases.is_empty() && !one_way).then_some(field)
    };
    Some(named_fields(input, "Nested", errors)?.into_iter().filter_map(with_path).collect())
}

fn refuse_own_options(options: Options) {
    let errors = options.errors;
    for entry in options.rest() {
        let message =
            format!("serde stores a nested struct, so `{}` has no effect here; use `#[serde(..)]`", entry.name);
        errors.at(entry.name, message);
    }
}
