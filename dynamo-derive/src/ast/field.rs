//! One field of a struct, with its `dynamo` and `serde` options merged.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::{DeriveInput, LitStr, Visibility};

use super::{name_of, without_self};
use crate::attr::case::Case;
use crate::attr::entity::ComputedOptions;
use crate::attr::field::{FieldOptions, Role, Time};
use crate::attr::options::Options;
use crate::attr::serde::{self, Codec, DefaultValue, SerdeField};
use crate::errors::Errors;

/// Where a field's value is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Attribute,
    KeyOnly,
    Flattened,
    Skipped,
}

/// The value of a field whose attribute is absent.
pub enum FieldDefault {
    OfType,
    Function(TokenStream),
    /// The same field of the struct's `Default`, or of what this function returns.
    OfStruct(Option<TokenStream>),
}

/// How a computed field gets its value.
pub struct Computation {
    pub function: TokenStream,
    pub inputs: Vec<usize>,
}

pub struct Field {
    pub ident: Ident,
    pub vis: Visibility,
    pub ty: TokenStream,
    pub storage: Storage,
    /// Spanned at the `rename`, or else at the field.
    pub attribute: LitStr,
    /// Whether a `rename` on the field itself chose the attribute.
    pub renamed: bool,
    pub aliases: Vec<LitStr>,
    pub default: Option<FieldDefault>,
    pub skip_if: Option<TokenStream>,
    pub serialize_with: Option<TokenStream>,
    pub deserialize_with: Option<TokenStream>,
    pub time: Option<Time>,
    /// The role, and the option that gave it.
    pub role: Option<(Ident, Role)>,
    pub computed: Option<Computation>,
    /// Whether a template, `when`, `tree` or its role needs its value as a key part.
    pub is_part: bool,
}

impl Field {
    pub fn name(&self) -> String {
        name_of(&self.ident)
    }

    pub fn role(&self) -> Option<Role> {
        self.role.as_ref().map(|role| role.1)
    }

    pub fn is_custom(&self) -> bool {
        self.serialize_with.is_some() || self.deserialize_with.is_some()
    }

    /// Whether the table, and not the field, names its attribute.
    pub fn takes_table_ttl(&self) -> bool {
        self.role() == Some(Role::Ttl) && !self.renamed
    }
}

/// The options of a struct that bear on each of its fields.
pub struct Container<'a> {
    ident: &'a Ident,
    rename_all: Option<Case>,
    serde_rename_all: Option<Case>,
    default: Option<DefaultValue>,
}

impl<'a> Container<'a> {
    /// Takes what it needs from the struct's serde options. `rename_all` is `dynamo`'s.
    pub fn new(input: &'a DeriveInput, rename_all: Option<Case>, options: &mut Options) -> Self {
        let default = serde::default(options).map(|(_, value)| value);
        Self { ident: &input.ident, rename_all, serde_rename_all: serde::rename_all(options), default }
    }

    /// A field as serde's attributes and the struct's options describe it.
    pub fn field(&self, ident: &Ident, vis: &Visibility, ty: impl ToTokens, serde: SerdeField) -> Field {
        let own = |path| without_self(path, self.ident);
        let rename = serde.rename.filter(|_| self.rename_all.is_none());
        let name = name_of(ident);
        let cased = self.rename_all.or(self.serde_rename_all).map_or_else(|| name.clone(), |case| case.field(&name));
        let Codec { serialize, deserialize } = serde.codec;
        Field {
            ident: ident.clone(),
            vis: vis.clone(),
            ty: without_self(ty, self.ident),
            storage: match (serde.skip, serde.flatten) {
                (true, _) => Storage::Skipped,
                (_, true) => Storage::Flattened,
                _ => Storage::Attribute,
            },
            renamed: rename.is_some(),
            attribute: rename.unwrap_or_else(|| LitStr::new(&cased, ident.span())),
            aliases: serde.aliases,
            default: match (serde.default, self.default.clone()) {
                (Some(DefaultValue::OfType), _) => Some(FieldDefault::OfType),
                (Some(DefaultValue::Function(path)), _) => Some(FieldDefault::Function(own(path))),
                (None, Some(DefaultValue::OfType)) => Some(FieldDefault::OfStruct(None)),
                (None, Some(DefaultValue::Function(path))) => Some(FieldDefault::OfStruct(Some(own(path)))),
                (None, None) => None,
            },
            skip_if: serde.skip_if.map(own),
            serialize_with: serialize.map(own),
            deserialize_with: deserialize.map(own),
            time: None,
            role: None,
            computed: None,
            is_part: false,
        }
    }

    /// A field of an entity.
    pub fn entity_field(&self, ident: &Ident, source: &syn::Field, options: &FieldOptions, errors: &Errors) -> Field {
        // On a field that `dynamo` keeps out of the attributes, serde's options serve some other format.
        let mut serde = SerdeField::default();
        if options.key_only.is_none() && options.skip.is_none() {
            let mut written = serde::member(&source.attrs, errors);
            if options.rename.is_some() || self.rename_all.is_some() {
                written.all("rename");
            }
            serde = SerdeField::take(&mut written);
            serde::refuse_rest(written, "Entity", "remove it, or leave the field out with `#[dynamo(skip)]`");
        } else if options.skip.is_some() {
            serde.default = serde::default(&mut serde::member(&source.attrs, errors)).map(|(_, value)| value);
        }
        serde.skip |= options.skip.is_some();
        serde.flatten |= options.flatten.is_some();
        serde.default = options.default.clone().map(|(_, value)| value).or(serde.default);
        serde.aliases.retain(|alias| options.aliases.iter().all(|own| own.value() != alias.value()));
        serde.aliases.extend(options.aliases.iter().cloned());
        crate::check::field::options(ident, options, &serde, errors);

        let mut field = self.field(ident, &source.vis, &source.ty, serde);
        field.role = options.roles.first().cloned();
        field.is_part = field.role.is_some();
        field.override_with(options.rename.clone(), options.key_only.is_some(), options.time.clone());
        if matches!(field.storage, Storage::KeyOnly | Storage::Flattened) {
            field.default = None;
        } else if field.role() == Some(Role::Version) && !matches!(field.default, Some(FieldDefault::Function(_))) {
            field.default = Some(FieldDefault::OfType);
        }
        field
    }

    /// A computed field, whose inputs are these fields.
    pub fn computed_field(&self, options: &ComputedOptions, inputs: Vec<usize>) -> Field {
        let mut field = self.field(&options.ident, &syn::parse_quote!(pub), &options.ty, SerdeField::default());
        field.override_with(options.rename.clone(), options.key_only.is_some(), options.time.clone());
        field.default = None;
        field.computed = Some(Computation { function: without_self(&options.function, self.ident), inputs });
        field
    }
}

impl Field {
    fn override_with(&mut self, rename: Option<LitStr>, key_only: bool, time: Option<Time>) {
        if let Some(rename) = rename {
            (self.attribute, self.renamed) = (rename, true);
        }
        if key_only {
            self.storage = Storage::KeyOnly;
        }
        self.time = time;
        let attribute = self.attribute.value();
        self.aliases.retain(|alias| alias.value() != attribute);
    }
}
