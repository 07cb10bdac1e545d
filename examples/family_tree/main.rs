//! A family tree in one table: children, the path to the root, the whole tree, and moves that cannot make a cycle.

#[path = "../shared/connect.rs"]
mod connect;
mod model;

use clap::Parser;
use dynamo_model::{Db, ErrorKind, Result};
use model::{FamilyTree, Person};

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    place: connect::Place,
}

#[tokio::main]
async fn main() -> Result<()> {
    let db = Options::parse().place.connect().await?;
    model::load(&db).await?;
    println!("The children of John: {}", names(&db.children(Person::key("1")).all().await?, ", "));

    let ann = Person::new("4", "Ann", Some("2"));
    db.batch_put([&ann]).await?;
    println!("From Ann to the root: {}", names(&db.path_to_root(&ann).await?, " -> "));
    print_trees(&db, "The tree").await?;

    db.reparent(&ann, Person::key("3")).await?;
    print_trees(&db, "After Ann moves under Sam").await?;

    match db.reparent(Person::key("1"), Person::key("4")).await {
        Err(error) if error.kind() == ErrorKind::Cycle => println!("\nJohn cannot move under Ann:\n{error}"),
        moved => println!("\n{} has moved under Ann", moved?.name),
    }
    Ok(())
}

fn names(people: &[Person], between: &str) -> String {
    Vec::from_iter(people.iter().map(|person| person.name.as_str())).join(between)
}

/// Finds the roots by the stored `IsRoot`, and prints the tree of each.
async fn print_trees(db: &Db<FamilyTree>, title: &str) -> Result<()> {
    println!("\n{title}");
    for root in db.scan::<Person>().filter(Person::fields().is_root.eq(true)).all().await? {
        println!("{}", root.name);
        print_under(&root, &db.descendants(&root).all().await?, "");
    }
    Ok(())
}

fn print_under(parent: &Person, people: &[Person], indent: &str) {
    let mut children = people.iter().filter(|person| person.parent.as_ref() == Some(&parent.id)).peekable();
    while let Some(child) = children.next() {
        let (branch, stem) = if children.peek().is_some() { ("├── ", "│   ") } else { ("└── ", "    ") };
        println!("{indent}{branch}{}", child.name);
        print_under(child, people, &format!("{indent}{stem}"));
    }
}
