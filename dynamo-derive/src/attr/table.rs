//! The `dynamo` options of a table. They need no resolving, so they are its model too.

use std::num::NonZeroU32;

use proc_macro2::Ident;
use syn::parse::{Parse, ParseStream};
use syn::{LitInt, LitStr, Path};

use super::options::{Entry, OneOrMore, Options, choose, comma_separated};

const KEY: &str = " = \"attribute\"";
const STREAM_VIEWS: [(&str, &str); 4] = [
    ("keys_only", "KeysOnly"),
    ("new_image", "NewImage"),
    ("old_image", "OldImage"),
    ("new_and_old_images", "NewAndOldImages"),
];

pub struct Table {
    pub name: LitStr,
    pub pk: Key,
    pub sk: Option<Key>,
    pub separator: Option<LitStr>,
    pub type_attribute: Option<LitStr>,
    pub ttl: Option<LitStr>,
    pub partial: bool,
    /// The variant of `StreamView`.
    pub stream: Option<&'static str>,
    /// Read and write capacity.
    pub provisioned: Option<(u32, u32)>,
    pub indexes: Vec<Index>,
    pub entities: Vec<Path>,
}

impl Table {
    pub fn parse(mut options: Options, table: &Ident) -> Option<Self> {
        let errors = options.errors;
        let (name, pk) = (options.required("name", " = \"table-name\""), options.required("pk", KEY));
        let (sk, separator) = (options.value("sk", KEY), options.value("separator", " = \":\""));
        let (type_attribute, ttl) = (options.value("type_attribute", KEY), options.value("ttl", KEY));
        let partial = options.flag("partial").is_some();
        let stream = options.value::<Ident>("stream", " = new_and_old_images");
        let stream = stream.and_then(|view| choose(&view.to_string(), &view, &STREAM_VIEWS, "stream view", errors));
        let provisioned = provisioned(&mut options);
        let indexes = options.all_of(&["gsi", "lsi"]).into_iter().filter_map(|entry| index(entry, &options)).collect();
        let listed = |entry: &Entry| entry.expect(entry.group().and_then(comma_separated), "(User, Order)", errors);
        let entities = options.all("entities").iter().filter_map(listed).flatten().collect();
        options.finish(table, "a table");
        Some(Self {
            name: name?,
            pk: pk?,
            sk,
            separator,
            type_attribute,
            ttl,
            partial,
            stream,
            provisioned,
            indexes,
            entities,
        })
    }
}

/// `"attribute"`, `number("attribute")` or `binary("attribute")`.
pub struct Key {
    pub name: LitStr,
    /// The variant of `KeyType`.
    pub kind: &'static str,
}

impl Parse for Key {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek(LitStr) {
            return Ok(Self { name: input.parse()?, kind: "Text" });
        }
        let kind = match input.parse::<Ident>()?.to_string().as_str() {
            "number" => "Number",
            "binary" => "Binary",
            _ => return Err(input.error("expected `number` or `binary`")),
        };
        let name;
        syn::parenthesized!(name in input);
        Ok(Self { name: name.parse()?, kind })
    }
}

struct Capacity(u32);

impl Parse for Capacity {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self(input.parse::<LitInt>()?.base10_parse::<NonZeroU32>()?.get()))
    }
}

fn provisioned(outer: &mut Options) -> Option<(u32, u32)> {
    let (name, mut options) = outer.nested("provisioned", "(read = 5, write = 5)")?;
    let [read, write] = ["read", "write"].map(|name| options.required::<Capacity>(name, " = <1 or more>"));
    options.finish(name, "`provisioned`");
    Some((read?.0, write?.0))
}

/// `gsi(..)` or `lsi(..)`
pub struct Index {
    pub name: LitStr,
    pub global: bool,
    /// Empty for an LSI.
    pub pk: Vec<Key>,
    pub sk: Vec<Key>,
    pub keys_only: Option<Ident>,
    pub include: Option<Vec<LitStr>>,
}

fn index(entry: Entry, outer: &Options) -> Option<Index> {
    let (kind, mut options) = outer.inside(entry, "(name = \"..\", ..)")?;
    let global = kind == "gsi";
    let name = options.required("name", " = \"IndexName\"");
    let (pk, sk) = if global {
        let keys = |keys: Option<OneOrMore<Key>>| keys.map_or_else(Vec::new, |keys| keys.0);
        (keys(options.required("pk", KEY)), keys(options.value("sk", KEY)))
    } else {
        refuse_local_pk(&mut options);
        (Vec::new(), Vec::from_iter(options.required("sk", KEY)))
    };
    let keys_only = options.flag("keys_only");
    let include = options.once("include").and_then(|entry| {
        let names = entry.group().and_then(comma_separated).filter(|names| !names.is_empty());
        entry.expect(names, "(\"attribute\", ..)", outer.errors)
    });
    options.finish(&kind, &format!("a table's `{kind}`"));
    Some(Index { name: name?, global, pk, sk, keys_only, include })
}

/// Reports a `pk` among the options of an LSI.
pub fn refuse_local_pk(options: &mut Options) {
    if let Some(pk) = options.once("pk") {
        options.errors.at(pk, "an LSI has the table's partition key; remove `pk`, or make the index a `gsi`");
    }
}
