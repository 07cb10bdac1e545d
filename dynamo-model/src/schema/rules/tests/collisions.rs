//! The rules between entities.

use super::model::*;
use crate::schema::{EntityDef, TableDef};

/// Whether the two sort templates collide, which must not depend on the order.
fn collide(table: &TableDef, a: &'static str, b: &'static str) -> bool {
    let [one, other] = [(a, b), (b, a)].map(|(a, b)| {
        let [first, second] = verdicts(table, [entity("A", "P#{id}", a), entity("B", "P#{text}", b)]);
        assert_eq!(first, None);
        second.inspect(|message| assert!(message.contains("the same primary key"), "{message}")).is_some()
    });
    assert_eq!(one, other);
    one
}

#[test]
fn whole_templates_are_compared() {
    let shop = table(&[]);
    for (a, b) in [
        ("#USERMETADATA#{id}", "#{status}#{n:010}#ItemSKU#{text}"),
        ("sh#{id}", "shp#{id}"),
        ("u#{id}", "u#{id}#post"),
        ("{uuid}", "{ulid}"),
        ("{at:date}", "{n:010}"),
        ("{at:seconds}", "{at}"),
        ("{n:plain}", "007"),
        ("{n:plain}", "-7"),
        ("{status}", "{on}"),
        ("{i:signed2,desc}", "-1"),
        ("é{id}", "è{id}"),
    ] {
        assert!(!collide(&shop, a, b), "{a} and {b}");
    }
    for (a, b) in [
        ("{id}", "A#B"),
        ("u#{id:raw}", "u#{id}#post"),
        ("sh{id}", "shp{id}"),
        ("u#{id}", "u#"),
        ("u#{id}", "u#é"),
        ("#SAVED#{id}", "#{status}#{n:010}"),
        ("{at:epoch_millis}", "{n:013}"),
        ("{at:seconds}", "2024-05-06T07:08:09Z"),
        ("{uuid}", "67e55044-10b1-426f-9247-bb680e5fe0c8"),
        ("{ulid}", "01ARZ3NDEKTSV4RRFFQ69G5FAV"),
        ("{i:plain}", "-7"),
        ("{i:signed2,desc}", "~1"),
    ] {
        assert!(collide(&shop, a, b), "{a} and {b}");
    }
}

#[test]
fn number_and_binary_keys_are_compared() {
    let sorted = |sk| TableDef { sk: Some(attribute(sk)), ..table(&[]) };
    assert!(collide(&sorted("N:SK"), "{n}", "0"));
    assert!(collide(&sorted("N:SK"), "{n}", "{at:epoch_millis}"));
    assert!(!collide(&sorted("N:SK"), "{n}", "-1"));
    assert!(!collide(&sorted("N:SK"), "1", "11"));
    assert!(collide(&sorted("B:SK"), "{bytes}", "{bytes}"));
    assert!(collide(&TableDef { sk: None, ..table(&[]) }, "", ""));
}

#[test]
fn both_keys_must_overlap() {
    let entities = [entity("A", "P#{id}", "META"), entity("B", "P#{id}#x", "META")];
    assert_eq!(verdicts(&table(&[]), entities), [None, None]);
}

#[test]
fn markers_collide_like_entities() {
    let shop = table(&[]);
    let user = entity("User", "U#{id}", "U#{id}");
    let team = entity("Team", "T#{id}", "META");
    accepts(&shop, user.unique("E#{text}"));
    refuses(&shop, user.unique("U#{text}"), "the `unique` marker of `User.text` and `User`");
    refuses(&shop, user.unique("E#{text}").unique("E#{n}"), "`User.n` and the `unique` marker of `User.text`");
    for entities in [
        [user, team.unique("U#{text}")],
        [team.unique("U#{text}"), user],
        [user.unique("E#{text}"), team.unique("E#{text}")],
    ] {
        let [first, second] = verdicts(&shop, entities);
        assert_eq!(first, None);
        says(second, "the `unique` marker of `Team.text`");
    }
}

#[test]
fn both_entities_must_agree_to_share_keys() {
    let shop = TableDef { type_attribute: Some("type"), ..table(&[]) };
    let typed = |name, shared_keys| EntityDef { type_name: Some(name), shared_keys, ..entity(name, "{id}", "META") };
    let second = |a, b| verdicts(&shop, [a, b])[1].clone();
    assert_eq!(second(typed("a", true), typed("b", true)), None);
    says(second(typed("a", false), typed("b", true)), "say `shared_keys` on both");
    says(second(typed("a", true), typed("b", false)), "say `shared_keys` on both");
    says(second(typed("a", true), typed("a", true)), "both say `type_name = \"a\"`");
}

#[test]
fn a_broken_neighbour_fails_only_its_own_check() {
    for sk in ["", "{bytes}", "{note}", "{id}{text}"] {
        let [broken, sound] = verdicts(&table(&[]), [entity("A", "{id}", sk), entity("B", "{id}", "{text}")]);
        assert!(broken.is_some());
        assert_eq!(sound, None);
    }
}
