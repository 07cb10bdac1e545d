//! An entity's typed fields, for conditions and updates.

use proc_macro2::TokenStream;
use quote::quote;

use super::{docs, names, number};
use crate::ast::entity::Entity;
use crate::ast::field::{Field, Storage};
use crate::attr::field::Role;
use crate::runtime::Runtime;

pub fn definition(entity: &Entity, runtime: &Runtime) -> TokenStream {
    let (vis, owner, name) = (&entity.vis, &entity.ident, names::fields(&entity.ident));
    let doc = format!("The fields of `{0}`, for conditions and updates. `{0}::fields()` gives them.", entity.name());
    let members = entity.fields.iter().enumerate().map(|(position, field @ Field { vis, ident, ty, .. })| {
        let (form, place) = match field.storage {
            Storage::KeyOnly => ("KeyOnly", "Stored only in keys.".into()),
            Storage::Flattened => ("Flattened", "Stored as one attribute for each of its own fields.".into()),
            _ if field.takes_table_ttl() => ("Direct", "Stored in the table's TTL attribute.".into()),
            _ => {
                let place = format!("Stored in the attribute {}.", docs::code(&field.attribute.value()));
                (if field.is_custom() { "Custom" } else { "Direct" }, place)
            }
        };
        let (access, limit) = match field.role() {
            _ if entity.moves_item(position) => ("InPrimaryKey", " Only `modify` changes it, moving the item."),
            _ if field.computed.is_some() => ("Managed", " It is computed from other fields."),
            Some(Role::Parent) => ("ParentLink", " It links the item to its parent in the tree."),
            Some(role) if role.is_stamped() => ("Managed", " The library sets it."),
            _ => ("Settable", ""),
        };
        let (doc, ident, [form, access]) = (place + limit, names::generated(ident), [form, access].map(names::word));
        quote! {
            #[doc = #doc]
            #vis #ident: #runtime::Field<#owner, #ty, #runtime::form::#form, #runtime::access::#access>
        }
    });
    quote! {
        #[doc = #doc]
        #vis struct #name { #(#members),* }
        impl ::core::marker::Copy for #name {}
        #[automatically_derived]
        impl ::core::clone::Clone for #name {
            fn clone(&self) -> Self { *self }
        }
    }
}

/// The entity's `fields` function.
pub fn constructor(entity: &Entity) -> TokenStream {
    let name = names::fields(&entity.ident);
    let members = entity.fields.iter().enumerate().map(|(position, field)| {
        let (n, ident, to_part) = (number(position), &field.ident, field.key_field("to_part"));
        match field.storage {
            Storage::KeyOnly => quote!(#ident: __p::Field::in_key(#n, #to_part)),
            Storage::Flattened => quote!(#ident: __p::Field::flattened(#n)),
            _ => {
                let (encoder, keyed, skipping) =
                    (field.encoder(), field.is_part.then(|| quote!(.keyed(#to_part))), field.skipping());
                quote!(#ident: __p::Field::new(#n, #encoder) #keyed #skipping)
            }
        }
    });
    quote! {
        #[doc = "The typed fields, for conditions and updates."]
        pub const fn fields() -> #name { #name { #(#members),* } }
    }
}
