//! Noticing that the files which a build or a run may read have changed.
//!
//! Results are reused by a key that must be known before anything is built. So the key covers what
//! a compiler could read, by sizes and times, instead of a list of what it did read.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::Digest;

/// Every package manager rewrites one of these when it installs, upgrades or removes anything.
const PACKAGE_LISTS: [&str; 7] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/usr/lib/sysimage/rpm/rpmdb.sqlite",
    "/var/lib/pacman/local",
    "/lib/apk/db/installed",
    "/var/db/pkg",
    "/etc/ld.so.cache",
];

/// How much of a path is watched.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Depth {
    /// A folder's own times change when an entry is added, removed or replaced.
    Itself,
    Everything,
}

/// A digest of the names, sizes and times at each path.
pub(crate) fn stamp<'a>(paths: impl IntoIterator<Item = (&'a Path, Depth)>) -> Digest {
    let mut hasher = blake3::Hasher::new();
    let mut add = |path: &Path, has_times: bool| {
        hasher.update(path.as_os_str().as_bytes()).update(&[0]);
        if has_times && let Ok(file) = path.metadata() {
            for number in [file.size() as i64, file.ctime(), file.ctime_nsec()] {
                hasher.update(&number.to_le_bytes());
            }
        }
    };
    for (path, depth) in paths {
        match depth {
            Depth::Itself => add(path, true),
            Depth::Everything => {
                let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
                let entries = walk.filter_entry(|entry| !is_passed_over(entry.path())).flatten();
                entries.for_each(|entry| add(entry.path(), !entry.file_type().is_dir()));
            }
        }
    }
    hasher.finalize().into()
}

/// Python leaves compiled modules about whenever it is run outside the sandbox. Node.js installs
/// thousands of headers that no candidate includes.
fn is_passed_over(path: &Path) -> bool {
    path.ends_with("__pycache__") || path.ends_with("include/node")
}

pub(super) fn package_lists() -> impl Iterator<Item = (PathBuf, Depth)> {
    PACKAGE_LISTS.into_iter().map(|path| (path.into(), Depth::Itself))
}

/// The absolute paths in flags such as `-I/opt/course`, `-isystem /opt/course` or `A=/opt/course`.
/// The system's own folders are too large to walk, and the package lists stand for them.
pub(crate) fn paths_in(words: &[String]) -> impl Iterator<Item = (PathBuf, Depth)> {
    let parts = words.iter().flat_map(|word| word.split([',', '=', ':']));
    parts.filter_map(|part| {
        let (option, _) = part.split_once('/')?;
        let path = PathBuf::from(&part[option.len()..]);
        let is_system = ["/usr/include", "/usr/lib", "/usr/local", "/usr/share", "/usr/bin"]
            .iter()
            .any(|system| Path::new(system).starts_with(&path));
        let is_absolute = option.is_empty() || option.starts_with('-') && !option.ends_with('.');
        let is_changing = ["/proc", "/dev", "/sys"].iter().any(|top| path.starts_with(top));
        (is_absolute && !is_system && !is_changing && path.components().count() > 2)
            .then_some((path, Depth::Everything))
    })
}
