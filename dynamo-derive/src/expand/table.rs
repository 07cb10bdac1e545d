//! Everything that `#[derive(Table)]` emits.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Path};

use super::{docs, names, option};
use crate::ast::name_of;
use crate::attr::table::{Index, Key, Table};
use crate::runtime::Runtime;

pub fn expand(input: &DeriveInput, table: &Table, runtime: &Runtime) -> TokenStream {
    let (ident, vis, item, entities) = (&input.ident, &input.vis, names::item(&input.ident), &table.entities);
    let variants: Vec<_> =
        entities.iter().filter_map(|path| path.segments.last()).map(|last| names::generated(&last.ident)).collect();
    let doc = format!("An item of any entity of the table {}.", docs::code(&table.name.value()));
    let variant_docs = variants.iter().map(|variant| format!("An item of `{}`.", name_of(variant)));
    let (def, item_impls) = (def(ident, table), item_impls(&item, entities, &variants));
    // Each entity, named through its own impl, so that a type that is no entity fails no further bound.
    let checked: Vec<_> = entities
        .iter()
        .map(|entity| quote_spanned!(entity.span()=> <<#entity as __p::Entity>::Key as __p::Locate>::Entity))
        .collect();
    let positions = 0..entities.len();
    let check = quote_spanned!(ident.span()=> __p::rules::check_table(<#ident as __p::Table>::DEF));
    let scope = runtime.scope(quote! {
        impl __p::Table for #ident {
            const DEF: &'static __p::TableDef = &#def;
            const ENTITIES: &'static [&'static __p::EntityDef] = &[#(<#entities as __p::Entity>::DEF),*];
            const MODELS: &'static [fn() -> &'static __p::Model] = &[#(<#entities as __p::Entity>::model),*];
            type Item = #item;
        }
        impl __p::Rows for #item {
            type Table = #ident;
            fn readers() -> __p::Vec<__p::Reader<Self>> {
                ::core::convert::From::from([#(__p::Reader::of::<#checked>()),*])
            }
        }
        #(impl __p::Lists<#entities> for #ident {
            const POSITION: ::core::primitive::usize = #positions;
            fn unwrap(__item: #item) -> ::core::option::Option<#entities> {
                match __item {
                    #item::#variants(__entity) => ::core::option::Option::Some(__entity),
                    _ => ::core::option::Option::None,
                }
            }
        })*
        #item_impls
        const _: () = #check;
        const _: () = { #(let _ = __p::belongs::<#checked, #ident>;)* };
    });
    quote! {
        #[doc = #doc]
        #[allow(private_interfaces, clippy::large_enum_variant)]
        #vis enum #item { #(#[doc = #variant_docs] #variants(#entities)),* }
        #scope
    }
}

/// The standard traits of the item enum. `for<'a>` defers each bound, so the enum lacks a trait that an entity lacks.
fn item_impls(item: &Ident, entities: &[Path], variants: &[Ident]) -> TokenStream {
    let labels = variants.iter().map(name_of);
    quote! {
        #(impl ::core::convert::From<#entities> for #item {
            fn from(__entity: #entities) -> Self { Self::#variants(__entity) }
        })*
        impl ::core::fmt::Debug for #item where #(for<'a> #entities: ::core::fmt::Debug),* {
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match *self { #(Self::#variants(ref __entity) => __f.debug_tuple(#labels).field(__entity).finish()),* }
            }
        }
        impl ::core::clone::Clone for #item where #(for<'a> #entities: ::core::clone::Clone),* {
            fn clone(&self) -> Self {
                match *self {
                    #(Self::#variants(ref __entity) => Self::#variants(::core::clone::Clone::clone(__entity))),*
                }
            }
        }
        impl ::core::cmp::PartialEq for #item where #(for<'a> #entities: ::core::cmp::PartialEq),* {
            fn eq(&self, __other: &Self) -> ::core::primitive::bool {
                match (self, __other) {
                    #((Self::#variants(__a), Self::#variants(__b)) => ::core::cmp::PartialEq::eq(__a, __b),)*
                    _ => false,
                }
            }
        }
    }
}

fn def(ident: &Ident, table: &Table) -> TokenStream {
    let Table { name, partial, .. } = table;
    let (rust_name, pk, sk) = (name_of(ident), key(&table.pk), option(table.sk.as_ref().map(key)));
    let indexes = table.indexes.iter().map(|secondary| index(secondary, table));
    let separator = table.separator.as_ref().and_then(|separator| separator.value().bytes().next()).unwrap_or(b'#');
    let (type_attribute, ttl) = (option(table.type_attribute.as_ref()), option(table.ttl.as_ref()));
    let stream = option(table.stream.map(names::word).map(|view| quote!(__p::StreamView::#view)));
    let billing = match table.provisioned {
        Some((read, write)) => quote!(Provisioned { read: #read, write: #write }),
        None => quote!(OnDemand),
    };
    quote! {
        __p::TableDef {
            rust_name: #rust_name, name: #name, pk: #pk, sk: #sk, indexes: &[#(#indexes),*], separator: #separator,
            type_attribute: #type_attribute, ttl: #ttl, partial: #partial, stream: #stream,
            billing: __p::Billing::#billing,
        }
    }
}

fn key(Key { name, kind }: &Key) -> TokenStream {
    let kind = names::word(kind);
    quote!(__p::KeyAttribute { name: #name, kind: __p::KeyType::#kind })
}

fn index(index: &Index, table: &Table) -> TokenStream {
    let Index { name, global, .. } = index;
    let pk = if index.global { &index.pk[..] } else { std::slice::from_ref(&table.pk) };
    let (pk, sk) = (pk.iter().map(key), index.sk.iter().map(key));
    let projected = match (&index.include, &index.keys_only) {
        (Some(names), _) => quote!(Include(&[#(#names),*])),
        (None, Some(_)) => quote!(KeysOnly),
        (None, None) => quote!(All),
    };
    quote!(__p::IndexDef {
        name: #name, global: #global, pk: &[#(#pk),*], sk: &[#(#sk),*], projected: __p::Projected::#projected,
    })
}
