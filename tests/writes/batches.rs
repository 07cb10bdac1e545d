//! Batches are complete, or say what they left undone.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dynamo_model::ErrorKind::{InvalidItem, OutcomeUnknown, TableNotFound, Throttled};
use dynamo_model::{BatchEntry, BatchWrite, Locate, Part};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use support::{Fate, Sent};

use crate::fixture::{fresh, kind, rows};
use crate::model::*;

/// The table of a batch of writes, and its entries.
fn writes(sent: &Sent) -> (&String, &[Value]) {
    let (table, writes) = sent.body["RequestItems"].as_object().unwrap().iter().next().unwrap();
    (table, writes.as_array().unwrap())
}

fn id_of(write: &Value) -> u32 {
    let key = write.pointer("/PutRequest/Item/PK/S").or(write.pointer("/DeleteRequest/Key/PK/S"));
    key.unwrap().as_str().unwrap()["NOTE#".len()..].parse().unwrap()
}

/// The server gets the request without the notes that are `left`, which come back unprocessed.
fn leave(sent: &Sent, mut left: impl FnMut(u32) -> bool) -> Fate {
    let (table, writes) = writes(sent);
    let (left, taken): (Vec<_>, Vec<_>) = writes.iter().partition(|write| left(id_of(write)));
    let reply = json!({ "UnprocessedItems": { table: left } });
    match taken.is_empty() {
        true => Fate::Reply(reply),
        false => Fate::Edit(json!({ "RequestItems": { table: taken } }), Box::new(move |body| *body = reply)),
    }
}

fn positions(entries: &[BatchEntry]) -> Vec<usize> {
    entries.iter().map(|entry| entry.position).collect()
}

fn pause() -> Fate {
    Fate::After(Box::pin(tokio::time::sleep(Duration::from_millis(100))))
}

#[tokio::test]
async fn the_input_may_be_a_slice_an_iterator_or_a_stream() {
    let (db, wire) = support::wired::<Work>().await;
    let notes: Vec<_> = (0..180).map(note).collect();
    db.batch_put(&notes[..60]).await.unwrap();
    let mut sizes: Vec<_> = wire.take().iter().map(|sent| writes(sent).1.len()).collect();
    sizes.sort();
    assert_eq!(sizes, [10, 25, 25]);
    db.batch_put((60..120).map(note)).await.unwrap();
    let slow = stream::iter(120..180).then(async |id| {
        tokio::task::yield_now().await;
        note(id)
    });
    db.batch_put_stream(Box::pin(slow)).await.unwrap();
    assert_eq!(db.batch_get(&notes).consistent().await.unwrap().into_iter().flatten().collect::<Vec<_>>(), notes);

    db.batch_delete(&notes[..90]).await.unwrap();
    db.batch_delete_stream(stream::iter(90..179).map(Note::key)).await.unwrap();
    assert_eq!(rows(&db).await, [fresh(&note(179))]);
}

#[tokio::test]
async fn entities_puts_and_deletes_can_be_mixed() {
    let db = support::db::<Work>().await;
    let session = Session { id: 1, hits: 0, until: "2100-01-01T00:00:00Z".parse().unwrap() };
    db.batch_write([BatchWrite::put(note(1)), BatchWrite::put(&session)]).await.unwrap();
    let more = [BatchWrite::delete(Note::key(1)), BatchWrite::put(note(2))];
    db.batch_write_stream(stream::iter(more)).await.unwrap();
    assert_eq!(rows(&db).await, [fresh(&note(2)), fresh(&session)]);
}

#[tokio::test]
async fn an_empty_batch_sends_nothing() {
    let (db, wire) = support::wired::<Work>().await;
    db.batch_put(Vec::<Note>::new()).await.unwrap();
    db.batch_delete(Vec::<Note>::new()).await.unwrap();
    assert_eq!(db.batch_get(Vec::<Note>::new()).await.unwrap(), []);
    assert_eq!(wire.operations(), [""; 0]);
}

#[tokio::test]
async fn the_last_write_to_a_key_wins_wherever_the_chunks_end() {
    let (db, wire) = support::wired::<Work>().await;
    for first in [0, 24] {
        let id = |position| if position == first + 1 { first } else { position };
        let notes = (0..30).map(|position| Note { count: position, ..note(id(position)) });
        // The earlier request is slow, and then leaves that very key unprocessed.
        let mut attempts = 0;
        wire.script(move |sent| {
            attempts += 1;
            match attempts {
                1 => leave(sent, |id| id == first),
                2 => pause(),
                _ => Fate::Pass,
            }
        });
        db.batch_put(notes).await.unwrap();
        assert_eq!(db.get(Note::key(first)).consistent().await.unwrap().unwrap().count, first + 1);
    }
    db.batch_write([BatchWrite::put(note(0)), BatchWrite::delete(Note::key(0))]).await.unwrap();
    assert_eq!(db.get(Note::key(0)).consistent().await.unwrap(), None);
}

#[tokio::test]
async fn requests_run_together_up_to_the_bound() {
    let (db, wire) = support::wired::<Work>().await;
    let (waiting, most) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let peak = most.clone();
    wire.script(move |_| {
        let waiting = waiting.clone();
        peak.fetch_max(waiting.fetch_add(1, Relaxed) + 1, Relaxed);
        Fate::After(Box::pin(async move {
            tokio::time::sleep(Duration::from_millis(200)).await;
            waiting.fetch_sub(1, Relaxed);
        }))
    });
    db.batch_delete((0..150).map(Note::key)).concurrency(3).await.unwrap();
    assert_eq!(most.load(Relaxed), 3);
}

#[tokio::test]
async fn unprocessed_writes_are_resent_or_named() {
    let (db, wire) = support::wired::<Work>().await;
    let mut once = HashSet::from([1, 3]);
    wire.script(move |sent| if sent.operation == "Scan" { Fate::Pass } else { leave(sent, |id| once.remove(&id)) });
    db.batch_put((0..5).map(note)).await.unwrap();
    assert_eq!(wire.take().iter().map(|sent| writes(sent).1.len()).collect::<Vec<_>>(), [5, 2]);
    assert_eq!(rows(&db).await.len(), 5);

    wire.script(|sent| leave(sent, |id| id == 1 || id == 3));
    let error = db.with_retries(2).batch_delete((0..5).map(Note::key)).await.unwrap_err();
    let report = error.batch().unwrap();
    assert_eq!(
        (error.kind(), positions(&report.unwritten), report.unknown.len(), report.reached),
        (Throttled, vec![1, 3], 0, 5)
    );
    assert_eq!(report.unwritten[0].key.as_ref().unwrap().pk.as_str(), Some("NOTE#1"));
    wire.next([]);
    assert_eq!(rows(&db).await, [fresh(&note(1)), fresh(&note(3))]);
}

#[tokio::test]
async fn a_batch_that_gives_up_hands_back_all_that_it_did_not_write() {
    let (db, wire) = support::wired::<Work>().await;
    wire.script(|sent| match id_of(&writes(sent).1[0]) {
        25 => Fate::LoseReply,
        _ => leave(sent, |id| id == 3),
    });
    let unfinished = db.with_retries(1).batch_put((0..200).map(note)).concurrency(2).run().await.unwrap_err();
    let ids = |notes: &[Note]| notes.iter().map(|note| note.id as usize).collect::<Vec<_>>();
    let (report, unwritten) = (unfinished.error.batch().unwrap().clone(), ids(&unfinished.unwritten));
    assert_eq!(unfinished.error.kind(), OutcomeUnknown);
    assert_eq!(
        (positions(&report.unwritten), positions(&report.unknown)),
        (unwritten.clone(), ids(&unfinished.unknown))
    );
    assert_eq!((unwritten[0], ids(&unfinished.unknown)), (3, (25..50).collect()));
    assert_eq!(unfinished.rest.clone().next(), Some(note(report.reached as u32)));

    wire.next([]);
    let stored = db.batch_get((0..200).map(Note::key)).consistent().await.unwrap();
    for (id, note) in stored.iter().enumerate() {
        assert_eq!(note.is_some(), id < report.reached && !unwritten.contains(&id), "note {id}");
    }
    db.batch_put(unfinished.unwritten.into_iter().chain(unfinished.unknown).chain(unfinished.rest)).await.unwrap();
    assert_eq!(rows(&db).await.len(), 200);
}

#[tokio::test]
async fn an_entry_that_cannot_be_stored_stops_the_batch() {
    let db = support::db::<Work>().await;
    let notes = (0..40).map(|id| Note { text: "x".repeat(if id == 27 { 500_000 } else { 1 }), ..note(id) });
    let error = db.batch_put(notes).await.unwrap_err();
    let report = error.batch().unwrap();
    assert_eq!((error.kind(), positions(&report.unwritten), report.reached), (InvalidItem, vec![25, 26, 27], 28));
    assert_eq!(rows(&db).await.len(), 25);
    assert_eq!(kind(db.with_table_name("missing").batch_put([note(1)]).await), TableNotFound);
}

#[tokio::test]
async fn a_reply_that_names_a_key_that_was_not_sent_is_not_believed() {
    let (db, wire) = support::wired::<Work>().await;
    wire.next([Fate::Reply(
        json!({ "UnprocessedItems": { db.table_name(): [{ "PutRequest": { "Item": fresh(&note(9)) } }] } }),
    )]);
    assert_eq!(kind(db.batch_put([note(1)]).await), OutcomeUnknown);
}

/// A note that counts how many of its kind are alive.
struct Counted {
    note: Note,
    _alive: Arc<()>,
}

impl Borrow<Note> for Counted {
    fn borrow(&self) -> &Note {
        &self.note
    }
}

impl Locate for Counted {
    type Entity = Note;

    fn part(&self, field: usize) -> Option<Part<'_>> {
        self.note.part(field)
    }
}

#[tokio::test]
async fn a_large_batch_completes_in_flat_memory_though_entries_are_left_unprocessed() {
    const COUNT: u32 = 100_000;
    const CONCURRENCY: usize = 64;
    let (db, wire) = support::uncreated::<Work>();
    let written = Arc::new(Mutex::new(vec![0; COUNT as usize]));
    let (table, mut entries) = (written.clone(), 0);
    wire.stop_recording();
    wire.script(move |sent| {
        let (name, writes) = writes(sent);
        let (left, taken): (Vec<_>, Vec<_>) = writes.iter().partition(|_| {
            entries += 1;
            [0, 3, 6].contains(&(entries % 10))
        });
        taken.into_iter().for_each(|write| table.lock().unwrap()[id_of(write) as usize] += 1);
        Fate::Reply(json!({ "UnprocessedItems": { name: left } }))
    });
    let (alive, mut most) = (Arc::new(()), 0);
    let notes = (0..COUNT).map(|id| {
        most = most.max(Arc::strong_count(&alive));
        Counted { note: note(id), _alive: alive.clone() }
    });
    db.with_retries(20).batch_put(notes).concurrency(CONCURRENCY).await.unwrap();
    assert!(written.lock().unwrap().iter().all(|&times| times == 1));
    assert!(most <= (CONCURRENCY + 1) * 25, "{most} entries were alive at once");
}
