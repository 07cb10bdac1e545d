//! Everything that `#[derive(Collection)]` emits.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::DeriveInput;
use syn::spanned::Spanned;

use super::{names, number, option};
use crate::ast::collection::{Collection, Count, Member};
use crate::ast::name_of;
use crate::runtime::Runtime;

/// The names of a struct's handles, and of its selection.
pub fn type_names(ident: &Ident) -> [Ident; 2] {
    ["Members", "Selection"].map(|suffix| names::suffixed(ident, suffix))
}

pub fn expand(input: &DeriveInput, collection: &Collection, runtime: &Runtime) -> TokenStream {
    let (ident, name) = (&input.ident, name_of(&input.ident));
    let Collection { index, hydrates, members, .. } = collection;
    let (entities, first) = (members.iter().map(|member| member.entity), members[0].entity);
    let table = quote!(<<#first as __p::Entity>::Table as __p::Table>::DEF);
    let (global, slot) = match index {
        Some(index) => (quote!({ __p::is_global(#table, #index) }), quote!({ __p::rules::slot(#table, #index) })),
        None => (quote!(false), quote!(0)),
    };
    let (types, impls, defs) =
        if collection.is_enum { of_enum(ident, members) } else { of_struct(input, members, runtime) };

    let index_name = option(index.as_ref());
    let shared = quote_spanned!(ident.span()=> __p::rules::check_collection(#table, #name, #index_name, &[#(#defs),*]));
    let whole = index.iter().filter(|_| !hydrates).flat_map(|index| {
        members.iter().zip(&defs).map(|(member, def)| {
            let message = format!(
                "collection `{name}`: index `{}` does not hold every attribute of `{}`\nhelp: let the index project \
                 them, or add `#[dynamo(hydrate)]` to fetch the whole items from the table",
                index.value(),
                member.entity_name(),
            );
            let index = index.clone();
            quote_spanned! {member.entity.span()=>
                if __p::is_partial(#table, #def, #index) { ::core::panic!("{}", #message) }
            }
        })
    });
    let scope = runtime.scope(quote! {
        impl __p::Collection for #ident {
            type Table = <#first as __p::Entity>::Table;
            type Via = __p::Via<#global, { __p::rules::WHOLE }>;
            type Slot = __p::Slot<#slot>;
            const NAME: &'static ::core::primitive::str = #name;
            const HYDRATES: ::core::primitive::bool = #hydrates;
        }
        #(impl __p::MemberOf<#ident> for #entities {})*
        #impls
        const _: () = { #shared; #(#whole)* };
    });
    quote!(#types #scope)
}

/// The types that users can name, the impls, and each member's `EntityDef`.
type Parts = (TokenStream, TokenStream, Vec<TokenStream>);

fn of_enum(ident: &Ident, members: &[Member]) -> Parts {
    let (variants, entities): (Vec<_>, Vec<_>) = members.iter().map(|member| (member.ident, member.entity)).unzip();
    let table = quote!(<#ident as __p::Collection>::Table);
    let impls = quote! {
        impl __p::Rows for #ident {
            type Table = #table;
            fn readers() -> __p::Vec<__p::Reader<Self>> {
                #(__p::belongs::<#entities, #table>();)*
                ::core::convert::From::from([#(__p::Reader::of::<#entities>()),*])
            }
        }
        #(impl ::core::convert::From<#entities> for #ident {
            fn from(__entity: #entities) -> Self { Self::#variants(__entity) }
        })*
    };
    (quote!(), impls, entities.iter().map(|entity| quote!(<#entity as __p::Entity>::DEF)).collect())
}

fn of_struct(DeriveInput { ident, vis, .. }: &DeriveInput, members: &[Member], runtime: &Runtime) -> Parts {
    let (name, [handles, selection]) = (name_of(ident), type_names(ident));
    let fields = Vec::from_iter(members.iter().map(|member| names::generated(member.ident)));
    let (visibilities, entities): (Vec<_>, Vec<_>) = members.iter().map(|member| (member.vis, member.entity)).unzip();
    let results = Vec::from_iter(members.iter().map(|Member { entity, count, .. }| match count {
        Count::Many => quote!(#runtime::Vec<#entity>),
        _ => quote!(::core::option::Option<#entity>),
    }));
    let docs = Vec::from_iter(members.iter().map(|member| format!("The `{}` items.", member.entity_name())));
    let handles_doc = format!("The members of `{name}`, for selections. `{name}::members()` gives them.");
    let selection_doc = format!("The members of `{name}` that a selection read.");
    let types = quote! {
        #[doc = #handles_doc]
        #vis struct #handles { #(#[doc = #docs] #visibilities #fields: #runtime::Member<#ident, #entities>),* }
        #[doc = #selection_doc]
        #vis struct #selection { #(#[doc = #docs] #visibilities #fields: #runtime::Selected<#results>),* }
    };

    let constructors = members.iter().enumerate().map(|(position, Member { ident, entity, .. })| {
        let (n, label) = (number(position), name_of(ident));
        quote_spanned!(entity.span()=> __p::Member::new::<#n>(#label))
    });
    let taker = |member: &Member, required| match member.count {
        Count::Required => names::word(required),
        Count::Optional => names::word("optional"),
        Count::Many => names::word("many"),
    };
    let whole = members.iter().map(|member| taker(member, "required"));
    let selected = members.iter().map(|member| taker(member, "optional"));
    let standard = standard_impls(&selection, &fields, &results);
    let impls = quote! {
        impl #ident {
            #[doc = "The typed members, for selections."]
            pub const fn members() -> #handles { #handles { #(#fields: #constructors),* } }
        }
        const __MEMBERS: &#handles = &#ident::members();
        // A collection that is only ever selected from has fields that nothing else reads.
        const _: fn(&#ident) = |__whole| { #(let _ = &__whole.#fields;)* };
        impl __p::Members for #ident {
            type Selection = #selection;
            fn picks() -> __p::Vec<__p::Pick<Self::Table>> {
                let __members = Self::members();
                ::core::convert::From::from([#(__members.#fields.into_pick()),*])
            }
            fn whole(__rows: &mut __p::Gathered<Self::Table>) -> __p::Result<Self> {
                ::core::result::Result::Ok(Self { #(#fields: __MEMBERS.#fields.#whole(__rows)?),* })
            }
            fn selection(__rows: &mut __p::Gathered<Self::Table>) -> __p::Result<#selection> {
                ::core::result::Result::Ok(#selection {
                    #(#fields: __MEMBERS.#fields.selected(__rows, __p::Member::#selected)?),*
                })
            }
        }
        #standard
    };
    (types, impls, fields.iter().map(|field| quote!(__MEMBERS.#field.def())).collect())
}

/// The standard traits of a selection. `for<'a>` defers each bound, so it lacks a trait that an entity lacks.
fn standard_impls(selection: &Ident, fields: &[Ident], types: &[TokenStream]) -> TokenStream {
    let (name, labels) = (name_of(selection), fields.iter().map(name_of));
    quote! {
        impl ::core::fmt::Debug for #selection where #(for<'a> #types: ::core::fmt::Debug),* {
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __f.debug_struct(#name)#(.field(#labels, &self.#fields))*.finish()
            }
        }
        impl ::core::clone::Clone for #selection where #(for<'a> #types: ::core::clone::Clone),* {
            fn clone(&self) -> Self { Self { #(#fields: ::core::clone::Clone::clone(&self.#fields)),* } }
        }
        impl ::core::cmp::PartialEq for #selection where #(for<'a> #types: ::core::cmp::PartialEq),* {
            fn eq(&self, __other: &Self) -> ::core::primitive::bool { #(self.#fields == __other.#fields)&&* }
        }
    }
}
