//! What `cargo check` spends on a crate of 100 entities of 10 fields.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use crate::case::World;

const ENTITIES: usize = 100;
const FIELDS: &str = "pub group: String, pub id: String, pub name: String, pub email: String, pub note: Option<String>, \
    pub tags: Vec<String>, pub quantity: u32, pub price: u64, pub created_at: i64, pub active: bool";

fn ours() -> String {
    let names = Vec::from_iter((0..ENTITIES).map(|n| format!("E{n}"))).join(", ");
    let table = format!(
        r#"#[derive(dynamo_model::Table)] #[dynamo(name = "bench", pk = "PK", sk = "SK", entities({names}))] pub struct App;"#
    );
    let entity = |n| {
        format!(
            r#"#[derive(dynamo_model::Entity)] #[dynamo(table = App, pk = "GROUP#{{group}}", sk = "E{n}#{{id}}")]
            pub struct E{n} {{ {FIELDS} }}"#
        )
    };
    table + &String::from_iter((0..ENTITIES).map(entity))
}

/// The derives, and the key functions that modyne needs written by hand.
fn peers() -> String {
    let table =
        "pub struct App; impl modyne::Table for App { type PrimaryKey = modyne::keys::Primary; type IndexKeys = ();
        fn table_name(&self) -> &str { \"bench\" } fn client(&self) -> &aws_sdk_dynamodb::Client { panic!() } }";
    let entity = |n| {
        format!(
            r#"#[derive(serde::Serialize, serde::Deserialize, modyne::EntityDef)] pub struct E{n} {{ {FIELDS} }}
            impl modyne::Entity for E{n} {{
                type KeyInput<'a> = (&'a str, &'a str); type Table = App; type IndexKeys = ();
                fn primary_key((group, id): (&str, &str)) -> modyne::keys::Primary {{
                    modyne::keys::Primary {{ hash: format!("GROUP#{{group}}"), range: format!("E{n}#{{id}}") }}
                }}
                fn full_key(&self) -> modyne::keys::FullKey<modyne::keys::Primary, ()> {{ Self::primary_key((&self.group, &self.id)).into() }}
            }}"#
        )
    };
    table.to_owned() + &String::from_iter((0..ENTITIES).map(entity))
}

/// The arguments that give rustc the libraries which this benchmark was built with.
fn libraries() -> Vec<String> {
    let build = ["bench", "--workspace", "--bench", "speed", "--no-run", "--message-format=json"];
    let output = Command::new(env!("CARGO")).args(build).output().unwrap();
    let mut arguments = Vec::new();
    for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten() {
        let (Some(name), Some(file)) = (message["target"]["name"].as_str(), message["filenames"][0].as_str()) else {
            continue;
        };
        if ["dynamo_model", "modyne", "serde", "aws_sdk_dynamodb"].contains(&name)
            && message["profile"]["opt_level"] == "3"
            && file.ends_with(".rlib")
        {
            arguments.extend([
                format!("--extern={name}={file}"),
                format!("-Ldependency={}", Path::new(file).parent().unwrap().display()),
            ]);
        }
    }
    arguments
}

pub fn table(_: &'static World) -> String {
    let (folder, libraries) = (tempfile::tempdir().unwrap(), libraries());
    let check = |source: &str| {
        let file = folder.path().join("model.rs");
        std::fs::write(&file, source).unwrap();
        let start = Instant::now();
        let mut rustc = Command::new("rustc");
        rustc
            .args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "--out-dir"])
            .args([folder.path(), &file])
            .args(&libraries);
        assert!(rustc.status().unwrap().success(), "the model does not compile");
        start.elapsed().as_secs_f64()
    };
    let sources = [ours(), peers()];
    let [ours, peers] =
        (0..5).fold([f64::INFINITY; 2], |best, _| [0, 1].map(|side| best[side].min(check(&sources[side]))));
    let head = "| Checking 100 entities, in s | dynamo-model | serde + modyne | Ratio |\n|---|--:|--:|--:|";
    format!("{head}\n| best of 5 | {ours:.2} | {peers:.2} | {:.2} |\n", ours / peers)
}
