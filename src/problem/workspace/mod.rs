//! Where problems are found: in a workspace, at a path, or inside the binary.

pub(crate) mod bundled;
mod locate;

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use bundled::require_writable;
pub(crate) use locate::{catalogue, locate, locate_all, open_problem, preview};

use crate::base::{Error, IoContext, Result, files};
use crate::problem::native::{self, CASES, Lock, PROBLEMS};

/// A folder with `problems/` and `cases/`.
#[derive(Clone, Debug)]
pub(crate) struct Workspace {
    root: PathBuf,
}

impl Workspace {
    /// The workspace that was asked for, else the nearest at or above the current folder.
    pub fn find(explicit: Option<&Path>) -> Result<Option<Self>> {
        let Some(folder) = explicit else {
            // A current folder that has been deleted lies in no workspace.
            let here = std::env::current_dir().unwrap_or_default();
            let mut above = here.ancestors().map(|root| Self { root: root.to_owned() });
            return Ok(above.find(Self::is_recognisable));
        };
        let root = folder.canonicalize().reading(folder)?;
        if !root.join(PROBLEMS).is_dir() {
            return Err(Error::usage("it is not a workspace: it has no problems/ folder")
                .in_file(folder)
                .fix("name the folder above problems/, or make one with `kibitzer init DIR`"));
        }
        Ok(Some(Self { root }))
    }

    /// `cases/` may have been deleted or never committed, so a problem is proof enough.
    fn is_recognisable(&self) -> bool {
        let has_problem = || {
            let names = self.names().unwrap_or_default();
            names.iter().any(|name| native::is_problem(&self.problem_path(name)))
        };
        self.root.join(PROBLEMS).is_dir() && (self.root.join(CASES).is_dir() || has_problem())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where the problem of this name is, or would be.
    pub fn problem_path(&self, name: &str) -> PathBuf {
        self.root.join(PROBLEMS).join(name)
    }

    /// The folders under `cases/` that hold a lock but have no problem, as after a renaming.
    pub fn orphaned_cases(&self) -> Vec<String> {
        let folders = fs::read_dir(self.root.join(CASES)).into_iter().flatten().flatten();
        let locked = folders.filter(|folder| folder.path().join(Lock::FILE).exists());
        let names = locked.map(|folder| folder.file_name().to_string_lossy().into_owned());
        names.filter(|name| !self.problem_path(name).exists()).collect()
    }

    /// The names of the folders and zips under `problems/`, in natural order.
    pub fn names(&self) -> Result<Vec<String>> {
        let folder = self.root.join(PROBLEMS);
        let mut names = Vec::new();
        for entry in fs::read_dir(&folder).reading(&folder)? {
            let entry = entry.reading(&folder)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !files::is_litter(&name) && (entry.path().is_dir() || name.ends_with(".zip")) {
                names.push(name);
            }
        }
        names.sort_by(|a, b| natord::compare(a, b));
        Ok(names)
    }
}
