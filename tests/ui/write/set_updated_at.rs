use dynamo_model::{Db, Entity, Table};

#[derive(Table)]
#[dynamo(name = "notes", pk = "PK", entities(Note))]
struct Notes;

#[derive(Entity)]
#[dynamo(table = Notes, pk = "NOTE#{id}")]
struct Note {
    id: String,
    #[dynamo(updated_at)]
    changed: u64,
}

async fn run(db: Db<Notes>, note: Note) {
    let _ = db.update(&note).set(Note::fields().changed, 2);
}

fn main() {}
