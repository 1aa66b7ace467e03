//! The problems that `build.rs` embeds in the binary.

use std::path::{Path, PathBuf};

use crate::base::cache::Cache;
use crate::base::{Digest, Error, Result, files};
use crate::problem::native::{CASES, Manifest, PROBLEMS};

struct Bundle {
    /// Taken at build time, so that no command has to hash the files.
    digest: &'static str,
    /// Each by its path from the workspace's root.
    files: &'static [(&'static str, &'static [u8])],
}

static BUNDLE: Bundle = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

/// A file that tells the unpacked copy from a workspace of the user's.
const MARKER: &str = ".kibitzer-bundled";

pub(crate) fn names() -> Vec<&'static str> {
    let manifests = BUNDLE.files.iter().filter_map(|(path, _)| {
        let (name, file) = below(path, PROBLEMS)?.split_once('/')?;
        (file == Manifest::FILE).then_some(name)
    });
    let mut names: Vec<_> = manifests.collect();
    names.sort_by(|a, b| natord::compare(a, b));
    names
}

/// The files of `top/name`, by their paths from there.
pub(crate) fn files(top: &str, name: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let all = BUNDLE.files.iter();
    all.filter_map(move |&(path, bytes)| Some((below(below(path, top)?, name)?, bytes)))
}

fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

/// The folder of a bundled problem in the cache, where it is written on first use.
pub(super) fn unpack(name: &str, cache: &Cache) -> Result<PathBuf> {
    let key = Digest::keyed(BUNDLE.digest).with(name).finish();
    let root = cache.folder("bundled", key, |root| {
        for top in [PROBLEMS, CASES] {
            for (path, bytes) in files(top, name) {
                files::write(&root.join(top).join(name).join(path), bytes)?;
            }
        }
        files::write(&root.join(MARKER), "")
    })?;
    Ok(root.join(PROBLEMS).join(name))
}

/// Refuses the folder of a problem that is built in. Call it before writing into a problem.
pub(crate) fn require_writable(problem: &Path) -> Result<()> {
    if !problem.ancestors().nth(2).is_some_and(|root| root.join(MARKER).exists()) {
        return Ok(());
    }
    let name = problem.file_name().unwrap_or_default().display();
    Err(Error::usage(format!("this copy of {name} is built into kibitzer, and cannot be changed"))
        .fix("run `kibitzer init` to make a workspace with a copy of your own"))
}
