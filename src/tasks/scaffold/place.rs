//! Where a new problem goes. Nothing that exists is ever overwritten.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::base::{Error, IoContext, Result, files, text};
use crate::problem::native::{CASES, PROBLEMS};

/// The folders of a problem that does not exist yet.
pub(super) struct Place<'a> {
    root: &'a Path,
    pub name: &'a str,
    pub problem: PathBuf,
    cases: PathBuf,
}

impl<'a> Place<'a> {
    pub fn find(root: &'a Path, name: &'a str) -> Result<Self> {
        check_name(name)?;
        let [problem, cases] = [PROBLEMS, CASES].map(|top| root.join(top).join(name));
        if let Some(taken) = [&problem, &cases].iter().find(|path| path.symlink_metadata().is_ok())
        {
            return Err(Error::usage("it exists already")
                .in_file(taken)
                .fix("choose another name"));
        }
        Ok(Self { root, name, problem, cases })
    }

    /// Writes the problem's files, and the workspace if need be.
    pub fn fill<'f>(&self, content: impl Iterator<Item = (&'f str, &'f [u8])>) -> Result<()> {
        make_workspace(self.root)?;
        write_folder(&self.root.join(PROBLEMS), self.name, content)
    }

    /// Takes back what was written, so that the same command can be tried again.
    pub fn clear(&self) {
        for folder in [&self.cases, &self.problem] {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

fn check_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain && name.len() <= 100 && !files::is_litter(name) {
        return Ok(());
    }
    Err(Error::usage(format!("`{}` cannot name a problem", text::clip(name, 40)))
        .fix("use up to 100 letters, digits, - and _, like `two-sum`"))
}

/// Makes `root` a workspace, unless it is one.
pub(crate) fn make_workspace(root: &Path) -> Result<()> {
    for folder in [root.to_owned(), root.join(PROBLEMS), root.join(CASES)] {
        if folder.exists() && !folder.is_dir() {
            return Err(Error::usage("a workspace needs a folder where this file is")
                .in_file(folder)
                .fix("move the file, or choose another place"));
        }
    }
    [PROBLEMS, CASES].iter().try_for_each(|top| fs::create_dir_all(root.join(top)).writing(root))
}

/// Makes `parent/name` appear whole, or not at all.
pub(super) fn write_folder<'a>(
    parent: &Path,
    name: &str,
    content: impl Iterator<Item = (&'a str, &'a [u8])>,
) -> Result<()> {
    let target = parent.join(name);
    let draft = tempfile::Builder::new()
        .prefix(files::DRAFT_PREFIX)
        .permissions(fs::Permissions::from_mode(0o777))
        .tempdir_in(parent)
        .writing(&target)?;
    for (path, bytes) in content {
        files::write(&draft.path().join(path), bytes)
            .map_err(|error| error.in_file(target.join(path)))?;
    }
    fs::rename(draft.path(), &target).writing(&target)
}
