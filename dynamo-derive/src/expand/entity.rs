//! Everything that `#[derive(Entity)]` emits.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::query::{self, Chain};
use super::{codec, def, docs, fields, key, names};
use crate::ast::entity::{Entity, Tree};
use crate::attr::field::Role;
use crate::runtime::Runtime;

pub fn expand(entity: &Entity, runtime: &Runtime) -> TokenStream {
    let (ident, table) = (&entity.ident, &entity.table);
    let chains = query::chains(entity);
    let types = [key::definition(entity), fields::definition(entity, runtime)];
    let (chain_types, states) = (chains.iter().map(|chain| chain.definition(runtime)), query::states(entity, &chains));

    let functions = [key::constructor(entity), fields::constructor(entity)]
        .into_iter()
        .chain(chains.iter().map(Chain::constructor));
    let impls = [codec::compute_functions(entity), entity_impl(entity), locate(entity), key::impls(entity)];
    let impls = impls
        .into_iter()
        .chain(chains.iter().map(Chain::impls))
        .chain(entity.tree.iter().map(|links| tree(entity, links)));
    let batchable = is_batchable(entity).then(|| quote!(impl __p::Batchable for #ident {}));
    let check = quote_spanned! {ident.span()=>
        __p::rules::check_entity(
            <#table as __p::Table>::DEF,
            <#table as __p::Table>::ENTITIES,
            <#table as __p::Lists<#ident>>::POSITION,
        )
    };
    let scope = runtime.scope(quote!(impl #ident { #(#functions)* } #(#impls)* #batchable const _: () = #check;));
    quote!(#(#types)* #(#chain_types)* #states #scope)
}

/// A batch write cannot carry the condition that each of these needs.
fn is_batchable(entity: &Entity) -> bool {
    let guarded = entity.fields.iter().any(|field| matches!(field.role(), Some(Role::Version | Role::CreatedAt)));
    !guarded && !entity.shared_keys && entity.markers.is_empty()
}

fn entity_impl(entity: &Entity) -> TokenStream {
    let (ident, table, key) = (&entity.ident, &entity.table, names::key(&entity.ident));
    let (def, hooks) = (def::entity(entity), def::hooks(entity));
    let (to_key, encode, decode) = (key::to_key(entity), codec::encode(entity), codec::decode(entity));
    quote! {
        impl __p::Entity for #ident {
            type Table = #table;
            type Key = #key;
            const DEF: &'static __p::EntityDef = &#def;
            #hooks
            fn model() -> &'static __p::Model {
                static MODEL: __p::OnceLock<__p::Model> = __p::OnceLock::new();
                MODEL.get_or_init(__p::Model::of::<Self>)
            }
            #to_key
            #encode
            #decode
        }
    }
}

fn locate(entity: &Entity) -> TokenStream {
    let (ident, primary) = (&entity.ident, entity.primary_fields());
    let parts = entity.fields.iter().enumerate().filter(|(_, field)| field.is_part).filter_map(|(position, field)| {
        let (to_part, value) = (field.key_field("to_part"), codec::value_in(&quote!(self), entity, position));
        match field.computed {
            None => Some((position, quote!(#to_part(#value)))),
            Some(_) => {
                primary.contains(&position).then(|| (position, quote!(#to_part(#value).map(__p::Part::into_owned))))
            }
        }
    });
    let part = codec::match_part(parts);
    quote! {
        impl __p::Locate for #ident {
            type Entity = Self;
            const IN_HAND: ::core::primitive::bool = true;
            fn part(&self, __field: ::core::primitive::usize) -> ::core::option::Option<__p::Part<'_>> { #part }
        }
    }
}

fn tree(entity: &Entity, &Tree { id, parent, index, .. }: &Tree) -> TokenStream {
    let (ident, link, id_type) = (&entity.ident, &entity.fields[parent], &entity.fields[id].ty);
    let (link_type, wanted) = (&link.ty, docs::type_text(id_type));
    let message = format!(
        "`{ident}.{}` is the parent in a tree, so it holds another item's id, or `None` in a root\n\
         help: make it an `Option<{wanted}>`",
        link.name(),
    );
    let refuse = quote_spanned!(link.ident.span()=> ::core::panic!("{}", #message));
    let table = &entity.table;
    let check = quote_spanned! {ident.span()=>
        __p::rules::check_tree(<#table as __p::Table>::DEF, <#ident as __p::Entity>::DEF, #index)
    };
    quote! {
        const _: () = #check;
        impl __p::Tree for #ident {
            const TREE: __p::TreeDef = __p::TreeDef { id: #id, parent: #parent, index: #index };
        }
        // The inherent constant, where it applies, hides the trait's.
        const _: () = {
            struct __Link<P, I>(P, I);
            impl<I> __Link<::core::option::Option<I>, I> { const FITS: ::core::primitive::bool = true; }
            trait __Otherwise { const FITS: ::core::primitive::bool = false; }
            impl<T> __Otherwise for T {}
            if !<__Link<#link_type, #id_type>>::FITS { #refuse }
        };
    }
}
