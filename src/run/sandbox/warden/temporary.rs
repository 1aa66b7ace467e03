//! Temporary files: nameless ones at both tiers, and a private `/tmp` where there are mounts.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{AtFlags, Mode, OFlags, openat, unlinkat};
use rustix::mount;

use crate::run::sandbox::sys;

/// Stands in for `O_TMPFILE`, which C's `tmpfile` tries in `/tmp` whatever `TMPDIR` says. The file
/// is made in the scratch folder, so it is counted like any deleted file there.
pub(super) fn nameless_file(scratch: &File) -> rustix::io::Result<OwnedFd> {
    const NAME: &str = ".kibitzer-nameless";
    let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
    let file = openat(scratch, NAME, flags, Mode::RUSR | Mode::WUSR)?;
    unlinkat(scratch, NAME, AtFlags::empty())?;
    Ok(file)
}

/// Splits the file system mounted at `scratch` into the working folder and `/tmp`, which then share
/// its size. Paths are relative to the new root, where the view has already been mounted.
pub(super) fn mount_tmp(scratch: &Path) -> io::Result<()> {
    let (work, tmp, target) = (scratch.join("work"), scratch.join("tmp"), Path::new("tmp"));
    for folder in [&work, &tmp, target] {
        fs::create_dir_all(folder)?;
    }
    // A toolchain or a cache that the host keeps in its `/tmp` must still show through.
    for entry in fs::read_dir(target)? {
        let entry = entry?;
        let place = tmp.join(entry.file_name());
        if entry.path().is_dir() {
            fs::create_dir(&place)?;
        } else {
            File::create(&place)?;
        }
        mount::mount_bind_recursive(entry.path(), &place)?;
        sys::make_read_only(&place)?;
    }
    mount::mount_bind_recursive(&tmp, target)?;
    mount::mount_bind(&work, scratch)?;
    // POSIX semaphores, which Python's `multiprocessing` needs, are files in this folder.
    std::os::unix::fs::symlink("/tmp", "dev/shm")
}
