//! The `dynamo` options of an entity's field.

use proc_macro2::Ident;
use syn::LitStr;

use super::options::{Options, choose};
use super::serde::{self, DefaultValue};
use crate::errors::Errors;
use crate::template::TIME_SPELLINGS;

/// The options that hand a field to the library.
const ROLES: [(&str, Role); 4] =
    [("version", Role::Version), ("ttl", Role::Ttl), ("created_at", Role::CreatedAt), ("updated_at", Role::UpdatedAt)];

/// What the library does with a field.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Version,
    Ttl,
    CreatedAt,
    UpdatedAt,
    Parent,
}

impl Role {
    /// Whether a write stores the library's value in place of the field's.
    pub fn is_stamped(self) -> bool {
        matches!(self, Self::Version | Self::CreatedAt | Self::UpdatedAt)
    }
}

/// The templates of a `unique` field's marker.
pub struct Unique {
    pub pk: LitStr,
    pub sk: Option<LitStr>,
}

pub struct FieldOptions {
    pub key_only: Option<Ident>,
    pub rename: Option<LitStr>,
    pub aliases: Vec<LitStr>,
    pub default: Option<(Ident, DefaultValue)>,
    pub skip: Option<Ident>,
    pub flatten: Option<Ident>,
    pub time: Option<Time>,
    pub roles: Vec<(Ident, Role)>,
    pub unique: Option<Unique>,
}

impl FieldOptions {
    pub fn parse(field: &syn::Field, errors: &Errors) -> Self {
        let mut options = Options::of(&field.attrs, "dynamo", errors);
        let parsed = Self {
            key_only: options.flag("key_only"),
            rename: options.text("rename"),
            aliases: options.texts("alias"),
            default: serde::default(&mut options),
            skip: options.flag("skip"),
            flatten: options.flag("flatten"),
            time: Time::take(&mut options),
            roles: ROLES.iter().filter_map(|&(name, role)| Some((options.flag(name)?, role))).collect(),
            unique: unique(&mut options),
        };
        options.finish(&field.ident, "a field");
        parsed
    }
}

fn unique(options: &mut Options) -> Option<Unique> {
    let entry = options.once("unique")?;
    if let Some(pk) = entry.value() {
        return Some(Unique { pk, sk: None });
    }
    let (name, mut keys) = options.inside(entry, " = \"EMAIL#{email}\"` or `unique(pk = \"..\", sk = \"..\")")?;
    let (pk, sk) = (keys.required("pk", " = \"..\""), keys.text("sk"));
    keys.finish(name, "`unique`");
    Some(Unique { pk: pk?, sk })
}

/// `time = ".."`
#[derive(Clone)]
pub struct Time {
    pub written: LitStr,
    /// The variant of `TimeSpelling`.
    pub variant: &'static str,
}

impl Time {
    pub fn take(options: &mut Options) -> Option<Self> {
        let written: LitStr = options.value("time", " = \"millis\"")?;
        let variant = choose(&written.value(), &written, &TIME_SPELLINGS, "time spelling", options.errors)?;
        Some(Self { written, variant })
    }
}
