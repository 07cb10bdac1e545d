//! A backfill of a new index beside a writer, whose process is killed.

use std::collections::HashMap;
use std::env;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};

use dynamo_model::{Db, Entity, Table, admin};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

#[derive(Table)]
#[dynamo(name = "scores", pk = "PK", entities(Unranked))]
struct Before;

#[derive(Entity)]
#[dynamo(table = Before, pk = "P#{id}")]
struct Unranked {
    id: u32,
    points: u32,
}

#[derive(Table)]
#[dynamo(name = "scores", pk = "PK", gsi(name = "Ranking", pk = "Board", sk = "Rank"), entities(Player))]
struct After;

#[derive(Entity)]
#[dynamo(table = After, pk = "P#{id}", gsi(ranking, name = "Ranking", pk = "ALL", sk = "{points:06}#{id:06}"))]
struct Player {
    id: u32,
    points: u32,
}

/// Set, to the server, the table and the checkpoint, in the process that is to be killed.
const CHILD: &str = "BACKFILL_CHILD";
const PROGRESS: &str = "items so far: ";

fn backfill<'a>(db: &Db<After>, checkpoint: &str) -> admin::Backfill<'a> {
    admin::backfill(db).write().write_rate(0).checkpoint(checkpoint)
}

/// `BACKFILL_ITEMS` sets the size of the table.
#[tokio::test]
async fn a_killed_backfill_resumes_and_loses_no_concurrent_write() {
    if let Ok(task) = env::var(CHILD) {
        let [url, table, checkpoint]: [String; 3] = serde_json::from_str(&task).unwrap();
        let db = Db::<After>::local(url).with_table_name(table);
        let report = backfill(&db, &checkpoint).on_progress(|report| println!("{PROGRESS}{}", report.items)).await;
        panic!("it was not killed: {report:?}");
    }
    let count: u32 = env::var("BACKFILL_ITEMS").map_or(5_000, |count| count.parse().unwrap());
    let (db, wire) = support::wired::<After>().await;
    wire.stop_recording();
    let old = db.table::<Before>().with_table_name(db.table_name());
    old.batch_put((0..count).map(|id| Unranked { id, points: 0 })).await.unwrap();
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("position").to_str().unwrap().to_owned();

    let is_done = AtomicBool::new(false);
    let writer = async {
        let (mut random, mut points) = (fastrand::Rng::with_seed(6), HashMap::<u32, u32>::new());
        while !is_done.load(Ordering::Relaxed) {
            let id = random.u32(..count);
            db.update(Player::key(id)).add(Player::fields().points, 1).await.unwrap();
            *points.entry(id).or_default() += 1;
        }
        points
    };
    let operator = async {
        let name = "data::kill::a_killed_backfill_resumes_and_loses_no_concurrent_write";
        let task = serde_json::to_string(&[wire.url(), db.table_name(), &checkpoint]).unwrap();
        let mut command = Command::new(env::current_exe().unwrap());
        command.args([name, "--exact", "--nocapture"]).env(CHILD, task).stdout(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().unwrap();
        let (mut lines, mut passed) = (BufReader::new(child.stdout.take().unwrap()).lines(), 0);
        while passed < count / 3 {
            let line = lines.next_line().await.unwrap().expect("the backfill is still running");
            passed = line.split_once(PROGRESS).map_or(passed, |(_, items)| items.parse().unwrap());
        }
        child.kill().await.unwrap();
        assert!(admin::audit(&db).await.unwrap().pending > 0);

        let meter = dynamo_model::Meter::new();
        let report = backfill(&db.with_meter(&meter), &checkpoint).await.unwrap();
        is_done.store(true, Ordering::Relaxed);
        assert!((1..=u64::from(count - passed)).contains(&meter.rows_read()), "it went on from the checkpoint");
        report
    };
    let (points, report) = tokio::join!(writer, operator);
    assert_eq!((report.items, report.faulty), (count.into(), 0));
    assert!(!std::fs::exists(&checkpoint).unwrap());

    super::club::assert_clean(&db).await;
    let ranked = db.query(Player::ranking()).all().await.unwrap();
    assert_eq!(ranked.len(), count as usize);
    println!("{count} items, {} concurrent writes", points.values().sum::<u32>());
    let scored = ranked.iter().filter(|player| player.points > 0).map(|player| (player.id, player.points));
    assert!(!points.is_empty() && HashMap::from_iter(scored) == points);
}
