//! The folder of marks. A ledger in it lists what `grade` wrote, so that a regrade can replace and
//! remove its own files, and never loses one that the teacher added or edited.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File, TryLockError};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::earlier::Earlier;
use super::stored::{RESULTS, SCHEMA, read_json};
use crate::base::files::{self, DRAFT_PREFIX};
use crate::base::{Digest, Error, Events, IoContext, Result};

const LEDGER: &str = ".kibitzer-ledger.json";
/// Where the teacher's edited versions of our files are moved to.
const EDITED: &str = "edited";

/// A file to write: its path in the folder, and its content.
pub(crate) type Output = (String, Vec<u8>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Ledger {
    schema: u32,
    /// What each file may hold. While it is being replaced, that is its old and its new content.
    files: BTreeMap<String, BTreeSet<Digest>>,
    /// Whether writing was under way, and may have left drafts.
    unfinished: bool,
}

/// What is at a path now.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Found {
    Nothing,
    Ours(Digest),
    Edited(Digest),
    /// With its digest, if it is a regular file.
    Foreign(Option<Digest>),
}

/// The folder, locked against other runs.
pub(crate) struct OutFolder {
    path: PathBuf,
    ledger: Ledger,
    is_new: bool,
    /// Folders below it that are known not to be links.
    real_folders: HashSet<PathBuf>,
    _lock: File,
}

impl OutFolder {
    /// Makes or opens the folder. `main_files` are checked now, rather than after all the judging.
    pub fn open(path: &Path, main_files: &[&str]) -> Result<Self> {
        let is_new = !path.exists();
        if !is_new && !path.is_dir() {
            return Err(Error::usage("it is not a folder")
                .in_file(path)
                .fix("choose another --out"));
        }
        fs::create_dir_all(path).writing(path)?;
        let lock = File::open(path).reading(path)?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::usage("another kibitzer is writing marks there")
                .in_file(path)
                .fix("wait for it, or give each shard its own --out"));
        }
        let stored = path.join(LEDGER);
        let ledger = if stored.exists() { read_json(&stored)? } else { Ledger::default() };
        let real_folders = HashSet::new();
        let mut folder = Self { path: path.to_owned(), ledger, is_new, real_folders, _lock: lock };
        for name in main_files {
            if let Found::Foreign(_) = folder.look(name)? {
                return Err(folder.in_the_way(name));
            }
        }
        Ok(folder)
    }

    /// The marks that an earlier run left here.
    pub fn earlier_marks(&self) -> Result<Option<Earlier>> {
        let results = self.path.join(RESULTS);
        results.exists().then(|| read_json(&results)).transpose()
    }

    /// Makes `outputs` our only files here, writing those that changed, in order.
    pub fn publish(&mut self, outputs: &[Output], events: &Events) -> Result<()> {
        let mut finished = Ledger { schema: SCHEMA, ..Ledger::default() };
        let mut writes = Vec::new();
        for (name, content) in outputs {
            let digest = Digest::of(content);
            finished.files.insert(name.clone(), BTreeSet::from([digest]));
            match self.look(name)? {
                Found::Ours(now) | Found::Edited(now) | Found::Foreign(Some(now))
                    if now == digest => {}
                Found::Foreign(_) => return Err(self.in_the_way(name)),
                found => writes.push((name, content, found)),
            }
        }
        if writes.is_empty() && finished == self.ledger {
            return Ok(());
        }
        self.begin(&finished)?;
        let known = Vec::from_iter(self.ledger.files.keys().cloned());
        for stale in known.iter().filter(|&name| !finished.files.contains_key(name)) {
            self.retire(stale, events)?;
        }
        for (name, content, found) in writes {
            if let Found::Edited(digest) = found {
                self.set_aside(name, digest, events)?;
            }
            files::write(&self.path.join(name), content)?;
        }
        self.save(finished)
    }

    /// Claims the files to come before any is written, so that a kill leaves none unaccounted for.
    fn begin(&mut self, finished: &Ledger) -> Result<()> {
        let unsure = self.ledger.files.keys().filter(|_| self.ledger.unfinished);
        let unsure =
            unsure.filter_map(|name| Some(inside(&self.path, name).ok()?.parent()?.into()));
        for folder in unsure.chain([self.path.clone()]).collect::<BTreeSet<PathBuf>>() {
            remove_drafts(&folder);
        }
        let mut both = Ledger { schema: SCHEMA, unfinished: true, ..self.ledger.clone() };
        for (name, digests) in &finished.files {
            both.files.entry(name.clone()).or_default().extend(digests);
        }
        self.save(both)
    }

    fn save(&mut self, ledger: Ledger) -> Result<()> {
        files::write(
            &self.path.join(LEDGER),
            serde_json::to_vec(&ledger).map_err(Error::harness)?,
        )?;
        self.ledger = ledger;
        Ok(())
    }

    fn look(&mut self, name: &str) -> Result<Found> {
        let path = inside(&self.path, name)?;
        for folder in path.ancestors().skip(1).take_while(|&folder| folder != self.path) {
            if self.real_folders.insert(folder.to_owned()) && folder.is_symlink() {
                return Err(Error::usage("it is a link, and marks are never written through one")
                    .in_file(folder)
                    .fix("remove the link, or choose another --out"));
            }
        }
        let Ok(metadata) = path.symlink_metadata() else { return Ok(Found::Nothing) };
        if !metadata.is_file() {
            // A folder of our own stale files is gone by the time a file takes its name.
            let below = format!("{name}/");
            let is_ours = self.ledger.files.keys().any(|known| known.starts_with(&below));
            return Ok(if is_ours { Found::Nothing } else { Found::Foreign(None) });
        }
        let digest = Digest::of(fs::read(&path).reading(&path)?);
        Ok(match self.ledger.files.get(name) {
            Some(written) if written.contains(&digest) => Found::Ours(digest),
            Some(_) => Found::Edited(digest),
            None => Found::Foreign(Some(digest)),
        })
    }

    /// Removes a file that is no longer wanted, and the folders that this leaves empty.
    fn retire(&mut self, name: &str, events: &Events) -> Result<()> {
        let path = self.path.join(name);
        match self.look(name)? {
            Found::Ours(_) => fs::remove_file(&path).writing(&path)?,
            Found::Edited(digest) => self.set_aside(name, digest, events)?,
            Found::Nothing | Found::Foreign(_) => {}
        }
        let mut folders = path.ancestors().skip(1).take_while(|&folder| folder != self.path);
        folders.all(|folder| fs::remove_dir(folder).is_ok());
        Ok(())
    }

    fn set_aside(&self, name: &str, digest: Digest, events: &Events) -> Result<()> {
        let kept = self.path.join(format!("{EDITED}/{digest:.8}/{name}"));
        fs::create_dir_all(kept.parent().unwrap_or(&self.path)).writing(&kept)?;
        fs::rename(self.path.join(name), &kept).writing(&kept)?;
        events.warn(format!("{name} had been edited; that version is now {}", kept.display()));
        Ok(())
    }

    fn in_the_way(&self, name: &str) -> Error {
        Error::usage("kibitzer did not write it, and will not replace it")
            .in_file(self.path.join(name))
            .fix("move it away, or choose another --out")
    }
}

impl Drop for OutFolder {
    /// A run that failed before it wrote anything leaves no empty folder behind.
    fn drop(&mut self) {
        if self.is_new {
            let _ = fs::remove_dir(&self.path);
        }
    }
}

/// `name` below `folder`. Names come from files that anyone could have edited.
pub(super) fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    if Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        Ok(folder.join(name))
    } else {
        Err(Error::usage(format!("it lists `{name}`, which lies outside it"))
            .in_file(folder)
            .fix("grade again into an empty folder"))
    }
}

fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            // One that stays does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outputs(files: &[(&str, &str)]) -> Vec<Output> {
        files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
    }

    fn publish(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
        OutFolder::open(folder, &[])?.publish(&outputs(files), &Events::default())
    }

    /// `path=content` for each file but the ledger, and `path/` for each folder.
    fn listing(folder: &Path) -> Vec<String> {
        let walk = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name();
        let paths = walk.into_iter().map(|entry| entry.unwrap().into_path());
        let line = |path: PathBuf| {
            let name = path.strip_prefix(folder).unwrap().display();
            fs::read_to_string(&path).map_or(format!("{name}/"), |text| format!("{name}={text}"))
        };
        paths.filter(|path| !path.ends_with(LEDGER)).map(line).collect()
    }

    #[test]
    fn stale_files_go_and_the_teachers_stay() {
        let out = tempfile::tempdir().unwrap();
        publish(out.path(), &[("a/old", "1"), ("b/c/old", "1"), ("d", "1")]).unwrap();
        fs::write(out.path().join("a/notes"), "mine").unwrap();
        publish(out.path(), &[("b", "2"), ("d/new", "2")]).unwrap();
        assert_eq!(listing(out.path()), ["a/", "a/notes=mine", "b=2", "d/", "d/new=2"]);
    }

    #[test]
    fn an_edited_file_is_kept_aside_and_a_foreign_one_stops_everything() {
        let out = tempfile::tempdir().unwrap();
        publish(out.path(), &[("a", "1")]).unwrap();
        fs::write(out.path().join("a"), "edited").unwrap();
        fs::write(out.path().join("b"), "mine").unwrap();
        let refusal = publish(out.path(), &[("a", "2"), ("b", "2")]).unwrap_err();
        assert!(refusal.to_string().contains("b: kibitzer did not write it"));
        assert_eq!(listing(out.path()), ["a=edited", "b=mine"]);
        publish(out.path(), &[("a", "2")]).unwrap();
        let kept = format!("edited/{:.8}/a=edited", Digest::of("edited"));
        assert!(listing(out.path()).contains(&kept) && listing(out.path()).contains(&"a=2".into()));
    }

    #[test]
    fn a_run_that_was_killed_while_writing_is_tidied_up() {
        let out = tempfile::tempdir().unwrap();
        publish(out.path(), &[("a", "1"), ("b", "1")]).unwrap();
        let claim = |name: &str| (name.to_owned(), BTreeSet::from([Digest::of("2")]));
        let next = Ledger { files: ["a", "b", "c/d"].map(claim).into(), ..Ledger::default() };
        OutFolder::open(out.path(), &[]).unwrap().begin(&next).unwrap();
        for name in ["a", "c/d", &format!("c/{DRAFT_PREFIX}x")] {
            files::write(&out.path().join(name), "2").unwrap();
        }
        publish(out.path(), &[("a", "3"), ("b", "3")]).unwrap();
        assert_eq!(listing(out.path()), ["a=3", "b=3"]);
    }

    #[test]
    fn nothing_is_written_outside_or_by_two_runs_at_once() {
        let (out, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(elsewhere.path(), out.path().join("link")).unwrap();
        let refusal = |name| publish(out.path(), &[(name, "")]).unwrap_err().to_string();
        assert!(refusal("link/a").contains("it is a link"));
        assert!(refusal("a/../../b").contains("lies outside"));
        let _first = OutFolder::open(out.path(), &[]).unwrap();
        assert!(refusal("a").contains("another kibitzer"));
    }
}
