//! Paging loses and repeats nothing, and a cursor fits only its own query.

use std::collections::HashSet;

use dynamo_model::{Cursor, CursorKey, Db, Entity, ErrorKind, Item};
use fastrand::Rng;
use futures_util::StreamExt;
use serde_json::json;
use support::{Fate, Wire};

use crate::app::{App, AppItem, Note, Ticket, fill, ticket};
use crate::hostile::Stage;
use crate::oracle::{assert_groups, kind, paged};
use crate::scalars::{Numbers, Scalars};

/// Tickets 1 to 10, of which the even ones have tier 0.
async fn ten() -> (Db<App>, Wire) {
    let (db, wire) = support::wired().await;
    db.batch_put((1..=10).map(|id| Ticket { tier: id as u8 % 2, ..ticket(id) })).await.unwrap();
    wire.take();
    (db, wire)
}

fn ids(tickets: &[Ticket]) -> Vec<u16> {
    tickets.iter().map(|ticket| ticket.id).collect()
}

fn reply(ids: &[u16], last: Option<Item>) -> Fate {
    let items = Vec::from_iter(ids.iter().map(|&id| support::json(&ticket(id).to_item().unwrap())));
    let mut reply = json!({ "Items": items });
    if let Some(last) = last {
        reply["LastEvaluatedKey"] = support::json(&last);
    }
    Fate::Reply(reply)
}

fn key(id: u16) -> Option<Item> {
    let mut item = ticket(id).to_item().unwrap();
    item.retain(|name, _| name == "pk" || name == "sk");
    Some(item)
}

#[tokio::test]
async fn any_limit_and_page_size_give_every_row_once() {
    let (db, mut rng) = (support::db::<App>().await, Rng::with_seed(1));
    fill(&db, &mut rng).await;
    let wanted = || Ticket::fields().day.ge(0);
    // Index keys tie, and notes lie among the tickets.
    let shared = db.query(Ticket::open_in(Stage::Do));
    let queries = [shared.clone(), shared.filter(wanted()).descending(), db.query(Ticket::by_owner("ab"))];
    for query in queries.into_iter().chain([db.query(Ticket::everywhere()).filter(wanted())]) {
        let all = query.clone().all().await.unwrap();
        assert!(all.len() > 5);
        for (limit, page_size) in [(1, 100), (rng.usize(2..5), 1), (rng.usize(2..8), rng.usize(2..8))] {
            let pages = paged(&query.clone().limit(limit).page_size(page_size)).await;
            assert_eq!(pages.concat(), all);
            assert!(pages[..pages.len() - 1].iter().all(|page| page.len() == limit));
        }
        assert_eq!(paged(&query.clone().page_size(3)).await.concat(), all);
        assert_eq!(query.clone().limit(4).count().await.unwrap(), 4);
        assert_eq!(query.limit(0).all().await.unwrap(), []);
    }
}

#[tokio::test]
async fn a_cursor_is_at_the_last_row_handed_out() {
    let (db, wire) = ten().await;
    wire.next([reply(&[1, 2], key(2)), reply(&[3, 4, 5], key(5))]);
    let query = db.query(Ticket::primary("u1")).limit(3);
    let first = query.clone().page().await.unwrap();
    assert_eq!(ids(&first.items), [1, 2, 3]);
    db.delete(ticket(3).to_key()).await.unwrap();
    assert_eq!(ids(&query.after(first.next).page().await.unwrap().items), [4, 5, 6]);
}

#[tokio::test]
async fn one_position_is_always_the_same_cursor() {
    let (db, _wire) = ten().await;
    let query = db.query(Ticket::primary("u1")).limit(3);
    let first = query.clone().page().await.unwrap().next.unwrap();
    for _ in 0..16 {
        assert_eq!(query.clone().page().await.unwrap().next.unwrap().to_readable_text(), first.to_readable_text());
    }
}

#[tokio::test]
async fn an_empty_page_goes_on_and_an_empty_key_ends() {
    let (db, wire) = ten().await;
    wire.next([reply(&[], key(6))]);
    assert_eq!(db.query(Ticket::primary("u1")).first().await.unwrap().unwrap().id, 7);
    wire.next([reply(&[1], Some(Item::new()))]);
    assert_eq!(ids(&db.query(Ticket::primary("u1")).all().await.unwrap()), [1]);
}

#[tokio::test]
async fn a_limit_counts_results_and_is_no_page_size() {
    let (db, wire) = ten().await;
    let query = db.query(Ticket::primary("u1"));
    assert_eq!(ids(&query.clone().filter(Ticket::fields().tier.eq(0)).limit(3).all().await.unwrap()), [2, 4, 6]);
    wire.take();
    assert_eq!(ids(&query.clone().limit(1).all().await.unwrap()), [1]);
    assert_eq!(Vec::from_iter(wire.take().iter().map(|sent| sent.body["Limit"].clone())), [1]);
    assert_eq!(query.page_size(4).count().await.unwrap(), 10);
    assert_eq!(wire.take().len(), 3);
}

#[tokio::test]
async fn a_stream_ends_after_a_failed_request() {
    let (db, wire) = ten().await;
    wire.next([Fate::Pass, Fate::refuse("AccessDeniedException")]);
    let rows: Vec<_> = db.query(Ticket::primary("u1")).page_size(2).stream().collect().await;
    let rows = Vec::from_iter(rows.into_iter().map(|row| row.map(|row| row.id).map_err(|error| error.kind())));
    assert_eq!(rows, [Ok(1), Ok(2), Err(ErrorKind::Service)]);
}

#[tokio::test]
async fn long_numbers_and_bytes_survive_a_cursor() {
    let (db, mut rng) = (support::db::<Scalars>().await, Rng::with_seed(2));
    let row = |id| Numbers {
        integer: 10i128.pow(38) - 9 + i128::from(id),
        bytes: vec![255, id],
        ..Numbers::random(&mut rng, id.into(), true)
    };
    let rows = Vec::from_iter((0..4).map(row));
    db.batch_put(&rows).await.unwrap();
    assert_eq!(paged(&db.query(Numbers::by_integer()).limit(1)).await.concat(), rows);
    assert_eq!(paged(&db.query(Numbers::by_bytes()).limit(1)).await.concat(), rows);
}

#[tokio::test]
async fn a_cursor_of_another_query_is_refused_unsent() {
    let (db, wire) = ten().await;
    let keys = || Ticket::primary("u1");
    let cursor = db.query(keys()).limit(2).page().await.unwrap().next;
    let by_title = db.query(Ticket::by_title("u1").title_in("a"..="b")).limit(2).page().await.unwrap().next;
    wire.take();
    let kinds = [
        kind(db.query(Ticket::primary("u10")).after(cursor.clone()).all().await),
        kind(db.query(keys()).descending().after(cursor.clone()).all().await),
        kind(db.query(keys().team("k1")).after(cursor.clone()).all().await),
        kind(db.query(keys()).filter(Ticket::fields().tier.eq(0)).after(cursor.clone()).all().await),
        kind(db.query(Ticket::by_title("u1")).after(cursor.clone()).all().await),
        kind(db.query(Note::primary("u1")).after(cursor.clone()).all().await),
        kind(db.scan::<Ticket>().after(cursor.clone()).all().await),
        kind(db.with_table_name("other").query(keys()).after(cursor.clone()).all().await),
        // The two ranges have one key condition.
        kind(db.query(Ticket::by_title("u1").title_in("a".."b")).after(by_title).all().await),
    ];
    assert_eq!(kinds, [ErrorKind::InvalidCursor; 9]);
    assert!(wire.take().is_empty());
    assert_eq!(db.query(keys()).consistent().keys().page_size(3).after(cursor).count().await.unwrap(), 8);
}

#[tokio::test]
async fn an_altered_cursor_never_leaves_its_query() {
    let (db, _wire) = ten().await;
    db.put(&Ticket { org: "u2".into(), ..ticket(5) }).await.unwrap();
    let query = db.query(Ticket::primary("u1").team("k1").id_in(2..=8));
    let text = query.clone().limit(2).page().await.unwrap().next.unwrap().to_readable_text();
    let (mut rng, mut refused) = (Rng::with_seed(3), 0);
    for at in (0..text.len()).cycle().take(400) {
        let mut altered = text.clone();
        altered.replace_range(at..if rng.u8(..8) == 0 { text.len() } else { at + 1 }, &rng.alphanumeric().to_string());
        match async { query.clone().after(Cursor::from_readable_text(&altered)?).all().await }.await {
            Ok(rows) => assert!(rows.iter().all(|row| row.org == "u1" && (2..=8).contains(&row.id))),
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::InvalidCursor, "{error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 300);
    assert_eq!(kind(Cursor::from_readable_text("")), ErrorKind::InvalidCursor);
}

#[tokio::test]
async fn a_sealed_cursor_opens_only_unaltered_and_with_its_key() {
    let (db, _wire) = ten().await;
    let (query, key) = (db.query(Ticket::primary("u1")).limit(2), CursorKey::new([7; 32]));
    let cursor = query.clone().page().await.unwrap().next.unwrap();
    let text = cursor.seal(&key).unwrap();
    assert!(text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)));
    assert_ne!(text, cursor.seal(&key).unwrap());
    assert_eq!(format!("{cursor:?} {key:?}"), "Cursor { .. } CursorKey { .. }");
    assert_eq!(ids(&query.after(Cursor::unseal(&text, &key).unwrap()).all().await.unwrap()), [3, 4]);

    let altered = (0..text.len())
        .map(|at| [&text[..at], if &text[at..=at] == "A" { "Q" } else { "A" }, &text[at + 1..]].concat());
    for other in altered.chain([text[..30].into(), String::new(), cursor.to_readable_text()]) {
        assert_eq!(kind(Cursor::unseal(&other, &key)), ErrorKind::InvalidCursor);
    }
    assert_eq!(kind(Cursor::unseal(&text, &CursorKey::new([8; 32]))), ErrorKind::InvalidCursor);
}

#[tokio::test]
async fn segments_share_a_scan_and_resume() {
    let (db, mut rng) = (support::db::<App>().await, Rng::with_seed(4));
    let (tickets, notes) = fill(&db, &mut rng).await;
    let everything = [tickets.clone()];
    for (segments, limit, page_size) in [(1, 7, 5), (3, 5, 4), (8, 20, 100)] {
        let scan = db.scan::<Ticket>().parallel(segments).concurrency(2).page_size(page_size);
        assert_groups(&scan.clone().all().await.unwrap(), &everything, "at once");
        assert_groups(&paged(&scan.limit(limit)).await.concat(), &everything, "in pages");
    }
    let mut keys = Vec::new();
    for share in [0..1, 1..4, 4..4, 4..5] {
        keys.extend(paged(&db.scan::<Ticket>().segments(share, 5).keys().page_size(9)).await.concat());
    }
    assert_eq!(keys.len(), tickets.len());
    assert_eq!(HashSet::<_>::from_iter(keys), HashSet::from_iter(tickets.iter().map(Ticket::to_key)));
    assert_eq!(db.scan::<AppItem>().parallel(4).count().await.unwrap(), tickets.len() + notes.len());

    let cursor = db.scan::<Ticket>().segments(0..4, 5).limit(1).page().await.unwrap().next;
    assert_eq!(kind(db.scan::<Ticket>().segments(1..5, 5).after(cursor).all().await), ErrorKind::InvalidCursor);
    assert_eq!(kind(db.scan::<Ticket>().parallel(0).all().await), ErrorKind::InvalidRequest);
    assert_eq!(kind(db.scan::<Ticket>().segments(4..6, 5).all().await), ErrorKind::InvalidRequest);
}
