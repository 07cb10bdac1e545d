//! The `dynamo` options of an entity.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{ExprPath, LitStr, Path, Token, Type};

use super::case::Case;
use super::field::Time;
use super::options::{Entry, OneOrMore, Options, comma_separated};

pub struct EntityOptions {
    pub table: Option<Path>,
    pub pk: Option<LitStr>,
    pub sk: Option<LitStr>,
    pub type_name: Option<LitStr>,
    pub shared_keys: bool,
    pub rename_all: Option<Case>,
    pub indexes: Vec<IndexOptions>,
    pub computed: Vec<ComputedOptions>,
    pub tree: Option<TreeOptions>,
}

impl EntityOptions {
    pub fn parse(mut options: Options, entity: &Ident) -> Self {
        let parsed = Self {
            table: options.required("table", " = MyTable"),
            pk: options.required("pk", " = \"USER#{id}\""),
            sk: options.text("sk"),
            type_name: options.text("type_name"),
            shared_keys: options.flag("shared_keys").is_some(),
            rename_all: options.text("rename_all").and_then(|name| Case::parse(&name, options.errors)),
            indexes: options.all_of(&["gsi", "lsi"]).into_iter().filter_map(|entry| index(entry, &options)).collect(),
            computed: options.all("computed").iter().filter_map(|entry| computed(entry, &options)).collect(),
            tree: tree(&mut options),
        };
        options.finish(entity, "an entity");
        parsed
    }
}

/// A key of an index: its own template, or one of the entity's.
pub enum KeySource {
    Template(LitStr),
    /// `table.pk` or `table.sk`.
    Table {
        sort: bool,
        written: TokenStream,
    },
}

impl Parse for KeySource {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek(LitStr) {
            return input.parse().map(Self::Template);
        }
        let (table, dot, key): (Ident, Token![.], Ident) = (input.parse()?, input.parse()?, input.parse()?);
        if table != "table" || (key != "pk" && key != "sk") {
            return Err(input.error("expected `table.pk` or `table.sk`"));
        }
        Ok(Self::Table { sort: key == "sk", written: quote::quote!(#table #dot #key) })
    }
}

/// `gsi(..)` or `lsi(..)`
pub struct IndexOptions {
    pub method: Ident,
    pub name: Option<LitStr>,
    pub global: bool,
    pub pk: Vec<KeySource>,
    pub sk: Vec<KeySource>,
    pub when: Option<Ident>,
}

fn index(entry: Entry, outer: &Options) -> Option<IndexOptions> {
    const KEY: &str = " = \"USER#{id}\"";
    let (kind, mut options) = outer.inside(entry, "(by_email, name = \"..\", ..)")?;
    let global = kind == "gsi";
    let method = options.leading_name(&[]).filter(|method| syn::parse2::<Ident>(method.to_token_stream()).is_ok());
    if method.is_none() {
        outer
            .errors
            .at(&kind, format!("`{kind}` starts with a name for its query function: `{kind}(by_email, name = ..)`"));
    }
    let name = options.required("name", " = \"IndexName\"");
    let (pk, sk) = if global {
        let keys = |keys: Option<OneOrMore<KeySource>>| keys.map_or_else(Vec::new, |keys| keys.0);
        (keys(options.required("pk", KEY)), keys(options.value("sk", KEY)))
    } else {
        super::table::refuse_local_pk(&mut options);
        (Vec::new(), Vec::from_iter(options.required("sk", KEY)))
    };
    let when = options.value("when", " = bool_field`; for another test, name a `computed(is_open: bool = test(field))");
    options.finish(&kind, &format!("an entity's `{kind}`"));
    Some(IndexOptions { method: method?, name, global, pk, sk, when })
}

/// `computed(name: Type = function(inputs), ..)`
pub struct ComputedOptions {
    pub ident: Ident,
    pub ty: Type,
    pub function: ExprPath,
    pub inputs: Vec<Ident>,
    pub rename: Option<LitStr>,
    pub key_only: Option<Ident>,
    pub time: Option<Time>,
}

fn computed(entry: &Entry, outer: &Options) -> Option<ComputedOptions> {
    // The type may hold commas, so the head is parsed before the rest is cut into options.
    let head = |input: ParseStream| {
        let (ident, _, ty, _): (Ident, Token![:], Type, Token![=]) =
            (input.parse()?, input.parse()?, input.parse()?, input.parse()?);
        let function: ExprPath = input.parse()?;
        let inputs;
        syn::parenthesized!(inputs in input);
        let inputs = comma_separated(inputs.parse()?).ok_or_else(|| input.error("expected fields"))?;
        Ok((ident, ty, function, inputs, input.parse::<TokenStream>()?))
    };
    let parsed = entry.group().and_then(|tokens| head.parse2(tokens).ok());
    let (ident, ty, function, inputs, rest) =
        entry.expect(parsed, "(name: Type = function(field, ..))", outer.errors)?;
    let mut options = Options::new(rest, outer.errors);
    let (rename, key_only, time) = (options.text("rename"), options.flag("key_only"), Time::take(&mut options));
    options.finish(&ident, "`computed`");
    Some(ComputedOptions { ident, ty, function, inputs, rename, key_only, time })
}

/// `tree(id = .., parent = .., index = ..)`
pub struct TreeOptions {
    pub id: Ident,
    pub parent: Ident,
    pub index: Ident,
}

fn tree(outer: &mut Options) -> Option<TreeOptions> {
    let (name, mut options) = outer.nested("tree", "(id = id_field, parent = parent_field, index = by_parent)")?;
    let id = options.required("id", " = id_field");
    let parent = options.required("parent", " = parent_field");
    let index = options.required("index", " = by_parent");
    options.finish(name, "`tree`");
    Some(TreeOptions { id: id?, parent: parent?, index: index? })
}
