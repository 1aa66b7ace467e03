//! The folder that holds a problem's snapshots, one file for each candidate.

use std::path::PathBuf;

use super::format::{self, Unreadable};
use super::record::Snapshot;
use crate::base::{Error, Result, encoding, files};
use crate::problem::{Format, Problem};

const FOLDER: &str = "snapshots";
const EXTENSION: &str = ".snap";

pub(crate) struct Store(PathBuf);

/// What a store has for one candidate.
pub(crate) enum Stored {
    Found(Snapshot),
    Missing,
    Damaged(Error),
}

impl Store {
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// A package or a zip has none, since nothing is ever written into those.
    pub fn of(problem: &Problem) -> Option<Self> {
        let is_ours = matches!(problem.format, Format::Native | Format::Plain);
        (is_ours && problem.unpacked.is_none()).then(|| Self(problem.root.join(FOLDER)))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}{EXTENSION}"))
    }

    /// The names of the candidates that have a snapshot.
    pub fn names(&self) -> Result<Vec<String>> {
        let paths = if self.0.is_dir() { files::source::files_below(&self.0)? } else { Vec::new() };
        let name = |path: &PathBuf| {
            let below = path.strip_prefix(&self.0).ok()?.to_str()?;
            below.strip_suffix(EXTENSION).map(str::to_owned)
        };
        Ok(paths.iter().filter_map(name).collect())
    }

    pub fn read(&self, name: &str) -> Result<Stored> {
        let path = self.path(name);
        if !path.exists() {
            return Ok(Stored::Missing);
        }
        match format::parse(&encoding::decode(&files::read(&path, format::MAX_FILE)?)) {
            Ok(snapshot) => Ok(Stored::Found(snapshot)),
            Err(Unreadable::Damaged(error)) => Ok(Stored::Damaged(error.in_file(path))),
            Err(Unreadable::Newer(error)) => Err(error.in_file(path)),
        }
    }

    pub(super) fn write(&self, name: &str, snapshot: &Snapshot) -> Result<()> {
        files::write(&self.path(name), snapshot.to_string())
    }
}
