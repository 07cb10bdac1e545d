//! What each derive's input means, with names resolved and the user's spans kept.

pub mod collection;
pub mod entity;
pub mod field;
pub mod key_part;
pub mod nested;
pub mod projection;
mod resolve;

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields};

use crate::errors::Errors;

/// The name of a field or variant, without `r#`.
pub fn name_of(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// Reports generic parameters, which no derive supports: a schema is constant data.
pub fn refuse_generics(input: &DeriveInput, derive: &str, errors: &Errors) {
    if !input.generics.params.is_empty() {
        let message = format!("`#[derive({derive})]` does not support generics; give `{}` concrete types", input.ident);
        errors.at(&input.generics, message);
    }
}

/// The fields of a struct that has named fields, each with its name.
pub fn named_fields<'a>(
    input: &'a DeriveInput,
    derive: &str,
    errors: &Errors,
) -> Option<Vec<(&'a Ident, &'a syn::Field)>> {
    refuse_generics(input, derive, errors);
    if let Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) = &input.data {
        return Some(fields.named.iter().filter_map(|field| Some((field.ident.as_ref()?, field))).collect());
    }
    errors.at(&input.ident, format!("`#[derive({derive})]` needs a struct with named fields"));
    None
}

/// `tokens` with `owner` in place of `Self`, so that they mean the same inside the generated types.
pub fn without_self(tokens: impl ToTokens, owner: &Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => {
            let mut owner = owner.clone();
            owner.set_span(ident.span());
            owner.into()
        }
        TokenTree::Group(group) => {
            let mut replaced = Group::new(group.delimiter(), without_self(group.stream(), owner));
            replaced.set_span(group.span());
            replaced.into()
        }
        other => other,
    };
    tokens.into_token_stream().into_iter().map::<TokenTree, _>(replace).collect()
}
