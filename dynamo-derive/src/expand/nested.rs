//! Everything that `#[derive(Nested)]` emits.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use super::{docs, names, option};
use crate::ast::field::Field;
use crate::ast::name_of;
use crate::runtime::Runtime;

pub fn expand(DeriveInput { ident: owner, vis, .. }: &DeriveInput, fields: &[Field], runtime: &Runtime) -> TokenStream {
    let name = names::fields(owner);
    let doc = format!("The paths into a `{}` that an entity holds, for conditions and updates.", name_of(owner));
    let members = fields.iter().map(|field @ Field { vis, ident, ty, .. }| {
        let doc = format!("Stored under {}.", docs::code(&field.attribute.value()));
        let (ident, form) =
            (names::generated(ident), names::word(if field.is_custom() { "InsideCustom" } else { "Inside" }));
        quote!(#[doc = #doc] #vis #ident: #runtime::Field<__E, #ty, #runtime::form::#form, __A>,)
    });
    let values = fields.iter().map(|field @ Field { ident, attribute, .. }| {
        let default = option(field.default.as_ref().map(|_| field.default_value(owner)).map(|value| quote!(|| #value)));
        let (write, skipping) = (field.serialize(), field.skipping());
        quote!(#ident: __p::Field::child(__parent, #attribute, |__value, __out| #write, #default) #skipping,)
    });
    // A struct must use its parameters.
    let marker_type = fields.is_empty().then(|| quote!(marker: ::core::marker::PhantomData<(__E, __A)>));
    let marker = fields.is_empty().then(|| quote!(marker: ::core::marker::PhantomData));
    let scope = runtime.scope(quote! {
        impl __p::Nested for #owner {
            type Fields<__E, __A> = #name<__E, __A>;
            fn fields<__E, __A>(__parent: &__p::Site) -> #name<__E, __A> { #name { #(#values)* #marker } }
        }
    });
    quote!(#[doc = #doc] #vis struct #name<__E, __A> { #(#members)* #marker_type } #scope)
}
