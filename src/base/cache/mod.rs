//! Work addressed by content: builds, results and the like, shared by concurrent runs.
//!
//! An entry is made under a draft name and renamed into place, so it is there whole or not at all.
//! It carries its own checksums, so a damaged one counts as missing and is made again.

mod manifest;
mod trim;

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use rustix::fs::Access;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use self::manifest::Manifest;
use crate::base::{ByteSize, Digest, Error, IoContext, Result, files};

const DEFAULT_LIMIT: ByteSize = ByteSize::mib(2048);
/// Inside a folder entry: the content, and the list that vouches for it.
const CONTENT: &str = "files";
const MANIFEST: &str = "manifest";

/// The cache folder, held open.
pub(crate) struct Cache {
    root: PathBuf,
    limit: ByteSize,
    /// Locked shared by every run, so that the last one out knows that it may remove anything.
    presence: File,
    growth: AtomicU64,
    filling: Mutex<HashMap<Digest, Arc<Mutex<()>>>>,
    /// Stands in for the user's cache folder where there is none to write to.
    stand_in: Option<TempDir>,
}

impl Cache {
    /// Opens `$KIBITZER_CACHE_DIR`, else the XDG cache folder, else a folder for this run alone.
    pub fn from_environment() -> Result<Self> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let limit = match variable("KIBITZER_CACHE_LIMIT") {
            Some(size) => (size.to_string_lossy().parse())
                .map_err(|cause| Error::usage(format!("KIBITZER_CACHE_LIMIT: {cause}")))?,
            None => DEFAULT_LIMIT,
        };
        if let Some(folder) = variable("KIBITZER_CACHE_DIR") {
            return Self::open(folder.as_ref(), limit);
        }
        let home = variable("HOME").map(|home| Path::new(&home).join(".cache"));
        let usual = variable("XDG_CACHE_HOME").map(PathBuf::from).or(home);
        if let Some(Ok(cache)) = usual.map(|folder| Self::open(&folder.join("kibitzer"), limit)) {
            return Ok(cache);
        }
        let folder = TempDir::with_prefix("kibitzer-cache-").writing(std::env::temp_dir())?;
        let mut cache = Self::open(folder.path(), limit)?;
        cache.stand_in = Some(folder);
        Ok(cache)
    }

    /// Entries live in a subfolder, so that trimming touches nothing else that `folder` may hold.
    pub fn open(folder: &Path, limit: ByteSize) -> Result<Self> {
        let root = folder.join("entries-v1");
        let elsewhere =
            |error: Error| error.fix("name another folder for the cache in KIBITZER_CACHE_DIR");
        let prepare = || -> io::Result<_> {
            DirBuilder::new().recursive(true).mode(0o700).create(&root)?;
            rustix::fs::access(&root, Access::WRITE_OK)?;
            Ok((root.canonicalize()?, File::open(&root)?))
        };
        let (root, presence) = prepare().writing(folder).map_err(elsewhere)?;
        if root.as_os_str().as_encoded_bytes().contains(&b':') {
            let cause = "programs cannot run from a path with `:`, which splits Java's class path";
            return Err(elsewhere(Error::usage(cause).in_file(folder)));
        }
        // Some network file systems have no locks. Trimming then spares recent entries.
        let _ = presence.lock_shared();
        Ok(Self {
            root,
            limit,
            presence,
            growth: 0.into(),
            filling: Mutex::default(),
            stand_in: None,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn place(&self, kind: &str, key: Digest) -> PathBuf {
        let key = Digest::keyed(env!("CARGO_PKG_VERSION")).with(key).finish();
        self.root.join(kind).join(format!("{key:.40}"))
    }

    pub fn get<T: DeserializeOwned>(&self, kind: &str, key: Digest) -> Option<T> {
        read_value(&self.place(kind, key))
    }

    /// A value that cannot be stored is simply worked out again next time.
    pub fn put(&self, kind: &str, key: Digest, value: &impl Serialize) {
        if let Ok(size) = write_value(&self.place(kind, key), value) {
            self.grow(size);
        }
    }

    /// The folder for `key`, if it is there and whole.
    pub fn find_folder(&self, kind: &str, key: Digest) -> Option<PathBuf> {
        let entry = self.place(kind, key);
        let content = entry.join(CONTENT);
        read_value::<Manifest>(&entry.join(MANIFEST))?.vouches_for(&content).then_some(content)
    }

    /// The folder for `key`, which `fill` makes from an empty one unless it is already there.
    pub fn folder(
        &self,
        kind: &str,
        key: Digest,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let entry = self.place(kind, key);
        self.exclusively(Digest::of(entry.as_os_str().as_encoded_bytes()), || {
            if let Some(content) = self.find_folder(kind, key) {
                return Ok(content);
            }
            let shelf = self.root.join(kind);
            fs::create_dir_all(&shelf).writing(&shelf)?;
            let draft = TempDir::with_prefix_in(files::DRAFT_PREFIX, &shelf).writing(&shelf)?;
            let content = draft.path().join(CONTENT);
            fs::create_dir(&content).writing(&shelf)?;
            fill(&content)?;
            let manifest = Manifest::of(&content)?;
            self.grow(manifest.size() + write_value(&draft.path().join(MANIFEST), &manifest)?);
            // What is in the way is another run's copy, or a damaged one.
            if fs::rename(draft.path(), &entry).is_err() && self.find_folder(kind, key).is_none() {
                trim::remove(&entry);
                let placed = fs::rename(draft.path(), &entry);
                if self.find_folder(kind, key).is_none() {
                    placed.writing(&entry)?;
                }
            }
            Ok(entry.join(CONTENT))
        })
    }

    /// Runs `work` while no other thread does so for `key`, so that nothing is made twice.
    pub fn exclusively<T>(&self, key: Digest, work: impl FnOnce() -> T) -> T {
        let locks = || self.filling.lock().unwrap_or_else(PoisonError::into_inner);
        let lock = Arc::clone(locks().entry(key).or_default());
        let _held = lock.lock().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    fn grow(&self, size: ByteSize) {
        self.growth.fetch_add(trim::on_disk(size.0), Ordering::Relaxed);
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let growth = ByteSize(*self.growth.get_mut());
        if growth.0 > 0 && self.stand_in.is_none() {
            trim::after_growth(&self.root, growth, self.limit, || self.presence.try_lock().is_ok());
        }
    }
}

/// Reads a digest followed by the JSON that it covers, and marks the file as used.
fn read_value<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let mut file = files::open(path).ok()?;
    let mut bytes = Vec::new();
    io::Read::read_to_end(&mut file, &mut bytes).ok()?;
    let (digest, json) = bytes.split_first_chunk::<32>()?;
    let _ = file.set_modified(SystemTime::now());
    (Digest::of(json).as_bytes() == digest).then(|| serde_json::from_slice(json).ok())?
}

fn write_value(path: &Path, value: &impl Serialize) -> Result<ByteSize> {
    let json = serde_json::to_vec(value).writing(path)?;
    files::write(path, [Digest::of(&json).as_ref(), &json].concat())?;
    Ok(ByteSize(json.len() as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill_with(text: &str) -> impl FnOnce(&Path) -> Result<()> {
        move |folder| files::write(&folder.join("file"), text)
    }

    #[test]
    fn a_folder_is_filled_once_and_again_when_damaged() {
        let home = TempDir::new().unwrap();
        let cache = Cache::open(home.path(), DEFAULT_LIMIT).unwrap();
        let content = |text| {
            let file =
                cache.folder("kind", Digest::of("key"), fill_with(text)).unwrap().join("file");
            (fs::read_to_string(&file).unwrap(), file)
        };
        assert_eq!(content("first").0, "first");
        let (kept, file) = content("second");
        assert_eq!(kept, "first");
        fs::write(&file, "fir5t").unwrap();
        assert_eq!(content("third").0, "third");
        fs::remove_file(&file).unwrap();
        assert_eq!(content("fourth").0, "fourth");
    }

    #[test]
    fn a_folder_that_java_could_not_name_is_refused() {
        let home = TempDir::new().unwrap();
        let refusal = Cache::open(&home.path().join("a:b"), DEFAULT_LIMIT).err().unwrap();
        assert!(refusal.to_string().contains("KIBITZER_CACHE_DIR"));
    }

    #[test]
    fn a_damaged_value_is_missing() {
        let home = TempDir::new().unwrap();
        let cache = Cache::open(home.path(), DEFAULT_LIMIT).unwrap();
        let key = Digest::of("key");
        cache.put("kind", key, &100);
        assert_eq!(cache.get("kind", key), Some(100));
        let mut bytes = fs::read(cache.place("kind", key)).unwrap();
        *bytes.last_mut().unwrap() = b'1';
        fs::write(cache.place("kind", key), bytes).unwrap();
        assert_eq!(cache.get::<u32>("kind", key), None);
    }

    #[test]
    fn the_least_recently_used_go_but_not_from_under_another_run() {
        let home = TempDir::new().unwrap();
        let open = || Cache::open(home.path(), ByteSize::kib(100)).unwrap();
        let keys = ["a", "b", "c", "d"].map(Digest::of);
        let store = |key| open().folder("kind", key, fill_with(&"x".repeat(30_000))).unwrap();
        let other_run = open();
        let folders = keys[..3].iter().copied().map(store).collect::<Vec<_>>();
        assert!(folders.iter().all(|folder| folder.exists()));
        other_run.find_folder("kind", keys[0]).unwrap();
        drop(other_run);
        store(keys[3]);
        assert_eq!(
            keys.map(|key| open().find_folder("kind", key).is_some()),
            [true, false, false, true]
        );
    }
}
