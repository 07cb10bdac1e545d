use dynamo_model::{Db, Entity, Table};

#[derive(Table)]
#[dynamo(name = "notes", pk = "PK", type_attribute = "type", entities(Note))]
struct Notes;

#[derive(Entity)]
#[dynamo(table = Notes, pk = "NOTE#{id}", type_name = "note", shared_keys)]
struct Note {
    id: String,
}

async fn run(db: Db<Notes>, note: Note) {
    let _ = db.batch_put([note]);
}

fn main() {}
