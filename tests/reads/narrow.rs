//! A filter on an index that holds only some attributes means what it would on the whole item.

use dynamo_model::{Condition, Db, Entity, Table};
use jiff::Timestamp;
use serde_json::{Value, json};
use support::Wire;

#[derive(Table)]
#[dynamo(name = "staff", pk = "PK", entities(Person))]
#[dynamo(gsi(name = "ByTeam", pk = "TeamPK", include("is_root", "id", "desk", "joined", "title")))]
#[dynamo(gsi(name = "ByDesk", pk = "DeskPK"))]
struct Staff;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Staff, pk = "PERSON#{id}", computed(is_root: bool = Option::is_none(boss)))]
#[dynamo(gsi(by_team, name = "ByTeam", pk = "TEAM#{team}"), gsi(by_desk, name = "ByDesk", pk = "DESK#{desk}"))]
struct Person {
    id: u32,
    team: String,
    /// The index lacks it, so its rows do not decode as a `Person`.
    salary: u32,
    boss: Option<u32>,
    desk: Option<String>,
    joined: Timestamp,
    #[dynamo(alias = "role")]
    title: String,
}

fn person(id: u32) -> Person {
    let (boss, desk) = ((!id.is_multiple_of(3)).then_some(0), Some(format!("d{}", id % 2)));
    let joined = Timestamp::from_second(i64::from(id) * 600).unwrap();
    Person { id, team: "a".into(), salary: 1, boss, desk, joined, title: ["cook", "clerk"][id as usize / 2 % 2].into() }
}

/// Stores people 0 to 11, each as `edit` leaves its item.
async fn staff(edit: impl Fn(u32, &mut serde_json::Map<String, Value>)) -> (Db<Staff>, Wire) {
    let (db, wire) = support::wired().await;
    for id in 0..12 {
        let mut item = support::json(&person(id).to_item().unwrap());
        edit(id, item.as_object_mut().unwrap());
        support::put_raw(&db, support::item(item)).await;
    }
    wire.take();
    (db, wire)
}

/// Checks each filter and its opposite, and gives the operations that were sent.
async fn check(db: &Db<Staff>, wire: &Wire) -> Vec<String> {
    type Case = (Condition<Person>, fn(&Person) -> bool);
    let f = Person::fields();
    let cases: [Case; 5] = [
        (f.is_root.eq(true), |person| person.boss.is_none()),
        (f.id.ge(5), |person| person.id >= 5),
        (f.desk.eq("d1"), |person| person.id % 2 == 1),
        (f.joined.lt(person(6).joined), |person| person.id < 6),
        (f.title.eq("cook"), |person| person.title == "cook"),
    ];
    for (number, (condition, holds)) in cases.into_iter().enumerate() {
        for (condition, wanted) in [(condition.clone(), true), (!condition, false)] {
            let expected: Vec<u32> = (0..12).filter(|&id| holds(&person(id)) == wanted).collect();
            let query = db.query(Person::by_team("a")).filter(condition).page_size(5);
            let mut keys = Vec::from_iter(query.clone().keys().all().await.unwrap().iter().map(|key| key.id));
            keys.sort();
            assert_eq!(keys, expected, "filter {number}, {wanted}");
            // Only its request matters here.
            let hydrated = format!("{:?}", query.hydrate().requests().unwrap());
            assert!(!hydrated.contains("DeskPK") && !hydrated.contains("role"), "{hydrated}");
        }
    }
    let sent = wire.take();
    // DynamoDB refuses a filter that names an attribute which the index lacks. The emulators do not.
    let names = sent.iter().filter_map(|sent| sent.body["ExpressionAttributeNames"].as_object()).flatten();
    for name in names.map(|(_, name)| name.as_str().unwrap()) {
        assert!(["PK", "TeamPK", "is_root", "id", "desk", "joined", "title"].contains(&name), "{name}");
    }
    sent.into_iter().map(|sent| sent.operation).collect()
}

#[tokio::test]
async fn items_that_we_wrote_are_judged_on_the_index_alone() {
    let (db, wire) = staff(|_, _| {}).await;
    assert!(check(&db, &wire).await.iter().all(|operation| operation == "Query"));
}

#[tokio::test]
async fn items_in_other_forms_are_judged_on_the_table() {
    let (db, wire) = staff(|id, item| match id % 4 {
        0 | 1 => ["is_root", "id", "desk"].into_iter().for_each(|name| _ = item.remove(name)),
        2 => {
            let title = item.remove("title").unwrap();
            item.insert("role".into(), title);
        }
        _ => item["joined"] = json!({ "S": person(id).joined.display_with_offset(jiff::tz::offset(2)).to_string() }),
    })
    .await;
    assert!(check(&db, &wire).await.contains(&"BatchGetItem".into()));
}
