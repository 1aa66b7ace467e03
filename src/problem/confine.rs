//! Keeping a package's links and paths inside it.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::base::files::is_litter;
use crate::base::{Error, IoContext, Result, text};

/// Links between folders can multiply the entries of a small package, so they are counted.
const MAX_ENTRIES: usize = 1_000_000;
const MAX_DEPTH: usize = 32;

/// `path`, unless it leads out of `root`, by `..` or by a link.
pub(super) fn inside(root: &Path, path: PathBuf) -> Result<PathBuf> {
    if path.canonicalize().reading(&path)?.starts_with(root.canonicalize().reading(root)?) {
        Ok(path)
    } else {
        Err(Error::problem("it leads out of the problem's folder")
            .in_file(path)
            .fix("copy the file into the problem's folder"))
    }
}

/// Makes sure that whatever is at or below `root/part`, if anything is, can be read safely.
pub(super) fn check_part(root: &Path, part: &str) -> Result<()> {
    let top = root.join(part);
    if top.symlink_metadata().is_err() {
        return Ok(());
    }
    let is_used = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy())
    };
    let walk = WalkDir::new(inside(root, top.clone())?).follow_links(true);
    for (count, entry) in walk.into_iter().filter_entry(is_used).enumerate() {
        let entry = match entry {
            Err(error) if error.path().is_some_and(|path| built_target(path).is_some()) => continue,
            entry => entry.map_err(|error| unreadable(&top, error))?,
        };
        if count > MAX_ENTRIES || entry.depth() > MAX_DEPTH {
            let most = text::thousands(MAX_ENTRIES);
            return Err(Error::problem(format!(
                "it holds more than {most} files, or folders more than {MAX_DEPTH} deep"
            ))
            .in_file(top)
            .fix("remove what is not part of the problem"));
        }
        if entry.path_is_symlink() {
            inside(root, entry.into_path())?;
        }
    }
    Ok(())
}

/// Where a program's `run` leads, if it is a link to a file that its `build` has yet to make there.
pub(super) fn built_target(run: &Path) -> Option<PathBuf> {
    let is_unbuilt = run.ends_with("run") && !run.exists() && run.with_file_name("build").is_file();
    let stays = |target: &PathBuf| {
        target.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    };
    run.read_link().ok().filter(|target| is_unbuilt && stays(target) && !target.ends_with("run"))
}

fn unreadable(top: &Path, error: walkdir::Error) -> Error {
    let path = error.path().unwrap_or(top).to_owned();
    if path.is_symlink() {
        let cause = "this link leads nowhere, or round in a circle";
        return Error::problem(cause).in_file(path).fix("mend the link, or remove it");
    }
    Error::problem(format!("cannot read it: {}", std::io::Error::from(error).kind())).in_file(path)
}
