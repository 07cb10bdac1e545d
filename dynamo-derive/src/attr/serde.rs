//! serde's attributes: those that the derives honour, and an error for any other that changes the stored form.

use proc_macro2::Ident;
use syn::{Attribute, ExprPath, LitStr};

use super::case::Case;
use super::options::{Entry, Options};
use crate::errors::Errors;

/// What `default` names.
#[derive(Clone)]
pub enum DefaultValue {
    OfType,
    Function(ExprPath),
}

/// Takes `default` or `default = "path"`, with the option's name.
pub fn default(options: &mut Options) -> Option<(Ident, DefaultValue)> {
    let entry = options.once("default")?;
    let value =
        if entry.is_flag() { DefaultValue::OfType } else { DefaultValue::Function(path(&entry, options.errors)?) };
    Some((entry.name, value))
}

fn path(entry: &Entry, errors: &Errors) -> Option<ExprPath> {
    entry.expect(entry.value::<LitStr>().and_then(|text| text.parse().ok()), " = \"path::to::item\"", errors)
}

/// Takes `name = "x"`, or `name(serialize = "x", deserialize = "x")` with one text for both.
pub fn both_ways(options: &mut Options, name: &'static str) -> Option<LitStr> {
    let entry = options.once(name)?;
    let Some(halves) = entry.group() else { return entry.expect(entry.value(), " = \"..\"", options.errors) };
    let mut halves = Options::new(halves, options.errors);
    match (halves.text("serialize"), halves.text("deserialize")) {
        (Some(written), Some(read)) if written.value() == read.value() => Some(written),
        _ => {
            let message = format!("what is stored must be read back under the same name; write `{name} = \"..\"`");
            options.errors.at(entry, message);
            None
        }
    }
}

/// Takes `rename_all`.
pub fn rename_all(options: &mut Options) -> Option<Case> {
    Case::parse(&both_ways(options, "rename_all")?, options.errors)
}

/// The serde options of a struct or enum, without those that have no bearing on the stored form.
pub fn container<'a>(attrs: &[Attribute], errors: &'a Errors) -> Options<'a> {
    let mut options = Options::of(attrs, "serde", errors);
    options.all_of(&["bound", "crate", "expecting", "rename"]);
    options
}

/// The serde options of a field or variant, without those that have no bearing on the stored form.
pub fn member<'a>(attrs: &[Attribute], errors: &'a Errors) -> Options<'a> {
    let mut options = Options::of(attrs, "serde", errors);
    options.all("bound");
    options
}

/// Reports each serde option that was not taken.
pub fn refuse_rest(options: Options, derive: &str, fix: &str) {
    let errors = options.errors;
    for Entry { name, .. } in options.rest() {
        errors.at(&name, format!("`#[derive({derive})]` does not support `#[serde({name})]`; {fix}"));
    }
}

/// The functions that store a field in place of its type's own.
#[derive(Default)]
pub struct Codec {
    pub serialize: Option<ExprPath>,
    pub deserialize: Option<ExprPath>,
}

impl Codec {
    pub fn is_custom(&self) -> bool {
        self.serialize.is_some() || self.deserialize.is_some()
    }
}

/// What serde's attributes say about a field.
#[derive(Default)]
pub struct SerdeField {
    pub rename: Option<LitStr>,
    pub aliases: Vec<LitStr>,
    pub default: Option<DefaultValue>,
    pub skip: bool,
    pub flatten: bool,
    pub skip_if: Option<ExprPath>,
    pub codec: Codec,
}

impl SerdeField {
    pub fn take(options: &mut Options) -> Self {
        let mut function = |name| path(&options.once(name)?, options.errors);
        let (module, skip_if) = (function("with"), function("skip_serializing_if"));
        let mut half = |name, item| {
            let in_module = module.clone().map(|mut module: ExprPath| {
                let span = syn::spanned::Spanned::span(&module);
                module.path.segments.push(Ident::new(item, span).into());
                module
            });
            function(name).or(in_module)
        };
        let codec = Codec {
            serialize: half("serialize_with", "serialize"),
            deserialize: half("deserialize_with", "deserialize"),
        };
        Self {
            rename: both_ways(options, "rename"),
            aliases: options.texts("alias"),
            default: default(options).map(|(_, value)| value),
            skip: options.flag("skip").is_some(),
            flatten: options.flag("flatten").is_some(),
            skip_if,
            codec,
        }
    }
}
