//! The files that `schema` writes. `.ci/infrastructure` gives the golden ones to the tools that they are for.

use std::fs;
use std::path::{Path, PathBuf};

use dynamo_model::admin::{self, Schema, SchemaFormat};
use dynamo_model::{Db, Table};
use serde_json::{Value, json};
use support::Fate;

use crate::models::retail::model::Retail;
use crate::models::{Depot, Odd, retail};

fn golden(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/admin/golden").join(name)
}

/// With `UPDATE_GOLDEN` set, it writes the file first.
fn assert_golden(name: &str, text: &str) {
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        fs::write(golden(name), text).unwrap();
    }
    assert_eq!(text, fs::read_to_string(golden(name)).unwrap(), "{name}");
}

fn parsed<T: Table>(format: SchemaFormat) -> Value {
    serde_json::from_str(&Schema::of::<T>().render(format)).unwrap()
}

#[test]
fn infrastructure_code_is_as_recorded() {
    for (name, schema) in [("depot", Schema::of::<Depot>()), ("odd", Schema::of::<Odd>())] {
        assert_golden(&format!("{name}.cloudformation.json"), &schema.render(SchemaFormat::CloudFormation));
        assert_golden(&format!("{name}.create-table.json"), &schema.render(SchemaFormat::CreateTable));
        assert_golden(&format!("{name}.tf"), &schema.render(SchemaFormat::Terraform));
    }
}

/// Users have committed files like this one, so it is never rewritten: a new format gets a new version and file.
#[test]
fn a_snapshot_of_version_one_is_written_and_read_as_it_always_was() {
    let path = golden("depot.snapshot-1.json");
    assert_eq!(Schema::of::<Depot>().render(SchemaFormat::Json), fs::read_to_string(&path).unwrap());
    let check = admin::check::<Depot>(path).unwrap();
    assert!(check.passes() && !check.changed && check.needs_backfill.is_empty(), "{check}");
}

#[test]
fn another_table_name_reaches_everything_but_the_snapshot_and_resource_labels() {
    let (plain, staged) = (Schema::of::<Retail>(), Schema::of::<Retail>().with_table_name("staging"));
    assert_eq!(plain.render(SchemaFormat::Json), staged.render(SchemaFormat::Json));
    for format in [SchemaFormat::CloudFormation, SchemaFormat::CreateTable, SchemaFormat::Terraform, SchemaFormat::Html]
    {
        assert_eq!(plain.render(format).replace("retail-cart-challenge", "staging"), staged.render(format));
    }
}

#[tokio::test]
async fn the_create_table_file_is_the_request_that_the_library_sends() {
    let (db, wire) = support::uncreated::<Depot>();
    wire.next([Fate::refuse("ValidationException")]);
    Db::with_table_name(&db, "depot").create_table().await.unwrap_err();
    let mut sent = wire.take().remove(0).body;
    sent["GlobalSecondaryIndexes"][0]["Projection"]["NonKeyAttributes"]
        .as_array_mut()
        .unwrap()
        .sort_by_key(Value::to_string);
    assert_eq!(parsed::<Depot>(SchemaFormat::CreateTable), sent);
}

#[test]
fn what_a_format_cannot_hold_is_named() {
    let subjects = |format| -> Vec<String> {
        let omissions = Schema::of::<Depot>().omissions(format);
        omissions.iter().map(|text| text.split(" is left out").next().unwrap().into()).collect()
    };
    assert_eq!(subjects(SchemaFormat::CreateTable), ["TTL on `Expires`"]);
    assert_eq!(
        subjects(SchemaFormat::Workbench),
        ["the GSI `Routes`", "the LSI `ByDay`", "TTL on `Expires`", "the stream"]
    );
    assert!(subjects(SchemaFormat::CloudFormation).is_empty() && subjects(SchemaFormat::Terraform).is_empty());
}

#[test]
fn a_workbench_model_has_a_facet_for_each_entity() {
    let table = &parsed::<Depot>(SchemaFormat::Workbench)["DataModel"][0];
    assert_eq!(table["KeyAttributes"]["SortKey"], json!({ "AttributeName": "SK", "AttributeType": "S" }));
    let seals = json!({
        "IndexName": "Seals",
        "KeyAttributes": { "PartitionKey": { "AttributeName": "Seal", "AttributeType": "B" } },
        "Projection": { "ProjectionType": "KEYS_ONLY" },
    });
    assert_eq!(table["GlobalSecondaryIndexes"][1], seals);
    assert_eq!(table["TableFacets"][1]["FacetName"], "Courier");
    assert_eq!(table["TableFacets"][1]["NonKeyAttributes"], json!(["Seal", "Type", "email", "id", "version"]));
    for (name, kind) in [("Labels", "SS"), ("Stops", "L"), ("Expires", "N"), ("Urgent", "BOOL"), ("UrgentPK", "S")] {
        let attribute = json!({ "AttributeName": name, "AttributeType": kind });
        assert!(table["NonKeyAttributes"].as_array().unwrap().contains(&attribute), "{attribute}");
    }
}

#[tokio::test]
async fn a_workbench_model_with_samples_imports_as_the_same_items() {
    let (source, target) = (support::db::<Retail>().await, support::db::<Retail>().await);
    retail::data::load(&source).await.unwrap();
    let model =
        Schema::of::<Retail>().with_samples(admin::sample(&source, 100).await.unwrap()).render(SchemaFormat::Workbench);
    assert_eq!(admin::import(&target, model.as_bytes()).await.unwrap().written, 20);
    assert_eq!(support::raw_items(&target).await, support::raw_items(&source).await);
}

#[tokio::test]
async fn sampling_follows_short_pages_and_stops_at_the_limit() {
    let (db, wire) = support::wired::<Retail>().await;
    retail::data::load(&db).await.unwrap();
    wire.take();
    wire.script(|sent| {
        let mut short = sent.body.clone();
        short["Limit"] = short["Limit"].as_u64().min(Some(3)).into();
        Fate::Edit(short, Box::new(|_| {}))
    });
    assert_eq!(admin::sample(&db, 7).await.unwrap().len(), 7);
    assert_eq!(wire.operations(), ["Scan"; 3]);
}
