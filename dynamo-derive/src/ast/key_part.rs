//! A newtype or an enum that derives `KeyPart`.

use proc_macro2::Ident;
use syn::{Data, DeriveInput, Fields, LitStr, Type};

use super::{name_of, refuse_generics};
use crate::attr::case::Case;
use crate::attr::options::Options;
use crate::attr::serde;
use crate::errors::{Errors, repeats};

pub enum KeyPart<'a> {
    Newtype(&'a Type),
    Words(Vec<Variant<'a>>),
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub word: LitStr,
    /// Other spellings that an attribute may hold.
    pub aliases: Vec<LitStr>,
}

const BY_HAND: &str = "remove it, or implement `KeyPart` by hand";

impl<'a> KeyPart<'a> {
    pub fn new(input: &'a DeriveInput, mut options: Options) -> Option<Self> {
        let errors = options.errors;
        refuse_generics(input, "KeyPart", errors);
        let mut serde_options = serde::container(&input.attrs, errors);
        let (part, place) = match &input.data {
            Data::Enum(data) if !data.variants.is_empty() => {
                let case = options.text("rename_all").and_then(|name| Case::parse(&name, errors));
                let serde_case = serde::rename_all(&mut serde_options);
                let variants = data.variants.iter().map(|source| variant(source, case, serde_case, errors));
                (Self::Words(distinct_words(variants.collect(), errors)), "an enum")
            }
            Data::Struct(syn::DataStruct { fields: Fields::Unnamed(fields), .. }) if fields.unnamed.len() == 1 => {
                let field = &fields.unnamed[0];
                serde_options.all("transparent");
                Options::of(&field.attrs, "dynamo", errors).finish(field, "a newtype's field");
                serde::refuse_rest(serde::member(&field.attrs, errors), "KeyPart", BY_HAND);
                (Self::Newtype(&field.ty), "a newtype")
            }
            _ => {
                let message =
                    "`#[derive(KeyPart)]` needs a newtype, such as `struct Sku(String)`, or an enum of unit variants";
                errors.at(&input.ident, message);
                return None;
            }
        };
        options.finish(&input.ident, place);
        serde::refuse_rest(serde_options, "KeyPart", BY_HAND);
        Some(part)
    }
}

/// A variant, and the spelling that serde writes for it.
fn variant<'a>(
    source: &'a syn::Variant,
    case: Option<Case>,
    serde_case: Option<Case>,
    errors: &Errors,
) -> (Variant<'a>, LitStr) {
    let ident = &source.ident;
    if !matches!(source.fields, Fields::Unit) {
        errors.at(
            &source.fields,
            format!("a variant in a key is one word, so `{ident}` cannot hold data; make that a field of the entity"),
        );
    }
    let name = name_of(ident);
    let cased = |case: Case| LitStr::new(&case.variant(&name), ident.span());
    let (mut options, mut serde_options) =
        (Options::of(&source.attrs, "dynamo", errors), serde::member(&source.attrs, errors));
    let serde_word =
        serde::both_ways(&mut serde_options, "rename").unwrap_or_else(|| cased(serde_case.unwrap_or(Case::Pascal)));
    let word = options.text("rename").or(case.map(cased)).unwrap_or_else(|| serde_word.clone());
    if word.value().is_empty() {
        errors.at(&word, format!("a key cannot be empty; give `{ident}` a word"));
    }
    let aliases = [options.texts("alias"), serde_options.texts("alias")].concat();
    options.finish(ident, "a variant");
    serde::refuse_rest(serde_options, "KeyPart", BY_HAND);
    (Variant { ident, word, aliases }, serde_word)
}

/// Reports a spelling that two variants claim, and makes serde's spelling an alias where it is free.
fn distinct_words<'a>(variants: Vec<(Variant<'a>, LitStr)>, errors: &Errors) -> Vec<Variant<'a>> {
    let (mut variants, serde_words): (Vec<_>, Vec<_>) = variants.into_iter().unzip();
    let spellings = variants.iter().flat_map(|variant| {
        std::iter::once(&variant.word).chain(&variant.aliases).map(|spelling| (variant.ident, spelling.clone()))
    });
    let spellings: Vec<_> = spellings.collect();
    for ((first, _), (second, spelling)) in repeats(&spellings, |spelling| spelling.1.value()) {
        if first != second {
            errors
                .at(spelling, format!("`{first}` and `{second}` are both spelled `{}`; rename one", spelling.value()));
        }
    }
    for (variant, serde_word) in variants.iter_mut().zip(serde_words) {
        if spellings.iter().all(|(_, spelling)| spelling.value() != serde_word.value()) {
            variant.aliases.push(serde_word);
        }
    }
    variants
}
