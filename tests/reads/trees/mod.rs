//! Entities that name their parent.

#[path = "../../../examples/family_tree/model.rs"]
mod family;
mod moves;
mod sample;
mod walks;

use dynamo_model::{Db, Entity, Table};
use family::{FamilyTree, Person};
use support::Wire;

/// Trees within a drive, with number ids, behind an index that holds only keys.
#[derive(Table)]
#[dynamo(name = "drives", pk = "pk", sk = "sk", ttl = "expires", entities(Folder))]
#[dynamo(gsi(name = "inside", pk = "inside", sk = "name", include("expires")))]
pub struct Drives;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Drives, pk = "DRIVE#{drive}", sk = "FOLDER#{id:06}")]
#[dynamo(gsi(inside, name = "inside", pk = "{drive}#{parent}", sk = "{name}"))]
#[dynamo(tree(id = id, parent = parent, index = inside))]
pub struct Folder {
    #[dynamo(key_only)]
    drive: String,
    #[dynamo(key_only)]
    id: u32,
    #[dynamo(alias = "up")]
    parent: Option<u32>,
    name: String,
    owner: String,
    #[dynamo(version)]
    version: u32,
    #[dynamo(ttl)]
    expires: Option<u64>,
}

/// A table of these `(id, name, parent)` folders in each of the drives `a` and `b`.
async fn drives(folders: &[(u32, &str, Option<u32>)]) -> (Db<Drives>, Wire) {
    let (db, wire) = support::wired().await;
    for drive in ["a", "b"] {
        for &(id, name, parent) in folders {
            let owner = format!("owner of {drive}");
            let folder =
                Folder { drive: drive.into(), id, parent, name: name.into(), owner, version: 0, expires: None };
            db.create(&folder).await.unwrap();
        }
    }
    wire.take();
    (db, wire)
}

/// A table of people, each written as `id` or `id<parent`.
async fn people(links: impl IntoIterator<Item: AsRef<str>>) -> (Db<FamilyTree>, Wire) {
    let (db, wire) = support::wired().await;
    wire.stop_recording();
    let person = |link: &str| match link.split_once('<') {
        Some((id, parent)) => Person::new(id, "someone", Some(parent)),
        None => Person::new(link, "someone", None),
    };
    db.batch_put(Vec::from_iter(links.into_iter().map(|link| person(link.as_ref())))).await.unwrap();
    wire.take();
    (db, wire)
}

/// The links of a root `0` and `depth` people under it, each the parent of the next.
fn chain(depth: usize) -> impl Iterator<Item = String> {
    (1..=depth).map(|id| format!("{id}<{}", id - 1)).chain(["0".into()])
}

/// A handle of the same table whose requests the wire neither records nor faults.
fn another_client<T: Table>(db: &Db<T>, wire: &Wire) -> Db<T> {
    Db::<T>::new(wire.bypass()).with_table_name(db.table_name())
}

fn ids(people: &[Person]) -> Vec<&str> {
    people.iter().map(|person| person.id.as_str()).collect()
}
