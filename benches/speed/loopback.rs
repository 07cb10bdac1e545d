//! A query against the engine in another process, so that HTTP and a server are in the way.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use dynamo_model::{Db, Engine};

use crate::case::{MODYNE, OURS, SERDE, World};
use crate::reads::{modyne_query, reduced, sdk_query};
use crate::shapes::{Bench, Flat, GROUP, Modyne, Shape, filling};

/// Set for the copy of this program that is the server.
pub const SERVE: &str = "DYNAMO_BENCH_SERVE";
const RUNS: u32 = 40;

/// Prints the engine's address, and serves until its input is closed.
pub fn serve() {
    let engine = Engine::start().unwrap();
    println!("{}", engine.url());
    std::io::stdin().read_line(&mut String::new()).unwrap();
}

/// The milliseconds that this thread has run, where Linux tells.
fn cpu_time() -> f64 {
    let stat = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    stat.split(' ').next().and_then(|nanos| nanos.parse::<f64>().ok()).map_or(f64::NAN, |nanos| nanos / 1e6)
}

async fn row(name: &str, expected: &[Flat], work: impl AsyncFn() -> Vec<Flat>) -> String {
    assert!(work().await == expected, "{name} gives another result");
    let (start, cpu_start) = (Instant::now(), cpu_time());
    for _ in 0..RUNS {
        divan::black_box(work().await);
    }
    let [cpu, wall] =
        [cpu_time() - cpu_start, start.elapsed().as_secs_f64() * 1e3].map(|total| total / f64::from(RUNS));
    format!("| {name} | {cpu:.1} | {wall:.1} |\n")
}

pub fn table(world: &'static World) -> String {
    let mut server = Command::new(std::env::current_exe().unwrap())
        .env(SERVE, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let table = world.runtime.block_on(async {
        let (db, values) = (Db::<Bench>::local(url), filling::<Flat>(1024 * 1024));
        db.create_table().await.unwrap();
        db.batch_put(&values).await.unwrap();
        let modyne = Modyne(db.client().clone());
        let plain = async || {
            serde_dynamo::from_items(sdk_query(db.client(), Flat::PREFIX).send().await.unwrap().items.unwrap()).unwrap()
        };
        [
            format!("| Query of {} items on loopback, in ms | Client CPU | Wall |\n|---|--:|--:|\n", values.len()),
            row(OURS, &values, async || db.query(Flat::primary(GROUP)).all().await.unwrap()).await,
            row(MODYNE, &values, async || reduced(modyne_query(Flat::PREFIX).execute(&modyne).await.unwrap().items))
                .await,
            row(SERDE, &values, plain).await,
        ]
    });
    drop(server.stdin.take());
    server.wait().unwrap();
    table.concat()
}
