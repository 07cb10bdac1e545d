//! The key-condition chains: one newtype for each entity and index, and one `impl` for each sort part.

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{docs, names, number, option};
use crate::ast::entity::{Entity, Index, Placeholder, Template, distinct, placeholders};
use crate::runtime::Runtime;
use crate::template::Format;

/// The chain of the table or of one index.
pub struct Chain<'a> {
    entity: &'a Entity,
    /// The index and its position, or `None` for the table.
    index: Option<(usize, &'a Index)>,
    method: Ident,
    name: Ident,
    /// Where it reads, and the templates there.
    about: String,
    partition: Vec<&'a Placeholder>,
    /// The sort parts that the partition key leaves open.
    sort: Vec<&'a Placeholder>,
}

/// The table's chain, then each index's.
pub fn chains(entity: &Entity) -> Vec<Chain<'_>> {
    let table = Chain::new(entity, None, std::slice::from_ref(&entity.pk), entity.sk.as_slice());
    let indexes = entity.indexes.iter().enumerate().map(|pair| Chain::new(entity, Some(pair), &pair.1.pk, &pair.1.sk));
    std::iter::once(table).chain(indexes).collect()
}

/// The module that holds a state for each sort part.
pub fn states(entity: &Entity, chains: &[Chain]) -> Option<TokenStream> {
    let parts = distinct(chains.iter().flat_map(|chain| chain.sort.iter().copied()));
    let states = parts.iter().map(|part| {
        let doc = format!("The next part of the sort key is `{}`.", entity.fields[part.field].name());
        let name = state_name(entity, part.field);
        quote!(#[doc = #doc] pub struct #name;)
    });
    let (vis, module) = (&entity.vis, names::states(&entity.ident));
    let doc =
        format!("The states of a key condition on `{}`. Each names the sort part that comes next.", entity.name());
    (!parts.is_empty()).then(|| quote!(#[doc = #doc] #vis mod #module { #(#states)* }))
}

fn state_name(entity: &Entity, field: usize) -> Ident {
    let camel = |field: usize| entity.fields[field].name().to_upper_camel_case();
    // `line_1` and `line1` are alike in camel case.
    let taken = (0..field).any(|earlier| camel(earlier) == camel(field));
    names::word(&if taken { format!("Needs{}_{field}", camel(field)) } else { format!("Needs{}", camel(field)) })
}

impl<'a> Chain<'a> {
    fn new(entity: &'a Entity, index: Option<(usize, &'a Index)>, pk: &'a [Template], sk: &'a [Template]) -> Self {
        let method = index.map_or_else(|| names::word("primary"), |(_, index)| names::generated(&index.method));
        let place = index
            .map_or_else(|| "the table".into(), |(_, index)| format!("the index {}", docs::code(&index.name.value())));
        let partition = distinct(placeholders(pk).filter(|part| !part.format.is_sharded()));
        let sort = distinct(placeholders(sk).filter(|part| partition.iter().all(|bound| bound.field != part.field)));
        let about = format!("`{}` items in one partition of {place}.\n{}", entity.name(), docs::key_list(pk, sk));
        Self { entity, index, name: names::query(&entity.ident, &method), method, about, partition, sort }
    }

    /// The chain's type once `bound` sort parts are given.
    fn after(&self, bound: usize) -> TokenStream {
        let name = &self.name;
        let Some(part) = self.sort.get(bound) else { return quote!(#name<__p::Complete>) };
        let (module, state) = (names::states(&self.entity.ident), state_name(self.entity, part.field));
        quote!(#name<#module::#state>)
    }

    pub fn definition(&self, runtime: &Runtime) -> TokenStream {
        let (vis, name) = (&self.entity.vis, &self.name);
        let doc = format!("A key condition for the {}\n\n`S` names the sort part that can be given next.", self.about);
        quote! {
            #[doc = #doc]
            #[must_use = "a key condition does nothing until it is passed to `Db::query`"]
            #vis struct #name<S>(#runtime::KeyCondition, ::core::marker::PhantomData<S>);
        }
    }

    /// The entity's function that starts the chain.
    pub fn constructor(&self) -> TokenStream {
        let Self { method, name, .. } = self;
        let (doc, first) = (format!("Selects the {}", self.about), self.after(0));
        let index = option(self.index.map(|(position, _)| number(position)));
        let fields = self.partition.iter().map(|part| &self.entity.fields[part.field]);
        let (arguments, types): (Vec<_>, Vec<_>) =
            fields.map(|field| (names::generated(&field.ident), &field.ty)).unzip();
        let numbers = self.partition.iter().map(|part| number(part.field));
        quote! {
            #[doc = #doc]
            pub fn #method(#(#arguments: impl __p::PartArg<#types>),*) -> #first {
                #name(
                    __p::KeyCondition::on(#index) #(.is(#numbers, __p::PartArg::as_part(&#arguments)))*,
                    ::core::marker::PhantomData,
                )
            }
        }
    }

    pub fn impls(&self) -> TokenStream {
        let (name, owner, table, first) = (&self.name, &self.entity.ident, &self.entity.table, self.after(0));
        let (via, slot) = match self.index {
            None => (quote!(false, { __p::rules::WHOLE }), quote!(0)),
            Some((position, Index { global, name, .. })) => {
                let table = quote!(<#table as __p::Table>::DEF);
                let reach = quote!(__p::rules::reach(#table, <#owner as __p::Entity>::DEF, #position));
                (quote!(#global, { #reach }), quote!({ __p::rules::slot(#table, #name) }))
            }
        };
        let steps = (0..self.sort.len()).map(|position| self.step(position));
        quote! {
            #(#steps)*
            impl<__S> ::core::clone::Clone for #name<__S> {
                fn clone(&self) -> Self { Self(::core::clone::Clone::clone(&self.0), self.1) }
            }
            impl<__S> __p::KeyQuery for #name<__S> {
                type Entity = #owner;
                type Via = __p::Via<#via>;
                type Slot = __p::Slot<#slot>;
                fn into_condition(self) -> __p::KeyCondition { self.0 }
            }
            impl __p::Partition for #first {}
        }
    }

    /// The methods that give the sort part at `position`.
    fn step(&self, position: usize) -> TokenStream {
        let (name, part) = (&self.name, self.sort[position]);
        let field = &self.entity.fields[part.field];
        let (n, ty, shown) = (number(part.field), &field.ty, docs::code(&part.written));
        let (this, next, last) = (self.after(position), self.after(position + 1), self.after(self.sort.len()));
        let method = |ident: Ident, relation: &str, signature: TokenStream, call: TokenStream| {
            let doc = format!("Keeps the items whose {shown} {relation}.");
            quote!(#[doc = #doc] pub fn #ident #signature { #name(self.0.#call, ::core::marker::PhantomData) })
        };
        let equal = method(
            names::generated(&field.ident),
            "is `value`",
            quote!((self, value: impl __p::PartArg<#ty>) -> #next),
            quote!(is(#n, __p::PartArg::as_part(&value))),
        );
        let range = if part.format == Format::Plain { quote!(__p::PlainRange) } else { quote!(__p::PartRange) };
        let within = method(
            names::suffixed(&field.ident, "_in"),
            "is in `range`",
            quote!((self, range: impl #range<#ty>) -> #last),
            quote!(within(#n, #range::ends(&range))),
        );
        let may_be_text = matches!(part.format, Format::Default | Format::Raw) && !part.descending;
        let prefix = may_be_text.then(|| {
            method(
                names::suffixed(&field.ident, "_starts_with"),
                "starts with `prefix`",
                quote!((self, prefix: impl __p::PrefixArg<#ty>) -> #last),
                quote!(starting_with(#n, __p::PrefixArg::as_prefix(&prefix))),
            )
        });
        quote!(impl #this { #equal #within #prefix })
    }
}
