//! Which entries are in use, so that no command trims them from under itself or another.
//!
//! Each open cache has a folder of its own, locked while it lives, with an empty file named after
//! each entry that it uses. That costs one descriptor, however many entries there are.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tempfile::TempDir;

use crate::base::lock;

/// An unlocked folder younger than this may belong to a command that is about to lock it.
const STARTING: Duration = Duration::from_secs(60);

pub(super) struct Leases {
    /// Holds every command's folder.
    board: PathBuf,
    held: Mutex<Held>,
}

#[derive(Default)]
struct Held {
    counts: HashMap<OsString, usize>,
    /// Made on first use. Without it, only other commands are left uninformed.
    own: Option<(TempDir, File)>,
}

/// A cached folder, which is not trimmed until this is dropped.
pub(crate) struct Lease {
    leases: Arc<Leases>,
    name: OsString,
    pub(super) content: PathBuf,
    pub(super) revision: u64,
}

impl Leases {
    pub fn new(board: PathBuf) -> Arc<Self> {
        Arc::new(Self { board, held: Mutex::default() })
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        lock(&self.held)
    }

    pub fn take(self: &Arc<Self>, entry: &Path, content: PathBuf) -> Lease {
        let name = entry.file_name().unwrap_or_default().to_owned();
        let Held { counts, own } = &mut *self.held();
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 {
            *own = own.take().or_else(|| self.register());
            if let Some((folder, _)) = own {
                let _ = File::create(folder.path().join(&name));
            }
        }
        Lease { leases: Arc::clone(self), name, content, revision: 0 }
    }

    /// This command's own folder.
    pub fn folder(&self) -> Option<PathBuf> {
        let own = &mut self.held().own;
        *own = own.take().or_else(|| self.register());
        own.as_ref().map(|(folder, _)| folder.path().to_owned())
    }

    fn register(&self) -> Option<(TempDir, File)> {
        fs::create_dir_all(&self.board).ok()?;
        let folder = TempDir::new_in(&self.board).ok()?;
        let lock = File::open(&folder).ok()?;
        let _ = lock.lock();
        Some((folder, lock))
    }

    /// Tells whether any living command uses an entry. The folders of dead commands are removed.
    pub fn survey(&self) -> impl Fn(&OsStr) -> bool {
        let folders = fs::read_dir(&self.board).into_iter().flatten().flatten();
        let (dead, living): (Vec<_>, Vec<_>) =
            folders.map(|entry| entry.path()).partition(|path| {
                let age = path.metadata().and_then(|folder| folder.modified()).ok();
                age.is_some_and(|time| time.elapsed().is_ok_and(|age| age > STARTING))
                    && File::open(path).is_ok_and(|folder| folder.try_lock().is_ok())
            });
        dead.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
        move |name| {
            self.held().counts.contains_key(name)
                || living.iter().any(|folder| folder.join(name).exists())
        }
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.held().counts.len()
    }
}

impl Lease {
    pub fn path(&self) -> &Path {
        &self.content
    }

    /// Differs between two makings of the same entry.
    pub fn revision(&self) -> u64 {
        self.revision
    }
}

impl std::fmt::Debug for Lease {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.content.fmt(f)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Held { counts, own } = &mut *self.leases.held();
        match counts.get_mut(&self.name) {
            Some(count @ 2..) => *count -= 1,
            _ => {
                counts.remove(&self.name);
                if let Some((folder, _)) = own {
                    let _ = fs::remove_file(folder.path().join(&self.name));
                }
            }
        }
    }
}
