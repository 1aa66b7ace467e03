//! Keeping the cache within its size.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use crate::base::{ByteSize, files};

/// A draft this old was left by a command that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);

struct Entry {
    used: SystemTime,
    size: u64,
    path: PathBuf,
}

/// Adds to a running total, and walks the cache only when that passes the limit.
pub(super) fn after_growth<F: Fn(&OsStr) -> bool>(
    root: &Path,
    growth: ByteSize,
    limit: ByteSize,
    survey: impl FnOnce() -> F,
) {
    let tally = root.join("size");
    let known = fs::read_to_string(&tally).ok().and_then(|size| size.parse().ok());
    // Concurrent runs can lose each other's additions, so a walk is also due at every eighth.
    let eighth = |size: ByteSize| size.0 / (limit.0 / 8).max(1);
    let total = match known.map(ByteSize) {
        Some(known) if known + growth <= limit && eighth(known) == eighth(known + growth) => {
            known + growth
        }
        _ => trim(root, limit, survey),
    };
    let _ = files::write(&tally, total.0.to_string());
}

/// Removes the entries used longest ago, and returns the size of what is left.
fn trim<F: Fn(&OsStr) -> bool>(
    root: &Path,
    limit: ByteSize,
    survey: impl FnOnce() -> F,
) -> ByteSize {
    let found = WalkDir::new(root).min_depth(2).max_depth(2).into_iter().flatten();
    let mut entries: Vec<_> = found.map(|entry| measure(entry.into_path())).collect();
    entries.sort_by_key(|entry| entry.used);
    let mut total: u64 = entries.iter().map(|entry| entry.size).sum();
    // Room is made for more than one run, so that a full cache is not walked every time.
    let goal = if total > limit.0 { limit.0 / 8 * 7 } else { limit.0 };
    let is_in_use = survey();
    for Entry { used, size, path } in entries {
        let name = path.file_name().unwrap_or_default();
        let is_unwanted = if name.to_string_lossy().starts_with(files::DRAFT_PREFIX) {
            used.elapsed().is_ok_and(|idle| idle > ABANDONED)
        } else {
            total > goal && !is_in_use(name)
        };
        if is_unwanted {
            remove(&path);
            total -= size;
        }
    }
    ByteSize(total)
}

fn measure(path: PathBuf) -> Entry {
    let (mut used, mut size) = (None, 0);
    for file in WalkDir::new(&path).into_iter().flatten() {
        if let Ok(file) = file.path().symlink_metadata() {
            used = used.max(file.modified().ok());
            size += if file.is_file() { on_disk(file.len()) } else { 0 };
        }
    }
    Entry { used: used.unwrap_or_else(SystemTime::now), size, path }
}

pub(super) fn on_disk(bytes: u64) -> u64 {
    bytes.next_multiple_of(4096)
}

pub(super) fn remove(entry: &Path) {
    let _ = files::make_removable(entry);
    let _ = fs::remove_dir_all(entry).or_else(|_| fs::remove_file(entry));
}
