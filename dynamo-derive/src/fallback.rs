//! Stubs that stand in for a derive's output when its input has mistakes.
//!
//! The first `compile_error!` stands as an array's length inside a type, and every stub has that type. The compiler
//! reports nothing more about code that touches a type in error, so no use of the stubs, with any arguments, adds an
//! error.

mod reads;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::DeriveInput;

use crate::expand::names;
use crate::runtime::Runtime;

pub struct Fallback<'a> {
    input: &'a DeriveInput,
    runtime: &'a Runtime,
    /// The name of the type in error.
    broken: Ident,
    errors: TokenStream,
}

impl<'a> Fallback<'a> {
    pub fn new(input: &'a DeriveInput, runtime: &'a Runtime, derive: &str, errors: Vec<syn::Error>) -> Self {
        let broken = names::suffixed(&input.ident, &format!("Failed{derive}Derive"));
        let mut errors = errors.into_iter().map(syn::Error::into_compile_error);
        let first = errors.next();
        let errors = quote!(type #broken = <[(); #first] as ::core::iter::IntoIterator>::IntoIter; #(#errors)*);
        Self { input, runtime, broken, errors }
    }

    /// The errors, a stub for each of `types`, and each of `impls`: a trait with `for`, or nothing, and the items.
    fn emit(&self, types: &[Ident], impls: &[(TokenStream, TokenStream)], more: TokenStream) -> TokenStream {
        let Self { input: DeriveInput { ident, vis, generics, .. }, broken, errors, .. } = self;
        // A bound in error keeps the compiler from asking for the traits' own bounds, such as `Send` of a parameter.
        let mut generics = generics.clone();
        if !generics.params.is_empty() {
            generics.make_where_clause().predicates.push(syn::parse_quote!(Self: ::core::convert::Into<#broken>));
        }
        let (parameters, arguments, bounds) = generics.split_for_impl();
        let impls =
            impls.iter().map(|(name, items)| quote!(impl #parameters #name #ident #arguments #bounds { #items }));
        let impls = self.runtime.scope(quote!(#(#impls)* #more));
        quote!(#errors #(#[doc(hidden)] #vis type #types = #broken;)* #impls)
    }

    pub fn table(&self) -> TokenStream {
        let Self { input: DeriveInput { ident, generics, .. }, broken, .. } = self;
        let table = quote! {
            const DEF: &'static __p::TableDef = #broken::STUB;
            const ENTITIES: &'static [&'static __p::EntityDef] = #broken::STUB;
            const MODELS: &'static [fn() -> &'static __p::Model] = #broken::STUB;
            type Item = #broken;
        };
        let lists = generics.params.is_empty().then(|| {
            quote! {
                impl<__E: __p::Entity> __p::Lists<__E> for #ident {
                    const POSITION: ::core::primitive::usize = #broken::STUB;
                    fn unwrap(_: #broken) -> ::core::option::Option<__E> { #broken::STUB }
                }
            }
        });
        self.emit(&[names::item(ident)], &[(quote!(__p::Table for), table)], quote!(#lists))
    }

    /// `methods` are the query functions of the entity's indexes.
    pub fn entity<'m>(&self, methods: impl Iterator<Item = &'m Ident>) -> TokenStream {
        let Self { input: DeriveInput { ident, .. }, broken, .. } = self;
        let mut functions: Vec<_> = ["key", "fields", "primary"].map(names::word).into();
        let mut types: Vec<_> = functions.iter().map(|function| names::query(ident, function)).collect();
        for method in methods {
            if !types.contains(&names::query(ident, method)) {
                types.push(names::query(ident, method));
                functions.push(names::generated(method));
            }
        }
        let entity = quote! {
            type Table = #broken;
            type Key = #broken;
            const DEF: &'static __p::EntityDef = #broken::STUB;
            fn model() -> &'static __p::Model { #broken::STUB }
            fn to_key(&self) -> #broken { #broken::STUB }
            fn encode<__S: __p::Sink>(&self, _: &mut __p::Writer<'_, __S>) -> __p::Result<()> { #broken::STUB }
            fn decode<'de, __S: __p::Source<'de>>(_: &mut __p::Row<'de, __S>) -> __p::Result<Self> { #broken::STUB }
        };
        let locate = quote! {
            type Entity = Self;
            fn part(&self, _: ::core::primitive::usize) -> ::core::option::Option<__p::Part<'_>> { #broken::STUB }
        };
        let impls = [
            (quote!(), quote!(#(#[doc(hidden)] pub const #functions: #broken = #broken::STUB;)*)),
            (quote!(__p::Entity for), entity),
            (quote!(__p::Locate for), locate),
            (quote!(__p::Batchable for), quote!()),
            (quote!(__p::Tree for), quote!(const TREE: __p::TreeDef = #broken::STUB;)),
        ];
        self.emit(&types, &impls, quote!())
    }

    pub fn key_part(&self) -> TokenStream {
        let broken = &self.broken;
        let part = quote! {
            const SHAPE: __p::Shape = #broken::STUB;
            fn to_part(&self) -> __p::Part<'_> { #broken::STUB }
            fn from_part(_: __p::Part<'_>) -> ::core::option::Option<Self> { #broken::STUB }
        };
        let markers = ["Scalar", "Element", "OrderedPart", "TextPart"]
            .map(names::word)
            .map(|name| (quote!(__p::#name for), quote!()));
        self.emit(&[], &[&[(quote!(__p::KeyPart for), part)], &markers[..]].concat(), quote!())
    }

    pub fn nested(&self) -> TokenStream {
        let broken = &self.broken;
        let nested = quote! {
            type Fields<__E, __A> = #broken;
            fn fields<__E, __A>(_: &__p::Site) -> #broken { #broken::STUB }
        };
        self.emit(&[], &[(quote!(__p::Nested for), nested)], quote!())
    }
}
