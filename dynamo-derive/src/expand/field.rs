//! The expressions that handle one field's value.
//!
//! Each is spanned at the field's type and spelled the same wherever it is used, so the compiler folds the errors
//! about an unfit type into one.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::ast::field::{Field, FieldDefault};

impl Field {
    pub(super) fn type_span(&self) -> Span {
        self.ty.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span())
    }

    /// An item of the type's `KeyField` impl.
    pub(super) fn key_field(&self, item: &str) -> TokenStream {
        let (ty, span) = (&self.ty, self.type_span());
        let item = Ident::new(item, span);
        quote_spanned!(span=> <#ty as __p::KeyField>::#item)
    }

    /// An item of the type's own codec.
    pub(super) fn probe(&self, item: &str) -> TokenStream {
        let (ty, span) = (&self.ty, self.type_span());
        let item = Ident::new(item, span);
        quote_spanned!(span=> __p::Probe::<#ty>::#item)
    }

    /// A call of the runtime's `owner::function` that spans the whole type, as an error about the type does.
    pub(super) fn call(&self, owner: &str, function: &str, arguments: TokenStream) -> TokenStream {
        let start = self.type_span();
        let end = self.ty.clone().into_iter().last().map_or(start, |token| token.span());
        let (owner, function) = (Ident::new(owner, start), Ident::new(function, end));
        let path = quote_spanned!(start=> __p::#owner::#function);
        quote_spanned!(end=> #path(#arguments))
    }

    /// Writes `__value` to `__out` through serde.
    pub(super) fn serialize(&self) -> TokenStream {
        let ty = &self.ty;
        let function = self.serialize_with.clone().unwrap_or_else(|| quote!(<#ty as __p::Serialize>::serialize));
        quote!(#function(__value, __out))
    }

    /// Reads from `__decoder` through serde.
    pub(super) fn deserialize(&self) -> TokenStream {
        let ty = &self.ty;
        let function = self.deserialize_with.clone().unwrap_or_else(|| quote!(<#ty as __p::Deserialize>::deserialize));
        quote!(#function(__decoder))
    }

    /// The function that writes the attribute.
    pub(super) fn encoder(&self) -> TokenStream {
        let custom = self.is_custom().then(|| self.serialize());
        custom.map_or_else(|| self.probe("encode"), |write| quote!(|__value, __out| #write))
    }

    /// The function that reads the attribute.
    pub(super) fn decoder(&self) -> TokenStream {
        let custom = self.is_custom().then(|| self.deserialize());
        custom.map_or_else(|| self.probe("decode"), |read| quote!(|__decoder| #read))
    }

    /// The call that tells a typed field about `skip_serializing_if`.
    pub(super) fn skipping(&self) -> Option<TokenStream> {
        self.skip_if.as_ref().map(|function| quote!(.skipping(|__value| #function(__value))))
    }

    /// Its default, which is the type's unless it names another. `owner` is its struct.
    pub(super) fn default_value(&self, owner: &Ident) -> TokenStream {
        let (ident, ty) = (&self.ident, &self.ty);
        match &self.default {
            None | Some(FieldDefault::OfType) => quote!(<#ty as ::core::default::Default>::default()),
            Some(FieldDefault::Function(function)) => {
                quote_spanned!(syn::spanned::Spanned::span(function)=> #function())
            }
            Some(FieldDefault::OfStruct(None)) => quote!(<#owner as ::core::default::Default>::default().#ident),
            Some(FieldDefault::OfStruct(Some(function))) => quote!(#function().#ident),
        }
    }
}
