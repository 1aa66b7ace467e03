//! The system calls that need no look at their arguments. Any call named nowhere fails with
//! `ENOSYS`, which libraries take as a cue to do without: sockets, `ptrace`, `memfd_create`,
//! System V IPC, `io_uring`, keyrings, mounts, `clone3` and `openat2` among them.

use std::ffi::c_long;

use libc::*;

#[rustfmt::skip]
pub(super) const ALLOWED: &[c_long] = &[
    // Descriptors.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_copy_file_range, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait, SYS_eventfd2, SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown,
    SYS_signalfd4, SYS_getsockname, SYS_getsockopt,
    // Paths, which the mounts or Landlock decide on.
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_umask,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_msync, SYS_mincore, SYS_membarrier,
    // Processes and threads.
    SYS_execve, SYS_exit, SYS_wait4, SYS_waitid, SYS_futex, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_getpriority, SYS_getcpu, SYS_getpid, SYS_getppid, SYS_gettid,
    SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid,
    SYS_getresgid, SYS_getgroups, SYS_sched_get_priority_min, SYS_sched_get_priority_max,
    SYS_getrusage, SYS_restart_syscall,
    // Signals, other than sending them.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack,
    // Clocks and facts.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_getrandom, SYS_uname, SYS_sysinfo,
    // With no capabilities, these can only set the ids that a process already has. `make` does so.
    SYS_setresuid, SYS_setresgid,
    // These can only take rights away.
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

/// Landlock does not guard a file's mode, owner, times or locks. Linkers and `cp` insist on
/// setting them, so these calls report success and do nothing.
pub(super) const IGNORED: &[c_long] =
    &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_flock];

/// Python's `shutil.copy2` gives up on `ENOSYS`, but not on a file system without attributes.
#[rustfmt::skip]
pub(super) const UNSUPPORTED: &[c_long] = &[
    SYS_fallocate, SYS_listxattr, SYS_llistxattr, SYS_flistxattr, SYS_getxattr, SYS_lgetxattr,
    SYS_fgetxattr, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr,
];

pub(super) use architecture::*;

#[cfg(target_arch = "x86_64")]
mod architecture {
    use libc::*;

    pub const AUDIT_ARCH: u32 = 0xc000_003e;
    #[rustfmt::skip]
    pub const ALSO_ALLOWED: &[c_long] = &[
        SYS_arch_prctl, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
        SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_creat, SYS_dup2,
        SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_pause, SYS_alarm,
        SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_sendfile, SYS_fadvise64,
    ];
    pub const ALSO_IGNORED: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes];
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    /// Each call that opens a file, with the index of its flags.
    pub const OPENS: &[(c_long, u32)] = &[(SYS_openat, 2), (SYS_open, 1)];
}

#[cfg(target_arch = "aarch64")]
mod architecture {
    use libc::*;

    pub const AUDIT_ARCH: u32 = 0xc000_00b7;
    /// `renameat` and `sendfile`, which `libc` does not name on every target.
    pub const ALSO_ALLOWED: &[c_long] = &[38, 71];
    pub const ALSO_IGNORED: &[c_long] = &[];
    pub const FORKS: &[c_long] = &[];
    pub const OPENS: &[(c_long, u32)] = &[(SYS_openat, 2)];
}
