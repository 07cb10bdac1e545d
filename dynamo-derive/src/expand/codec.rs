//! `Entity::encode` and `Entity::decode`: one runtime call for each field.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;

use super::names::local;
use super::number;
use crate::ast::entity::{Entity, placeholders};
use crate::ast::field::Storage;
use crate::attr::field::Role;

/// A typed wrapper around the function of each computed field, so that a wrong signature is reported once.
pub fn compute_functions(entity: &Entity) -> TokenStream {
    let functions = entity.fields.iter().enumerate().filter_map(|(position, field)| {
        let computed = field.computed.as_ref()?;
        let (name, ty, function) = (local("compute", position), &field.ty, &computed.function);
        let span = super::names::pointing_at(function.span());
        let inputs: Vec<_> =
            (0..computed.inputs.len()).map(|input| quote::format_ident!("__input{input}", span = span)).collect();
        let types = computed.inputs.iter().map(|&input| &entity.fields[input].ty);
        let call = quote_spanned!(function.span()=> #function(#(#inputs),*));
        Some(quote!(fn #name(#(#inputs: &#types),*) -> #ty { #call }))
    });
    functions.collect()
}

/// A reference to the value that a field has in `owner`, computing it if need be.
pub fn value_in(owner: &TokenStream, entity: &Entity, position: usize) -> TokenStream {
    let field = &entity.fields[position];
    let Some(computed) = &field.computed else {
        let ident = &field.ident;
        return quote!(&#owner.#ident);
    };
    let function = local("compute", position);
    let inputs = computed.inputs.iter().map(|&input| value_in(owner, entity, input));
    quote!(&#function(#(#inputs),*))
}

/// A `match` on `__field` that gives each of these parts.
pub fn match_part(parts: impl Iterator<Item = (usize, TokenStream)>) -> TokenStream {
    let arms = parts.map(|(position, part)| {
        let n = number(position);
        quote!(#n => #part,)
    });
    quote!(match __field { #(#arms)* _ => ::core::option::Option::None })
}

pub fn encode(entity: &Entity) -> TokenStream {
    let mut values: Vec<TokenStream> = Vec::new();
    let (mut bindings, mut writes, mut parts) = (Vec::new(), Vec::new(), Vec::new());
    for (position, field) in entity.fields.iter().enumerate() {
        let (n, ident, bound) = (number(position), &field.ident, local("value", position));
        let value = if let Some(computed) = &field.computed {
            let (function, inputs) = (local("compute", position), computed.inputs.iter().map(|&input| &values[input]));
            bindings.push(quote!(let #bound = &#function(#(#inputs),*);));
            bound.into_token_stream()
        } else if field.role().is_some_and(Role::is_stamped) {
            let stamp = field.key_field("stamp");
            bindings
                .push(quote!(let #bound = #stamp(__out, #n)?; let #bound = #bound.as_ref().unwrap_or(&self.#ident);));
            bound.into_token_stream()
        } else {
            quote!(&self.#ident)
        };
        let encoder = field.encoder();
        let write = field.call("Writer", "field", quote!(__out, #n, #value, #encoder));
        match (field.storage, &field.skip_if) {
            (Storage::Attribute, None) => writes.push(quote!(#write?;)),
            (Storage::Attribute, Some(skip)) => writes.push(quote!(if !#skip(#value) { #write?; })),
            (Storage::Flattened, _) => writes.push(quote!(__out.flattened(#n, #value)?;)),
            (Storage::KeyOnly | Storage::Skipped, _) => {}
        }
        if field.is_part {
            let to_part = field.key_field("to_part");
            parts.push((position, quote!(#to_part(#value))));
        }
        values.push(value);
    }
    let parts = match_part(parts.into_iter());
    quote! {
        fn encode<__S: __p::Sink>(&self, __out: &mut __p::Writer<'_, __S>) -> __p::Result<()> {
            #(#bindings)*
            #(#writes)*
            __out.keys(&|__field| #parts)
        }
    }
}

pub fn decode(entity: &Entity) -> TokenStream {
    let none = quote!(::core::option::Option::None);
    let (mut slots, mut arms, mut members, mut checks) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (position, field) in entity.fields.iter().enumerate() {
        let (n, ident, slot) = (number(position), &field.ident, local("slot", position));
        if field.computed.is_some() {
            if placeholders(entity.templates()).any(|part| part.field == position) {
                let (to_part, value) = (field.key_field("to_part"), value_in(&quote!(__entity), entity, position));
                checks.push(quote!(__row.check_computed(#n, #to_part(#value))?;));
            }
            continue;
        }
        let value = |found: &TokenStream| {
            if field.is_part {
                let resolve = field.key_field("resolve");
                quote!(#resolve(__row, #n, #found)?)
            } else if field.storage == Storage::Flattened {
                quote!(__row.flattened(#n)?)
            } else {
                let absent = if field.is_custom() { quote!(|| #none) } else { field.probe("absent") };
                let finish = field.call("Row", "finish", quote!(__row, #n, #found, #absent));
                quote!(#finish?)
            }
        };
        let value = if field.storage == Storage::Attribute {
            let decoder = field.decoder();
            let read = field.call("Row", "value", quote!(__row, #decoder));
            arms.push(quote!(#n => #slot = ::core::option::Option::Some(#read?),));
            slots.push(quote!(let mut #slot = #none;));
            let (found, value) =
                (field.call("Row", "found", quote!(__row, #n, #slot, #decoder)), value(&quote!(__found)));
            quote!({ let __found = #found?; #value })
        } else {
            value(&none)
        };
        members.push(quote!(#ident: #value));
    }
    members.extend(entity.skipped.iter().map(|field| {
        let (ident, value) = (&field.ident, field.default_value(&entity.ident));
        quote!(#ident: #value)
    }));
    quote! {
        #[inline]
        fn decode<'de, __S: __p::Source<'de>>(__row: &mut __p::Row<'de, __S>) -> __p::Result<Self> {
            #(#slots)*
            while let ::core::option::Option::Some(__field) = __row.next_field()? {
                match __field { #(#arms)* _ => __row.skip()? }
            }
            let __entity = Self { #(#members),* };
            #(#checks)*
            ::core::result::Result::Ok(__entity)
        }
    }
}
