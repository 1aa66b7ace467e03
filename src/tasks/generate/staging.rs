//! Replacing a problem's cases all at once, or not at all.
//!
//! New files gather in a hidden folder among the cases. Until that folder holds a lock, nothing
//! else has been touched and it can be thrown away. After that, only renames and deletions remain:
//! the loader refuses the cases, and if this process is killed, the next run finishes the move.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::survey::stamp;
use crate::base::{IoContext, Result, check_interrupt, files};
use crate::problem::native::{CaseFiles, CaseName, Definition, Lock, Record, Side};

/// The sole right to change one problem's cases, and the place where new ones wait.
pub(super) struct Staging {
    cases: PathBuf,
    waiting: PathBuf,
    cases_existed: bool,
    _turn: File,
}

impl Staging {
    /// Waits for any other run on this problem, then clears up after one that was killed.
    pub fn begin(definition: &Definition) -> Result<Self> {
        let turn = wait_for_turn(&definition.problem.root)?;
        let cases = definition.cases_folder.clone();
        let waiting = cases.join(Lock::STAGING);
        // Scanning refuses a link in either folder, before anything is written through it.
        CaseFiles::scan(&cases)?;
        CaseFiles::scan(&waiting)?;
        let staging = Self { cases_existed: cases.exists(), cases, waiting, _turn: turn };
        if Lock::is_mid_commit(&staging.cases) {
            staging.move_in(&Lock::read(&staging.waiting)?, false)?;
        }
        staging.discard();
        Ok(staging)
    }

    pub fn put(&self, case: &CaseName, side: Side, bytes: &[u8]) -> Result<()> {
        let file = side.file(case);
        files::write(&self.waiting.join(&file), bytes)
            .map_err(|error| error.in_file(self.cases.join(file)))
    }

    /// Makes `lock` and the waiting files the problem's cases. Ctrl-C no longer stops it.
    pub fn commit(&self, lock: &Lock, overwrite_edits: bool) -> Result<()> {
        lock.write(&self.waiting).map_err(|error| error.in_file(self.cases.join(Lock::FILE)))?;
        self.move_in(lock, overwrite_edits)
    }

    fn move_in(&self, new: &Lock, overwrite_edits: bool) -> Result<()> {
        let old = Lock::read(&self.cases)?;
        for (case, record) in old.cases.iter().filter(|(case, _)| !new.cases.contains_key(*case)) {
            // A case with an edited file stays whole, and counts as added by hand from now on.
            if !self.has_edits(case, record)? {
                self.delete(case)?;
            }
        }
        for (case, side) in new.cases.keys().flat_map(|case| Side::ALL.map(|side| (case, side))) {
            // Checked once more, for an edit made since the survey.
            if self.waiting.join(side.file(case)).exists()
                && (overwrite_edits || !self.is_edited(case, side, old.cases.get(case))?)
            {
                self.rename(&side.file(case))?;
            }
        }
        for (case, _) in new.cases.iter().filter(|(_, record)| record.written.is_none()) {
            if old.cases.get(case).is_some_and(|record| record.written.is_some()) {
                let _ = fs::remove_file(self.cases.join(Side::Written.file(case)));
            }
        }
        self.rename(Lock::FILE)
    }

    pub fn has_edits(&self, case: &CaseName, record: &Record) -> Result<bool> {
        Ok(self.is_edited(case, Side::Input, Some(record))?
            || self.is_edited(case, Side::Answer, Some(record))?)
    }

    fn is_edited(&self, case: &CaseName, side: Side, record: Option<&Record>) -> Result<bool> {
        let found = stamp(&self.cases, case, side)?;
        let recorded = record.and_then(|record| record.content(side));
        Ok(side != Side::Written && found.is_some() && found != recorded)
    }

    fn rename(&self, file: &str) -> Result<()> {
        let target = self.cases.join(file);
        fs::create_dir_all(target.parent().unwrap_or(&self.cases)).writing(&target)?;
        fs::rename(self.waiting.join(file), &target).writing(&target)
    }

    fn delete(&self, case: &CaseName) -> Result<()> {
        for path in Side::ALL.map(|side| self.cases.join(side.file(case))) {
            if path.exists() {
                fs::remove_file(&path).writing(&path)?;
            }
        }
        let path = self.cases.join(case.as_str());
        for folder in path.ancestors().skip(1).take_while(|&folder| folder != self.cases) {
            // Fails, as it should, unless the folder is now empty.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    /// What cannot be removed now is removed by the next run.
    pub fn discard(&self) {
        let _ = fs::remove_dir_all(&self.waiting);
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        if !Lock::is_mid_commit(&self.cases) {
            self.discard();
        }
        if !self.cases_existed {
            let _ = fs::remove_dir(&self.cases);
        }
    }
}

/// Locks the problem's folder itself, so that no lock file is ever left behind.
fn wait_for_turn(problem: &Path) -> Result<File> {
    let folder = File::open(problem).reading(problem)?;
    // A file system that has no locks answers with an error, and the run goes ahead without one.
    while let Err(TryLockError::WouldBlock) = folder.try_lock() {
        check_interrupt()?;
        std::thread::sleep(Duration::from_millis(50));
    }
    Ok(folder)
}
