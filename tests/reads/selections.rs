//! Selections: their rows, and the queries that the planner makes for them.

use std::ops::Range;
use std::sync::Arc;

use dynamo_model::{Collection, Db, Entity, ErrorKind, Member, Meter, Select, Selected, Table};
use fastrand::Rng;
use support::Fate;

/// A table in whose partitions `B` lies between the members `A` and `C`, and the keys of `D` and `E` interleave.
macro_rules! world {
    ($module:ident, table($($table:tt)*), $($entity:ident($($keys:tt)*)),*) => {
        mod $module {
            use super::*;

            #[derive(Table)]
            #[dynamo(name = "world", pk = "PK", sk = "SK", entities(A, B, C, D, E), $($table)*)]
            pub struct World;

            $(#[derive(Debug, Clone, PartialEq, Entity)]
            #[dynamo(table = World, pk = "T#{team}", $($keys)*)]
            pub struct $entity {
                pub team: String,
                pub group: String,
                pub n: u32,
            })*
        }
    };
}

world!(
    plain,
    table(gsi(name = "Sharded", pk = "GPK", sk = "GSK"), lsi(name = "Local", sk = "LSK")),
    A(
        sk = "A#{group}#{n:02}",
        gsi(sharded, name = "Sharded", pk = "{team}#{n:hash3}", sk = table.sk),
        lsi(local, name = "Local", sk = "9#{group}#{n:02}")
    ),
    B(sk = "B#{group}#{n:02}", gsi(sharded, name = "Sharded", pk = "{team}#{n:hash3}", sk = table.sk)),
    C(
        sk = "C#{group}#{n:02}",
        gsi(sharded, name = "Sharded", pk = "{team}#{group:hash3}", sk = table.sk),
        lsi(local, name = "Local", sk = "5#{group}#{n:02}")
    ),
    D(
        sk = "D#{group}#{n:02}#D",
        gsi(sharded, name = "Sharded", pk = "{team}#{n:hash3}", sk = table.sk),
        lsi(local, name = "Local", sk = "{group}#{n:02}")
    ),
    E(
        sk = "D#{group}#{n:02}#E",
        gsi(sharded, name = "Sharded", pk = "{team}#{team:hash3}", sk = table.sk),
        lsi(local, name = "Local", sk = "1#{group}#{n:02}")
    )
);

world!(
    multi,
    table(gsi(name = "Multi", pk = "GPK", sk = ["S1", "S2", "S3"])),
    A(sk = "A#{group}#{n:02}", gsi(multi, name = "Multi", pk = "G#{team}", sk = ["A", "G#{group}", "{n:02}"])),
    B(sk = "B#{group}#{n:02}", gsi(multi, name = "Multi", pk = "G#{team}", sk = ["B", "G#{group}", "{n:02}"])),
    C(sk = "C#{group}#{n:02}", gsi(multi, name = "Multi", pk = "G#{team}", sk = ["C", "G#{group}", "{n:02}"])),
    D(sk = "D#{group}#{n:02}", gsi(multi, name = "Multi", pk = "G#{team}", sk = ["D", "D#{group}", "{n:02}"])),
    E(sk = "E#{group}#{n:02}", gsi(multi, name = "Multi", pk = "G#{team}", sk = ["D", "E#{group}", "{n:02}"]))
);

const GROUPS: [&str; 3] = ["g", "gh", "k"];

/// What a selection asks of one member.
#[derive(Debug)]
struct Ask {
    group: Option<&'static str>,
    prefix: Option<&'static str>,
    numbers: Option<Range<u32>>,
    descending: bool,
    first: Option<usize>,
    last: Option<usize>,
}

impl Ask {
    fn random(rng: &mut Rng) -> Self {
        let (keys, extent, group) = (rng.u8(..6), rng.u8(..6), GROUPS[rng.usize(..3)]);
        Self {
            group: (keys < 2).then_some(group),
            numbers: (keys == 0).then(|| rng.u32(..5)..rng.u32(2..9)),
            prefix: (keys == 2).then_some(group),
            descending: rng.bool(),
            first: (extent == 0).then(|| rng.usize(..7)),
            last: (extent == 1).then(|| rng.usize(..7)),
        }
    }

    fn order<C: Collection, E>(&self, member: Member<C, E>) -> Member<C, E> {
        let member = if self.descending { member.descending() } else { member };
        let member = self.first.into_iter().fold(member, Member::limit);
        self.last.into_iter().fold(member, Member::last)
    }

    /// The same, done to all of a member's items.
    fn filter<E: Clone>(&self, all: &[E], parts: fn(&E) -> (&str, u32)) -> Vec<E> {
        let is_wanted = |(group, n): (&str, u32)| {
            self.group.is_none_or(|wanted| group == wanted)
                && self.prefix.is_none_or(|prefix| group.starts_with(prefix))
                && self.numbers.as_ref().is_none_or(|numbers| numbers.contains(&n))
        };
        let mut items = Vec::from_iter(all.iter().filter(|item| is_wanted(parts(item))).cloned());
        if self.descending {
            items.reverse();
        }
        items.truncate(self.first.unwrap_or(usize::MAX));
        items.split_off(self.last.map_or(0, |last| items.len().saturating_sub(last)))
    }
}

/// Stores some of an entity's items in two partitions, and gives those of the first in key order.
macro_rules! store {
    ($db:expr, $rng:expr, $entity:ident) => {{
        let keys = ["t", "u"]
            .into_iter()
            .flat_map(|team| GROUPS.into_iter().flat_map(move |group| (0..8).map(move |n| (team, group, n))));
        let items =
            keys.filter(|_| $rng.bool()).map(|(team, group, n)| $entity { team: team.into(), group: group.into(), n });
        let items = Vec::from_iter(items);
        $db.batch_put(&items).await.unwrap();
        Vec::from_iter(items.into_iter().filter(|item| item.team == "t"))
    }};
}

/// A collection `All` on one index, and the test of its selections. `exact` says that no other row is read, unless
/// `D` or `E` is selected.
macro_rules! property {
    ($module:ident, $world:ident, $keys:ident, exact = $exact:literal, $($options:tt)*) => {
        mod $module {
            use super::$world::{A, B, C, D, E, World};
            use super::*;

            #[derive(Debug, PartialEq, Collection)]
            #[dynamo($($options)*)]
            pub struct All {
                pub e: Vec<E>,
                pub a: Vec<A>,
                pub d: Vec<D>,
                pub c: Vec<C>,
            }

            #[tokio::test]
            async fn every_selection_equals_the_whole_partition_filtered() {
                let (db, mut rng) = (support::db::<World>().await, Rng::with_seed(4));
                store!(db, rng, B);
                let stored = All { a: store!(db, rng, A), c: store!(db, rng, C), d: store!(db, rng, D), e: store!(db, rng, E) };
                let whole = db.collection::<All>(C::$keys("t")).await.unwrap().unwrap();
                assert_eq!(whole, stored);

                for _ in 0..120 {
                    let meter = Meter::new();
                    let mut select = db.with_meter(&meter).select::<All>(A::$keys("t")).page_size(rng.usize(3..40));
                    let mut rows = 0;
                    macro_rules! ask {
                        ($member:ident, $entity:ident) => {
                            if rng.u8(..3) == 0 {
                                Selected::No
                            } else {
                                let (ask, keys, member) = (Ask::random(&mut rng), $entity::$keys("t"), All::members().$member);
                                select = select.with(ask.order(match (ask.group, ask.numbers.clone(), ask.prefix) {
                                    (Some(group), Some(numbers), _) => member.matching(keys.group(group).n_in(numbers)),
                                    (Some(group), ..) => member.matching(keys.group(group)),
                                    (.., Some(prefix)) => member.matching(keys.group_starts_with(prefix)),
                                    _ => member,
                                }));
                                let items = ask.filter(&whole.$member, |item| (&item.group, item.n));
                                rows += items.len() as u64;
                                Selected::Yes(items)
                            }
                        };
                    }
                    let expected = AllSelection { a: ask!(a, A), c: ask!(c, C), d: ask!(d, D), e: ask!(e, E) };
                    let plan = select.plan().unwrap();
                    assert_eq!(select.await.unwrap(), expected, "{plan}");
                    if $exact && expected.d == Selected::No && expected.e == Selected::No {
                        assert_eq!(meter.rows_read(), rows, "{plan}");
                    }
                }
            }
        }
    };
}

property!(on_the_table, plain, primary, exact = true,);
property!(on_a_sharded_index, plain, sharded, exact = false, index = "Sharded");
property!(on_a_local_index, plain, local, exact = false, index = "Local");
property!(on_a_multi_attribute_index, multi, multi, exact = false, index = "Multi");

use on_the_table::All;
use plain::{A, C, D, World};

fn select() -> Select<All> {
    support::uncreated::<World>().0.select(A::primary("t"))
}

fn queries<S: dynamo_model::bounds::Members>(select: Select<S>) -> Vec<String> {
    select.plan().unwrap().queries().iter().map(|members| members.join("+")).collect()
}

#[test]
fn members_share_a_query_only_where_nothing_lies_between_them() {
    let m = All::members;
    assert_eq!(queries(select().with(m().d).with(m().c.descending())), ["c+d"]);
    assert_eq!(queries(select().with(m().e).with(m().d).with(m().c).with(m().a)), ["a", "c+e+d"]);
    assert_eq!(queries(select().with(m().c).with(m().d.limit(1))), ["c", "d"]);
    // The rest of a member counts as much as another entity.
    assert_eq!(queries(select().with(m().c.matching(C::primary("t").group("g"))).with(m().d)), ["c", "d"]);
    assert_eq!(queries(select().with(m().c).with(m().d.matching(D::primary("t").group("g")))), ["c", "d"]);
    assert_eq!(queries(select().with(m().c.matching(C::primary("t").group_in("g"..))).with(m().d)), ["c+d"]);
}

#[test]
fn later_sort_attributes_keep_a_member_apart() {
    let select = support::uncreated::<multi::World>().0.select::<on_a_multi_attribute_index::All>(multi::A::multi("t"));
    let m = on_a_multi_attribute_index::All::members;
    assert_eq!(queries(select.with(m().a).with(m().c).with(m().d)), ["a", "c", "d"]);
}

macro_rules! neighbours {
    ($module:ident, table($($table:tt)*), between($($between:tt)*), name($($name:tt)*), $expected:expr) => {
        mod $module {
            use super::*;

            #[derive(Table)]
            #[dynamo(name = "world", pk = "PK", sk = "SK", entities(First, Between, Last), $($table)*)]
            struct World;

            #[derive(Entity)]
            #[dynamo(table = World, pk = "T#{team}", sk = "A")]
            struct First { team: String }

            #[derive(Entity)]
            #[dynamo(table = World, $($between)*)]
            struct Between { team: String, #[dynamo($($name)*)] name: String }

            #[derive(Entity)]
            #[dynamo(table = World, pk = "T#{team}", sk = "Z")]
            struct Last { team: String }

            #[derive(Collection)]
            struct Ends { first: First, last: Last }

            #[test]
            fn decides_whether_the_members_around_it_share_a_query() {
                let select = support::uncreated::<World>().0.select::<Ends>(First::primary("t"));
                assert_eq!(queries(select.with(Ends::members().first).with(Ends::members().last)), $expected);
            }
        }
    };
}

neighbours!(an_entity_elsewhere, table(), between(pk = "U#{team}", sk = "M"), name(), ["first+last"]);
neighbours!(an_entity_in_one_partition, table(), between(pk = "T#t", sk = "M"), name(), ["first", "last"]);
neighbours!(an_entity_after_both, table(), between(pk = "T#{team}", sk = "Z#{name}"), name(), ["first+last"]);
neighbours!(a_partial_table, table(partial), between(pk = "U#{team}", sk = "M"), name(), ["first", "last"]);
neighbours!(
    a_unique_marker,
    table(),
    between(pk = "U#{team}", sk = "M"),
    name(unique(pk = "T#{team}", sk = "NAME#{name}")),
    ["first", "last"]
);

#[test]
fn the_plan_prints_each_request() {
    let m = All::members();
    let select = select().with(m.a.last(3)).with(m.c).with(m.d).consistent();
    let expected = r#"a: PK = "T#t" AND begins_with(SK, "A#"), descending, limit 3, consistent
c, d: PK = "T#t" AND SK BETWEEN "C#" AND "D$", consistent"#;
    assert_eq!(select.plan().unwrap().to_string(), expected);

    let shown = select.requests().unwrap().into_iter().map(|request| match request {
        dynamo_model::Request::Query(query) => (query.limit, query.scan_index_forward, query.consistent_read),
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(shown), [(Some(3), Some(false), Some(true)), (None, None, Some(true))]);
}

#[tokio::test]
async fn a_member_that_can_have_no_items_is_selected_without_a_request() {
    let (db, wire) = support::uncreated::<World>();
    let m = All::members();
    let select =
        db.select::<All>(A::primary("t")).with(m.a.limit(0)).with(m.c.matching(C::primary("t").group("g").n_in(3..3)));
    assert_eq!(select.plan().unwrap().to_string(), "no query");
    let read = select.await.unwrap();
    assert_eq!((read.a, read.c, read.d), (Selected::Yes(vec![]), Selected::Yes(vec![]), Selected::No));
    assert!(wire.take().is_empty());
}

#[tokio::test]
async fn a_member_selected_twice_or_in_another_partition_is_refused() {
    let twice = select().with(All::members().a).with(All::members().a.limit(1));
    let elsewhere = select().with(All::members().c.matching(C::primary("u")));
    for (select, cause) in [(twice, "`All.a` is selected twice"), (elsewhere, "another partition")] {
        let error = select.await.unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidRequest && error.to_string().contains(cause), "{error:?}");
    }
}

/// Two queries, since `B` lies between these.
fn apart(db: &Db<World>) -> Select<All> {
    db.select(A::primary("t")).with(All::members().a).with(All::members().c)
}

#[tokio::test]
async fn the_queries_are_in_flight_together() {
    let (db, wire) = support::wired().await;
    let both = Arc::new(tokio::sync::Barrier::new(2));
    wire.script(move |_| {
        let both = both.clone();
        Fate::After(Box::pin(async move { _ = both.wait().await }))
    });
    let read = tokio::time::timeout(std::time::Duration::from_secs(60), apart(&db)).await;
    assert_eq!(read.expect("neither query waits for the other").unwrap().c, Selected::Yes(vec![]));
}

#[tokio::test]
async fn one_failed_query_fails_the_selection() {
    let (db, wire) = support::wired().await;
    wire.next([Fate::Pass, Fate::refuse("ResourceNotFoundException")]);
    let error = apart(&db).await.unwrap_err();
    assert_eq!((error.kind(), error.operation()), (ErrorKind::TableNotFound, Some("select")));
}
