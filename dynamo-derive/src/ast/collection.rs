//! A struct or enum that derives `Collection`.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::{Data, DeriveInput, Fields, GenericArgument, LitStr, PathArguments, Type, Visibility};

use super::refuse_generics;
use crate::attr::options::Options;
use crate::errors::{Errors, repeats};

pub struct Collection<'a> {
    pub index: Option<LitStr>,
    pub hydrates: bool,
    pub is_enum: bool,
    /// At least one.
    pub members: Vec<Member<'a>>,
}

/// A field of the struct, or a variant of the enum.
pub struct Member<'a> {
    pub ident: &'a Ident,
    pub vis: &'a Visibility,
    pub entity: &'a Type,
    pub count: Count,
}

/// How many items a member takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Required,
    Optional,
    Many,
}

impl<'a> Collection<'a> {
    pub fn new(input: &'a DeriveInput, mut options: Options) -> Option<Self> {
        let errors = options.errors;
        let (index, hydrate) = (options.text("index"), options.flag("hydrate"));
        options.finish(&input.ident, "a collection");
        if let Some(hydrate) = hydrate.as_ref().filter(|_| index.is_none() && errors.is_empty()) {
            errors.at(hydrate, "`hydrate` is for an index that lacks attributes; name it with `index = \"..\"`");
        }
        refuse_generics(input, "Collection", errors);

        let members = members(input, errors)?;
        if members.is_empty() && errors.is_empty() {
            errors.at(&input.ident, format!("collection `{}` has no members; add one for each entity", input.ident));
        }
        for (first, second) in repeats(&members, Member::entity_name) {
            let (name, entity) = (first.ident, first.entity_name());
            errors.at(second.entity, format!("`{name}` already holds `{entity}`, and each row goes to one member"));
        }
        Some(Self { index, hydrates: hydrate.is_some(), is_enum: matches!(input.data, Data::Enum(_)), members })
    }
}

impl Member<'_> {
    pub fn entity_name(&self) -> String {
        self.entity.to_token_stream().to_string().replace(' ', "")
    }
}

fn members<'a>(input: &'a DeriveInput, errors: &Errors) -> Option<Vec<Member<'a>>> {
    let refuse_options = |attrs| {
        for entry in Options::of(attrs, "dynamo", errors).rest() {
            errors.at(entry.name, "a member of a collection has no options; its entity says how it is stored");
        }
    };
    let of_field = |field: &'a syn::Field| {
        refuse_options(&field.attrs);
        let (count, entity) = unwrap(&field.ty);
        Some(Member { ident: field.ident.as_ref()?, vis: &field.vis, entity, count })
    };
    let of_variant = |variant: &'a syn::Variant| {
        refuse_options(&variant.attrs);
        let (Fields::Unnamed(_), [only]) = (&variant.fields, &Vec::from_iter(&variant.fields)[..]) else {
            errors.at(variant, format!("a variant of a collection holds one entity: `{0}({0})`", variant.ident));
            return None;
        };
        refuse_options(&only.attrs);
        Some(Member { ident: &variant.ident, vis: &input.vis, entity: &only.ty, count: Count::Required })
    };
    match &input.data {
        Data::Struct(syn::DataStruct { fields: Fields::Named(fields), .. }) => {
            Some(fields.named.iter().filter_map(of_field).collect())
        }
        Data::Enum(data) => Some(data.variants.iter().filter_map(of_variant).collect()),
        _ => {
            errors.at(&input.ident, "`#[derive(Collection)]` needs a struct with named fields, or an enum");
            None
        }
    }
}

/// The entity in `E`, `Option<E>` or `Vec<E>`.
fn unwrap(ty: &Type) -> (Count, &Type) {
    let last = match ty {
        // `macro_rules!` wraps a `$ty:ty` in an invisible group.
        Type::Group(group) => return unwrap(&group.elem),
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    };
    let inside = last.and_then(|last| {
        let (_, count) =
            [("Option", Count::Optional), ("Vec", Count::Many)].into_iter().find(|(name, _)| last.ident == name)?;
        let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
        if let GenericArgument::Type(entity) = arguments.args.first()? { Some((count, entity)) } else { None }
    });
    inside.unwrap_or((Count::Required, ty))
}
