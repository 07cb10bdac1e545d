//! The derive macros of `dynamo-model`. Use them through that crate, whose guide has whole examples.
//!
//! Options go in `#[dynamo(..)]`, which may be repeated. Every derive takes `crate = path`, for code that reaches
//! `dynamo-model` through another crate; a dependency that is renamed in `Cargo.toml` is found without it.

#![deny(missing_docs)]

mod ast;
mod attr;
mod check;
mod errors;
mod expand;
mod fallback;
mod runtime;
#[cfg(test)]
mod snapshot;
mod template;

use proc_macro::TokenStream;
use syn::DeriveInput;

use crate::attr::options::Options;
use crate::errors::Errors;
use crate::fallback::Fallback;
use crate::runtime::Runtime;

/// Describes a DynamoDB table, on a unit struct.
///
/// A `KEY` is `"attribute"` for a string, `number("attribute")` or `binary("attribute")`.
///
/// | Option | Meaning |
/// |---|---|
/// | `name = ".."` | The table's name. Required; a handle can give another |
/// | `pk = KEY` | The partition key. Required |
/// | `sk = KEY` | The sort key |
/// | `entities(A, B)` | Every entity that the table holds |
/// | `gsi(name = "..", pk = KEY, sk = KEY)` | A global secondary index. `sk` is optional, and each key may be a list of up to four, `[KEY, KEY]` |
/// | `lsi(name = "..", sk = KEY)` | A local secondary index |
/// | `keys_only` or `include("a", "b")` | Inside `gsi` or `lsi`: what the index projects, if not every attribute |
/// | `separator = ":"` | The character between the parts of a key, if not `#`: ASCII punctuation other than `%` |
/// | `type_attribute = ".."` | The attribute that holds each entity's `type_name` |
/// | `ttl = ".."` | The attribute that holds each item's expiry |
/// | `partial` | The table also holds items that no entity describes, and reads skip them |
/// | `stream = ..` | What the table's stream records: `keys_only`, `new_image`, `old_image` or `new_and_old_images` |
/// | `provisioned(read = 5, write = 5)` | Reserved capacity for the table and each GSI, in place of on-demand billing |
///
/// For a table `Retail` it also defines `RetailItem`, an enum with a variant for each entity. The enum is `Debug`,
/// `Clone` and `PartialEq` where every entity is.
#[proc_macro_derive(Table, attributes(dynamo))]
pub fn table(input: TokenStream) -> TokenStream {
    derive(input, "Table", |input, options, runtime| {
        let errors = options.errors;
        check::table::shape(input, errors);
        let table =
            attr::table::Table::parse(options, &input.ident).inspect(|table| check::table::check(table, errors));
        let output = table.filter(|_| errors.is_empty()).map(|table| expand::table::expand(input, &table, runtime));
        output.ok_or(|stubs: Fallback| stubs.table())
    })
}

/// Describes one kind of item in a table, on a struct with named fields.
///
/// For an entity `Order` it defines `OrderKey`, `OrderFields`, the functions `Order::key`, `Order::fields` and
/// `Order::primary`, and a query function for each index.
///
/// # On the struct
///
/// | Option | Meaning |
/// |---|---|
/// | `table = Retail` | The table, which must list the entity. Required |
/// | `pk = "USER#{id}"` | The template of the partition key. Required |
/// | `sk = "ORDER#{at}"` | The template of the sort key, if the table has one |
/// | `gsi(by_sku, name = "..", pk = "..", sk = "..")` | The keys on a global index, and the name of its query function. A key is a template, `table.pk`, `table.sk`, or a list of these |
/// | `lsi(by_date, name = "..", sk = "..")` | The same for a local index |
/// | `when = field` | Inside `gsi` or `lsi`: the index holds the item only while this `bool` field is true |
/// | `computed(day: Date = day_of(at))` | A value that a function computes from references to fields, on every write. Templates and `when` can name it. `rename`, `key_only` and `time` may follow |
/// | `tree(id = id, parent = parent, index = by_parent)` | The items form a tree. `parent` is an `Option` of the id, and the index's partition key holds it and the other primary parts |
/// | `rename_all = "PascalCase"` | The case of the attributes' names, by serde's rules |
/// | `type_name = ".."` | The value of the table's type attribute |
/// | `shared_keys` | It may have the same primary keys as other entities that say so; the type attribute tells them apart |
///
/// # On a field
///
/// | Option | Meaning |
/// |---|---|
/// | `key_only` | Stored only in keys, with no attribute of its own |
/// | `rename = ".."` | The name of its attribute |
/// | `alias = ".."` | Another attribute that it is read from |
/// | `default`, `default = "path"` | Its value when the attribute is absent |
/// | `skip` | Not stored; it reads as its default |
/// | `flatten` | Its own fields are attributes of the item |
/// | `time = "millis"` | How a time is spelled: one of the time formats below |
/// | `version` | An integer that every write checks and raises |
/// | `created_at`, `updated_at` | A time that the library sets |
/// | `ttl` | The item's expiry, stored in the table's TTL attribute |
/// | `unique = "EMAIL#{email}"` | No two items have the same value; a marker item with this key reserves it. `unique(pk = "..", sk = "..")` gives the marker two templates |
///
/// # Templates
///
/// A template is literal text with placeholders. `{{` and `}}` are literal braces.
///
/// | Placeholder | Stored as |
/// |---|---|
/// | `{field}` | The type's own spelling. Text among other parts has the separator escaped |
/// | `{path:raw}` | Text as it is, separators and all. Last part only |
/// | `{n:010}` | An integer in this many digits, from 1 to 39 |
/// | `{n:signed10}` | The same, with negative values in order. From 2 to 38 characters |
/// | `{n:plain}` | An integer with no padding, which has no ranges |
/// | `{at:millis}` | A time as `nanos`, `micros`, `millis`, `seconds`, `date`, `epoch_seconds` or `epoch_millis` |
/// | `{at:desc}`, `{n:010,desc}` | A time or padded integer in reversed order |
/// | `{id:hash8}` | One of this many shards, from 2 to 256, picked by a hash of the field. Partition keys only |
/// | `{n:shard8}` | The same, where the field is the shard's number |
///
/// # serde's attributes
///
/// `rename`, `rename_all`, `alias`, `default`, `skip`, `skip_serializing_if`, `flatten`, `with`, `serialize_with` and
/// `deserialize_with` are honoured, with or without serde's derives. Any other that would change the stored form is an
/// error. `dynamo`'s options win: its `rename_all` overrides serde's `rename` too, and serde's attributes do not apply
/// to a `key_only` field.
#[proc_macro_derive(Entity, attributes(dynamo, serde))]
pub fn entity(input: TokenStream) -> TokenStream {
    derive(input, "Entity", |input, options, runtime| {
        let errors = options.errors;
        let options = attr::entity::EntityOptions::parse(options, &input.ident);
        let entity =
            ast::entity::Entity::new(input, &options, errors).inspect(|entity| check::entity::check(entity, errors));
        let output = entity.filter(|_| errors.is_empty()).map(|entity| expand::entity::expand(&entity, runtime));
        output.ok_or(move |stubs: Fallback| stubs.entity(options.indexes.iter().map(|index| &index.method)))
    })
}

/// Lets a newtype, or an enum of unit variants, be part of a key. The type must be `Clone`.
///
/// A newtype is stored as its inner type is, and has the same ranges and prefixes. A variant is stored as one word, in
/// keys and in top-level attributes alike.
///
/// | Option | On | Meaning |
/// |---|---|---|
/// | `rename_all = "UPPERCASE"` | The enum | The case of the words, by serde's rules |
/// | `rename = ".."` | A variant | Its word |
/// | `alias = ".."` | A variant | Another spelling that an attribute may hold. Keys hold only the word |
///
/// serde's attributes of the same names apply where `dynamo`'s give no word, and an attribute that holds serde's
/// spelling still reads. A serde attribute that converts or validates the value is an error, since keys bypass it.
#[proc_macro_derive(KeyPart, attributes(dynamo, serde))]
pub fn key_part(input: TokenStream) -> TokenStream {
    derive(input, "KeyPart", |input, options, runtime| {
        let errors = options.errors;
        let part = ast::key_part::KeyPart::new(input, options).filter(|_| errors.is_empty());
        part.map(|part| expand::key_part::expand(&input.ident, &part, runtime))
            .ok_or(|stubs: Fallback| stubs.key_part())
    })
}

/// Gives conditions and updates typed paths into a struct that an entity holds.
///
/// The struct must also be `Serialize` and `Deserialize`. serde stores it, so only serde's attributes name its fields.
/// For a struct `Address` it defines `AddressFields`, which leaves out the fields that have no one path: those that are
/// skipped, flattened or have an alias.
#[proc_macro_derive(Nested, attributes(dynamo, serde))]
pub fn nested(input: TokenStream) -> TokenStream {
    derive(input, "Nested", |input, options, runtime| {
        let errors = options.errors;
        let fields = ast::nested::fields(input, options).filter(|_| errors.is_empty());
        fields.map(|fields| expand::nested::expand(input, &fields, runtime)).ok_or(|stubs: Fallback| stubs.nested())
    })
}

/// Names entities that share a partition, so that one query reads them.
///
/// On a struct, each field is an entity `E`, an `Option<E>` or a `Vec<E>`. For a struct `Account` it defines
/// `Account::members()`, `AccountMembers` and `AccountSelection`, which is `Debug`, `Clone` and `PartialEq` where every
/// entity is. On an enum, each variant holds one entity, and the enum gets `From` for each.
///
/// | Option | Meaning |
/// |---|---|
/// | `index = "GSI1"` | The partition is one of this index, which every member must declare, and not of the table |
/// | `hydrate` | The index lacks attributes, so the whole items are fetched from the table |
///
/// The members' partition templates must have the same literals, and parts of the same formats. Their fields' names may
/// differ.
#[proc_macro_derive(Collection, attributes(dynamo))]
pub fn collection(input: TokenStream) -> TokenStream {
    derive(input, "Collection", |input, options, runtime| {
        let errors = options.errors;
        let collection = ast::collection::Collection::new(input, options).filter(|_| errors.is_empty());
        let output = collection.map(|collection| expand::collection::expand(input, &collection, runtime));
        output.ok_or(|stubs: Fallback| stubs.collection())
    })
}

/// Describes part of an entity, on a struct whose fields have the names and types of some of the entity's.
///
/// Each field is read as the entity reads it, so a field has no options. A projection cannot be saved.
///
/// | Option | Meaning |
/// |---|---|
/// | `entity = Order` | The entity. Required |
/// | `index = by_status` | The query function of an index that holds only some attributes, among them all of these. May be repeated |
#[proc_macro_derive(Projection, attributes(dynamo))]
pub fn projection(input: TokenStream) -> TokenStream {
    derive(input, "Projection", |input, options, runtime| {
        let errors = options.errors;
        let projection = ast::projection::Projection::new(input, options).filter(|_| errors.is_empty());
        let output = projection.map(|projection| expand::projection::expand(&input.ident, &projection, runtime));
        output.ok_or(|stubs: Fallback| stubs.projection())
    })
}

/// Runs one derive. `expand` gives its output, or else, having recorded a mistake, a function that picks its stubs.
fn derive<Stubs: FnOnce(Fallback) -> proc_macro2::TokenStream>(
    input: TokenStream,
    name: &str,
    expand: impl FnOnce(&DeriveInput, Options, &Runtime) -> Result<proc_macro2::TokenStream, Stubs>,
) -> TokenStream {
    let mut input = syn::parse_macro_input!(input as DeriveInput);
    expand::names::adopt_visibilities(&mut input);
    let errors = Errors::default();
    let mut options = Options::of(&input.attrs, "dynamo", &errors);
    let runtime = Runtime::take(&mut options);
    let output = expand(&input, options, &runtime);
    output.unwrap_or_else(|stubs| stubs(Fallback::new(&input, &runtime, name, errors.into_vec()))).into()
}
