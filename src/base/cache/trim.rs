//! Keeping the cache within its size.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use crate::base::{ByteSize, files};

/// While other runs are under way, entries used this recently may be theirs, and stay.
const IN_USE: Duration = Duration::from_secs(6 * 3600);

struct Entry {
    used: SystemTime,
    size: u64,
    path: PathBuf,
}

/// Adds to a running total, and walks the cache only when that passes the limit.
pub(super) fn after_growth(
    root: &Path,
    growth: ByteSize,
    limit: ByteSize,
    alone: impl FnOnce() -> bool,
) {
    let tally = root.join("size");
    let known = fs::read_to_string(&tally).ok().and_then(|size| size.parse().ok());
    // Concurrent runs can lose each other's additions, so a walk is also due at every eighth.
    let eighth = |size: ByteSize| size.0 / (limit.0 / 8).max(1);
    let total = match known.map(ByteSize) {
        Some(known) if known + growth <= limit && eighth(known) == eighth(known + growth) => {
            known + growth
        }
        _ => trim(root, limit, alone()),
    };
    let _ = files::write(&tally, total.0.to_string());
}

/// Removes the entries used longest ago, and returns the size of what is left.
fn trim(root: &Path, limit: ByteSize, alone: bool) -> ByteSize {
    let found = WalkDir::new(root).min_depth(2).max_depth(2).into_iter().flatten();
    let mut entries: Vec<_> = found.map(|entry| measure(entry.into_path())).collect();
    entries.sort_by_key(|entry| entry.used);
    let mut total: u64 = entries.iter().map(|entry| entry.size).sum();
    // Room is made for more than one run, so that a full cache is not walked every time.
    let goal = if total > limit.0 { limit.0 / 8 * 7 } else { limit.0 };
    for Entry { used, size, path } in entries {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_unwanted = total > goal || name.starts_with(files::DRAFT_PREFIX);
        if is_unwanted && (alone || used.elapsed().is_ok_and(|idle| idle > IN_USE)) {
            remove(&path);
            total -= size;
        }
    }
    ByteSize(total)
}

fn measure(path: PathBuf) -> Entry {
    let mut entry = Entry { used: SystemTime::UNIX_EPOCH, size: 0, path };
    for file in WalkDir::new(&entry.path).into_iter().flatten() {
        if let Ok(file) = file.path().symlink_metadata() {
            entry.used = file.modified().map_or(entry.used, |time| time.max(entry.used));
            entry.size += if file.is_file() { on_disk(file.len()) } else { 0 };
        }
    }
    entry
}

pub(super) fn on_disk(bytes: u64) -> u64 {
    bytes.next_multiple_of(4096)
}

pub(super) fn remove(entry: &Path) {
    let _ = files::make_removable(entry);
    let _ = fs::remove_dir_all(entry).or_else(|_| fs::remove_file(entry));
}
