//! The exit codes and files of the schema commands. `.ci/infrastructure` runs the tool as a process.

use std::fs;
use std::process::ExitCode;

use dynamo_model::admin::{Schema, SchemaFormat};
use dynamo_model::cli;

use crate::models::Depot;
use crate::models::retail::model::Retail;

async fn assert_exits(code: u8, url: &str, arguments: &[&str]) {
    let line = [&["tool", "--endpoint", url], arguments].concat();
    assert_eq!(cli::run::<Retail>(line).await, ExitCode::from(code), "{arguments:?}");
}

#[tokio::test]
async fn drift_is_a_finding_until_it_is_applied() {
    let (db, wire) = support::uncreated::<Retail>();
    let table = format!("--table={}-other", db.table_name());
    assert_exits(1, wire.url(), &["diff", &table]).await;
    assert_exits(3, wire.url(), &["schema", "--format=html", "--sample=1", &table]).await;
    assert_exits(0, wire.url(), &["apply", &table]).await;
    assert_exits(0, wire.url(), &["diff", &table, "--json"]).await;
    assert_exits(0, wire.url(), &["audit", &table]).await;
    assert_exits(1, wire.url(), &["diff", "--table", db.table_name()]).await;
}

#[tokio::test]
async fn check_updates_a_snapshot_only_when_nothing_is_stranded() {
    let ((_, wire), folder) = (support::uncreated::<Retail>(), tempfile::tempdir().unwrap());
    let path = folder.path().join("schema.json");
    let (url, file) = (wire.url(), path.to_str().unwrap());
    assert_exits(3, url, &["check", file]).await;
    assert_exits(0, url, &["schema", "--output", file]).await;
    let current = fs::read_to_string(file).unwrap();

    let renamed = current.replace("CartItem", "Line");
    fs::write(file, &renamed).unwrap();
    assert_exits(0, url, &["check", file]).await;
    assert_eq!(fs::read_to_string(file).unwrap(), renamed);
    assert_exits(0, url, &["check", file, "--update"]).await;
    assert_eq!(fs::read_to_string(file).unwrap(), current);

    let other = Schema::of::<Depot>().render(SchemaFormat::Json);
    fs::write(file, &other).unwrap();
    assert_exits(1, url, &["check", file, "--update"]).await;
    assert_eq!(fs::read_to_string(file).unwrap(), other);
}

#[tokio::test]
async fn mistakes_in_the_arguments_exit_with_two() {
    let (_, wire) = support::uncreated::<Retail>();
    for arguments in [&["schema", "--format=yaml"][..], &["schema", "--sample=3"], &["check"], &["diff", "--table="]] {
        assert_exits(2, wire.url(), arguments).await;
    }
    assert_exits(2, "", &["schema"]).await;
}
