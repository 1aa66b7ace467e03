//! Deciding the system calls that the filter holds up.
//!
//! `RLIMIT_NPROC` exempts root and counts all of a user's processes, so forks are counted here.
//! Every decision rests on numbers passed in registers, which a program cannot change afterwards.

use std::ffi::{c_int, c_long};

use rustix::io::Errno;
use rustix::process::Pid;

use super::{MAX_TASKS, census};
use crate::base::ByteSize;

/// Enough for counters and locks, and too little to hide anything in.
const MAX_SHARED: ByteSize = ByteSize::mib(1);

/// What one run has been granted.
pub(super) struct Gate {
    leader: Pid,
    /// An upper bound, since the gate does not see tasks end.
    tasks: usize,
    shared: ByteSize,
    pub has_forked: bool,
    /// The highest peak of a process that exited, read while its memory was still there.
    pub peak_at_exit: ByteSize,
    pub refused: ByteSize,
}

impl Gate {
    pub fn new(leader: Pid) -> Self {
        Self {
            leader,
            tasks: 1,
            shared: ByteSize(0),
            has_forked: false,
            peak_at_exit: ByteSize(0),
            refused: ByteSize(0),
        }
    }

    pub fn decide(&mut self, held: &libc::seccomp_notif) -> Result<(), Errno> {
        let (call, arguments) = (c_long::from(held.data.nr), held.data.args);
        let first = arguments[0] as c_int;
        match call {
            libc::SYS_mmap => {
                self.map(ByteSize(arguments[1]), arguments[2] as c_int, arguments[3] as c_int)
            }
            libc::SYS_exit_group => {
                self.peak_at_exit = self.peak_at_exit.max(census::peak(held.pid));
                Ok(())
            }
            libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill => self.signal(first),
            _ => {
                self.has_forked |= call != libc::SYS_clone || first & libc::CLONE_THREAD == 0;
                self.add_task()
            }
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

    fn signal(&self, target: c_int) -> Result<(), Errno> {
        let is_own = match target {
            0 => true,
            ..0 => target == -self.leader.as_raw_pid(),
            _ => census::group_of(target) == Some(self.leader.as_raw_pid()),
        };
        if is_own { Ok(()) } else { Err(Errno::PERM) }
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
