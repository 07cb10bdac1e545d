//! The rules for projections and collections.

use super::model::*;
use crate::schema::rules::{WHOLE, check_collection, check_projection, entity_index, reach, slot};
use crate::schema::{EntityDef, IndexDef, Projected, Shape, Stored, TableDef};

fn shop(projected: Projected) -> TableDef {
    table(&[gsi("all", "C", "D"), IndexDef { projected, ..gsi("narrow", "A", "B") }])
}

fn order() -> EntityDef {
    let fields = ["id", "owner", "note?"].map(|name| field(name, Shape::Text));
    let fields = [&fields[..], &[field("on", Shape::Bool)]].concat();
    with_fields("Order", fields, "O#{id}", "META").key_only("id").on("all", "{note}", "D").on("narrow", "{owner}", "B")
}

#[test]
fn indexes_are_found_by_name() {
    let shop = shop(Projected::All);
    assert_eq!(["all", "narrow", "none"].map(|name| slot(&shop, name)), [1, 2, usize::MAX - 1]);
    assert_eq!(["all", "narrow", "none"].map(|name| entity_index(&order(), name)), [0, 1, usize::MAX - 1]);
}

#[test]
fn an_index_reaches_the_whole_entity_if_it_lacks_nothing() {
    let full = shop(Projected::Include(&["note", "on"]));
    assert_eq!([0, 1, 7].map(|index| reach(&shop(Projected::KeysOnly), &order(), index)), [WHOLE, 1, WHOLE]);
    assert_eq!(reach(&full, &order(), 1), WHOLE);
    assert_eq!(reach(&table(&[]), &order(), 1), WHOLE);
    assert_eq!(reach(&TableDef { type_attribute: Some("type"), ..full }, &order(), 1), 1);
    assert_eq!(reach(&full, &order().edit("note", |field| field.aliases = &["memo"]), 1), 1);
    assert_eq!(reach(&full, &order().edit("on", |field| field.stored = Stored::Flattened), 1), 1);
}

#[test]
fn a_projection_reads_only_what_its_index_holds() {
    let verdict = |projected, entity: EntityDef, method: &'static str, field| {
        let (shop, field) = (shop(projected), entity.position(field));
        said(move || check_projection(&shop, &entity, "Summary", method, &[0, 1, field]))
    };
    assert_eq!(verdict(Projected::KeysOnly, order(), "all", "note"), None);
    assert_eq!(verdict(Projected::KeysOnly, order(), "narrow", "owner"), None);
    says(verdict(Projected::KeysOnly, order(), "narrow", "note"), "add `include(\"note\")`");
    says(verdict(Projected::KeysOnly, order(), "wide", "note"), "one that it declares: `all`, `narrow`");
    assert_eq!(verdict(Projected::KeysOnly, order().key_only("on"), "narrow", "note"), None);

    let other_key = Projected::Include(&["C"]);
    assert_eq!(verdict(other_key, order(), "narrow", "note"), None);
    let switched =
        EntityDef { indexes: &[], ..order() }.on("narrow", "{owner}", "B").on("all", "{note}", "D").when("on");
    says(verdict(other_key, switched, "narrow", "note"), "does not hold");
}

#[test]
fn the_members_of_a_collection_share_a_partition() {
    let shop = shop(Projected::All);
    let verdict = |index: Option<&'static str>, a: EntityDef, b: EntityDef| {
        said(move || check_collection(&shop, "Cart", index, &[&a, &b]))
    };
    let user = entity("User", "U#{id}", "USER").on("all", "{status}#{n:010}", "D");
    let item = |pk| entity("Item", pk, "ITEM");
    assert_eq!(verdict(None, user, item("U#{text}")), None);
    assert_eq!(verdict(Some("all"), user, item("I").on("all", "{status}#{i:010}", "D")), None);
    for pk in ["V#{id}", "U#{uuid}", "U#{id:raw}", "U#{id}#", "U#{id}#{text}", "U#"] {
        says(verdict(None, user, item(pk)), "share no partition");
    }
    for pk in ["{status}#{n:09}", "{status}#{n:010,desc}"] {
        says(verdict(Some("all"), user, item("I").on("all", pk, "D")), "share no partition");
    }
    says(verdict(None, user, user), "two members for `User`");
    says(verdict(Some("all"), user, item("I")), "which `Item` does not declare");
    says(verdict(Some("none"), user, item("I")), "has no index `none`");
    assert_eq!(verdict(None, user, item("U#{bytes}")), None);
}
