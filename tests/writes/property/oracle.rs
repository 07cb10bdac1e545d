//! What each write means, on a map of tasks.

use std::collections::{BTreeMap, HashSet};

use dynamo_model::ErrorKind::{
    self, AlreadyExists, ConditionFailed, InvalidRequest, NotFound, NotUnique, VersionConflict,
};
use fastrand::Rng;
use serde_json::{Value, json};

use super::edits::Edit;
use crate::fixture::fresh;
use crate::model::{Task, task};
use crate::unique::marker_of;

type Key = (String, u32);

fn key_of(task: &Task) -> Key {
    (task.project.clone(), task.id)
}

fn random_key(rng: &mut Rng) -> Key {
    (rng.choice(["p", "q#"]).unwrap().into(), rng.u32(..3))
}

#[derive(Debug)]
pub enum Form {
    Create,
    Put,
    Delete,
    Update,
    Upsert,
    /// With the key that it moves to, if it does.
    Modify(Option<Key>),
}

#[derive(Debug)]
pub struct Request {
    pub form: Form,
    pub task: Task,
    /// Whether the write is given `task`, and not only its key.
    pub in_hand: bool,
    pub edits: Vec<Edit>,
    /// The condition: that the priority is below this.
    pub below: Option<u8>,
    pub exactly_once: bool,
    pub gives_old: bool,
}

impl Request {
    pub fn random(rng: &mut Rng, oracle: &Oracle) -> Self {
        let form = match rng.u8(..20) {
            0..3 => Form::Create,
            3..5 => Form::Put,
            5 => Form::Delete,
            6..14 => Form::Update,
            14..16 => Form::Upsert,
            _ => Form::Modify(rng.bool().then(|| random_key(rng))),
        };
        let key = random_key(rng);
        let version = oracle.entries.get(&key).map_or(0, |entry| entry.task.version) + u64::from(rng.u8(..8) == 0);
        let mut task = Task { project: key.0, version, ..task(key.1) };
        (0..12).for_each(|_| _ = (Edit::random(rng, oracle.now).apply)(&mut task));
        Self {
            in_hand: matches!(form, Form::Put) || (rng.u8(..3) == 0 && !matches!(form, Form::Create | Form::Upsert)),
            edits: (0..rng.u8(1..4)).map(|_| Edit::random(rng, oracle.now)).collect(),
            below: (rng.u8(..8) == 0).then(|| rng.u8(..100)),
            exactly_once: rng.u8(..6) == 0,
            gives_old: matches!(form, Form::Delete) || rng.u8(..4) == 0,
            form,
            task,
        }
    }

    /// The closure of a `modify`, which passes over edits that do not fit.
    pub fn modify(&self, task: &mut Task) {
        self.edits.iter().for_each(|edit| _ = (edit.apply)(task));
        if let Form::Modify(Some(key)) = &self.form {
            (task.project, task.id) = key.clone();
        }
    }
}

#[derive(Clone)]
struct Entry {
    task: Task,
    unknown: bool,
    unknown_in_prefs: bool,
}

#[derive(Default)]
pub struct Oracle {
    entries: BTreeMap<Key, Entry>,
    now: u64,
}

impl Oracle {
    pub fn set_time(&mut self, now: u64) {
        self.now = now;
        self.entries.retain(|_, entry| entry.task.expires.is_none_or(|second| second > now));
    }

    /// Now and then, marks a task as having unknown attributes.
    pub fn add_unknown(&mut self, rng: &mut Rng) -> Option<&Task> {
        let entry = self.entries.get_mut(&random_key(rng)).filter(|_| rng.u8(..4) == 0)?;
        (entry.unknown, entry.unknown_in_prefs) = (true, true);
        Some(&entry.task)
    }

    /// What one request makes of its item.
    fn outcome(&self, request: &Request) -> Result<Option<Entry>, ErrorKind> {
        let old = self.entries.get(&key_of(&request.task));
        match (&request.form, old) {
            (Form::Create, Some(_)) => return Err(AlreadyExists),
            (Form::Update | Form::Modify(_), None) => return Err(NotFound),
            _ if request.in_hand && request.task.version != old.map_or(0, |old| old.task.version) => {
                return Err(VersionConflict);
            }
            _ if request.below.is_some_and(|limit| old.is_none_or(|old| old.task.priority >= limit)) => {
                return Err(ConditionFailed);
            }
            _ => {}
        }
        let given = Entry { task: request.task.clone(), unknown: false, unknown_in_prefs: false };
        let mut new = old.filter(|_| !matches!(request.form, Form::Put)).cloned().unwrap_or(given);
        match request.form {
            Form::Delete => return Ok(None),
            Form::Create | Form::Put => {}
            Form::Update | Form::Upsert => {
                request.edits.iter().try_for_each(|edit| (edit.apply)(&mut new.task))?;
                new.unknown_in_prefs &= !request.edits.iter().any(Edit::replaces_prefs);
            }
            Form::Modify(_) => request.modify(&mut new.task),
        }
        let first = if matches!(request.form, Form::Create) { request.task.version } else { 0 };
        new.task.version = old.map_or(first, |old| old.task.version) + 1;
        (new.task.created, new.task.updated) = (old.map_or(self.now, |old| old.task.created), self.now);
        Ok(Some(new))
    }

    /// Applies all the requests or none, and gives what the last returns.
    pub fn apply(&mut self, requests: &[Request]) -> Result<Option<Task>, ErrorKind> {
        let (mut entries, mut touched, mut returned) = (self.entries.clone(), HashSet::new(), None);
        for request in requests {
            let (key, new) = (key_of(&request.task), self.outcome(request)?);
            let arrival = new.as_ref().map(|new| key_of(&new.task)).filter(|arrival| *arrival != key);
            if arrival.as_ref().is_some_and(|arrival| self.entries.contains_key(arrival)) {
                return Err(AlreadyExists);
            }
            let old = entries.remove(&key);
            if !arrival.into_iter().chain([key]).all(|key| touched.insert(key)) {
                return Err(InvalidRequest);
            }
            returned = if request.gives_old { old } else { new.clone() }.map(|entry| entry.task);
            entries.extend(new.map(|new| (key_of(&new.task), new)));
        }
        let mut handles = HashSet::new();
        if !entries.values().filter_map(|entry| entry.task.handle.as_ref()).all(|handle| handles.insert(handle)) {
            return Err(NotUnique);
        }
        self.entries = entries;
        Ok(returned)
    }

    /// The table that fresh puts of the tasks would make, with what is unknown, in key order.
    pub fn rows(&self) -> Vec<Value> {
        let mut rows = Vec::new();
        for entry in self.entries.values() {
            let mut row = fresh(&entry.task);
            if entry.unknown {
                row["legacy"] = json!({ "BOOL": true });
            }
            if entry.unknown_in_prefs {
                row["prefs"]["M"]["legacy"] = json!({ "BOOL": true });
            }
            rows.extend(marker_of(&entry.task).into_iter().chain([row]));
        }
        rows.sort_by_key(|row| ["PK", "SK"].map(|key| row[key]["S"].as_str().map(String::from)));
        rows
    }
}
