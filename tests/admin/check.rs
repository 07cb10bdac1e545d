//! Which changes to a model strand stored items.

#![allow(dead_code, reason = "these models are only described")]

use std::collections::{BTreeMap, BTreeSet, HashMap};

use dynamo_model::admin::{self, Check, Schema, SchemaFormat};
use dynamo_model::{Entity, ErrorKind, KeyPart, Table};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::models::Depot;

/// The schema of a table with one entity, and a GSI that it may use.
macro_rules! model {
    ($name:ident ($($keys:tt)*) $fields:tt) => {
        model!([name = "table", pk = "PK", gsi(name = "index", pk = "GPK")] $name ($($keys)*) $fields)
    };
    ([$($table:tt)*] $name:ident ($($keys:tt)*) $fields:tt) => {{
        mod model {
            use super::*;
            #[derive(Table)]
            #[dynamo($($table)*, entities($name))]
            pub struct Whole;
            #[derive(Entity)]
            #[dynamo(table = Whole, $($keys)*)]
            pub struct $name $fields
        }
        Schema::of::<model::Whole>()
    }};
}

/// The schema of an entity with these fields outside its key.
macro_rules! fields {
    ($($fields:tt)*) => { model!(User (pk = "U#{id}") { #[dynamo(key_only)] id: String, $($fields)* }) };
}

fn compare(old: &Schema, new: &Schema) -> Check {
    new.check(&old.render(SchemaFormat::Json)).unwrap()
}

#[track_caller]
fn harmless(old: &Schema, new: &Schema) {
    let check = compare(old, new);
    assert!(check.passes() && check.needs_backfill.is_empty(), "{check}");
}

#[track_caller]
fn strands(old: &Schema, new: &Schema, cause: &str) {
    let check = compare(old, new);
    assert!(!check.passes() && check.changed, "{check}");
    assert!(check.stranded.iter().any(|change| change.contains(cause)), "{check}");
}

#[track_caller]
fn needs_backfill(old: &Schema, new: &Schema, cause: &str) {
    let check = compare(old, new);
    assert!(check.passes() && check.needs_backfill == [cause], "{check}");
}

#[test]
fn rust_names_and_the_order_of_fields_are_harmless() {
    #[derive(Serialize, Deserialize)]
    struct Address(String, u8);
    #[derive(Serialize, Deserialize)]
    struct Postal(String, u8);
    #[derive(Table)]
    #[dynamo(name = "table", pk = "PK", entities(User))]
    struct Before;
    #[derive(Entity)]
    #[dynamo(table = Before, pk = "U#{org}#{id}")]
    struct User {
        #[dynamo(key_only)]
        org: String,
        #[dynamo(key_only)]
        id: String,
        homes: HashMap<String, Vec<Address>>,
        name: String,
    }
    #[derive(Table)]
    #[dynamo(name = "table", pk = "PK", entities(Member))]
    struct After;
    #[derive(Entity)]
    #[dynamo(table = After, pk = "U#{team}#{login}")]
    struct Member {
        #[dynamo(rename = "name")]
        full_name: Box<str>,
        homes: std::collections::BTreeMap<String, Box<[Postal]>>,
        #[dynamo(key_only)]
        login: String,
        #[dynamo(key_only)]
        team: String,
    }
    harmless(&Schema::of::<Before>(), &Schema::of::<After>());
}

#[test]
fn a_changed_template_or_spelling_strands() {
    let old = model!(Order (pk = "O#{shop}#{buyer}#{n:06}") { #[dynamo(key_only)] shop: String, #[dynamo(key_only)] buyer: String, n: u32 });
    let literal = model!(Order (pk = "ORDER#{shop}#{buyer}#{n:06}") { shop: String, buyer: String, n: u32 });
    strands(&old, &literal, "the key `PK` was `O#{shop}#{buyer}#{n:06}`, and is `ORDER#{shop}#{buyer}#{n:06}`");
    let wider = model!(Order (pk = "O#{shop}#{buyer}#{n:08}") { shop: String, buyer: String, n: u32 });
    strands(&old, &wider, "it was spelled `padded 6`, and is spelled `padded 8`");
    let reversed = model!(Order (pk = "O#{shop}#{buyer}#{n:06,desc}") { shop: String, buyer: String, n: u32 });
    strands(&old, &reversed, "`padded 6, descending`");
    let swapped = model!(Order (pk = "O#{buyer}#{shop}#{n:06}") { #[dynamo(key_only)] shop: String, #[dynamo(key_only)] buyer: String, n: u32 });
    strands(&old, &swapped, "held `shop` where it holds `buyer`");
}

#[test]
fn a_separator_matters_where_text_is_escaped() {
    let new =
        model!([name = "table", pk = "PK", separator = ":"] User (pk = "U#{id}") { #[dynamo(key_only)] id: String });
    strands(&fields!(), &new, "`escaped :`");
}

#[test]
fn a_key_part_may_gain_or_lose_its_attribute_but_not_become_another_field() {
    let key_only = fields!(name: String);
    let stored = model!(User (pk = "U#{id}") { id: String, name: String });
    harmless(&key_only, &stored);
    harmless(&stored, &key_only);
    let other = model!(User (pk = "U#{name}") { name: String });
    strands(&key_only, &other, "held `id` where it holds `name`");
    strands(&stored, &other, "held `id` where it holds `name`");
}

#[test]
fn fields_may_be_removed_and_added_unless_they_are_required() {
    let (none, required, optional) = (fields!(), fields!(age: u8), fields!(age: Option<u8>));
    harmless(&none, &fields!(a: Option<u8>, #[dynamo(default)] b: u8, c: BTreeSet<u8>, #[dynamo(version)] v: u64));
    harmless(&required, &none);
    harmless(&required, &optional);
    strands(&none, &required, "the new attribute `age` is required");
    strands(&optional, &required, "it could be absent, and is required");
    strands(&none, &fields!(#[dynamo(flatten)] extra: Extra), "a new flattened field");
    harmless(&none, &fields!(#[dynamo(flatten)] extra: HashMap<String, String>));
}

#[derive(Serialize, Deserialize)]
pub struct Extra {
    size: u8,
}

#[test]
fn a_renamed_attribute_strands_unless_an_alias_reads_it() {
    let old = fields!(nick: Option<String>);
    let (renamed, aliased) =
        (fields!(handle: Option<String>), fields!(#[dynamo(alias = "nick")] handle: Option<String>));
    strands(&old, &fields!(#[dynamo(rename = "Nick")] nick: Option<String>), "`nick` seems to be renamed `Nick`");
    strands(&old, &renamed, "add `alias = \"nick\"`");
    harmless(&old, &aliased);
    strands(&aliased, &renamed, "its alias `nick` is gone");
    harmless(&old, &fields!(age: Option<u8>));
    let crossed = fields!(#[dynamo(rename = "b")] a: u8, #[dynamo(rename = "a")] b: u8);
    strands(&fields!(a: u8, b: u8), &crossed, "`a` was stored in `a`, and is read from `b`");
}

#[test]
fn a_type_may_only_widen() {
    let (small, large, text) = (fields!(n: u8), fields!(n: i64), fields!(n: String));
    harmless(&small, &large);
    strands(&large, &small, "and is an integer from 0 to 255");
    strands(&small, &text, "and is text");
    strands(&fields!(n: Vec<String>), &fields!(n: BTreeMap<String, String>), "serde's form of `list text`");
    strands(&fields!(n: Timestamp), &fields!(#[dynamo(time = "epoch_millis")] n: Timestamp), "`epoch_millis`");
}

#[derive(Clone, Copy, KeyPart)]
pub enum Two {
    Open,
    Shut,
}

#[derive(Clone, Copy, KeyPart)]
pub enum Three {
    Ajar,
    Open,
    Shut,
}

#[derive(Clone, Copy, KeyPart)]
pub enum Respelled {
    Open,
    #[dynamo(alias = "Shut")]
    Closed,
}

#[test]
fn words_may_be_added_and_an_alias_serves_attributes_but_not_keys() {
    let (two, three) = (fields!(state: Two), fields!(state: Three));
    harmless(&two, &three);
    strands(&three, &two, "`Ajar` is no longer one of its words");
    harmless(&two, &fields!(state: Respelled));
    let keyed = model!(Door (pk = "D#{state}") { state: Two });
    harmless(&keyed, &model!(Door (pk = "D#{state}") { state: Three }));
    strands(&keyed, &model!(Door (pk = "D#{state}") { state: Respelled }), "`Shut` is no longer one of its words");
}

#[derive(Clone, Copy, KeyPart)]
pub enum Pinned {
    Open,
    #[dynamo(rename = "Shut")]
    Closed,
}

#[derive(Clone, Copy, KeyPart)]
pub enum Repinned {
    Open,
    #[dynamo(rename = "Shut")]
    Sealed,
}

#[test]
fn a_variant_may_be_renamed_while_its_word_stays() {
    harmless(&fields!(state: Two), &fields!(state: Pinned));
    harmless(&fields!(state: Pinned), &fields!(state: Repinned));
}

#[test]
fn new_derived_data_passes_and_asks_for_a_backfill() {
    let plain = fields!(mail: String);
    let indexed = model!(User (pk = "U#{id}", gsi(by, name = "index", pk = "M#{mail}")) { id: String, mail: String });
    needs_backfill(&plain, &indexed, "User: the index key `GPK` is new");
    harmless(&indexed, &plain);
    let changed =
        model!(User (pk = "U#{id}", gsi(by, name = "index", pk = "MAIL#{mail}")) { id: String, mail: String });
    strands(&indexed, &changed, "the key `GPK` was `M#{mail}`");

    let unique = fields!(#[dynamo(unique = "M#{mail}")] mail: String);
    needs_backfill(&plain, &unique, "User: `mail` has a new unique marker");
    harmless(&unique, &plain);
    strands(&unique, &fields!(#[dynamo(unique = "MAIL#{mail}")] mail: String), "the key of a unique marker was");

    let computed = model!(User (pk = "U#{id}", computed(short: bool = is_short(mail))) { id: String, mail: String });
    needs_backfill(&plain, &computed, "User: the computed attribute `short` is new");
}

fn is_short(mail: &str) -> bool {
    mail.len() < 9
}

#[test]
fn a_value_that_lives_only_in_an_index_key_cannot_move() {
    let attribute = fields!(team: Option<String>);
    let in_key = model!(User (pk = "U#{id}", gsi(by, name = "index", pk = "T#{team}")) { id: String, #[dynamo(key_only)] team: Option<String> });
    strands(&attribute, &in_key, "`team` is kept only in the new key `GPK`");
    strands(&in_key, &attribute, "the key `GPK` is gone, and held the only copy of `team`");
    let required = model!(User (pk = "U#{id}", gsi(by, name = "index", pk = "T#{team}")) { id: String, #[dynamo(key_only)] team: String });
    strands(&in_key, &required, "could be absent, and its part `team` is required");
    strands(&fields!(), &required, "`team` is kept only in the new key `GPK`");
}

#[test]
fn the_table_keeps_its_name_keys_and_type_names() {
    let old = model!([name = "table", pk = "PK", type_attribute = "T"] User (pk = "U#{id}", type_name = "user") { id: String });
    let new = model!([name = "other", pk = "pk", type_attribute = "t"] User (pk = "U#{id}", type_name = "member") { id: String });
    for cause in
        ["table's name was `table`", "table's key was `PK` (S)", "type attribute was `T`", "type name was `user`"]
    {
        strands(&old, &new, cause);
    }
    let plain = fields!();
    harmless(&plain, &old);
    let rekeyed =
        model!([name = "table", pk = "PK", gsi(name = "index", pk = "G1")] Team (pk = "T#{id}") { id: String });
    strands(&plain, &rekeyed, "the key of the index `index` was `GPK` (S), and is `G1` (S)");
    strands(&plain, &rekeyed, "User: no entity has its keys any more");
}

#[test]
fn an_old_entity_may_stay_under_a_new_name_beside_its_replacement() {
    #[derive(Table)]
    #[dynamo(name = "table", pk = "PK", stream = keys_only, entities(User, OldUser))]
    struct Both;
    #[derive(Entity)]
    #[dynamo(table = Both, pk = "USER#{id}")]
    struct User {
        id: u64,
    }
    #[derive(Entity)]
    #[dynamo(table = Both, pk = "U#{id}")]
    struct OldUser {
        id: String,
    }
    harmless(&fields!(), &Schema::of::<Both>());
}

#[test]
fn a_snapshot_reads_as_editors_and_shells_save_it() {
    let text = format!("\u{feff}{}", Schema::of::<Depot>().render(SchemaFormat::Json).replace('\n', "\r\n"));
    let file = tempfile::NamedTempFile::new().unwrap();
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        std::fs::write(&file, bytes).unwrap();
        assert!(!admin::check::<Depot>(&file).unwrap().changed);
    }
}

#[test]
fn a_file_that_is_no_snapshot_is_refused_with_the_cause() {
    let schema = Schema::of::<Depot>();
    let good = schema.render(SchemaFormat::Json);
    for (text, cause) in [
        (String::new(), "EOF while parsing"),
        (schema.render(SchemaFormat::CreateTable), "missing field `snapshot_version`"),
        (good.replace("\"snapshot_version\": 1", "\"snapshot_version\": 2"), "version 2"),
        (good.replace("\"type_name\"", "\"typename\""), "unknown field `typename`"),
        (good.replacen("\n  \"table\"", "\n<<<<<<< HEAD\n  \"table\"", 1), "line 3"),
        ("{\"table\":".repeat(100_000), "not a snapshot"),
    ] {
        let error = schema.check(&text).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidRequest && error.to_string().contains(cause), "{error}");
    }
    let error = admin::check::<Depot>("no/such.json").unwrap_err();
    assert!(error.kind() == ErrorKind::Io && error.to_string().contains("no/such.json"), "{error}");
}
