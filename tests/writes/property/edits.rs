//! Each change that an update offers, beside what it means in Rust.

use std::fmt;

use dynamo_model::ErrorKind::{self, InvalidRequest, OutOfRange};
use dynamo_model::Update;
use fastrand::Rng;

use crate::model::{Prefs, State, Task};

type Builder = dyn for<'a> Fn(Update<'a, Task>) -> Update<'a, Task> + Send + Sync;
type Meaning = dyn Fn(&mut Task) -> Result<(), ErrorKind> + Send + Sync;

pub struct Edit {
    text: String,
    pub update: Box<Builder>,
    pub apply: Box<Meaning>,
}

impl fmt::Debug for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Edit {
    /// Whether it sets `prefs` whole, which drops what is unknown inside.
    pub fn replaces_prefs(&self) -> bool {
        self.text.starts_with("set(f.prefs,")
    }

    pub fn random(rng: &mut Rng, now: u64) -> Self {
        let (f, word, small) = (Task::fields(), rng.choice(["a", "b", "c", "C#"]).unwrap(), rng.u8(..150));
        let (signed, later, index) = (rng.i8(-100..100), now + rng.u64(1..40), rng.usize(..2));
        let state = if rng.bool() { State::Open } else { State::Done };
        let prefs = move || Prefs { lang: word.into(), ..Prefs::default() };
        macro_rules! edits {
            ($task:ident: $($method:ident $arguments:tt => $meaning:expr;)*) => {vec![$(Edit {
                text: format!("{}{} with {word}, {small}, {signed}, {index}, {state:?}", stringify!($method), stringify!($arguments)),
                update: Box::new(move |update| update.$method $arguments),
                apply: Box::new(move |$task| {
                    $meaning;
                    Ok(())
                }),
            }),*]};
        }
        let mut edits = edits! { task:
            set(f.title, word) => task.title = word.into();
            set(f.state, state) => task.state = state;
            set(f.owner, word) => task.owner = Some(word.into());
            set_if_absent(f.owner, word) => task.owner.get_or_insert(word.into());
            remove(f.owner) => task.owner = None;
            set(f.priority, small) => task.priority = small;
            add(f.priority, small) => task.priority = task.priority.checked_add(small).ok_or(OutOfRange)?;
            sub(f.priority, small) => task.priority = task.priority.checked_sub(small).ok_or(OutOfRange)?;
            set(f.due, later) => task.due = Some(later);
            add(f.due, 1) => *task.due.get_or_insert(0) += 1;
            remove(f.due) => task.due = None;
            set(f.batch, word) => task.batch = Some(word.into());
            remove(f.batch) => task.batch = None;
            set(f.handle, word) => task.handle = Some(word.into());
            set_if_absent(f.handle, word) => task.handle.get_or_insert(word.into());
            remove(f.handle) => task.handle = None;
            add(f.points, signed) => task.points = Some(task.points.unwrap_or(0).checked_add(signed).ok_or(OutOfRange)?);
            sub(f.points, signed) => task.points = Some(task.points.unwrap_or(0).checked_sub(signed).ok_or(OutOfRange)?);
            set_if_absent(f.points, signed) => task.points.get_or_insert(signed);
            remove(f.points) => task.points = None;
            add(f.ratio, 0.1) => task.ratio += 0.1;
            add(f.tags, [word, "b", word]) => task.tags.extend([word.into(), "b".into()]);
            delete(f.tags, [word, "b"]) => task.tags.retain(|tag| tag != word && tag != "b");
            remove(f.tags) => task.tags.clear();
            append(f.log, [word]) => task.log.push(word.into());
            set(f.log.at(index), word) => *task.log.get_mut(index).ok_or(InvalidRequest)? = word.into();
            append(f.bytes, [small]) => task.bytes.get_or_insert_default().push(small);
            set(f.prefs, prefs()) => task.prefs = prefs();
            set(f.prefs.fields().lang, word) => task.prefs.lang = word.into();
            add(f.prefs.fields().volume, small) => task.prefs.volume = task.prefs.volume.checked_add(small).ok_or(OutOfRange)?;
            set(f.prefs.fields().labels.entry(word), 1) => task.prefs.labels.insert(word.into(), 1);
            add(f.prefs.fields().labels.entry(word), 2) => *task.prefs.labels.entry(word.into()).or_default() += 2;
            remove(f.prefs.fields().labels.entry(word)) => task.prefs.labels.remove(word);
            set(f.extra.fields().remark, word) => task.extra.remark = Some(word.into());
            remove(f.extra.fields().remark) => task.extra.remark = None;
            set(f.expires, later) => task.expires = Some(later);
            remove(f.expires) => task.expires = None;
        };
        edits.swap_remove(rng.usize(..edits.len()))
    }
}
