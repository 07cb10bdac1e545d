//! An adjacency list: each person names only a parent.

use dynamo_model::{Db, Entity, Result, Table};

#[derive(Table)]
#[dynamo(name = "FamilyTree", pk = "PersonID", entities(Person))]
#[dynamo(gsi(name = "ByParent", pk = "ParentID", sk = "PersonID"))]
pub struct FamilyTree;

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = FamilyTree, pk = "{id}")]
#[dynamo(gsi(by_parent, name = "ByParent", pk = "{parent}", sk = table.pk))]
#[dynamo(tree(id = id, parent = parent, index = by_parent))]
#[dynamo(computed(is_root: bool = Option::is_none(parent), rename = "IsRoot"))]
pub struct Person {
    #[dynamo(rename = "PersonID")]
    pub id: String,
    #[dynamo(rename = "Name")]
    pub name: String,
    #[dynamo(rename = "ParentID")]
    pub parent: Option<String>,
}

impl Person {
    pub fn new(id: &str, name: &str, parent: Option<&str>) -> Self {
        Self { id: id.into(), name: name.into(), parent: parent.map(Into::into) }
    }
}

/// Stores John and his two children.
pub async fn load(db: &Db<FamilyTree>) -> Result<()> {
    let people = [("1", "John", None), ("2", "Mary", Some("1")), ("3", "Sam", Some("1"))];
    db.batch_put(people.map(|(id, name, parent)| Person::new(id, name, parent))).await
}
