use dynamo_model::{Db, Entity, Table};

#[derive(Table)]
#[dynamo(name = "notes", pk = "PK", entities(Note))]
struct Notes;

#[derive(Entity)]
#[dynamo(table = Notes, pk = "NOTE#{id}")]
struct Note {
    id: String,
    #[dynamo(created_at)]
    created: u64,
}

async fn run(db: Db<Notes>, note: Note) {
    let _ = db.batch_put([note]);
}

fn main() {}
