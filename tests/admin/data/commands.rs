//! The exit codes and files of the data commands.

use std::fs;
use std::process::ExitCode;

use dynamo_model::{Db, cli};
use support::Wire;

use super::club::*;

async fn assert_exits(code: u8, (db, wire): &(Db<Club>, Wire), arguments: &[&str]) {
    let line = [&["tool", "--endpoint", wire.url(), "--table", db.table_name()], arguments].concat();
    assert_eq!(cli::run::<Club>(line).await, ExitCode::from(code), "{arguments:?}");
}

#[tokio::test]
async fn faults_are_findings_until_a_backfill_writes() {
    let table = support::wired::<Club>().await;
    fill(&table.0, [unindexed(&member("a"))]).await;
    assert_exits(1, &table, &["backfill"]).await;
    assert_exits(1, &table, &["audit", "--json"]).await;
    assert_exits(0, &table, &["backfill", "--write"]).await;
    assert_exits(0, &table, &["audit"]).await;
}

#[tokio::test]
async fn export_replaces_no_file_and_import_no_item_unless_told() {
    let (source, copy) = (support::wired::<Club>().await, support::wired::<Club>().await);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("club.json.gz");
    let file = path.to_str().unwrap();
    source.0.create(&mailed("a", "a@x")).await.unwrap();
    fs::write(file, "mine").unwrap();
    assert_exits(3, &source, &["export", file]).await;
    assert_exits(3, &support::uncreated(), &["export", file, "--overwrite"]).await;
    assert_eq!((fs::read(file).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"mine".into(), 1));
    assert_exits(0, &source, &["export", file, "--overwrite"]).await;
    assert!(fs::read(file).unwrap().starts_with(b"\x1f\x8b"));

    copy.0.create(&mailed("a", "other")).await.unwrap();
    let before = contents(&copy.0).await;
    assert_exits(0, &copy, &["import", file, "--overwrite", "--dry-run"]).await;
    assert_exits(3, &copy, &["import", file]).await;
    assert_exits(1, &copy, &["import", file, "--skip-bad"]).await;
    assert_eq!(contents(&copy.0).await, before);
    assert_exits(0, &copy, &["import", file, "--overwrite"]).await;
    assert_eq!(contents(&copy.0).await, contents(&source.0).await);
}
