//! The family of the example.

use dynamo_model::{Entity, Tree};
use serde_json::{Value, json};

use super::family::{self, FamilyTree, Person};
use super::ids;

fn stored() -> [Value; 3] {
    [
        json!({ "PersonID": { "S": "1" }, "Name": { "S": "John" }, "IsRoot": { "BOOL": true } }),
        json!({ "PersonID": { "S": "2" }, "Name": { "S": "Mary" }, "ParentID": { "S": "1" }, "IsRoot": { "BOOL": false } }),
        json!({ "PersonID": { "S": "3" }, "Name": { "S": "Sam" }, "ParentID": { "S": "1" }, "IsRoot": { "BOOL": false } }),
    ]
}

#[tokio::test]
async fn the_items_hold_is_root_and_the_root_omits_its_parent() {
    let db = support::db::<FamilyTree>().await;
    family::load(&db).await.unwrap();
    assert_eq!(Vec::from_iter(support::raw_items(&db).await.iter().map(support::json)), stored());
}

#[tokio::test]
async fn children_are_one_query_of_the_index_and_hold_no_grandchild() {
    let (db, wire) = support::wired::<FamilyTree>().await;
    for item in stored() {
        support::put_raw(&db, support::item(item)).await;
    }
    db.create(&Person::new("4", "Ann", Some("2"))).await.unwrap();
    wire.take();

    let children = db.children(Person::key("1")).all().await.unwrap();
    assert_eq!(children, [Person::new("2", "Mary", Some("1")), Person::new("3", "Sam", Some("1"))]);
    let sent = wire.take();
    assert_eq!(
        Vec::from_iter(sent.iter().map(|sent| (&*sent.operation, &sent.body["IndexName"]))),
        [("Query", &json!("ByParent"))]
    );

    assert_eq!(ids(&db.children(Person::key("1")).descending().limit(1).all().await.unwrap()), ["3"]);
    assert_eq!(db.children(&children[1]).count().await.unwrap(), 0);
}

#[tokio::test]
async fn the_path_to_the_root_takes_one_read_for_each_level() {
    let (db, wire) = support::wired::<FamilyTree>().await;
    family::load(&db).await.unwrap();
    db.create(&Person::new("4", "Ann", Some("2"))).await.unwrap();
    wire.take();

    let path = db.path_to_root(Person::key("4")).await.unwrap();
    assert_eq!(ids(&path), ["4", "2", "1"]);
    assert_eq!(wire.operations(), ["GetItem"; 3]);
    assert_eq!(Vec::from_iter(path.iter().map(Tree::is_root)), [false, false, true]);
    assert_eq!(db.ancestors(Person::key("4")).await.unwrap(), path[1..]);
    assert_eq!(db.ancestors(Person::key("1")).await.unwrap(), []);
}

#[tokio::test]
async fn is_root_follows_a_move() {
    let db = support::db::<FamilyTree>().await;
    family::load(&db).await.unwrap();
    assert_eq!(db.reparent(Person::key("3"), None).await.unwrap(), Person::new("3", "Sam", None));
    assert_eq!(db.reparent(Person::key("1"), Person::key("3")).await.unwrap(), Person::new("1", "John", Some("3")));

    let [mut john, mary, _] = stored();
    (john["ParentID"], john["IsRoot"]) = (json!({ "S": "3" }), json!({ "BOOL": false }));
    let sam = json!({ "PersonID": { "S": "3" }, "Name": { "S": "Sam" }, "IsRoot": { "BOOL": true } });
    assert_eq!(Vec::from_iter(support::raw_items(&db).await.iter().map(support::json)), [john, mary, sam]);
}

#[test]
fn a_null_parent_reads_as_none() {
    let [mut john, ..] = stored();
    john["ParentID"] = json!({ "NULL": true });
    assert_eq!(Person::from_item(support::item(john)).unwrap(), Person::new("1", "John", None));
}
