//! An entity as constant data: its `EntityDef` and its hooks.

use proc_macro2::TokenStream;
use quote::quote;

use super::names::{local, word};
use super::{docs, number, option};
use crate::ast::entity::{Entity, Index, Marker, Placeholder, Template};
use crate::ast::field::{Field, FieldDefault, Storage};
use crate::ast::name_of;
use crate::template::Format;

pub fn entity(entity: &Entity) -> TokenStream {
    let (name, type_name, shared_keys) = (entity.name(), option(entity.type_name.as_ref()), entity.shared_keys);
    let (pk, sk) = (template(&entity.pk), option(entity.sk.as_ref().map(template)));
    let indexes = entity.indexes.iter().map(index);
    let fields = entity.fields.iter().map(field);
    let markers = entity.markers.iter().map(marker);
    quote! {
        __p::EntityDef {
            name: #name, type_name: #type_name, shared_keys: #shared_keys, pk: #pk, sk: #sk,
            indexes: &[#(#indexes),*], fields: &[#(#fields),*], markers: &[#(#markers),*],
        }
    }
}

fn template(Template { text, head, parts, .. }: &Template) -> TokenStream {
    let parts = parts.iter().map(|Placeholder { field, format, descending, tail, .. }| {
        let format = match *format {
            Format::Default => quote!(Default),
            Format::Raw => quote!(Raw),
            Format::Plain => quote!(Plain),
            Format::Padded(width) => quote!(Padded(#width)),
            Format::Signed(width) => quote!(Signed(#width)),
            Format::Time(variant) => {
                let spelling = time_spelling(variant);
                quote!(Time(#spelling))
            }
            Format::Hash(count) => quote!(Hash(#count)),
            Format::Shard(count) => quote!(Shard(#count)),
        };
        quote!(__p::Placeholder { field: #field, format: __p::Format::#format, descending: #descending, tail: #tail })
    });
    quote!(__p::Template { text: #text, head: #head, parts: &[#(#parts),*] })
}

fn time_spelling(variant: &str) -> TokenStream {
    let variant = word(variant);
    quote!(__p::TimeSpelling::#variant)
}

fn index(Index { method, name, global, pk, sk, when }: &Index) -> TokenStream {
    let (method, pk, sk, when) = (name_of(method), pk.iter().map(template), sk.iter().map(template), option(*when));
    quote!(__p::EntityIndex {
        method: #method, name: #name, global: #global, pk: &[#(#pk),*], sk: &[#(#sk),*], when: #when,
    })
}

fn marker(Marker { field, pk, sk }: &Marker) -> TokenStream {
    let (pk, sk) = (template(pk), option(sk.as_ref().map(template)));
    quote!(__p::MarkerDef { field: #field, pk: #pk, sk: #sk })
}

fn field(field: &Field) -> TokenStream {
    let stored = match field.storage {
        Storage::KeyOnly => quote!(__p::Stored::KeyOnly),
        Storage::Flattened => quote!(__p::Stored::Flattened),
        _ if field.is_custom() => quote!(__p::Stored::Custom),
        _ => {
            let (stored, optional) = (field.probe("STORED"), field.probe("OPTIONAL"));
            quote!(#stored.optional(#optional))
        }
    };
    let (name, rust_type) = (field.name(), docs::type_text(&field.ty));
    let attribute = if field.takes_table_ttl() { String::new() } else { field.attribute.value() };
    let plain = quote!(__p::FieldDef::new(#name, #rust_type, #attribute, #stored));

    let mut extras = Vec::new();
    let mut set = |member: &str, value: Option<TokenStream>| {
        let member = word(member);
        extras.extend(value.map(|value| quote!(#member: #value)));
    };
    let aliases = &field.aliases;
    set("aliases", (!aliases.is_empty()).then(|| quote!(&[#(#aliases),*])));
    set("part", field.is_part.then(|| option(Some(field.key_field("PART")))));
    set("time", field.time.as_ref().map(|time| option(Some(time_spelling(time.variant)))));
    set(
        "default",
        field.default.as_ref().map(|default| match default {
            FieldDefault::OfType => quote!(__p::FieldDefault::OfType),
            _ => quote!(__p::FieldDefault::Function),
        }),
    );
    set("skips", field.skip_if.as_ref().map(|_| quote!(true)));
    set("role", field.role().map(|role| word(&format!("{role:?}"))).map(|role| quote!(__p::Role::#role)));
    set(
        "role",
        field
            .computed
            .as_ref()
            .map(|computed| &computed.inputs)
            .map(|inputs| quote!(__p::Role::Computed(&[#(#inputs),*]))),
    );
    if extras.is_empty() { plain } else { quote!(__p::FieldDef { #(#extras,)* ..#plain }) }
}

/// The `HOOKS` constant, through which the runtime calls the user's functions, unless there are none.
pub fn hooks(entity: &Entity) -> Option<TokenStream> {
    let mut hooks = Vec::new();
    for (position, field) in entity.fields.iter().enumerate() {
        let (n, ty) = (number(position), &field.ty);
        if field.default.is_some() {
            let value = field.default_value(&entity.ident);
            hooks.push(quote!((#n, __p::Hook::Default(|__slot| __p::fill::<#ty>(__slot, #value)))));
        }
        if field.is_custom() {
            let (read, write) = (field.deserialize(), field.serialize());
            hooks.push(quote! {
                (#n, __p::Hook::Decode(|__decoder, __slot| {
                    ::core::result::Result::Ok(__p::fill::<#ty>(__slot, #read?))
                })),
                (#n, __p::Hook::Encode(|__value, __out| __p::with_value::<#ty>(__value, |__value| #write)))
            });
        }
        if field.storage == Storage::Flattened {
            hooks.push(quote!((#n, __p::Hook::Names(__p::flattened_names::<#ty>))));
        }
        if let Some(computed) = &field.computed {
            let (ident, function) = (&field.ident, local("compute", position));
            let inputs = computed.inputs.iter().map(|&input| known_value(&entity.fields[input], input));
            hooks.push(quote! {
                (#n, __p::Hook::Compute(|__known| Self::fields().#ident.assign(&#function(#(&#inputs?),*))))
            });
        }
    }
    (!hooks.is_empty()).then(|| quote!(const HOOKS: &'static [(::core::primitive::usize, __p::Hook)] = &[#(#hooks),*];))
}

/// Reads the input of a computed field from what an update knows.
fn known_value(field: &Field, position: usize) -> TokenStream {
    let (n, ty) = (number(position), &field.ty);
    if field.is_part {
        let from_part = field.key_field("from_part");
        quote!(__known.part(#n, #from_part))
    } else if field.is_custom() {
        quote!(__known.custom::<#ty>(#n))
    } else {
        let decode = field.probe("decode");
        quote!(__known.get::<#ty>(#n, #decode))
    }
}
