//! An entity. Fields are referred to by their position in [`Entity::fields`], as the runtime does.

use proc_macro2::{Ident, TokenStream};
use syn::{DeriveInput, LitStr, Path, Visibility};

use super::field::{Container, Field, Storage};
use super::resolve::Resolver;
use super::{name_of, named_fields};
use crate::attr::entity::EntityOptions;
use crate::attr::field::FieldOptions;
use crate::attr::serde;
use crate::errors::Errors;
use crate::template::{self, Format};

pub type Placeholder = template::Placeholder<usize>;

#[derive(Clone)]
pub struct Template {
    /// The literal, or the `table.pk` or `table.sk` that stands for it.
    pub written: TokenStream,
    pub text: String,
    pub head: String,
    pub parts: Vec<Placeholder>,
}

pub struct Index {
    pub method: Ident,
    pub name: LitStr,
    pub global: bool,
    /// For an LSI, the entity's own.
    pub pk: Vec<Template>,
    pub sk: Vec<Template>,
    pub when: Option<usize>,
}

/// The marker item of a `unique` field.
pub struct Marker {
    pub field: usize,
    pub pk: Template,
    pub sk: Option<Template>,
}

pub struct Tree {
    pub id: usize,
    pub parent: usize,
    pub index: usize,
    /// The `id` and `index` as they were written.
    pub written: [Ident; 2],
}

pub struct Entity {
    pub ident: Ident,
    pub vis: Visibility,
    pub table: Path,
    pub type_name: Option<LitStr>,
    pub shared_keys: bool,
    pub pk: Template,
    pub sk: Option<Template>,
    pub indexes: Vec<Index>,
    /// The fields that are not skipped, then the computed ones.
    pub fields: Vec<Field>,
    pub skipped: Vec<Field>,
    pub markers: Vec<Marker>,
    pub tree: Option<Tree>,
}

impl Entity {
    pub fn new(input: &DeriveInput, options: &EntityOptions, errors: &Errors) -> Option<Self> {
        let mut serde_options = serde::container(&input.attrs, errors);
        if options.rename_all.is_some() {
            serde_options.all("rename_all");
        }
        let container = Container::new(input, options.rename_all, &mut serde_options);
        serde::refuse_rest(serde_options, "Entity", "remove it, or put it on a separate type for the other format");

        let mut names = Resolver::new(&input.ident, errors);
        let mut uniques = Vec::new();
        for (ident, source) in named_fields(input, "Entity", errors)? {
            let field_options = FieldOptions::parse(source, errors);
            let field = container.entity_field(ident, source, &field_options, errors);
            if matches!(field.storage, Storage::Attribute | Storage::KeyOnly) {
                uniques.extend(field_options.unique.map(|unique| (names.fields.len(), unique)));
            }
            if field.storage == Storage::Skipped { &mut names.skipped } else { &mut names.fields }.push(field);
        }
        names.add_computed(&container, options);

        let pk = options.pk.as_ref().and_then(|text| names.template(text));
        let sk = options.sk.as_ref().and_then(|text| names.template(text));
        let indexes: Vec<_> = options.indexes.iter().filter_map(|index| names.index(index, [&pk, &sk])).collect();
        let markers = uniques.iter().filter_map(|(field, unique)| names.marker(*field, unique)).collect();
        let tree = options.tree.as_ref().and_then(|tree| names.tree(tree, &options.indexes));
        crate::check::field::across(&names.fields, errors);
        Some(Self {
            ident: input.ident.clone(),
            vis: input.vis.clone(),
            table: options.table.clone()?,
            type_name: options.type_name.clone(),
            shared_keys: options.shared_keys,
            pk: pk?,
            sk,
            indexes,
            fields: names.fields,
            skipped: names.skipped,
            markers,
            tree,
        })
    }

    pub fn name(&self) -> String {
        name_of(&self.ident)
    }

    /// The templates of the partition key and the sort key.
    pub fn primary(&self) -> impl Iterator<Item = &Template> {
        std::iter::once(&self.pk).chain(&self.sk)
    }

    /// The templates of the table's keys and of every index's.
    pub fn keys(&self) -> impl Iterator<Item = &Template> {
        self.primary().chain(self.indexes.iter().flat_map(|index| index.pk.iter().chain(&index.sk)))
    }

    /// The templates of the keys and of the markers.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.keys().chain(self.markers.iter().flat_map(Marker::templates))
    }

    /// The fields of the primary key, once each, in template order.
    pub fn primary_fields(&self) -> Vec<usize> {
        distinct(spelled(self.primary())).iter().map(|part| part.field).collect()
    }

    /// Whether `field` is `part`, or an input from which `part` is computed.
    pub fn feeds(&self, field: usize, part: usize) -> bool {
        field == part || self.fields[part].computed.as_ref().is_some_and(|computed| computed.inputs.contains(&field))
    }

    /// Whether a change to `field` changes the primary key.
    pub fn moves_item(&self, field: usize) -> bool {
        placeholders(self.primary()).any(|part| self.feeds(field, part.field))
    }
}

impl Marker {
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        std::iter::once(&self.pk).chain(&self.sk)
    }
}

/// Every placeholder of these templates.
pub fn placeholders<'a>(templates: impl IntoIterator<Item = &'a Template>) -> impl Iterator<Item = &'a Placeholder> {
    templates.into_iter().flat_map(|template| &template.parts)
}

/// The placeholders from which a value can be read back, which is all but the hashes.
pub fn spelled<'a>(templates: impl IntoIterator<Item = &'a Template>) -> impl Iterator<Item = &'a Placeholder> {
    placeholders(templates).filter(|part| !matches!(part.format, Format::Hash(_)))
}

/// The first placeholder of each field.
pub fn distinct<'a>(parts: impl Iterator<Item = &'a Placeholder>) -> Vec<&'a Placeholder> {
    let mut seen = std::collections::HashSet::new();
    parts.filter(|part| seen.insert(part.field)).collect()
}
