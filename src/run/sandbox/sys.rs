//! Every `unsafe` block of the project. All of it runs in a warden, which has a single thread.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_long, c_void};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;
use std::time::Duration;
use std::{io, mem, ptr};

use rustix::process::Pid;
use rustix::thread::UnshareFlags;

use crate::base::ByteSize;

/// Has a function run before `main`, in any executable that links this library.
macro_rules! run_before_main {
    ($function:path) => {
        #[used]
        #[allow(unsafe_code)]
        // SAFETY: the section holds pointers to `extern "C"` functions, which may ignore their arguments.
        #[unsafe(link_section = ".init_array")]
        static BEFORE_MAIN: extern "C" fn() = $function;
    };
}
pub(super) use run_before_main;

fn checked(result: impl Into<c_long>) -> io::Result<c_long> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}

/// Ends the process without the host executable's exit handlers, and without `exit_group`, which
/// the filter would hold up for the warden itself to answer.
pub(super) fn exit() -> ! {
    loop {
        // SAFETY: it takes a number, and ends the only thread.
        unsafe { libc::syscall(libc::SYS_exit, 0) };
    }
}

/// Drops what a process inherits by accident: descriptors, ignored signals, the signal mask.
pub(super) fn forget_inheritance() {
    // SAFETY: called first thing, when nothing owns a descriptor above 2 or handles a signal.
    // All-zero bytes are an empty signal set.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            (3..1024).for_each(|descriptor| _ = libc::close(descriptor));
        }
        (1..libc::SIGRTMAX()).for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
        libc::sigprocmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
    }
}

/// Lays out later programs' memory the same way each time. Docker refuses this.
pub(super) fn fix_addresses() {
    // SAFETY: it takes a number and touches no memory.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
}

pub(super) fn unshare(namespaces: UnshareFlags) -> io::Result<()> {
    // SAFETY: the hazard is unsharing descriptors from other threads, and there are none.
    Ok(unsafe { rustix::thread::unshare_unsafe(namespaces) }?)
}

/// Makes a mount read-only, with all the mounts below it.
pub(super) fn make_read_only(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_encoded_bytes())?;
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
    let change = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
    let (from, flags, size) = (libc::AT_FDCWD, libc::AT_RECURSIVE, size_of_val(&change));
    // SAFETY: the path ends in a null, and the structure is of the size given.
    let result = unsafe {
        libc::syscall(libc::SYS_mount_setattr, from, path.as_ptr(), flags, &raw const change, size)
    };
    checked(result).map(drop)
}

/// Returns the child's id in the parent, and `None` in the child.
pub(super) fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: with a single thread, the child may do all that the parent could.
    Ok(Pid::from_raw(checked(unsafe { libc::fork() })? as c_int))
}

/// A secret that takes the warden's own calls past the filter that it shares with its programs.
///
/// It travels in the fifth argument, which these calls ignore. A program cannot learn it: `exec`
/// clears memory and registers, and neither the warden nor the filter can be read.
#[derive(Clone, Copy)]
pub(super) struct Pass(pub u64);

impl Pass {
    pub const ARGUMENT: u32 = 4;

    fn call(self, number: c_long, first: c_int, second: c_int) -> io::Result<()> {
        let [first, second, unused] = [first, second, 0].map(c_long::from);
        // SAFETY: the calls below take only numbers.
        checked(unsafe { libc::syscall(number, first, second, unused, unused, self.0) }).map(drop)
    }

    pub fn lead_process_group(self) -> io::Result<()> {
        self.call(libc::SYS_setpgid, 0, 0)
    }

    pub fn die_with_parent(self) -> io::Result<()> {
        self.call(libc::SYS_prctl, libc::PR_SET_PDEATHSIG, libc::SIGKILL)
    }

    /// Kills a process and the group that it leads, if they are still there.
    pub fn kill(self, leader: Pid) {
        for target in [-leader.as_raw_pid(), leader.as_raw_pid()] {
            let _ = self.call(libc::SYS_kill, target, libc::SIGKILL);
        }
    }

    /// Runs `start` in a child that shares this memory, as `vfork` does, until it executes a
    /// program. Nothing is copied, which is what makes a run cheap. Returns the child and a pidfd.
    pub fn spawn(
        self,
        stack: &mut Vec<u128>,
        start: &dyn Fn() -> io::Result<Infallible>,
    ) -> io::Result<(Pid, OwnedFd)> {
        type Shared<'a> = (&'a dyn Fn() -> io::Result<Infallible>, Option<io::Error>);
        extern "C" fn child(shared: *mut c_void) -> c_int {
            // SAFETY: it points at `shared` below, whose owner is suspended until this ends.
            let (start, failure) = unsafe { &mut *shared.cast::<Shared<'_>>() };
            *failure = start().err();
            127
        }
        let mut shared: Shared<'_> = (start, None);
        let mut pidfd: c_int = -1;
        let top = stack.spare_capacity_mut().as_mut_ptr_range().end.cast();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        // SAFETY: the stack is aligned and unused. This process's only thread is suspended while
        // the child runs, so the child has the heap to itself. Architectures order the last two
        // arguments differently; without their flags, both are ignored.
        let pid = checked(unsafe {
            libc::clone(child, top, flags, (&raw mut shared).cast(), &raw mut pidfd, self.0, self.0)
        })?;
        // SAFETY: `clone` has just made this descriptor.
        let pidfd = unsafe { OwnedFd::from_raw_fd(pidfd) };
        match (shared.1, Pid::from_raw(pid as c_int)) {
            (None, Some(pid)) => Ok((pid, pidfd)),
            (failure, pid) => {
                reap(pid, true)?;
                Err(failure.unwrap_or_else(|| io::ErrorKind::Other.into()))
            }
        }
    }
}

/// Strings in the form that `execve` takes.
pub(super) struct StringArray {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl StringArray {
    pub fn new<'a>(strings: impl IntoIterator<Item = &'a String>) -> io::Result<Self> {
        let strings = strings.into_iter().map(|string| CString::new(string.as_str()));
        let strings = strings.collect::<Result<Vec<_>, _>>()?;
        let pointers = strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect();
        Ok(Self { pointers, _strings: strings })
    }
}

/// Returns only if the program could not be started.
pub(super) fn execute(command: &StringArray, environment: &StringArray) -> io::Error {
    // SAFETY: both arrays end in null, and point at strings that they own.
    unsafe {
        libc::execve(command.pointers[0], command.pointers.as_ptr(), environment.pointers.as_ptr())
    };
    io::Error::last_os_error()
}

/// A child that has ended, with what it and the children that it waited for used.
pub(super) struct Reaped {
    pub pid: Pid,
    pub status: c_int,
    pub cpu: Duration,
    pub peak: ByteSize,
}

/// Collects one ended child; `None` if none has ended yet. Fails when there are no children.
pub(super) fn reap(which: Option<Pid>, wait: bool) -> io::Result<Option<Reaped>> {
    let options = libc::__WALL | if wait { 0 } else { libc::WNOHANG };
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers are to live locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        let pid = libc::wait4(which.map_or(-1, Pid::as_raw_pid), &mut status, options, &mut usage);
        (checked(pid)?, usage)
    };
    let span = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok(Pid::from_raw(pid as c_int).map(|pid| Reaped {
        pid,
        status,
        cpu: span(usage.ru_utime) + span(usage.ru_stime),
        peak: ByteSize::kib(usage.ru_maxrss as u64),
    }))
}

/// `rustix` assumes that a session's id is never 0, but that of a kernel thread is.
pub(super) fn session_of(pid: Pid) -> Option<Pid> {
    // SAFETY: it takes a number and touches no memory.
    Pid::from_raw(unsafe { libc::getsid(pid.as_raw_pid()) }.max(0))
}

/// The CPU time of a living process's own threads, finer than `/proc` gives it.
pub(super) fn cpu_time(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both pointers are to live locals.
    let read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Installs a seccomp filter, and returns its listener if `flags` asks for one.
pub(super) fn install_filter(
    program: &[libc::sock_filter],
    flags: libc::c_ulong,
) -> io::Result<Option<OwnedFd>> {
    let program =
        libc::sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut() };
    // SAFETY: the kernel copies the program, and writes nothing to it.
    let result = checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    })?;
    let listens = flags & libc::SECCOMP_FILTER_FLAG_NEW_LISTENER != 0;
    // SAFETY: with that flag, the result is a new descriptor.
    Ok(listens.then(|| unsafe { OwnedFd::from_raw_fd(result as c_int) }))
}

/// The request that has a caller and the warden hand the CPU straight to each other.
pub(super) const SET_LISTENER_FLAGS: u32 = 0x4008_2104;

/// It only saves time, so a kernel before 6.6 may refuse it.
pub(super) fn wake_on_same_cpu(listener: &OwnedFd) {
    // SAFETY: this request takes its flags by value.
    unsafe { libc::ioctl(listener.as_raw_fd(), SET_LISTENER_FLAGS as _, 1_u64) };
}

/// What becomes of a call that the filter has held up, unless it fails.
pub(super) enum Permit {
    Proceed,
    /// The call is not made, and returns a copy of this descriptor.
    Descriptor(OwnedFd),
}

/// Takes one call that the filter has held up, and lets it go on or fail as `decide` says.
pub(super) fn answer_call(
    listener: BorrowedFd<'_>,
    decide: impl FnOnce(&libc::seccomp_notif) -> Result<Permit, rustix::io::Errno>,
) {
    // SAFETY: the structure is plain numbers, which the kernel wants zeroed, and of the size that
    // the request names.
    let (received, call) = unsafe {
        let mut call: libc::seccomp_notif = mem::zeroed();
        (libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call), call)
    };
    // Either request fails only when the caller has been killed or interrupted meanwhile.
    if received == 0 {
        let (val, error, flags) = match decide(&call) {
            Ok(Permit::Proceed) => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Ok(Permit::Descriptor(file)) => match hand_over(listener, call.id, &file) {
                Ok(descriptor) => (descriptor, 0, 0),
                Err(error) => (0, -error.raw_os_error().unwrap_or(libc::EMFILE), 0),
            },
            Err(errno) => (0, -errno.raw_os_error(), 0),
        };
        let answer = libc::seccomp_notif_resp { id: call.id, val, error, flags };
        // SAFETY: the structure is of the size that the request names.
        unsafe {
            libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const answer)
        };
    }
}

/// Copies a descriptor into the process that made a held call, and returns its number there.
fn hand_over(listener: BorrowedFd<'_>, id: u64, file: &OwnedFd) -> io::Result<c_long> {
    let (srcfd, newfd_flags) = (file.as_raw_fd() as u32, libc::O_CLOEXEC as u32);
    let request = libc::seccomp_notif_addfd { id, flags: 0, srcfd, newfd: 0, newfd_flags };
    // SAFETY: the structure is of the size that the request names.
    checked(unsafe {
        libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const request)
    })
}
