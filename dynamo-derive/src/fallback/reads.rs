//! The stubs of a collection and of a projection.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Data;

use super::Fallback;
use crate::expand::collection::type_names;

impl Fallback<'_> {
    pub fn collection(&self) -> TokenStream {
        let (ident, broken) = (&self.input.ident, &self.broken);
        let collection = quote! {
            type Table = #broken;
            type Via = #broken;
            type Slot = #broken;
            const NAME: &'static ::core::primitive::str = #broken::STUB;
            const HYDRATES: ::core::primitive::bool = #broken::STUB;
        };
        let mut impls = vec![(quote!(__p::Collection for), collection)];
        let members = self.input.generics.params.is_empty().then(|| quote!(impl __p::MemberOf<#ident> for #broken {}));
        if let Data::Enum(_) = self.input.data {
            let rows = quote!(type Table = #broken; fn readers() -> __p::Vec<__p::Reader<Self>> { #broken::STUB });
            impls.push((quote!(__p::Rows for), rows));
            return self.emit(&[], &impls, quote!(#members));
        }
        let of_struct = quote! {
            type Selection = #broken;
            fn picks() -> #broken { #broken::STUB }
            fn whole(_: #broken) -> #broken { #broken::STUB }
            fn selection(_: #broken) -> #broken { #broken::STUB }
        };
        impls.push((quote!(__p::Members for), of_struct));
        impls.push((quote!(), quote!(#[doc(hidden)] pub const members: #broken = #broken::STUB;)));
        self.emit(&type_names(ident), &impls, quote!(#members))
    }

    pub fn projection(&self) -> TokenStream {
        let broken = &self.broken;
        let projection = quote! {
            type Entity = #broken;
            const FIELDS: &'static [::core::primitive::usize] = #broken::STUB;
            fn decode(_: &mut __p::JsonRow<'_>) -> __p::Result<Self> { #broken::STUB }
        };
        self.emit(&[], &[(quote!(__p::Projection for), projection)], quote!())
    }
}
