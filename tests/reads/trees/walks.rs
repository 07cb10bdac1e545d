//! Reading up and down.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use dynamo_model::{ErrorKind, Result};
use futures_util::{StreamExt, TryStreamExt};
use serde_json::json;
use support::{Fate, Sent};
use tokio::sync::watch;

use super::family::Person;
use super::{Folder, another_client, chain, drives, ids, people};

/// The node whose children a query asks for.
fn asked(sent: &Sent) -> String {
    let values = sent.body["ExpressionAttributeValues"].as_object().unwrap();
    values.values().next().unwrap()["S"].as_str().unwrap().into()
}

fn outcomes(rows: Vec<Result<Person>>) -> Vec<Result<String, ErrorKind>> {
    rows.into_iter().map(|row| row.map(|person| person.id).map_err(|error| error.kind())).collect()
}

#[tokio::test]
async fn a_chain_a_thousand_deep_is_read_both_ways() {
    let (db, wire) = people(chain(1000)).await;
    let path = db.path_to_root(Person::key("1000")).await.unwrap();
    assert_eq!(ids(&path), Vec::from_iter((0..=1000).rev().map(|id| id.to_string())));
    assert_eq!(wire.operations(), ["GetItem"; 1001]);

    let below: Vec<_> = db.descendants(Person::key("0")).stream_with_depth().try_collect().await.unwrap();
    assert_eq!(below, Vec::from_iter(path.into_iter().rev().enumerate().skip(1)));
}

#[tokio::test]
async fn ten_thousand_children_come_across_pages() {
    let (db, wire) = people(["root"]).await;
    wire.stop_recording();
    let children =
        Vec::from_iter((0..10_000).map(|id| Person::new(&format!("{id:05}"), &"x".repeat(100), Some("root"))));
    db.batch_put(&children).await.unwrap();
    wire.take();

    assert!(db.children(Person::key("root")).all().await.unwrap() == children);
    let pages = wire.take().len();
    assert!(pages > 1);
    assert!(db.descendants(Person::key("root")).max_depth(1).all().await.unwrap() == children);
    assert_eq!(wire.take().len(), pages);
}

#[tokio::test]
async fn descendants_equal_a_breadth_first_search_at_any_depth_and_concurrency() {
    let mut rng = fastrand::Rng::with_seed(4);
    let parents = Vec::from_iter((0..40).map(|id: usize| (id > 1).then(|| rng.usize(..id))));
    let links = parents.iter().enumerate().map(|(id, parent)| match parent {
        Some(parent) => format!("{id:02}<{parent:02}"),
        None => format!("{id:02}"),
    });
    let (db, wire) = people(links).await;
    // Replies come out of order, and a family takes several pages.
    wire.script(move |sent| match rng.u8(..3) {
        0 => Fate::After(Box::pin(tokio::time::sleep(Duration::from_millis(rng.u64(..8))))),
        1 => {
            let mut body = sent.body.clone();
            body["Limit"] = json!(1);
            Fate::Edit(body, Box::new(|_| {}))
        }
        _ => Fate::Pass,
    });
    for (top, max_depth, concurrency) in
        [(0, 99, 1), (0, 99, 3), (1, 99, 32), (0, 2, 2), (0, 1, 0), (0, 0, 32), (39, 9, 4)]
    {
        let (mut expected, mut queue) = (Vec::new(), VecDeque::from([(top, 1)]));
        while let Some((parent, depth)) = queue.pop_front().filter(|(_, depth)| *depth <= max_depth) {
            for child in (0..parents.len()).filter(|&id| parents[id] == Some(parent)) {
                expected.push((depth, format!("{child:02}")));
                queue.push_back((child, depth + 1));
            }
        }
        let walk = db.descendants(Person::key(format!("{top:02}"))).max_depth(max_depth).concurrency(concurrency);
        let found: Vec<_> =
            walk.stream_with_depth().map_ok(|(depth, node)| (depth, node.id)).try_collect().await.unwrap();
        assert_eq!(found, expected, "under {top}, {max_depth} deep, {concurrency} at once");
    }
}

#[tokio::test]
async fn the_queries_under_way_reach_the_concurrency_and_never_pass_it() {
    let (db, wire) = people((0..70).map(|id| format!("{id}<root"))).await;
    for (walk, most) in
        [(db.descendants(Person::key("root")), 32), (db.descendants(Person::key("root")).concurrency(5), 5)]
    {
        let (held, peak) = (Arc::new(AtomicUsize::new(0)), watch::Sender::new(0));
        let seen = peak.subscribe();
        wire.script(move |sent| {
            if asked(sent) == "root" {
                return Fate::Pass;
            }
            let (held, mut full) = (held.clone(), peak.subscribe());
            peak.send_modify(|peak| *peak = (held.fetch_add(1, SeqCst) + 1).max(*peak));
            Fate::After(Box::pin(async move {
                drop(full.wait_for(|&peak| peak >= most).await);
                tokio::time::sleep(Duration::from_millis(2)).await;
                held.fetch_sub(1, SeqCst);
            }))
        });
        let found = tokio::time::timeout(Duration::from_secs(60), walk.all()).await.expect("the window fills");
        assert_eq!((found.unwrap().len(), *seen.borrow()), (70, most));
    }
}

#[tokio::test]
async fn a_slow_query_holds_up_neither_its_level_nor_the_next() {
    let (db, wire) = people(["a<root", "b<root", "c<root", "d<root", "e<root", "a1<a", "b1<b"]).await;
    let (opener, opened) = watch::channel(false);
    wire.script(move |sent| match &*asked(sent) {
        "b" => {
            let mut opened = opened.clone();
            Fate::After(Box::pin(async move { drop(opened.wait_for(|&open| open).await) }))
        }
        node => {
            opener.send_modify(|open| *open |= node == "a1");
            Fate::Pass
        }
    });
    let walk = db.descendants(Person::key("root")).concurrency(2).all();
    let found = tokio::time::timeout(Duration::from_secs(60), walk).await.expect("the walk gets past `b`");
    assert_eq!(ids(&found.unwrap()), ["a", "b", "c", "d", "e", "a1", "b1"]);
}

#[tokio::test]
async fn a_stored_cycle_is_an_error_that_a_move_mends() {
    let (db, _) = people(["a<c", "b<a", "c<b", "leaf<c", "self<self", "root"]).await;
    for (start, repeated) in [("a", "a"), ("leaf", "c"), ("self", "self")] {
        let error = db.path_to_root(Person::key(start)).await.unwrap_err();
        assert_eq!((error.kind(), error.key()), (ErrorKind::Cycle, Some(&*format!("({repeated:?})"))));
    }
    assert_eq!(db.ancestors(Person::key("b")).await.unwrap_err().kind(), ErrorKind::Cycle);
    assert_eq!(db.descendants(Person::key("self")).all().await.unwrap_err().kind(), ErrorKind::Cycle);
    let rows = outcomes(db.descendants(Person::key("a")).stream().collect().await);
    assert_eq!(rows, [Ok("b".into()), Ok("c".into()), Err(ErrorKind::Cycle), Ok("leaf".into())]);
    assert_eq!(db.reparent(Person::key("root"), Person::key("leaf")).await.unwrap_err().kind(), ErrorKind::Cycle);

    db.reparent(Person::key("a"), Person::key("root")).await.unwrap();
    assert_eq!(ids(&db.path_to_root(Person::key("leaf")).await.unwrap()), ["leaf", "c", "b", "a", "root"]);
}

#[tokio::test]
async fn moves_between_two_reads_are_not_taken_for_a_cycle() {
    let (db, wire) = people(["a<b", "b"]).await;
    let other = another_client(&db, &wire);
    let swap = Box::pin(async move {
        other.reparent(Person::key("a"), None).await.unwrap();
        other.reparent(Person::key("b"), Person::key("a")).await.unwrap();
    });
    wire.next([Fate::Pass, Fate::After(swap)]);
    assert_eq!(ids(&db.path_to_root(Person::key("a")).await.unwrap()), ["a"]);
}

#[tokio::test]
async fn a_node_that_moves_during_a_walk_is_given_once() {
    let (db, wire) = people(["root", "a<root", "b<root"]).await;
    let other = another_client(&db, &wire);
    let moving = Box::pin(async move { drop(other.reparent(Person::key("b"), Person::key("a")).await.unwrap()) });
    wire.next([Fate::Pass, Fate::After(moving)]);
    assert_eq!(ids(&db.descendants(Person::key("root")).concurrency(1).all().await.unwrap()), ["a", "b"]);
}

#[tokio::test]
async fn a_missing_parent_is_an_error_that_names_the_child() {
    let (db, _) = people(["a<b", "b<gone"]).await;
    let error = db.ancestors(Person::key("a")).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidItem);
    assert_eq!(
        error.to_string(),
        r#"ancestors Person ("b"): attribute `ParentID`: its parent ("gone") does not exist"#
    );
    assert_eq!(db.path_to_root(Person::key("gone")).await.unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(db.path_to_root(Person::key("")).await.unwrap_err().kind(), ErrorKind::InvalidKey);
}

#[tokio::test]
async fn an_expired_parent_is_missing() {
    let (db, _) = drives(&[(1, "top", None), (2, "docs", Some(1))]).await;
    let soon = SystemTime::now().duration_since(UNIX_EPOCH).unwrap() + Duration::from_secs(3600);
    db.update(Folder::key("a", 1)).set(Folder::fields().expires, soon.as_secs()).await.unwrap();
    assert_eq!(db.ancestors(Folder::key("a", 2)).await.unwrap().len(), 1);
    let later = db.with_clock(move || UNIX_EPOCH + soon);
    assert_eq!(later.ancestors(Folder::key("a", 2)).await.unwrap_err().kind(), ErrorKind::InvalidItem);
}

#[tokio::test]
async fn a_walk_goes_on_after_a_bad_row_and_ends_after_a_failed_request() {
    let (db, wire) = people(["a<root", "c<root", "a1<a", "c1<c"]).await;
    support::put_raw(&db, support::item(json!({ "PersonID": { "S": "b" }, "ParentID": { "S": "root" } }))).await;
    let start = [Ok("a".to_owned()), Err(ErrorKind::InvalidItem), Ok("c".into())];
    let rows = outcomes(db.descendants(Person::key("root")).stream().collect().await);
    assert_eq!(rows, [&start[..], &[Ok("a1".into()), Ok("c1".into())]].concat());

    wire.script(|sent| if asked(sent) == "a" { Fate::refuse("ResourceNotFoundException") } else { Fate::Pass });
    let rows = outcomes(db.descendants(Person::key("root")).stream().collect().await);
    assert_eq!(rows, [&start[..], &[Err(ErrorKind::TableNotFound)]].concat());
}

#[tokio::test]
async fn children_through_a_partial_index_are_whole_and_of_their_own_drive() {
    let (db, wire) =
        drives(&[(1, "top", None), (2, "videos", Some(1)), (3, "docs", Some(1)), (4, "tax", Some(3))]).await;
    let children = db.children(Folder::key("b", 1)).all().await.unwrap();
    assert_eq!(
        Vec::from_iter(children.iter().map(|folder| (folder.id, &*folder.owner))),
        [(3, "owner of b"), (2, "owner of b")]
    );
    assert_eq!(wire.operations(), ["Query", "BatchGetItem"]);

    let places =
        |folders: Vec<Folder>| Vec::from_iter(folders.iter().map(|folder| format!("{}{}", folder.drive, folder.id)));
    assert_eq!(places(db.descendants(Folder::key("a", 1)).all().await.unwrap()), ["a3", "a2", "a4"]);
    assert_eq!(places(db.path_to_root(Folder::key("b", 4)).await.unwrap()), ["b4", "b3", "b1"]);
}
