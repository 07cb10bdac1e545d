//! The names of generated items.

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};
use syn::{Data, DeriveInput, VisRestricted, Visibility};

use crate::ast::name_of;

/// A name of the macro's own.
pub fn word(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// A span that points at the user's code but belongs to the macro, so that no lint of the user's fires on it.
pub fn pointing_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// The user's name, for an item that the macro defines.
pub fn generated(ident: &Ident) -> Ident {
    let mut ident = ident.clone();
    ident.set_span(pointing_at(ident.span()));
    ident
}

/// Makes the user's visibilities the macro's, for the items and fields that it defines. One that started with a token
/// of the user's `macro_rules!` would be linted as theirs.
pub fn adopt_visibilities(input: &mut DeriveInput) {
    let fields = if let Data::Struct(data) = &mut input.data { Some(data.fields.iter_mut()) } else { None };
    for vis in fields.into_iter().flatten().map(|field| &mut field.vis).chain([&mut input.vis]) {
        if let Visibility::Public(token) | Visibility::Restricted(VisRestricted { pub_token: token, .. }) = vis {
            token.span = pointing_at(token.span);
        }
    }
}

pub fn suffixed(ident: &Ident, suffix: &str) -> Ident {
    Ident::new(&format!("{}{suffix}", name_of(ident)), pointing_at(ident.span()))
}

/// The enum of a table's entities.
pub fn item(table: &Ident) -> Ident {
    suffixed(table, "Item")
}

pub fn key(entity: &Ident) -> Ident {
    suffixed(entity, "Key")
}

pub fn fields(owner: &Ident) -> Ident {
    suffixed(owner, "Fields")
}

/// The type that an entity's query function returns.
pub fn query(entity: &Ident, method: &Ident) -> Ident {
    suffixed(entity, &name_of(method).to_upper_camel_case())
}

/// The module of an entity's query states.
pub fn states(entity: &Ident) -> Ident {
    let name = name_of(entity).to_snake_case();
    let start = if name.starts_with(char::is_alphabetic) { "" } else { "_" };
    word(&format!("{start}{name}_key_states"))
}

/// A local that belongs to the field with this number.
pub fn local(purpose: &str, field: usize) -> Ident {
    word(&format!("__{purpose}{field}"))
}
