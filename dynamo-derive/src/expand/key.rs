//! An entity's key type.

use proc_macro2::TokenStream;
use quote::quote;

use super::codec::{match_part, value_in};
use super::{docs, names};
use crate::ast::entity::Entity;
use crate::ast::field::Field;

fn parts(entity: &Entity) -> Vec<(usize, &Field)> {
    entity.primary_fields().into_iter().map(|position| (position, &entity.fields[position])).collect()
}

fn templates(entity: &Entity) -> String {
    docs::key_list(std::slice::from_ref(&entity.pk), entity.sk.as_slice())
}

/// The key with `value` of each part.
fn build(entity: &Entity, value: impl Fn(usize, &Field) -> TokenStream) -> TokenStream {
    let key = names::key(&entity.ident);
    let members = parts(entity).into_iter().map(|(position, field)| {
        let (ident, value) = (names::generated(&field.ident), value(position, field));
        quote!(#ident: #value)
    });
    quote!(#key { #(#members),* })
}

/// The key with a copy of each part, to which `value` gives a reference.
fn copy(entity: &Entity, value: impl Fn(usize, &Field) -> TokenStream) -> TokenStream {
    build(entity, |position, field| {
        let (duplicate, value) = (field.key_field("duplicate"), value(position, field));
        quote!(#duplicate(#value))
    })
}

pub fn definition(entity: &Entity) -> TokenStream {
    let (vis, key) = (&entity.vis, names::key(&entity.ident));
    let doc = format!("The primary key of `{}`.\n{}", entity.name(), templates(entity));
    let members = parts(entity).into_iter().map(|(_, field @ Field { vis, ident, ty, .. })| {
        let (doc, ident) = (format!("The `{{{}}}` part.", field.name()), names::generated(ident));
        quote!(#[doc = #doc] #vis #ident: #ty)
    });
    quote!(#[doc = #doc] #vis struct #key { #(#members),* })
}

/// `Entity::to_key`
pub fn to_key(entity: &Entity) -> TokenStream {
    let key = copy(entity, |position, _| value_in(&quote!(self), entity, position));
    quote!(fn to_key(&self) -> Self::Key { #key })
}

/// The entity's `key` function.
pub fn constructor(entity: &Entity) -> TokenStream {
    let doc = format!("The primary key with these parts.\n{}", templates(entity));
    let arguments = parts(entity).into_iter().map(|(_, Field { ident, ty, .. })| {
        let ident = names::generated(ident);
        quote!(#ident: impl __p::Arg<#ty>)
    });
    let name = names::key(&entity.ident);
    let key = build(entity, |_, field| {
        let ident = names::generated(&field.ident);
        quote!(__p::Arg::into_value(#ident))
    });
    quote!(#[doc = #doc] pub fn key(#(#arguments),*) -> #name { #key })
}

pub fn impls(entity: &Entity) -> TokenStream {
    let (owner, key) = (&entity.ident, names::key(&entity.ident));
    let name = key.to_string();
    let member = |_, Field { ident, .. }: &Field| quote!(&self.#ident);
    let clone = copy(entity, member);
    let from_parts = build(entity, |position, field| {
        let from_part = field.key_field("from_part");
        quote!(__parts.get(#position, #from_part)?)
    });
    let part = match_part(parts(entity).into_iter().map(|(position, field)| {
        let (to_part, value) = (field.key_field("to_part"), member(position, field));
        (position, quote!(#to_part(#value)))
    }));
    let functions = functions(entity);
    quote! {
        impl #key { #functions }
        impl __p::Locate for #key {
            type Entity = #owner;
            fn part(&self, __field: ::core::primitive::usize) -> ::core::option::Option<__p::Part<'_>> { #part }
        }
        impl __p::EntityKey for #key {
            fn from_parts(__parts: &__p::KeyParts<'_>) -> __p::Result<Self> { ::core::result::Result::Ok(#from_parts) }
        }
        impl ::core::clone::Clone for #key {
            fn clone(&self) -> Self { #clone }
        }
        impl ::core::fmt::Debug for #key {
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __p::key_debug(self, #name, __f)
            }
        }
        impl ::core::cmp::PartialEq for #key {
            fn eq(&self, __other: &Self) -> ::core::primitive::bool { __p::key_eq(self, __other) }
        }
        impl ::core::cmp::Eq for #key {}
        impl ::core::hash::Hash for #key {
            fn hash<__H: ::core::hash::Hasher>(&self, __state: &mut __H) { __p::key_hash(self, __state) }
        }
    }
}

/// `pk`, `sk` and `parse`.
fn functions(entity: &Entity) -> TokenStream {
    let keys: Vec<_> = entity.primary().zip([("pk", "partition"), ("sk", "sort")]).collect();
    let compose = keys.iter().enumerate().map(|(position, (template, (function, kind)))| {
        let (function, template) = (names::word(function), docs::code(&template.text));
        let doc = format!(
            "The stored {kind} key, {template}.\n\n# Errors\n\n\
             `InvalidKey` if a part does not fit its format, or the key is empty or too long."
        );
        quote!(#[doc = #doc] pub fn #function(&self) -> __p::Result<__p::KeyValue> { __p::compose(self, #position) })
    });
    let arguments = keys.iter().map(|(_, (function, _))| names::word(function));
    let sk = super::option(entity.sk.as_ref().map(|_| quote!(::core::convert::Into::into(sk))));
    quote! {
        #(#compose)*
        #[doc = "Reads the parts of a stored key.\n\n# Errors\n\n`InvalidKey` if it does not fit the templates."]
        pub fn parse(#(#arguments: impl ::core::convert::Into<__p::KeyValue>),*) -> __p::Result<Self> {
            __p::parse(::core::convert::Into::into(pk), #sk)
        }
    }
}
