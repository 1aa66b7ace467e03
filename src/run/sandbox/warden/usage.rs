//! Adding up what a run uses, over all of its processes and its scratch folder.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::time::Duration;
use std::{fs, io};

use rustix::process::Pid;
use walkdir::WalkDir;

use super::census::{self, Process};
use super::{MAX_SCRATCH_ENTRIES, Warden};
use crate::base::{ByteSize, Isolation, Limits};
use crate::run::sandbox::scratch::is_touched;
use crate::run::sandbox::sys::{self, Reaped};

/// Shared pages are apportioned at every so many samples, and whenever the verdict hangs on it.
const APPORTION_EVERY: u32 = 8;

/// The kernel counts resident pages per CPU, and adds them up late.
const COUNTER_ERROR: ByteSize = ByteSize::mib(1);

/// The running totals of one run.
pub(super) struct Meter<'a> {
    warden: &'a Warden,
    /// What the harness put in the scratch folder, which is not the program's doing.
    placed: ByteSize,
    reaped_cpu: Duration,
    reaped_peak: ByteSize,
    /// Each process's own time when last seen. A parent that ignores `SIGCHLD` makes the kernel
    /// forget its children's time, so this is the only record of it.
    last_seen: HashMap<Pid, Duration>,
    samples: u32,
    pub cpu: Duration,
    pub memory: ByteSize,
    pub scratch: ByteSize,
}

impl<'a> Meter<'a> {
    pub fn new(warden: &'a Warden) -> Self {
        Self {
            warden,
            placed: scratch_bytes(warden),
            reaped_cpu: Duration::ZERO,
            reaped_peak: ByteSize(0),
            last_seen: HashMap::new(),
            samples: 0,
            cpu: Duration::ZERO,
            memory: ByteSize(0),
            scratch: ByteSize(0),
        }
    }

    pub fn add_reaped(&mut self, child: &Reaped) {
        self.reaped_cpu += child.cpu;
        self.cpu = self.cpu.max(self.reaped_cpu);
        self.reaped_peak = self.reaped_peak.max(child.peak);
    }

    /// Settles the peak. The kernel's own figure also covers the warden, whose memory a program
    /// borrows until `exec`, so it is the program's only when it is higher than the warden's.
    pub fn finish(&mut self, peak_at_exit: ByteSize, limits: &Limits) {
        self.sample(&[], limits);
        let warden = &self.warden.own_peak;
        if self.reaped_peak > warden.get() {
            warden.set(census::peak("self") + COUNTER_ERROR);
        }
        let own = Some(self.reaped_peak).filter(|&peak| peak > warden.get());
        self.memory = self.memory.max(peak_at_exit).max(own.unwrap_or_default());
        if self.memory == ByteSize(0) {
            // It crashed before the first sample, and an upper bound is all that is known.
            self.memory = self.reaped_peak.min(limits.memory);
        }
    }

    pub fn sample(&mut self, alive: &[Process], limits: &Limits) {
        let mut accounted = self.reaped_cpu;
        for process in alive {
            let own = sys::cpu_time(process.pid).unwrap_or_default();
            let seen = self.last_seen.entry(process.pid).or_default();
            *seen = own.max(*seen);
            accounted += own + process.inherited_cpu;
        }
        self.cpu = self.cpu.max(accounted).max(self.last_seen.values().sum());

        self.scratch = scratch_bytes(self.warden) + deleted_bytes(self.warden, alive, limits);
        let written = ByteSize(self.scratch.0.saturating_sub(self.placed.0));
        let total =
            |size: fn(&Process) -> ByteSize| alive.iter().map(size).fold(written, |a, b| a + b);
        let resident = total(|process| process.resident);
        self.samples += 1;
        if alive.len() <= 1 {
            self.memory = self.memory.max(resident);
        } else if resident > limits.memory || self.samples.is_multiple_of(APPORTION_EVERY) {
            self.memory = self.memory.max(total(Process::proportional));
        }
    }
}

fn scratch_bytes(warden: &Warden) -> ByteSize {
    if !is_touched(&warden.scratch) && !warden.tmp.as_ref().is_some_and(is_touched) {
        return ByteSize(0);
    }
    if warden.isolation == Isolation::Namespaces {
        let used = rustix::fs::fstatvfs(&warden.scratch)
            .map(|disk| (disk.f_blocks - disk.f_bfree) * disk.f_frsize);
        return ByteSize(used.unwrap_or(0));
    }
    let overfull = warden.scratch_size + ByteSize(1);
    let mut bytes = 0;
    for (index, entry) in WalkDir::new(&warden.scratch_path).min_depth(1).into_iter().enumerate() {
        match entry.map_err(io::Error::from).and_then(|entry| entry.path().symlink_metadata()) {
            _ if index >= MAX_SCRATCH_ENTRIES => return overfull,
            Ok(file) => bytes += file.blocks() * 512,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            // A folder that cannot be looked into could hold anything.
            Err(_) => return overfull,
        }
    }
    ByteSize(bytes)
}

/// Scratch files that were deleted but are still open or mapped. A mounted folder counts its own.
fn deleted_bytes(warden: &Warden, alive: &[Process], limits: &Limits) -> ByteSize {
    if warden.isolation != Isolation::Landlock || !is_touched(&warden.scratch) {
        return ByteSize(0);
    }
    let folder = warden.scratch_path.to_string_lossy();
    let mut open = HashMap::new();
    let mut mapped = HashSet::new();
    for Process { pid, .. } in alive {
        for descriptor in fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten() {
            let is_scratch = descriptor
                .path()
                .read_link()
                .is_ok_and(|file| file.starts_with(&warden.scratch_path));
            if let Some(file) =
                descriptor.path().metadata().ok().filter(|file| is_scratch && file.nlink() == 0)
            {
                open.insert(file.ino(), file.blocks() * 512);
            }
        }
        let maps = fs::read(format!("/proc/{pid}/maps")).unwrap_or_default();
        let maps = String::from_utf8_lossy(&maps);
        let deleted =
            maps.lines().filter(|line| line.contains(&*folder) && line.ends_with("(deleted)"));
        mapped
            .extend(deleted.filter_map(|line| line.split_whitespace().nth(4)?.parse::<u64>().ok()));
    }
    // The size of a file that is only mapped cannot be read, so it counts as the most it could be.
    let unknown = mapped.iter().filter(|inode| !open.contains_key(inode)).count() as u64;
    ByteSize(open.values().sum()) + ByteSize(unknown.saturating_mul(limits.output.0))
}
