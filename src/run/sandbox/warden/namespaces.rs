//! The `namespaces` tier: a private root that holds the view and nothing else.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process;
use rustix::thread::UnshareFlags;

use super::{DEVICES, MAX_SCRATCH_ENTRIES, Step, temporary};
use crate::run::sandbox::wire::Reply;
use crate::run::sandbox::{View, sys};

/// Not `/scratch` or `/tmp`, where a host may keep a toolchain or the cache.
const SCRATCH: &str = "/kibitzer-scratch";
/// Where the new root is put together. Any folder that every host has and no view needs will do.
const STAGE: &str = "/sys";
const INSIDE_ID: u32 = 1000;
const SAFE: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

pub(super) fn enter() -> Reply<()> {
    use UnshareFlags as New;
    let (user, group) = (process::geteuid().as_raw(), process::getegid().as_raw());
    sys::unshare(New::NEWUSER | New::NEWNS | New::NEWPID | New::NEWNET | New::NEWIPC | New::NEWUTS)
        .step("create a user namespace")?;
    fs::write("/proc/self/setgroups", "deny")
        .and_then(|()| fs::write("/proc/self/uid_map", format!("{INSIDE_ID} {user} 1")))
        .and_then(|()| fs::write("/proc/self/gid_map", format!("{INSIDE_ID} {group} 1")))
        .step("map the user into its namespace")?;
    rustix::system::sethostname(b"kibitzer").step("set the host name")
}

/// Replaces the root, and returns the scratch folder's path in the new one.
pub(super) fn build_root(view: &View) -> Reply<PathBuf> {
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
        .step("make mounts private")?;
    mount::mount("root", STAGE, "tmpfs", SAFE, c"mode=755").step("mount a new root")?;
    process::chdir(STAGE).step("enter the new root")?;
    let mut exposed: Vec<&Path> = Vec::new();
    for path in view.readable.iter().map(PathBuf::as_path).chain(DEVICES.map(Path::new)) {
        if !exposed.iter().any(|folder| path.starts_with(folder)) {
            expose(path).step(format_args!("expose {}", path.display()))?;
            exposed.push(path);
        }
    }
    for (name, target) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
        symlink(format!("/proc/self/fd{target}"), format!("dev/{name}")).step("fill /dev")?;
    }
    mount_scratch(view).step("mount the scratch folder")?;
    mount_proc().step("mount /proc")?;
    process::pivot_root(".", ".")
        .and_then(|()| mount::unmount(".", UnmountFlags::DETACH))
        .and_then(|()| mount::mount_remount("/", MountFlags::BIND | MountFlags::RDONLY | SAFE, ""))
        .step("switch to the new root")?;
    Ok(SCRATCH.into())
}

/// Makes `path` appear, read-only, at the same place below the working folder.
fn expose(path: &Path) -> io::Result<()> {
    let Ok(found) = path.metadata() else { return Ok(()) };
    let inside = path.strip_prefix("/").unwrap_or(path);
    fs::create_dir_all(inside.parent().unwrap_or(inside))?;
    // `/lib` and its like lead into `/usr`, which is cheaper to say than to mount twice.
    if let Some(target) = path.read_link().ok().filter(|target| target.starts_with("usr")) {
        return symlink(target, inside);
    }
    if found.is_dir() {
        fs::create_dir_all(inside)?;
    } else {
        File::create(inside)?;
    }
    mount::mount_bind_recursive(path, inside)?;
    sys::make_read_only(inside)
}

fn mount_scratch(view: &View) -> io::Result<()> {
    let inside = SCRATCH.trim_start_matches('/');
    let options = format!("mode=700,size={},nr_inodes={MAX_SCRATCH_ENTRIES}", view.scratch.0);
    fs::create_dir(inside)?;
    mount::mount("scratch", inside, "tmpfs", SAFE, &*CString::new(options)?)?;
    temporary::mount_tmp(Path::new(inside))
}

fn mount_proc() -> io::Result<()> {
    let flags = SAFE | MountFlags::NOEXEC | MountFlags::RDONLY;
    fs::create_dir("proc")?;
    Ok(mount::mount("proc", "proc", "proc", flags, c"subset=pid")?)
}
