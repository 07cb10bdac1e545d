//! Everything that `#[derive(KeyPart)]` emits.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Type;

use crate::ast::key_part::{KeyPart, Variant};
use crate::runtime::Runtime;

pub fn expand(ident: &Ident, part: &KeyPart, runtime: &Runtime) -> TokenStream {
    // With this bound on the marker traits, a missing `Clone` is one error. `for<'a>` defers it.
    let cloneable = quote!(for<'a> Self: ::core::clone::Clone);
    let impls = match part {
        KeyPart::Newtype(inner) => newtype(ident, inner, &cloneable),
        KeyPart::Words(variants) => words(ident, variants),
    };
    runtime.scope(quote! {
        #impls
        impl __p::Scalar for #ident where #cloneable {}
        impl __p::Element for #ident where #cloneable {}
    })
}

fn newtype(ident: &Ident, inner: &Type, cloneable: &TokenStream) -> TokenStream {
    quote! {
        impl __p::KeyPart for #ident {
            const SHAPE: __p::Shape = <#inner as __p::KeyPart>::SHAPE;
            #[inline]
            fn to_part(&self) -> __p::Part<'_> { <#inner as __p::KeyPart>::to_part(&self.0) }
            #[inline]
            fn from_part(__part: __p::Part<'_>) -> ::core::option::Option<Self> {
                <#inner as __p::KeyPart>::from_part(__part).map(Self)
            }
        }
        // `for<'a>` defers the bound, so the newtype lacks a trait that its inner type lacks.
        impl __p::OrderedPart for #ident where #cloneable, for<'a> #inner: __p::OrderedPart {}
        impl __p::TextPart for #ident where #cloneable, for<'a> #inner: __p::TextPart {}
    }
}

fn words(ident: &Ident, variants: &[Variant]) -> TokenStream {
    let (idents, words): (Vec<_>, Vec<_>) = variants.iter().map(|variant| (variant.ident, &variant.word)).unzip();
    let aliases = variants
        .iter()
        .flat_map(|Variant { word, aliases, .. }| aliases.iter().map(move |alias| quote!((#alias, #word))));
    quote! {
        impl __p::KeyPart for #ident {
            const SHAPE: __p::Shape = __p::Shape::Words { words: &[#(#words),*], aliases: &[#(#aliases),*] };
            #[inline]
            fn to_part(&self) -> __p::Part<'_> {
                __p::Part::Text(::core::convert::From::from(match self { #(Self::#idents => #words),* }))
            }
            #[inline]
            fn from_part(__part: __p::Part<'_>) -> ::core::option::Option<Self> {
                let __p::Part::Text(__word) = __part else { return ::core::option::Option::None };
                match &*__word {
                    #(#words => ::core::option::Option::Some(Self::#idents),)*
                    _ => ::core::option::Option::None,
                }
            }
        }
    }
}
