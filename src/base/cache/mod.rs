//! Work addressed by content: builds, results and the like, shared by concurrent runs.
//!
//! An entry is made under a draft name and renamed into place, so it is there whole or not at all.
//! It carries its own checksums, so a damaged one counts as missing and is made again.

mod leases;
mod manifest;
mod trim;

use std::collections::{HashMap, HashSet};
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use rustix::fs::Access;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

pub(crate) use self::leases::Lease;
use self::leases::Leases;
use self::manifest::Manifest;
use crate::base::{ByteSize, Digest, Error, IoContext, Result, check_interrupt, files, lock};

const DEFAULT_LIMIT: ByteSize = ByteSize::mib(2048);
/// Part of every key. It is raised when entries may be wrong that the same version has stored.
const GENERATION: &str = "2";
/// Inside a folder entry: the content, and the list that vouches for it.
const CONTENT: &str = "files";
const MANIFEST: &str = "manifest";

/// The cache folder, held open.
pub(crate) struct Cache {
    root: PathBuf,
    limit: ByteSize,
    leases: Arc<Leases>,
    /// The folders that were given out as plain paths, which stay until the cache is closed.
    kept: Mutex<HashMap<PathBuf, Lease>>,
    /// Bytes added since the last look at the size.
    growth: AtomicU64,
    /// The keys that threads are working on.
    claimed: Mutex<HashSet<Digest>>,
    released: Condvar,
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
        Self::temporary(limit)
    }

    /// A cache that is removed when it is closed.
    pub fn temporary(limit: ByteSize) -> Result<Self> {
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
            root.canonicalize()
        };
        let root = prepare().writing(folder).map_err(elsewhere)?;
        if root.as_os_str().as_encoded_bytes().contains(&b':') {
            let cause = "programs cannot run from a path with `:`, which splits Java's class path";
            return Err(elsewhere(Error::usage(cause).in_file(folder)));
        }
        Ok(Self {
            leases: Leases::new(root.with_file_name("entries-in-use")),
            root,
            limit,
            kept: Mutex::default(),
            growth: 0.into(),
            claimed: Mutex::default(),
            released: Condvar::new(),
            stand_in: None,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A folder beside the entries that is removed when the cache closes, or by a later command if
    /// this one is killed.
    pub fn private_folder(&self) -> Result<PathBuf> {
        self.leases.folder().ok_or_else(|| {
            Error::harness("cannot make a folder in the cache")
                .in_file(self.root.parent().unwrap_or(&self.root))
                .fix("free some disk space, or name another folder in KIBITZER_CACHE_DIR")
        })
    }

    fn place(&self, kind: &str, key: Digest) -> PathBuf {
        let key = Digest::keyed(env!("CARGO_PKG_VERSION")).with(GENERATION).with(key).finish();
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
    pub fn find_folder(&self, kind: &str, key: Digest) -> Option<Lease> {
        let entry = self.place(kind, key);
        entry.symlink_metadata().ok()?;
        // The lease comes before the check, so that what is found whole stays whole.
        whole(&entry, self.leases.take(&entry, entry.join(CONTENT)))
    }

    /// The folder for `key`, which `fill` makes from an empty one unless it is already there.
    pub fn leased_folder(
        &self,
        kind: &str,
        key: Digest,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Lease> {
        let entry = self.place(kind, key);
        self.exclusively(Digest::of(entry.as_os_str().as_encoded_bytes()), || {
            if let Some(found) = self.find_folder(kind, key) {
                return Ok(found);
            }
            let parent = self.root.join(kind);
            fs::create_dir_all(&parent).writing(&parent)?;
            let draft = TempDir::with_prefix_in(files::DRAFT_PREFIX, &parent).writing(&parent)?;
            let content = draft.path().join(CONTENT);
            fs::create_dir(&content).writing(&parent)?;
            fill(&content)?;
            let manifest = Manifest::of(&content)?;
            let size = manifest.size() + write_value(&draft.path().join(MANIFEST), &manifest)?;
            let mut lease = self.leases.take(&entry, entry.join(CONTENT));
            // What is in the way is another run's copy, or a damaged one.
            if fs::rename(draft.path(), &entry).is_err() && self.find_folder(kind, key).is_none() {
                trim::remove(&entry);
                let placed = fs::rename(draft.path(), &entry);
                if self.find_folder(kind, key).is_none() {
                    placed.writing(&entry)?;
                }
            }
            lease.revision = files::revision(&lease.content).writing(&entry)?;
            self.grow(size);
            Ok(lease)
        })
    }

    /// As [`leased_folder`](Self::leased_folder), for a folder that stays while the cache is open.
    pub fn folder(
        &self,
        kind: &str,
        key: Digest,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let lease = self.leased_folder(kind, key, fill)?;
        let path = lease.path().to_owned();
        lock(&self.kept).insert(path.clone(), lease);
        Ok(path)
    }

    /// Runs `work` while no other thread does so for `key`, so that nothing is made twice.
    pub fn exclusively<T>(&self, key: Digest, work: impl FnOnce() -> Result<T>) -> Result<T> {
        struct Claim<'a>(&'a Cache, Digest);
        impl Drop for Claim<'_> {
            fn drop(&mut self) {
                lock(&self.0.claimed).remove(&self.1);
                self.0.released.notify_all();
            }
        }
        let mut claimed = lock(&self.claimed);
        while !claimed.insert(key) {
            check_interrupt()?;
            let waited = self.released.wait_timeout(claimed, Duration::from_millis(50));
            (claimed, _) = waited.unwrap_or_else(PoisonError::into_inner);
        }
        drop(claimed);
        let _claim = Claim(self, key);
        work()
    }

    /// How many entries the cache's tables in memory have.
    #[cfg(test)]
    pub fn table_size(&self) -> usize {
        self.leases.count() + lock(&self.claimed).len() + lock(&self.kept).len()
    }

    fn grow(&self, size: ByteSize) {
        let size = trim::on_disk(size.0);
        if self.growth.fetch_add(size, Ordering::Relaxed) + size > self.limit.0 / 8 {
            self.trim();
        }
    }

    fn trim(&self) {
        let growth = ByteSize(self.growth.swap(0, Ordering::Relaxed));
        if growth.0 > 0 {
            trim::after_growth(&self.root, growth, self.limit, || self.leases.survey());
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        lock(&self.kept).clear();
        if self.stand_in.is_none() {
            self.trim();
        }
    }
}

fn whole(entry: &Path, mut lease: Lease) -> Option<Lease> {
    lease.revision = files::revision(&lease.content).ok()?;
    read_value::<Manifest>(&entry.join(MANIFEST))?.vouches_for(&lease.content).then_some(lease)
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
    fn the_least_recently_used_go_while_running_but_not_from_under_any_run() {
        let home = TempDir::new().unwrap();
        let open = || Cache::open(home.path(), ByteSize::kib(150)).unwrap();
        let (ours, theirs) = (open(), open());
        let store = |cache: &Cache, key: u8| {
            // File times are only as fine as the kernel's tick.
            std::thread::sleep(Duration::from_millis(12));
            cache.leased_folder("kind", Digest::of([key]), fill_with(&"x".repeat(30_000))).unwrap()
        };
        let _held = [store(&theirs, 0), store(&ours, 1)];
        (2..9).for_each(|key| _ = store(&ours, key));
        let left = (0..9).filter(|&key| ours.find_folder("kind", Digest::of([key])).is_some());
        assert_eq!(left.collect::<Vec<_>>(), [0, 1, 8]);
        assert_eq!(ours.table_size(), 1);
    }
}
