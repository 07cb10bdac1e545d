//! A struct that derives `Projection`.

use proc_macro2::Ident;
use syn::{DeriveInput, Path, Type};

use super::named_fields;
use crate::attr::options::Options;
use crate::errors::repeats;

pub struct Projection<'a> {
    pub entity: Path,
    /// The query functions of the indexes that must hold it.
    pub indexes: Vec<Ident>,
    pub fields: Vec<(&'a Ident, &'a Type)>,
}

impl<'a> Projection<'a> {
    pub fn new(input: &'a DeriveInput, mut options: Options) -> Option<Self> {
        let errors = options.errors;
        let entity = options.required("entity", " = TheEntity");
        let entries = options.all("index");
        let indexes: Vec<Ident> =
            entries.iter().filter_map(|entry| entry.expect(entry.value(), " = query_function", errors)).collect();
        options.finish(&input.ident, "a projection");
        for (_, repeat) in repeats(&indexes, |index| index) {
            errors.at(repeat, format!("the index `{repeat}` is given twice; remove one"));
        }

        let fields = named_fields(input, "Projection", errors)?;
        for entry in fields.iter().flat_map(|(_, field)| Options::of(&field.attrs, "dynamo", errors).rest()) {
            errors.at(entry.name, "a projection's field has no options; it is read as the entity's field of its name");
        }
        let fields = fields.into_iter().map(|(ident, field)| (ident, &field.ty)).collect();
        Some(Self { entity: entity?, indexes, fields })
    }
}
