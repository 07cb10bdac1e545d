//! Everything that `#[derive(Projection)]` emits.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::names;
use crate::ast::name_of;
use crate::ast::projection::Projection;
use crate::runtime::Runtime;

pub fn expand(ident: &Ident, Projection { entity, indexes, fields }: &Projection, runtime: &Runtime) -> TokenStream {
    let name = name_of(ident);
    let (members, types): (Vec<_>, Vec<_>) = fields.iter().copied().unzip();
    let handles = Vec::from_iter((0..fields.len()).map(|position| names::local("FIELD", position)));
    let slots = Vec::from_iter((0..fields.len()).map(|position| names::local("slot", position)));
    // A field that the entity lacks is named alike in both places, so the compiler reports it once.
    let typed = Vec::from_iter(members.iter().map(|member| quote!(#entity::fields().#member)));

    let def = quote!(<<#ident as __p::Projection>::Entity as __p::Entity>::DEF);
    let table = quote!(<<<#ident as __p::Projection>::Entity as __p::Entity>::Table as __p::Table>::DEF);
    let positions = quote!(<#ident as __p::Projection>::FIELDS);
    let held = indexes.iter().map(|index| {
        let method = name_of(index);
        let check =
            quote_spanned!(index.span()=> __p::rules::check_projection(#table, #def, #name, #method, #positions));
        quote! {
            impl __p::HeldBy<{ __p::rules::entity_index(#def, #method) }> for #ident {}
            const _: () = #check;
        }
    });
    let disorder = format!(
        "projection `{name}` has a flattened field without those that come before it in the entity, whose attributes \
         it might take\nhelp: list the entity's flattened fields from the first, in the entity's order"
    );
    let in_order = quote_spanned!(ident.span()=> ::core::assert!(__p::flattens_in_order(#def, #positions), #disorder));
    let owner = quote_spanned!(entity.span()=> type Entity = #entity;);

    runtime.scope(quote! {
        use __p::{OutsideKeys as _, PickedViaSerde as _};
        #(const #handles: ::core::primitive::usize = #typed.position();)*
        impl __p::Projection for #ident {
            #owner
            const FIELDS: &'static [::core::primitive::usize] = &[#(#handles),*];
            fn decode(__row: &mut __p::JsonRow<'_>) -> __p::Result<Self> {
                #(let mut #slots = #typed.picked::<#types>();)*
                while let ::core::option::Option::Some(__field) = __row.next_field()? {
                    #(if __field == #handles { #slots.read(__row)? } else)* { __row.skip()? }
                }
                #(if __row.recall_field(#handles) { #slots.read(__row)? } #slots.resolve(__row)?;)*
                ::core::result::Result::Ok(Self { #(#members: #slots.finish(__row)?),* })
            }
        }
        #(#held)*
        const _: () = #in_order;
    })
}
