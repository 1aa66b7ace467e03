//! Deciding the system calls that the filter holds up.
//!
//! `RLIMIT_NPROC` exempts root and counts all of a user's processes, so forks are counted here.
//! Every decision rests on numbers passed in registers, which a program cannot change afterwards.

use std::ffi::{c_int, c_long};
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::Pid;

use super::{MAX_TASKS, Warden, census, syscalls, temporary};
use crate::base::{ByteSize, Isolation};
use crate::run::sandbox::sys::Permit;

/// Enough for counters and locks, and too little to hide anything in.
const MAX_SHARED: ByteSize = ByteSize::mib(1);
/// Waits this early in a run are too short to matter to its wall cap, and are not looked up.
const EARLY: Duration = Duration::from_millis(250);

/// What one run has been granted, and what its calls have shown.
pub(super) struct Gate<'a> {
    warden: &'a Warden,
    leader: Pid,
    started: Instant,
    /// An upper bound, since the gate does not see tasks end.
    tasks: usize,
    shared: ByteSize,
    forks: u64,
    exits: u64,
    /// A bit for each signal that the run has sent to itself, or has set a timer that could send.
    own_signals: u64,
    /// The highest peak of a process that exited, read while its memory was still there.
    pub peak_at_exit: ByteSize,
    /// How long the processes that have exited waited for a CPU, all together.
    pub waited_by_exited: Duration,
    pub refused: ByteSize,
}

impl<'a> Gate<'a> {
    pub fn new(warden: &'a Warden, leader: Pid) -> Self {
        Self {
            warden,
            leader,
            started: Instant::now(),
            tasks: 1,
            shared: ByteSize(0),
            forks: 0,
            exits: 0,
            own_signals: 0,
            peak_at_exit: ByteSize(0),
            waited_by_exited: Duration::ZERO,
            refused: ByteSize(0),
        }
    }

    pub fn has_forked(&self) -> bool {
        self.forks > 0
    }

    /// Whether a child never asked to exit, in a run whose first process did. Then a signal ended
    /// it, or it was still running.
    pub fn lost_a_child(&self) -> bool {
        self.has_forked() && self.exits <= self.forks
    }

    pub fn may_have_sent(&self, signal: c_int) -> bool {
        self.own_signals & bit(signal) != 0
    }

    pub fn decide(&mut self, held: &libc::seccomp_notif) -> Result<Permit, Errno> {
        let (call, arguments) = (c_long::from(held.data.nr), held.data.args);
        let [first, second, third, fourth, ..] = arguments.map(|argument| argument as c_int);
        match call {
            libc::SYS_mmap => self.map(ByteSize(arguments[1]), third, fourth)?,
            libc::SYS_exit_group => self.note_exit(held.pid),
            libc::SYS_kill | libc::SYS_tkill => self.signal(first, second)?,
            libc::SYS_tgkill => self.signal(first, third)?,
            libc::SYS_timer_create => self.own_signals = u64::MAX,
            _ if syscalls::OPENS.iter().any(|&(open, _)| open == call) => {
                return temporary::nameless_file(&self.warden.scratch).map(Permit::Descriptor);
            }
            _ => {
                self.add_task()?;
                self.forks += u64::from(call != libc::SYS_clone || first & libc::CLONE_THREAD == 0);
            }
        }
        Ok(Permit::Proceed)
    }

    fn note_exit(&mut self, process: u32) {
        self.exits += 1;
        self.peak_at_exit = self.peak_at_exit.max(census::peak(process));
        if self.has_forked() && self.started.elapsed() > EARLY {
            self.waited_by_exited +=
                Pid::from_raw(process as i32).map(census::waited).unwrap_or_default();
        }
    }

    fn add_task(&mut self) -> Result<(), Errno> {
        if self.tasks >= MAX_TASKS {
            self.tasks = census::everyone().iter().map(|process| process.threads).sum();
        }
        if self.tasks >= MAX_TASKS {
            return Err(Errno::AGAIN);
        }
        self.tasks += 1;
        Ok(())
    }

    fn signal(&mut self, target: c_int, signal: c_int) -> Result<(), Errno> {
        let is_own = match target {
            0 => true,
            ..0 => target == -self.leader.as_raw_pid(),
            _ => census::group_of(target) == Some(self.leader.as_raw_pid()),
        };
        if !is_own && self.warden.isolation != Isolation::None {
            return Err(Errno::PERM);
        }
        self.own_signals |= bit(signal);
        Ok(())
    }

    fn map(&mut self, length: ByteSize, protection: c_int, flags: c_int) -> Result<(), Errno> {
        if flags & libc::MAP_SHARED != 0 && flags & libc::MAP_ANONYMOUS != 0 {
            let total = self.shared + length.max(ByteSize::kib(4));
            if total > MAX_SHARED {
                return Err(Errno::PERM);
            }
            self.shared = total;
        } else if protection & libc::PROT_WRITE != 0
            && flags & libc::MAP_NORESERVE == 0
            && length > crate::run::sandbox::machine_memory()
        {
            // The kernel refuses it. If the program then crashes, this is why.
            self.refused = length;
        }
        Ok(())
    }
}

fn bit(signal: c_int) -> u64 {
    1_u64.checked_shl((signal as u32).wrapping_sub(1)).unwrap_or(0)
}
