//! What `/proc` says about the processes of a run.

use std::fmt::Display;
use std::fs;
use std::io::Read;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

use crate::base::ByteSize;
use crate::run::sandbox::sys;

/// One living process, or one that waits to be reaped.
pub(super) struct Process {
    pub pid: Pid,
    parent: i32,
    group: i32,
    /// Whether a signal has suspended it.
    pub is_suspended: bool,
    /// Whether the kernel is holding it up, as when it waits for a disk or for swap.
    pub is_blocked: bool,
    pub threads: usize,
    pub resident: ByteSize,
    /// The CPU time of the children that it has waited for.
    pub inherited_cpu: Duration,
}

impl Process {
    pub fn read(pid: Pid) -> Option<Self> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The name before this may hold anything, brackets included.
        let rest = str::from_utf8(&stat[memchr::memrchr(b')', &stat)? + 1..]).ok()?;
        let fields: Vec<_> = rest.split_ascii_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let threads = field(20)? as usize;
        let pages = match field(24)? {
            0 if threads > 1 => pages_of_a_thread(pid),
            pages => pages,
        };
        Some(Self {
            pid,
            parent: field(4)? as i32,
            group: field(5)? as i32,
            is_suspended: fields.first() == Some(&"T"),
            is_blocked: fields.first() == Some(&"D"),
            threads,
            resident: ByteSize(pages * page_size() as u64),
            inherited_cpu: Duration::from_millis(
                (field(16)? + field(17)?) * 1000 / clock_ticks_per_second(),
            ),
        })
    }

    /// Resident memory with each shared page split among its users. Slow to read.
    pub fn proportional(&self) -> ByteSize {
        size_in(&format!("/proc/{}/smaps_rollup", self.pid), "\nPss:").unwrap_or(self.resident)
    }
}

/// The longest that one of a process's threads has waited for a CPU.
pub(super) fn waited(pid: Pid) -> Duration {
    Duration::from_nanos(second_numbers(pid, "schedstat").max().unwrap_or(0))
}

/// The most that a process has had resident since its last `exec`.
pub(super) fn peak(process: impl Display) -> ByteSize {
    size_in(&format!("/proc/{process}/status"), "\nVmHWM:").unwrap_or_default()
}

/// The size after `label`, in the first page of a file.
fn size_in(path: &str, label: &str) -> Option<ByteSize> {
    let mut page = [0; 4096];
    let length = fs::File::open(path).ok()?.read(&mut page).ok()?;
    let start = memchr::memmem::find(&page[..length], label.as_bytes())? + label.len();
    let digits =
        page[start..length].trim_ascii_start().split(|byte| !byte.is_ascii_digit()).next()?;
    str::from_utf8(digits).ok()?.parse().ok().map(ByteSize::kib)
}

/// A process whose first thread has ended shows no memory, though its other threads do.
fn pages_of_a_thread(pid: Pid) -> u64 {
    second_numbers(pid, "statm").max().unwrap_or(0)
}

/// The second number in each thread's `file`.
fn second_numbers(pid: Pid, file: &str) -> impl Iterator<Item = u64> {
    fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().filter_map(move |thread| {
        fs::read_to_string(thread.ok()?.path().join(file))
            .ok()?
            .split_whitespace()
            .nth(1)?
            .parse()
            .ok()
    })
}

pub(super) fn group_of(pid: i32) -> Option<i32> {
    Process::read(Pid::from_raw(pid)?).map(|process| process.group)
}

/// Every process of the run: the warden's session, which confined programs cannot leave.
pub(super) fn everyone() -> Vec<Process> {
    others()
        .filter(|&pid| sys::session_of(pid) == Some(getpid()))
        .filter_map(Process::read)
        .collect()
}

/// The warden's children, which include the orphans of an unconfined run.
pub(super) fn children() -> impl Iterator<Item = Pid> {
    let own = getpid().as_raw_pid();
    others()
        .filter_map(Process::read)
        .filter(move |process| process.parent == own)
        .map(|process| process.pid)
}

fn others() -> impl Iterator<Item = Pid> {
    let own = getpid();
    let entries = fs::read_dir("/proc").into_iter().flatten();
    entries
        .filter_map(|entry| Pid::from_raw(entry.ok()?.file_name().to_str()?.parse().ok()?))
        .filter(move |&pid| pid != own)
}
