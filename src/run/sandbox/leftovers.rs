//! Scratch folders in the host's temporary folder, and clearing up those of a killed command.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use tempfile::TempDir;

use super::scratch::Scratch;
use crate::base::{IoContext, Result};

const PREFIX: &str = "kibitzer-scratch-";

/// A scratch folder that is locked while it is in use. The kernel unlocks it if its owner dies.
pub(super) struct HostFolder {
    folder: TempDir,
    _lock: File,
}

impl HostFolder {
    pub fn new() -> Result<Self> {
        loop {
            let folder = TempDir::with_prefix(PREFIX).writing(std::env::temp_dir())?;
            // Another command's sweep may take the folder before it is locked.
            let lock = match File::open(&folder) {
                Err(_) if !folder.path().exists() => continue,
                opened => opened.writing(&folder)?,
            };
            let _ = lock.lock();
            if folder.path().exists() {
                return Ok(Self { folder, _lock: lock });
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes this user's scratch folders that no living command holds.
pub(super) fn sweep(temporary: &Path) {
    let user = rustix::process::geteuid().as_raw();
    for entry in fs::read_dir(temporary).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|found| found.is_dir() && found.uid() == user)
            && let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            let scratch = Scratch::abandoned(folder);
            let _ = scratch.empty().and_then(|()| fs::remove_dir(entry.path()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_abandoned_scratch_folders_are_swept() {
        let temporary = TempDir::new().unwrap();
        let [abandoned, held, foreign] =
            ["kibitzer-scratch-a", "kibitzer-scratch-b", "kibitzer-notes"].map(|name| {
                let folder = temporary.path().join(name);
                fs::create_dir_all(folder.join("inner")).unwrap();
                folder
            });
        let lock = File::open(&held).unwrap();
        lock.lock().unwrap();
        sweep(temporary.path());
        assert_eq!([abandoned, held, foreign].map(|folder| folder.exists()), [false, true, true]);
    }
}
