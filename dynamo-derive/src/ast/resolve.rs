//! Turns the names in an entity's templates and options into field numbers.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::LitStr;

use super::entity::{Index, Marker, Placeholder, Template, Tree};
use super::field::{Container, Field, Storage};
use super::name_of;
use crate::attr::entity::{EntityOptions, IndexOptions, KeySource, TreeOptions};
use crate::attr::field::{Role, Unique};
use crate::errors::{Errors, suggest};
use crate::template;

pub struct Resolver<'a> {
    pub fields: Vec<Field>,
    pub skipped: Vec<Field>,
    entity: &'a Ident,
    errors: &'a Errors,
    /// Whether an option was malformed, so that a name it declares may be missing.
    incomplete: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(entity: &'a Ident, errors: &'a Errors) -> Self {
        Self { fields: Vec::new(), skipped: Vec::new(), entity, errors, incomplete: !errors.is_empty() }
    }

    /// The number of the field called `name`, which `user` wants at `tokens`.
    fn find(&self, name: &str, tokens: impl ToTokens, user: &str) -> Option<usize> {
        let number = self.fields.iter().position(|field| field.name() == name);
        let fault = match number {
            Some(number) if self.fields[number].storage != Storage::Flattened => return Some(number),
            Some(_) => {
                format!("{user} cannot use `{name}`, which is flattened; make the value a field of `{}`", self.entity)
            }
            None if self.skipped.iter().any(|field| field.name() == name) => {
                format!(
                    "{user} cannot use `{name}`, which is skipped; to keep it only in keys, write `#[dynamo(key_only)]`"
                )
            }
            None if self.incomplete => return None,
            None => {
                let names: Vec<_> = self.fields.iter().map(Field::name).collect();
                format!("`{}` has no field `{name}`; {}", self.entity, suggest(name, &names, "fields"))
            }
        };
        self.errors.at(tokens, fault);
        None
    }

    /// The same, for a field that is needed as a key part.
    fn part(&mut self, name: &str, tokens: impl ToTokens, user: &str) -> Option<usize> {
        let number = self.find(name, tokens, user)?;
        self.fields[number].is_part = true;
        Some(number)
    }

    pub fn add_computed(&mut self, container: &Container, options: &EntityOptions) {
        for computed in &options.computed {
            let ident = &computed.ident;
            if self.fields.iter().chain(&self.skipped).any(|field| field.name() == name_of(ident)) {
                self.errors.at(
                    ident,
                    format!("`{}` already has a field `{ident}`; give the computed one another name", self.entity),
                );
                continue;
            }
            if let (Some(rename), Some(_)) = (&computed.rename, &computed.key_only) {
                self.errors.at(
                    rename,
                    format!("`{ident}` is `key_only`, so it has no attribute to rename; remove one of the two"),
                );
            }
            let input = |input: &Ident| {
                if options.computed.iter().any(|other| other.ident == *input && other.ident != *ident) {
                    self.errors
                        .at(input, format!("`{input}` is computed, so it cannot be an input; pass its own inputs"));
                    return None;
                }
                self.find(&name_of(input), input, "`computed`")
            };
            let inputs = computed.inputs.iter().filter_map(input).collect();
            self.fields.push(container.computed_field(computed, inputs));
        }
    }

    pub fn template(&mut self, literal: &LitStr) -> Option<Template> {
        let text = literal.value();
        let (head, parts) = template::parse(&text).map_err(|fault| self.errors.at(literal, fault)).ok()?;
        let resolve = |template::Placeholder::<String> { field, written, format, descending, tail }| {
            Some(Placeholder { field: self.part(&field, literal, "a key")?, written, format, descending, tail })
        };
        let parts: Vec<_> = parts.into_iter().map(resolve).collect();
        Some(Template {
            written: literal.to_token_stream(),
            text,
            head,
            parts: parts.into_iter().collect::<Option<_>>()?,
        })
    }

    /// `primary` is the entity's partition key and sort key.
    pub fn index(&mut self, options: &IndexOptions, primary: [&Option<Template>; 2]) -> Option<Index> {
        let mut key = |source: &KeySource| match source {
            KeySource::Template(literal) => self.template(literal),
            KeySource::Table { sort, written } => {
                let template = primary[usize::from(*sort)].clone();
                if template.is_none() && self.errors.is_empty() {
                    self.errors
                        .at(written, format!("`{}` has no `sk`; give the index a template of its own", self.entity));
                }
                Some(Template { written: written.clone(), ..template? })
            }
        };
        let [pk, sk] = [&options.pk, &options.sk].map(|keys| keys.iter().filter_map(&mut key).collect());
        Some(Index {
            method: options.method.clone(),
            global: options.global,
            pk: if options.global { pk } else { Vec::from_iter(primary[0].clone()) },
            sk,
            when: options.when.as_ref().and_then(|when| self.part(&name_of(when), when, "`when`")),
            name: options.name.clone()?,
        })
    }

    pub fn marker(&mut self, field: usize, unique: &Unique) -> Option<Marker> {
        let (pk, sk) = (self.template(&unique.pk), unique.sk.as_ref().and_then(|sk| self.template(sk)));
        Some(Marker { field, pk: pk?, sk })
    }

    pub fn tree(&mut self, options: &TreeOptions, indexes: &[IndexOptions]) -> Option<Tree> {
        let [id, parent] = [&options.id, &options.parent].map(|field| self.part(&name_of(field), field, "`tree`"));
        let methods: Vec<_> = indexes.iter().map(|index| name_of(&index.method)).collect();
        let method = name_of(&options.index);
        let index = methods.iter().position(|other| *other == method);
        if index.is_none() && !self.incomplete {
            let fix = suggest(&method, &methods, "indexes");
            self.errors.at(&options.index, format!("`{}` has no index `{method}`; {fix}", self.entity));
        }
        let field = &mut self.fields[parent?];
        if field.storage == Storage::KeyOnly || field.is_custom() || field.computed.is_some() || field.role.is_some() {
            let name = &options.parent;
            self.errors.at(
                name,
                format!(
                    "the parent of a tree is an ordinary attribute; \
                     `{name}` cannot be `key_only` or computed, or have a role or `with` functions"
                ),
            );
            return None;
        }
        field.role = Some((options.parent.clone(), Role::Parent));
        Some(Tree { id: id?, parent: parent?, index: index?, written: [options.id.clone(), options.index.clone()] })
    }
}
