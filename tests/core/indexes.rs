//! A query equals a filter in Rust, on the table and on each kind of index.

use std::ops::RangeBounds;

use dynamo_model::sdk::types::AttributeValue;
use dynamo_model::{Entity, ErrorKind, Meter};
use fastrand::Rng;

use crate::app::{App, DAYS, Event, Hashed, Note, ORGS, TEAMS, TITLES, Ticket, fill, ticket};
use crate::hostile::{self, Stage, ends, pick};
use crate::oracle::{agrees, assert_groups, kind, ordered, paged, stored};

fn has(ends: hostile::Ends<&str>, text: &str) -> bool {
    RangeBounds::<str>::contains(&ends, text)
}

/// Compares a query with the rows that pass a test, in the order of some stored attributes.
macro_rules! check {
    ($rng:ident, $query:expr, $rows:expr, $order:expr, |$row:ident| $wanted:expr) => {
        let expected = ordered($rows.iter().filter(|$row| $wanted), |row| $order.map(|name: &str| stored(row, name)));
        agrees(&mut $rng, $query, expected, stringify!($query)).await;
    };
}

#[tokio::test]
async fn each_bound_prefix_of_the_table() {
    let (db, mut rng) = (support::db::<App>().await, Rng::with_seed(1));
    let (tickets, notes) = fill(&db, &mut rng).await;
    for team in TEAMS.repeat(2) {
        let org = pick(&mut rng, &ORGS);
        let (teams, ids) = (ends(&mut rng, &TEAMS), ends(&mut rng, &[0, 10, 20, 43, 430, 989, 1000]));
        let mine = Vec::from_iter(tickets.iter().filter(|row| row.org == org).cloned());
        let keys = Ticket::primary(org);
        check!(rng, db.query(keys.clone()).consistent(), mine, ["sk"], |_row| true);
        check!(rng, db.query(keys.clone().team(team)), mine, ["sk"], |row| row.team == team);
        check!(rng, db.query(keys.clone().team_starts_with(team)), mine, ["sk"], |row| row.team.starts_with(team));
        check!(rng, db.query(keys.clone().team_in(teams)), mine, ["sk"], |row| has(teams, &row.team));
        check!(rng, db.query(keys.team(team).id_in(ids)), mine, ["sk"], |row| row.team == team
            && ids.contains(&row.id));
        check!(rng, db.query(Note::primary(org).id_in(ids)), notes, ["sk"], |row| row.org == org
            && ids.contains(&row.id));
    }
    let row = &tickets[0];
    assert_eq!(db.query(Ticket::primary(&row.org).team(&row.team).id(row.id)).all().await.unwrap(), tickets[..1]);
}

#[tokio::test]
async fn inverted_overloaded_sparse_hash_only_and_local_indexes() {
    let (db, mut rng) = (support::db::<App>().await, Rng::with_seed(2));
    let (tickets, notes) = fill(&db, &mut rng).await;
    for owner in ["Ab", "ab", "a#b", "nobody"].repeat(3) {
        let Ticket { org, team, id, stage, .. } = pick(&mut rng, &tickets);
        let (titles, orgs) = (ends(&mut rng, &TITLES), ends(&mut rng, &ORGS));
        check!(rng, db.query(Ticket::across_orgs(&team, id).org_in(orgs)), tickets, ["pk"], |row| {
            (&row.team, row.id) == (&team, id) && has(orgs, &row.org)
        });
        check!(rng, db.query(Ticket::open_in(stage).title_in(titles)), tickets, ["gsk"], |row| {
            row.open && row.stage == stage && has(titles, &row.title)
        });
        check!(rng, db.query(Note::in_stage(stage)), notes, ["gsk"], |row| row.stage == stage);
        check!(rng, db.query(Ticket::by_owner(owner)), tickets, ["owner"], |row| row.owner.as_deref() == Some(owner));
        check!(rng, db.query(Ticket::by_title(&org).title_in(titles)).consistent(), tickets, ["lsk"], |row| {
            row.org == org && has(titles, &row.title)
        });
    }
}

#[tokio::test]
async fn an_index_on_ordinary_attributes_needs_no_filter() {
    let ((db, wire), mut rng) = (support::wired::<App>().await, Rng::with_seed(3));
    let (tickets, _) = fill(&db, &mut rng).await;
    for team in TEAMS {
        let days = ends(&mut rng, &DAYS);
        let query = db.query(Ticket::by_day(team).day_in(days));
        check!(rng, query.clone().hydrate(), tickets, ["day"], |row| row.team == team && days.contains(&row.day));
        let expected = ordered(tickets.iter().filter(|row| row.team == team && days.contains(&row.day)), |row| row.day);
        let keys = Vec::from_iter(expected.iter().map(|tied| tied.iter().map(Ticket::to_key).collect()));
        assert_groups(&paged(&query.keys().limit(2)).await.concat(), &keys, team);
    }
    assert!(wire.take().iter().all(|sent| sent.body.get("FilterExpression").is_none()));
}

#[tokio::test]
async fn a_multi_attribute_key_is_bound_from_the_left() {
    let (db, mut rng) = (support::db::<App>().await, Rng::with_seed(4));
    let (tickets, _) = fill(&db, &mut rng).await;
    for _ in 0..10 {
        let Ticket { org, tier, stage, open, day, title, .. } = pick(&mut rng, &tickets);
        let (days, titles, order) = (ends(&mut rng, &DAYS), ends(&mut rng, &TITLES), ["msk", "day", "mtitle"]);
        let mut rows = Vec::from_iter(tickets.iter().filter(|row| row.org == org && row.tier == tier).cloned());
        let keys = Ticket::by_tier(&org, tier);
        check!(rng, db.query(keys.clone()), rows, order, |_row| true);
        check!(rng, db.query(keys.clone().stage(stage)), rows, order, |row| row.stage == stage);
        rows.retain(|row| (row.stage, row.open) == (stage, open));
        let keys = keys.stage(stage).open(open);
        check!(rng, db.query(keys.clone()), rows, order, |_row| true);
        check!(rng, db.query(keys.clone().day_in(days)), rows, order, |row| days.contains(&row.day));
        rows.retain(|row| row.day == day);
        check!(rng, db.query(keys.clone().day(day).title_in(titles)), rows, order, |row| has(titles, &row.title));
        check!(rng, db.query(keys.day(day).title(&title)), rows, order, |row| row.title == title);
    }
}

#[tokio::test]
async fn shards_are_merged_in_order_under_one_cursor() {
    let (db, mut rng) = (support::db::<App>().await, Rng::with_seed(5));
    let (tickets, _) = fill(&db, &mut rng).await;
    let events = (0..20).map(|n| Event { shard: n % 3, at: n / 6, name: TITLES[usize::from(n / 2 % 3)].into() });
    let mut events = Vec::from_iter(events);
    events.dedup();
    let names = std::collections::BTreeSet::from_iter((0..20).map(|_| hostile::text(&mut rng, '#')));
    let hashed = Vec::from_iter(names.iter().map(|name| Hashed { name: name.clone() }));
    db.batch_put(&events).await.unwrap();
    db.batch_put(&hashed).await.unwrap();
    for _ in 0..6 {
        let (days, times) = (ends(&mut rng, &DAYS), ends(&mut rng, &[0, 1, 2, 3]));
        let names = ends(&mut rng, &Vec::from_iter(names.iter().cloned()));
        check!(rng, db.query(Ticket::everywhere().day_in(days)), tickets, ["ssk"], |row| days.contains(&row.day));
        check!(rng, db.query(Event::primary().at_in(times)), events, ["sk"], |row| times.contains(&row.at));
        check!(rng, db.query(Hashed::primary().name_in(names.clone())), hashed, ["sk"], |row| names
            .contains(&row.name));
    }
    let mut expected = ordered(&events, |row| stored(row, "sk"));
    let pages = paged(&db.query(Event::primary()).limit(3).page_size(1).concurrency(2)).await;
    assert_groups(&pages.concat(), &expected, "rising");
    expected.reverse();
    assert_groups(&paged(&db.query(Event::primary()).descending().page_size(2)).await.concat(), &expected, "falling");

    assert_eq!(db.query(Hashed::primary()).requests().unwrap().len(), 5);
    let one = db.query(Hashed::primary().name(&hashed[3].name));
    assert_eq!((one.requests().unwrap().len(), one.all().await.unwrap()), (1, vec![hashed[3].clone()]));
    assert_eq!(kind(db.put(&Event { shard: 3, at: 0, name: String::new() }).await), ErrorKind::InvalidKey);
}

#[tokio::test]
async fn the_attribute_wins_over_a_stale_index_key() {
    let db = support::db::<App>().await;
    let edits = [
        ("title", AttributeValue::S("z".into())),
        ("stage", AttributeValue::S("DONE".into())),
        ("open", AttributeValue::Bool(false)),
        ("gsk", AttributeValue::S("a, by another program".into())),
    ];
    for (id, (name, value)) in (0..).zip(edits) {
        let mut item = ticket(id).to_item().unwrap();
        item.insert(name.into(), value);
        support::put_raw(&db, item).await;
    }
    assert_eq!(db.get(ticket(0)).await.unwrap().unwrap().title, "z");
    let ids = async |keys| Vec::from_iter(db.query(keys).all().await.unwrap().iter().map(|row: &Ticket| row.id));
    assert_eq!(ids(Ticket::open_in(Stage::Do).title_in(..)).await, [0, 3]);
    assert_eq!(ids(Ticket::open_in(Stage::Do).title_in(.."b")).await, [3]);
}

#[tokio::test]
async fn a_query_reads_neither_its_neighbours_nor_longer_values() {
    let (db, mut rng) = (support::db::<App>().await, Rng::with_seed(6));
    fill(&db, &mut rng).await;
    let meter = Meter::new();
    let db = db.with_meter(&meter);
    let found = db.query(Ticket::primary("u1")).count().await.unwrap()
        + db.query(Ticket::primary("u1").team("k1")).count().await.unwrap()
        + db.query(Ticket::primary("u1").team("k1#").id_in(43..)).count().await.unwrap()
        + db.query(Ticket::primary("u1").team_in(.."k2 ")).count().await.unwrap()
        + db.query(Note::primary("u1").id_in(..=20)).count().await.unwrap()
        + db.query(Ticket::everywhere().day_in(-1..3)).count().await.unwrap();
    assert!(found > 40);
    assert_eq!(meter.rows_read(), found as u64);
}

#[tokio::test]
async fn an_end_too_long_for_a_key_stays_within_the_bound_parts() {
    let db = support::db::<App>().await;
    let long = |last: &str| Event { shard: 0, at: 1, name: "x".repeat(1020) + last };
    let rows = [long("a"), long("ab"), long("é"), Event { shard: 0, at: 2, name: String::new() }];
    db.batch_put(&rows).await.unwrap();
    for end in ["a", "aé", "é", "éa", "\u{10FFFF}"] {
        let end = long(end).name;
        let expected = Vec::from_iter(rows.iter().filter(|row| row.at == 1 && row.name <= end).cloned());
        assert_eq!(db.query(Event::primary().at(1).name_in(..=&end)).all().await.unwrap(), expected);
    }
}
