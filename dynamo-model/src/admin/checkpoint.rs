//! How far a job has come, in a file that outlives its process.

use std::io::{ErrorKind as IoKind, Write};
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::access::parse;
use super::finding::Report;
use crate::codec::{Item, JsonSink};
use crate::error::{Error, ErrorKind, Result};

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    /// The task, the table and a digest of the model. What another job has passed says nothing of this one.
    job: String,
    segments: Vec<Segment>,
    pub(super) report: Report,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Segment {
    Unread,
    /// The DynamoDB JSON of the last key that is dealt with.
    After(String),
    Done,
}

fn failed(path: &Path, error: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("the checkpoint {}: {error}", path.display())).caused_by(error)
}

impl Checkpoint {
    pub(super) fn new(job: String, segments: usize, report: Report) -> Self {
        Self { job, segments: vec![Segment::Unread; segments], report }
    }

    /// The checkpoint that is saved at `path`; where there is none, this one is saved there.
    pub(super) fn resume(self, path: &Path) -> Result<Self> {
        let file = match fs::File::open(path) {
            Err(error) if error.kind() == IoKind::NotFound => return self.save(path).map(|()| self),
            file => file.map_err(|error| failed(path, error))?,
        };
        let refuse = |why| Error::request(format!("{} {why}; name another file, or delete it", path.display()));
        let saved: Self =
            serde_json::from_reader(io::BufReader::new(file)).map_err(|_| refuse("is not a checkpoint".into()))?;
        if (&saved.job, saved.segments.len()) != (&self.job, self.segments.len()) {
            let [theirs, ours] = [&saved, &self].map(|one| format!("{} in {} segments", one.job, one.segments.len()));
            return Err(refuse(format!("is the checkpoint of {theirs}, and this is {ours}")));
        }
        Ok(saved)
    }

    /// Each segment that is not done, and the key that it goes on after.
    pub(super) fn starts(&self) -> Result<Vec<(usize, Option<Item>)>> {
        let starts = self.segments.iter().enumerate().filter_map(|(position, segment)| match segment {
            Segment::Unread => Some(Ok((position, None))),
            Segment::After(key) => Some(parse(key.as_bytes()).map(|key| (position, Some(key)))),
            Segment::Done => None,
        });
        starts.collect::<Result<_>>().map_err(|error| error.prefixed("the checkpoint is damaged"))
    }

    pub(super) fn advance(&mut self, segment: usize, next: Option<&Item>) -> Result<()> {
        let mut json = Vec::new();
        self.segments[segment] = match next {
            Some(key) => {
                JsonSink::item(&mut json, key).map(|_| Segment::After(String::from_utf8_lossy(&json).into()))?
            }
            None => Segment::Done,
        };
        Ok(())
    }

    /// A kill at any moment leaves the old file or the new one.
    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let draft = path.with_added_extension("new");
        let write = || {
            fs::File::create(&draft)?.write_all(&serde_json::to_vec(self)?)?;
            fs::rename(&draft, path)
        };
        write().map_err(|error| failed(path, error))
    }

    pub(super) fn remove(path: &Path) -> Result<()> {
        fs::remove_file(path).map_err(|error| failed(path, error))
    }
}
