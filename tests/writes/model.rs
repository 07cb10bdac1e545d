//! The tables and entities that these tests write.

use std::collections::{BTreeMap, BTreeSet};

use dynamo_model::{Entity, KeyPart, Nested, Table};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

#[derive(Table)]
#[dynamo(name = "work", pk = "PK", sk = "SK", ttl = "expires")]
#[dynamo(gsi(name = "ByOwner", pk = "OwnerPK", sk = "OwnerSK"))]
#[dynamo(gsi(name = "ByDue", pk = "DuePK", sk = "DueSK"))]
#[dynamo(gsi(name = "ByBatch", pk = "BatchPK"))]
#[dynamo(entities(Task, Note, Doc, Session, Ping))]
pub struct Work;

#[derive(Debug, Clone, Copy, Default, PartialEq, KeyPart)]
#[dynamo(rename_all = "lowercase")]
pub enum State {
    #[default]
    Open,
    Done,
}

/// Has every role and every kind of index at once.
#[derive(Debug, Clone, Default, PartialEq, Entity)]
#[dynamo(table = Work, pk = "PROJECT#{project}", sk = "TASK#{id:07}")]
#[dynamo(gsi(by_owner, name = "ByOwner", pk = "OWNER#{owner}", sk = "{state}#{priority:03}"))]
#[dynamo(gsi(by_due, name = "ByDue", pk = "DUE#{project}", sk = "{due:010}#{shout}", when = is_open))]
#[dynamo(gsi(by_batch, name = "ByBatch", pk = "BATCH#{batch}"))]
#[dynamo(computed(is_open: bool = is_open(state)))]
#[dynamo(computed(shout: String = upper(title), key_only))]
pub struct Task {
    #[dynamo(key_only)]
    pub project: String,
    pub id: u32,
    pub title: String,
    pub state: State,
    pub owner: Option<String>,
    pub priority: u8,
    pub due: Option<u64>,
    #[dynamo(key_only)]
    pub batch: Option<String>,
    #[dynamo(unique = "HANDLE#{handle}")]
    pub handle: Option<String>,
    pub points: Option<i8>,
    pub ratio: f64,
    pub tags: BTreeSet<String>,
    pub log: Vec<String>,
    pub bytes: Option<Vec<u8>>,
    pub prefs: Prefs,
    #[dynamo(flatten)]
    pub extra: Extra,
    #[dynamo(version)]
    pub version: u64,
    #[dynamo(created_at)]
    pub created: u64,
    #[dynamo(updated_at)]
    pub updated: u64,
    #[dynamo(ttl)]
    pub expires: Option<u64>,
}

fn is_open(state: &State) -> bool {
    *state == State::Open
}

fn upper(title: &str) -> String {
    title.to_uppercase()
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Nested)]
pub struct Prefs {
    pub lang: String,
    #[serde(default)]
    pub volume: u8,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Nested)]
pub struct Extra {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
}

pub fn task(id: u32) -> Task {
    Task { project: "p".into(), id, title: "title".into(), ..Task::default() }
}

/// A task that holds a handle.
pub fn holder(id: u32, handle: &str) -> Task {
    Task { handle: Some(handle.into()), ..task(id) }
}

/// Has no roles, so its writes are plain.
#[derive(Debug, Clone, Default, PartialEq, Entity)]
#[dynamo(table = Work, pk = "NOTE#{id}", sk = "NOTE")]
pub struct Note {
    #[dynamo(key_only)]
    pub id: u32,
    pub text: String,
    pub count: u32,
    pub log: Vec<u32>,
}

pub fn note(id: u32) -> Note {
    Note { id, text: "text".into(), ..Note::default() }
}

/// Has a version and timestamps, but no markers.
#[derive(Debug, Clone, Default, PartialEq, Entity)]
#[dynamo(table = Work, pk = "DOC#{id}", sk = "DOC")]
#[dynamo(gsi(by_day, name = "ByDue", pk = "DAY#{day}", sk = "{updated:millis}"))]
#[dynamo(computed(day: Date = day_of(updated), key_only))]
pub struct Doc {
    #[dynamo(key_only)]
    pub id: u32,
    pub body: String,
    #[dynamo(version)]
    pub version: u8,
    #[dynamo(created_at)]
    pub created: Timestamp,
    #[dynamo(updated_at)]
    pub updated: Timestamp,
}

fn day_of(time: &Timestamp) -> Date {
    jiff::tz::Offset::UTC.to_datetime(*time).date()
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Work, pk = "SESSION", sk = "SESSION#{id:03}")]
pub struct Session {
    #[dynamo(key_only)]
    pub id: u32,
    pub hits: u32,
    #[dynamo(ttl)]
    pub until: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = Work, pk = "PING", sk = "PING")]
pub struct Ping {
    #[dynamo(updated_at)]
    pub at: u64,
}

/// Has no sort key, and index keys that are fields' own attributes.
#[derive(Table)]
#[dynamo(name = "people", pk = "name", type_attribute = "type")]
#[dynamo(gsi(name = "ByEmail", pk = "email"))]
#[dynamo(gsi(name = "ByParent", pk = "parent", sk = number("rank")))]
#[dynamo(gsi(name = "Active", pk = "ActivePK", sk = "ActiveSK"))]
#[dynamo(entities(Profile, Cat, Dog))]
pub struct People;

#[derive(Debug, Clone, Default, PartialEq, Entity)]
#[dynamo(table = People, pk = "PROFILE#{id}", type_name = "profile")]
#[dynamo(gsi(by_email, name = "ByEmail", pk = "{email}"))]
#[dynamo(gsi(by_parent, name = "ByParent", pk = "{parent}", sk = "{rank}"))]
#[dynamo(gsi(by_start, name = "Active", pk = "ACTIVE", sk = "AT#{start:04}", when = active))]
pub struct Profile {
    pub id: String,
    pub email: String,
    pub parent: Option<String>,
    pub rank: u32,
    pub active: bool,
    pub start: u16,
    #[dynamo(alias = "nick")]
    pub title: String,
    #[dynamo(default = "free")]
    pub plan: String,
    #[dynamo(default = "ten")]
    pub credits: u8,
    pub prefs: Option<Prefs>,
    pub history: Vec<Prefs>,
    pub maps: BTreeMap<String, BTreeMap<String, u32>>,
}

fn free() -> String {
    "free".into()
}

fn ten() -> u8 {
    10
}

pub fn profile(id: &str) -> Profile {
    Profile { id: id.into(), email: "a@example.com".into(), plan: free(), credits: ten(), ..Profile::default() }
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = People, pk = "PET#{id}", type_name = "cat", shared_keys)]
pub struct Cat {
    pub id: u32,
    pub age: u32,
}

#[derive(Debug, Clone, PartialEq, Entity)]
#[dynamo(table = People, pk = "PET#{id}", type_name = "dog", shared_keys)]
pub struct Dog {
    pub id: u32,
    pub age: u32,
}
