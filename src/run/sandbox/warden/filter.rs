//! The seccomp filter: an allow-list, installed once in the warden and inherited by every run.
//!
//! It is assembled here because `seccompiler` cannot hand a call to a supervisor.

use std::ffi::{c_int, c_long};
use std::io;
use std::os::fd::OwnedFd;

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, sock_filter};

use super::{Step, syscalls};
use crate::run::sandbox::sys::{self, Pass};
use crate::run::sandbox::wire::Reply;

#[derive(Clone, Copy)]
enum Action {
    Allow,
    /// Fails with this errno; with 0, pretends to succeed.
    Fail(c_int),
    /// The warden's gate decides.
    Ask,
}

/// Whether half of an argument, masked, has a value.
#[derive(Clone, Copy)]
struct Test {
    offset: u32,
    mask: u32,
    value: u32,
}

/// The first clause whose tests all hold decides a call.
type Clause = (Vec<Test>, Action);

/// Installs the filter, and returns the listener on which calls wait for the gate.
///
/// A process can have only one listener, and some hosts (WSL2 with mirrored networking) have taken
/// it. Processes are then counted by polling, and signals allowed only if otherwise confined.
pub(super) fn install(pass: Pass, signals_confined: bool) -> Reply<Option<OwnedFd>> {
    use Action::{Allow, Ask, Fail};
    let confining = |gated| assemble(&rules(pass, &gated), Fail(libc::ENOSYS));
    let gated = confining(Gated { usage: Ask, signal: Ask, sharing: Ask, nameless: Ask });
    let ungated = |_: io::Error| {
        let signal = if signals_confined { Allow } else { Fail(libc::EPERM) };
        let (sharing, nameless) = (Fail(libc::EPERM), Fail(libc::EOPNOTSUPP));
        sys::install_filter(
            &confining(Gated { usage: Allow, signal, sharing, nameless })?,
            FULL_SPEED,
        )
    };
    gated.and_then(|program| listen(&program)).or_else(ungated).step("install a seccomp filter")
}

/// For unconfined runs: forbids nothing, and only lets the gate measure, where the host allows.
pub(super) fn observe(pass: Pass) -> Option<OwnedFd> {
    let asked = || (Vec::new(), Action::Ask);
    let huge = vec![
        (vec![Test::bits(3, libc::MAP_SHARED, libc::MAP_SHARED)], Action::Allow),
        small_mapping(),
        asked(),
    ];
    let mut rules = vec![(libc::SYS_mmap, huge), (libc::SYS_kill, vec![by_warden(pass), asked()])];
    let watched = [libc::SYS_exit_group, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_timer_create];
    rules.extend(watched.map(|call| (call, vec![asked()])));
    rustix::thread::set_no_new_privs(true).ok()?;
    listen(&assemble(&rules, Action::Allow).ok()?).ok()?
}

/// Without this, older kernels slow every filtered program with Spectre mitigations.
const FULL_SPEED: libc::c_ulong = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;

fn listen(program: &[sock_filter]) -> io::Result<Option<OwnedFd>> {
    let listening = FULL_SPEED | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    sys::install_filter(program, listening | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
        .or_else(|_| sys::install_filter(program, listening))
}

/// An `mmap` of under a gibibyte, which no machine refuses outright.
fn small_mapping() -> Clause {
    (vec![Test::is(1, 0).upper_half(), Test::bits(1, -1 << 30, 0)], Action::Allow)
}

fn by_warden(pass: Pass) -> Clause {
    let (low, high) = (Test::is(Pass::ARGUMENT, pass.0 as u32), (pass.0 >> 32) as u32);
    (vec![low, Test::is(Pass::ARGUMENT, high).upper_half()], Action::Allow)
}

/// What becomes of the calls that the gate would decide.
struct Gated {
    /// New processes and threads, huge allocations, timers and exits.
    usage: Action,
    signal: Action,
    /// Anonymous shared memory, which can be kept without being resident.
    sharing: Action,
    /// Opening a file without a name, which would escape the scratch folder's count.
    nameless: Action,
}

fn rules(pass: Pass, gated: &Gated) -> Vec<(c_long, Vec<Clause>)> {
    use Action::{Allow, Fail};
    use libc::*;
    let otherwise = |action| (Vec::new(), action);
    let warden = || by_warden(pass);
    let one_of = |argument, values: &[u32], errno| -> Vec<Clause> {
        let allowed = values.iter().map(|&value| (vec![Test::is(argument, value)], Allow));
        allowed.chain([otherwise(Fail(errno))]).collect()
    };
    let namespaces = CLONE_NEWUSER
        | CLONE_NEWNS
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;
    let shared = MAP_SHARED | MAP_ANONYMOUS;
    let descriptor_flags = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    // SQLite insists on locking its file. As with `flock`, it is told that it has.
    let locks = [F_SETLK, F_SETLKW].map(|command| (vec![Test::is(1, command as u32)], Fail(0)));
    let terminal_queries = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let gate_requests = [
        SECCOMP_IOCTL_NOTIF_RECV,
        SECCOMP_IOCTL_NOTIF_SEND,
        SECCOMP_IOCTL_NOTIF_ADDFD,
        sys::SET_LISTENER_FLAGS as _,
    ];
    let requests: Vec<_> =
        terminal_queries.iter().chain(&gate_requests).map(|&code| code as u32).collect();
    let harmless_settings = [PR_SET_NAME, PR_GET_NAME, PR_SET_NO_NEW_PRIVS, PR_GET_DUMPABLE];

    let mut rules = vec![
        (
            SYS_mmap,
            vec![
                (vec![Test::bits(3, shared, shared)], gated.sharing),
                small_mapping(),
                otherwise(gated.usage),
            ],
        ),
        (
            SYS_clone,
            vec![
                warden(),
                (vec![Test::bits(0, namespaces, 0)], gated.usage),
                otherwise(Fail(EPERM)),
            ],
        ),
        (SYS_exit_group, vec![otherwise(gated.usage)]),
        (SYS_timer_create, vec![otherwise(gated.usage)]),
        (SYS_kill, vec![warden(), otherwise(gated.signal)]),
        (SYS_tgkill, vec![otherwise(gated.signal)]),
        (SYS_tkill, vec![otherwise(gated.signal)]),
        // A run stays in one process group, so one signal ends all of it.
        (SYS_setpgid, vec![warden(), otherwise(Fail(EPERM))]),
        (SYS_setsid, vec![otherwise(Fail(EPERM))]),
        (SYS_socket, vec![otherwise(Fail(EACCES))]),
        // A datagram socket could write to any named socket of the host.
        (
            SYS_socketpair,
            vec![
                (vec![Test::is(0, AF_UNIX as u32), Test::bits(1, 0xf, SOCK_STREAM)], Allow),
                (vec![Test::is(0, AF_UNIX as u32), Test::bits(1, 0xf, SOCK_SEQPACKET)], Allow),
                otherwise(Fail(EACCES)),
            ],
        ),
        (SYS_prlimit64, one_of(0, &[0], EPERM)),
        // Memory that is paged out on request would no longer count as resident.
        (
            SYS_madvise,
            vec![(vec![Test::is(2, MADV_PAGEOUT as u32)], Fail(EINVAL)), otherwise(Allow)],
        ),
        (
            SYS_mknodat,
            vec![
                (vec![Test::bits(2, S_IFMT as c_int, S_IFIFO as c_int)], Allow),
                otherwise(Fail(EPERM)),
            ],
        ),
        (
            SYS_fcntl,
            [locks.into(), one_of(1, &descriptor_flags.map(|command| command as u32), EINVAL)]
                .concat(),
        ),
        (SYS_ioctl, one_of(1, &requests, ENOTTY)),
        (
            SYS_prctl,
            [vec![warden()], one_of(0, &harmless_settings.map(|option| option as u32), EINVAL)]
                .concat(),
        ),
    ];
    rules.extend(syscalls::FORKS.iter().map(|&call| (call, vec![otherwise(gated.usage)])));
    rules.extend(syscalls::OPENS.iter().map(|&(call, flags)| {
        let nameless = (vec![Test::bits(flags, O_TMPFILE, O_TMPFILE)], gated.nameless);
        // Truncating a file that is not opened for writing escapes Landlock before Linux 6.2.
        let truncating =
            |mode| (vec![Test::bits(flags, O_TRUNC | 3, O_TRUNC | mode)], Fail(EACCES));
        (call, vec![nameless, truncating(O_RDONLY), truncating(3), otherwise(Allow)])
    }));
    rules.extend(
        syscalls::UNSUPPORTED.iter().map(|&call| (call, vec![otherwise(Fail(EOPNOTSUPP))])),
    );
    let ignored = syscalls::IGNORED.iter().chain(syscalls::ALSO_IGNORED);
    rules.extend(ignored.map(|&call| (call, vec![otherwise(Fail(0))])));
    rules
}

// Offsets in the kernel's `seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;

impl Test {
    fn is(argument: u32, value: u32) -> Self {
        Self { offset: ARGUMENTS + 8 * argument, mask: u32::MAX, value }
    }

    fn bits(argument: u32, mask: c_int, value: c_int) -> Self {
        Self { mask: mask as u32, ..Self::is(argument, value as u32) }
    }

    fn upper_half(self) -> Self {
        Self { offset: self.offset + 4, ..self }
    }
}

/// Another architecture's calls count as unlisted, and so do x32's, whose numbers match nothing.
fn assemble(rules: &[(c_long, Vec<Clause>)], unlisted: Action) -> io::Result<Vec<sock_filter>> {
    let mut program =
        vec![load(ARCHITECTURE), jump(syscalls::AUDIT_ARCH, 1, 0)?, finish(unlisted), load(NUMBER)];
    for (call, clauses) in rules {
        let body = clauses.iter().map(assemble_clause).collect::<io::Result<Vec<_>>>()?.concat();
        program.push(jump(*call as u32, 0, body.len())?);
        program.extend(body);
    }
    let allowed = [syscalls::ALLOWED, syscalls::ALSO_ALLOWED].concat();
    for (index, &call) in allowed.iter().enumerate() {
        program.push(jump(call as u32, allowed.len() - index, 0)?);
    }
    program.extend([finish(unlisted), finish(Action::Allow)]);
    Ok(program)
}

fn assemble_clause((tests, action): &Clause) -> io::Result<Vec<sock_filter>> {
    let mut code = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        let to_next_clause = 3 * (tests.len() - index - 1) + 1;
        let mask = instruction(BPF_ALU | BPF_AND, test.mask);
        code.extend([load(test.offset), mask, jump(test.value, 0, to_next_clause)?]);
    }
    code.push(finish(*action));
    Ok(code)
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset)
}

/// An offset has eight bits. One that wrapped would land on another call's rule, so it is refused.
fn jump(value: u32, if_equal: usize, if_not: usize) -> io::Result<sock_filter> {
    let offset = |to| u8::try_from(to).map_err(|_| io::Error::other("a jump is too long for BPF"));
    let test = instruction(BPF_JMP | BPF_JEQ, value);
    Ok(sock_filter { jt: offset(if_equal)?, jf: offset(if_not)?, ..test })
}

fn finish(action: Action) -> sock_filter {
    let verdict = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Ask => libc::SECCOMP_RET_USER_NOTIF,
    };
    instruction(BPF_RET, verdict)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_too_long_to_jump_over_is_refused() {
        let rule =
            |clauses| [(libc::SYS_ioctl, vec![(vec![Test::is(1, 0)], Action::Allow); clauses])];
        assert!(assemble(&rule(63), Action::Allow).is_ok());
        assert!(assemble(&rule(64), Action::Allow).is_err());
    }
}
