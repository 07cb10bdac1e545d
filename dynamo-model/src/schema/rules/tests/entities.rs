//! The rules for a table, and for one entity by itself.

use super::model::*;
use crate::schema::rules::check_table;
use crate::schema::{EntityDef, IndexDef, Projected, Role, Shape, Stored, TableDef, TimeSpelling};

fn order() -> EntityDef {
    entity("Order", "O#{id}", "META")
}

#[test]
fn a_table_gives_each_attribute_one_use() {
    let verdict = |table: TableDef| said(move || check_table(&table));
    let numbered = table(&[gsi("g", "A", "N:expires")]);
    assert_eq!(verdict(TableDef { ttl: Some("expires"), ..numbered }), None);
    says(verdict(table(&[gsi("g", "A", "N:SK")])), "`SK` is a string in one key and a number in another");
    says(verdict(TableDef { ttl: Some("A"), ..numbered }), "TTL attribute `A`");
    says(verdict(TableDef { ttl: Some("SK"), sk: Some(attribute("N:SK")), ..numbered }), "TTL attribute `SK`");
    says(verdict(TableDef { type_attribute: Some("A"), ..numbered }), "also a key attribute");
    says(verdict(TableDef { type_attribute: Some("t"), ttl: Some("t"), ..numbered }), "also the TTL attribute");
    says(verdict(table(&[IndexDef { global: false, ..gsi("l", "PK", "SK") }])), "the LSI `l` sorts by `SK`");
}

#[test]
fn a_broken_table_is_not_reported_again_by_its_entities() {
    accepts(&table(&[gsi("g", "A", "N:SK")]), order().on("g", "A", "META"));
}

#[test]
fn an_entity_matches_its_table() {
    let plain = table(&[]);
    refuses(&plain, entity("Order", "O", ""), "has no sort key template");
    refuses(&TableDef { sk: None, ..plain }, order(), "table `Shop` has no sort key");
    refuses(&plain, EntityDef { type_name: Some("o"), ..order() }, "no attribute to store it in");
    refuses(&plain, EntityDef { shared_keys: true, ..order() }, "no type attribute");
    refuses(&TableDef { type_attribute: Some("type"), ..plain }, order(), "has no `type_name`");
}

#[test]
fn templates_parse_in_one_way() {
    let plain = table(&[]);
    for sk in ["{n:010}{id}", "{n:plain}#{id}", "{id}#{text:raw}", "{uuid}{at}{id}!", "{status}#{on}"] {
        accepts(&plain, entity("Order", "O#{n}", sk));
    }
    for (sk, words) in [
        ("{n}", "write `{n:010}` to pad them, or `{n:plain}`"),
        ("{note}", "takes no `Option`"),
        ("{id}-{text}", "put `#` straight after it"),
        ("{status}{id}", "put `#` straight after it"),
        ("{id:raw}#{text}", "must be the last part"),
        ("{id:010}", "this format is for integers"),
    ] {
        refuses(&plain, entity("Order", "O", sk), words);
    }
    refuses(&plain, order().unique("U#{bytes}"), "bytes are not text");
    accepts(&plain, order().unique("U#{n}").unique("V#{note}"));

    let worded = |list, sk| with_fields("Order", vec![field("w", words(list))], "O", sk);
    accepts(&plain, worded(&["C#"], "{w}"));
    refuses(&plain, worded(&["C#"], "L#{w}"), "its word \"C#\" holds the separator");
    refuses(&plain, worded(&["a", ""], "{w}"), "is empty");
}

#[test]
fn number_and_binary_keys_take_only_what_they_can_hold() {
    let numbered = TableDef { sk: Some(attribute("N:SK")), ..table(&[]) };
    for sk in ["{n}", "0", "-12", "100", "0.5"] {
        accepts(&numbered, entity("Order", "O", sk));
    }
    for sk in ["META", "01", "-0", "1.50", "1.", "1.2.3", "-"] {
        refuses(&numbered, entity("Order", "O", sk), "cannot hold the literal");
    }
    refuses(&numbered, entity("Order", "O", "0").unique("U#{id}"), "unique(pk = ");
    refuses(&TableDef { sk: Some(attribute("B:SK")), ..numbered }, order(), "the binary key `SK`");
}

#[test]
fn an_index_is_declared_as_the_table_has_it() {
    let shop = table(&[gsi("g", "A", "B"), gsi("h", "C", "B"), gsi("k", "D", "SK")]);
    let indexed = order().on("g", "A#{id}", "{text}");
    accepts(&shop, indexed.on("h", "C", "{text}").on("k", "D", "META"));
    refuses(&shop, order().on("x", "A", "B"), "name one that it has: `g`, `h`, `k`");
    refuses(&shop, indexed.edit_index(|index| index.global = false), "with `lsi(..)`");
    refuses(&shop, indexed.edit_index(|index| index.sk = &[]), "0 `sk` templates, but the table declares 1");
    refuses(&shop, indexed.on("g", "A", "B").edit_index(|index| index.method = "again"), "both `g` and `again`");
    refuses(&shop, indexed.when("n"), "must be a `bool`");
    refuses(&shop, indexed.on("h", "C", "{id}"), "it holds one value");
    refuses(&shop, order().on("k", "D", "OTHER"), "write `table.sk`");
    refuses(&shop, order().on("g", "A", "{n}"), "{n:010}");
}

#[test]
fn a_key_only_field_cannot_be_lost() {
    let shop = table(&[gsi("g", "A", "B"), gsi("h", "C", "B")]);
    accepts(&shop, order().key_only("id"));
    accepts(&shop, order().key_only("note").on("g", "{note}", "B"));
    let switched = order().key_only("text").on("g", "{note}", "{text}");
    refuses(&shop, switched, "while `note` is `None`");
    accepts(&shop, switched.on("h", "C", "{text}"));
    refuses(&shop, switched.on("h", "C", "{text}").when("on"), "while `on` is false");
    refuses(&shop, order().key_only("text").on("g", "{text:hash2}", "B"), "no key of the item spells it out");
    accepts(&shop, switched.edit("text", |field| field.role = Role::Computed(&[0])));
}

#[test]
fn an_entity_is_in_no_index_by_accident() {
    let shop = table(&[gsi("g", "A", "B"), gsi("h", "B", "SK"), gsi("inverted", "SK", "PK")]);
    let both = |h: fn(EntityDef) -> EntityDef| h(order().on("g", "A", "{text}").when("on").on("h", "{text}", "META"));
    accepts(&shop, order());
    accepts(&shop, both(|entity| entity));
    accepts(&shop, both(|entity| entity.when("on")));
    refuses(&shop, both(|entity| entity.when("open")), "would stay in index `h` while `open` is false");
    refuses(&shop, both(|entity| entity.when("on").rename("text", "B")), "would stay in index `h`");
    refuses(&shop, order().on("inverted", "META", "O#{id}").when("on"), "would stay in index `inverted`");
    refuses(&shop, order().on("g", "A", "B"), "every key attribute of index `h`");
    refuses(&shop, order().rename("note", "B"), "every key attribute of index `h`");
}

#[test]
fn a_field_on_a_key_attribute_is_that_key() {
    let shop = table(&[gsi("g", "A", "N:B")]);
    let sorted = |sk, field| entity("Order", "O", sk).rename(field, "SK");
    accepts(&shop, sorted("{id}", "id"));
    accepts(&shop, sorted("{at:seconds}", "at"));
    accepts(&shop, order().on("g", "A", "{at:epoch_millis}").rename("at", "B"));
    accepts(&shop, order().rename("n", "B"));
    refuses(&shop, sorted("I#{id}", "id"), "not just this field");
    refuses(&shop, sorted("{text}", "id"), "not just this field");
    refuses(&shop, sorted("{at:desc}", "at"), "not just this field");
    refuses(&shop, sorted("{n:plain}", "n"), "written as another type");
    refuses(&shop, order().rename("text", "B"), "which is a number key");
    refuses(&shop, order().edit("text", |field| field.aliases = &["PK"]), "not just this field");
    let hand_written = sorted("{id}", "id").edit("id", |field| field.stored = Stored::Serde { optional: false });
    refuses(&shop, hand_written, "add `impl Scalar` for its type, or make the field `key_only`");
    let timed = |time| sorted("{at:seconds}", "at").edit("at", |field| field.time = Some(time));
    accepts(&shop, timed(TimeSpelling::Seconds));
    refuses(&shop, timed(TimeSpelling::Millis), "takes the key's spelling");

    refuses(&shop, order().rename("text", "unique_owner_sk"), "name their owner");
    let typed = TableDef { type_attribute: Some("text"), ..shop };
    refuses(&typed, EntityDef { type_name: Some("o"), ..order() }, "the table's type attribute");
}

#[test]
fn options_fit_their_fields() {
    let shop = table(&[]);
    let role = |field, role| order().edit(field, |field| field.role = role);
    accepts(&shop, role("n", Role::Version));
    accepts(&shop, role("n", Role::CreatedAt));
    accepts(&shop, role("at", Role::UpdatedAt));
    refuses(&shop, role("text", Role::Version), "a version is an integer");
    refuses(&shop, role("n", Role::Version).edit("n", |n| n.part = field("n?", U64).part), "a version is an integer");
    refuses(&shop, role("n", Role::Version).edit("n", |n| n.stored = Stored::Custom), "a plain number");
    refuses(&shop, role("text", Role::UpdatedAt), "says `updated_at`");
    let dated = order().edit("text", |field| field.time = Some(TimeSpelling::Date));
    refuses(&shop, dated, "only for a time");
    accepts(&shop, dated.edit("text", |field| field.stored = Stored::Set(Shape::Instant)));
}

#[test]
fn only_a_ttl_field_expires_an_item() {
    let narrow = |name, pk, projected| IndexDef { projected, ..gsi(name, pk, "SK") };
    let indexes = [
        IndexDef { projected: Projected::KeysOnly, ..gsi("by_expiry", "A", "N:expires") },
        narrow("bare", "B", Projected::KeysOnly),
        narrow("dated", "C", Projected::Include(&["expires"])),
    ];
    let shop = TableDef { ttl: Some("expires"), ..table(&indexes) };
    let ttl = |field| order().edit(field, |field| (field.role, field.attribute) = (Role::Ttl, ""));
    accepts(&shop, ttl("n").rename("n", "expires"));
    accepts(&shop, ttl("at").on("by_expiry", "A", "{at}").on("dated", "C", "META"));
    refuses(&table(&[]), ttl("at"), "names no TTL attribute");
    refuses(&shop, ttl("text"), "an expiry is one moment");
    refuses(&shop, ttl("at").rename("at", "until"), "renamed to `until`");
    refuses(&shop, ttl("at").edit("at", |field| field.time = Some(TimeSpelling::EpochMillis)), "as epoch seconds");
    refuses(&shop, ttl("at").on("bare", "B", "META"), "does not project `expires`");
    refuses(&shop, order().rename("n", "expires"), "would delete its items");
    refuses(&shop, order().on("by_expiry", "A", "{n}"), "the table's TTL attribute");
    refuses(&shop, ttl("at").on("by_expiry", "A", "{at:epoch_millis}"), "the table's TTL attribute");

    let shared = EntityDef { type_name: Some("o"), shared_keys: true, ..order().on("bare", "B", "META") };
    refuses(&TableDef { type_attribute: Some("type"), ..shop }, shared, "does not project `type`");
}

#[test]
fn a_long_message_is_cut_between_characters() {
    for pad in ["", "a"] {
        let name = format!("{pad}{}", "é".repeat(2000)).leak();
        refuses(&table(&[]), entity(name, "O", ""), "éé");
    }
}
