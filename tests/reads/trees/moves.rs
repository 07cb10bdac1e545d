//! Changing a parent.

use dynamo_model::{Db, Entity, ErrorKind};
use futures_util::future::{BoxFuture, join_all};
use serde_json::json;
use support::{Fate, Wire};

use super::family::{FamilyTree, Person};
use super::{Folder, another_client, chain, drives, ids, people};

/// Has `rival` run just before the next transaction reaches the server.
fn before_the_transaction(wire: &Wire, rival: impl Future<Output = ()> + Send + 'static) {
    let mut rival: Option<BoxFuture<'static, ()>> = Some(Box::pin(rival));
    wire.script(move |sent| rival.take_if(|_| sent.operation == "TransactWriteItems").map_or(Fate::Pass, Fate::After));
}

fn transactions(wire: &Wire) -> usize {
    wire.operations().iter().filter(|operation| *operation == "TransactWriteItems").count()
}

async fn move_under(db: &Db<FamilyTree>, node: &str, parent: &str) -> Result<(), ErrorKind> {
    db.reparent(Person::key(node), Person::key(parent)).await.map(drop).map_err(|error| error.kind())
}

async fn path(db: &Db<FamilyTree>, node: &str) -> String {
    ids(&db.path_to_root(Person::key(node)).await.unwrap()).join("<")
}

#[tokio::test]
async fn a_node_cannot_move_under_itself_or_a_descendant() {
    let (db, wire) = people(chain(3)).await;
    for parent in ["1", "2", "3"] {
        assert_eq!(move_under(&db, "1", parent).await, Err(ErrorKind::Cycle));
    }
    assert_eq!(transactions(&wire), 0);
    assert_eq!(move_under(&db, "2", "0").await, Ok(()));
    assert_eq!(move_under(&db, "2", "0").await, Ok(()));
    assert_eq!(move_under(&db, "1", "3").await, Ok(()));
    assert_eq!(path(&db, "1").await, "1<3<2<0");
}

#[tokio::test]
async fn a_missing_node_or_parent_is_named() {
    let (db, _) = people(["a", "orphan<gone"]).await;
    for (node, parent) in [("a", "nobody"), ("nobody", "a")] {
        let error = db.reparent(Person::key(node), Person::key(parent)).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert_eq!(error.to_string(), r#"reparent Person ("nobody"): there is no such item"#);
    }
    assert_eq!(move_under(&db, "a", "orphan").await, Err(ErrorKind::InvalidItem));
    assert_eq!(move_under(&db, "orphan", "a").await, Ok(()));
}

#[tokio::test]
async fn a_moved_node_can_have_99_ancestors_and_no_more() {
    let (db, wire) = people(chain(150).chain(["x".into()])).await;
    assert_eq!(move_under(&db, "x", "98").await, Ok(()));
    assert_eq!(wire.take().last().unwrap().body["TransactItems"].as_array().unwrap().len(), 100);
    for parent in ["99", "150"] {
        let error = db.reparent(Person::key("x"), Person::key(parent)).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidRequest);
        assert!(error.to_string().contains("99 ancestors"), "{error}");
        assert_eq!(wire.operations(), ["GetItem"; 100]);
    }
    assert_eq!(move_under(&db, "150", "0").await, Ok(()));
}

#[tokio::test]
async fn of_two_moves_that_together_make_a_cycle_the_later_is_refused() {
    // The rival moves the new parent itself, a node above it, or its root.
    for (moved, expected) in [("b2", "b2<a1<a"), ("b1", "b2<b1<a1<a"), ("b", "b2<b1<b<a1<a")] {
        let (db, wire) = people(["a", "a1<a", "b", "b1<b", "b2<b1"]).await;
        let other = another_client(&db, &wire);
        before_the_transaction(&wire, async move { move_under(&other, moved, "a1").await.unwrap() });
        assert_eq!(move_under(&db, "a", "b2").await, Err(ErrorKind::Cycle));
        assert_eq!(path(&db, "b2").await, expected);
    }
}

#[tokio::test]
async fn a_move_starts_again_only_if_a_link_above_has_changed() {
    let (db, wire) = people(["a", "b", "b1<b", "c"]).await;
    let other = another_client(&db, &wire);
    before_the_transaction(&wire, async move { move_under(&other, "b", "c").await.unwrap() });
    assert_eq!((move_under(&db, "a", "b1").await, transactions(&wire)), (Ok(()), 2));
    assert_eq!(path(&db, "a").await, "a<b1<b<c");

    let rename = another_client(&db, &wire).update(Person::key("c")).set(Person::fields().name, "renamed");
    before_the_transaction(&wire, async move { drop(rename.await.unwrap()) });
    assert_eq!((move_under(&db, "a", "b").await, transactions(&wire)), (Ok(()), 1));

    let delete = another_client(&db, &wire).delete(Person::key("c"));
    before_the_transaction(&wire, async move { delete.await.unwrap() });
    assert_eq!(move_under(&db, "a", "c").await, Err(ErrorKind::NotFound));
}

#[tokio::test]
async fn a_path_that_keeps_changing_is_contention() {
    let (db, wire) = people(["a", "b<x", "x", "y"]).await;
    let (other, mut parents) = (another_client(&db, &wire), ["y", "x"].into_iter().cycle());
    wire.script(move |sent| {
        let other = other.clone();
        let parent = (sent.operation == "TransactWriteItems").then(|| parents.next().unwrap());
        parent.map_or(Fate::Pass, |parent| {
            Fate::After(Box::pin(async move { move_under(&other, "b", parent).await.unwrap() }))
        })
    });
    assert_eq!((move_under(&db.with_retries(2), "a", "b").await, transactions(&wire)), (Err(ErrorKind::Contention), 3));
    assert_eq!(path(&db, "a").await, "a");
}

#[tokio::test]
async fn a_move_keeps_a_concurrent_change_and_unknown_attributes() {
    let (db, wire) = people(["b"]).await;
    let mut item = json!({ "PersonID": { "S": "a" }, "Name": { "S": "old" }, "Born": { "N": "1980" } });
    support::put_raw(&db, support::item(item.clone())).await;
    let rename = another_client(&db, &wire).update(Person::key("a")).set(Person::fields().name, "new");
    before_the_transaction(&wire, async move { drop(rename.await.unwrap()) });
    assert_eq!(db.reparent(Person::key("a"), Person::key("b")).await.unwrap(), Person::new("a", "new", Some("b")));
    (item["Name"], item["ParentID"], item["IsRoot"]) =
        (json!({ "S": "new" }), json!({ "S": "b" }), json!({ "BOOL": false }));
    assert_eq!(support::json(&support::raw_items(&db).await[0]), item);
}

#[tokio::test]
async fn many_movers_at_once_leave_no_cycle() {
    // moto does not isolate the transactions of its threads from each other.
    let db = Db::<FamilyTree>::embedded().await.unwrap();
    db.batch_put((0..6).map(|id| Person::new(&id.to_string(), "someone", None))).await.unwrap();
    let mut rng = fastrand::Rng::with_seed(11);
    let mut outcomes = Vec::new();
    for _ in 0..12 {
        let moves = Vec::from_iter((0..8).map(|_| (db.clone(), rng.u8(..6).to_string(), rng.u8(..6).to_string())));
        let tasks = moves
            .into_iter()
            .map(|(db, node, parent)| tokio::spawn(async move { move_under(&db, &node, &parent).await }));
        outcomes.extend(join_all(tasks).await.into_iter().map(Result::unwrap));
        for id in 0..6 {
            db.path_to_root(Person::key(id.to_string())).await.unwrap();
        }
    }
    assert!(outcomes.contains(&Ok(())) && outcomes.contains(&Err(ErrorKind::Cycle)));
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Ok(()) | Err(ErrorKind::Cycle | ErrorKind::Contention))));
}

#[tokio::test]
async fn a_move_checks_the_version_and_rewrites_a_composed_index_key() {
    let (db, _) = drives(&[(1, "top", None), (2, "docs", Some(1)), (3, "tax", Some(1))]).await;
    let tax = db.get(Folder::key("a", 3)).await.unwrap().unwrap();
    let moved = db.reparent(&tax, Folder::key("a", 2)).await.unwrap();
    assert_eq!(moved, Folder { parent: Some(2), version: tax.version + 1, ..tax.clone() });
    assert_eq!(db.children(Folder::key("a", 2)).all().await.unwrap(), std::slice::from_ref(&moved));
    assert_eq!(db.reparent(&tax, None).await.unwrap_err().kind(), ErrorKind::VersionConflict);
    assert_eq!(db.reparent(&moved, Folder::key("b", 1)).await.unwrap_err().kind(), ErrorKind::InvalidRequest);

    let root = db.reparent(&moved, None).await.unwrap();
    assert_eq!((root.parent, db.children(Folder::key("a", 2)).count().await.unwrap()), (None, 0));
    assert!(support::raw_items(&db).await.contains(&root.to_item().unwrap()));
}

#[tokio::test]
async fn a_link_under_an_alias_or_only_in_the_index_key_is_checked_too() {
    for (attribute, value) in [("up", json!({ "N": "1" })), ("inside", json!({ "S": "a#1" }))] {
        let (db, wire) = drives(&[(1, "one", None), (2, "two", None)]).await;
        let mut item = support::json(&support::raw_items(&db).await[1]);
        let other = another_client(&db, &wire);
        item[attribute] = value;
        before_the_transaction(&wire, async move { support::put_raw(&other, support::item(item)).await });
        let refusal = db.reparent(Folder::key("a", 1), Folder::key("a", 2)).await.unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Cycle, "{attribute}");
        assert_eq!(db.reparent(Folder::key("a", 2), None).await.unwrap().parent, None);
        assert_eq!(db.ancestors(Folder::key("a", 2)).await.unwrap(), []);
    }
}

#[tokio::test]
async fn no_other_checked_write_changes_a_stored_parent() {
    let (db, _) = people(["a", "b<a"]).await;
    let (cyclic, uprooted) = (Person::new("a", "someone", Some("b")), Person::new("b", "someone", None));
    let refusals = [
        db.put(&cyclic).await,
        db.put(&uprooted).await,
        db.transaction().put(&cyclic).await,
        db.modify(Person::key("a"), |person| person.parent = Some("b".into())).await.map(drop),
        db.modify(Person::key("a"), |person| person.id = "c".into()).await.map(drop),
    ];
    assert_eq!(refusals.map(|refusal| refusal.map_err(|error| error.kind())), [Err(ErrorKind::InvalidRequest); 5]);
    assert_eq!(db.upsert(&cyclic).set(Person::fields().name, "renamed").await.unwrap().parent, None);
    db.put(&Person::new("b", "renamed", Some("a"))).await.unwrap();
    db.put(&Person::new("c", "new", Some("b"))).await.unwrap();
    assert_eq!(path(&db, "c").await, "c<b<a");

    support::put_raw(&db, support::item(json!({ "PersonID": { "S": "nameless" }, "ParentID": { "S": "a" } }))).await;
    db.put(&Person::new("nameless", "mended", None)).await.unwrap();
}
