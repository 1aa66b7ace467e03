//! Starting a program.

use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};
use rustix::stdio;

use super::{Step, Warden};
use crate::run::sandbox::Request;
use crate::run::sandbox::sys::{self, StringArray};
use crate::run::sandbox::wire::Reply;

const MAX_DESCRIPTORS: u64 = 256;
const STACK_BYTES: usize = 256 * 1024;
/// A fork in another thread of the harness can hold a new executable open for a moment.
const BUSY_RETRIES: u32 = 500;

/// A program that has started.
pub(super) struct Child {
    pub pid: Pid,
    pub pidfd: OwnedFd,
    pub started: Instant,
    /// Its stdout and stderr, where those are files whose size can be watched.
    pub outputs: Vec<OwnedFd>,
}

pub(super) struct Launcher<'a> {
    warden: &'a Warden,
    stack: Vec<u128>,
    scratch_variables: [String; 2],
}

impl<'a> Launcher<'a> {
    pub fn new(warden: &'a Warden) -> Self {
        Self {
            warden,
            stack: Vec::with_capacity(STACK_BYTES / size_of::<u128>()),
            scratch_variables: ["HOME", "TMPDIR"]
                .map(|name| format!("{name}={}", warden.scratch_path.display())),
        }
    }

    pub fn start(&mut self, request: &Request, streams: Vec<OwnedFd>) -> Reply<Child> {
        let program = request.command.first().map_or("", String::as_str);
        self.try_start(request, streams).step(format_args!("start {program}"))
    }

    fn try_start(&mut self, request: &Request, streams: Vec<OwnedFd>) -> io::Result<Child> {
        let Warden { pass, ruleset, .. } = self.warden;
        let [stdin, stdout, stderr] = <[OwnedFd; 3]>::try_from(streams)
            .map_err(|_| io::Error::other("too many open files"))?;
        let command = StringArray::new(&request.command)?;
        let environment =
            StringArray::new(request.environment.iter().chain(&self.scratch_variables))?;
        let become_program = || {
            stdio::dup2_stdin(&stdin)?;
            stdio::dup2_stdout(&stdout)?;
            stdio::dup2_stderr(&stderr)?;
            pass.lead_process_group()?;
            pass.die_with_parent()?;
            if let Some(ruleset) = ruleset {
                ruleset.enforce()?;
            }
            set_limits(request)?;
            Err(sys::execute(&command, &environment))
        };
        let mut retries = 0;
        let (started, (pid, pidfd)) = loop {
            let started = Instant::now();
            match pass.spawn(&mut self.stack, &become_program) {
                Err(error)
                    if error.kind() == io::ErrorKind::ExecutableFileBusy
                        && retries < BUSY_RETRIES =>
                {
                    retries += 1;
                    std::thread::sleep(Duration::from_millis(2));
                }
                spawned => break (started, spawned?),
            }
        };
        // A pipe is let go at once, so that its reader sees the end when the program closes it.
        let outputs = [stdout, stderr]
            .into_iter()
            .filter(|stream| rustix::fs::tell(stream).is_ok())
            .collect();
        Ok(Child { pid, pidfd, started, outputs })
    }
}

/// Address space is not limited: runtimes and sanitizers reserve far more than they touch.
fn set_limits(Request { limits, stack, .. }: &Request) -> io::Result<()> {
    for (resource, value) in [
        (Resource::Stack, stack.0),
        // One byte over, so that a file at the limit can be told from one past it.
        (Resource::Fsize, limits.output.0 + 1),
        // Only a backstop: it counts whole seconds, and each process apart.
        (Resource::Cpu, limits.time.0.as_secs() + 2),
        (Resource::Nofile, MAX_DESCRIPTORS),
        // Unlike 0, 1 also stops dumps that are piped to a crash reporter.
        (Resource::Core, 1),
    ] {
        let inherited = getrlimit(resource).maximum;
        let current = Some(inherited.map_or(value, |most| most.min(value)));
        // Programs raise their stack by habit, and may: what they touch of it is counted anyway.
        let maximum = if resource == Resource::Stack { inherited } else { current };
        setrlimit(resource, Rlimit { current, maximum })?;
    }
    Ok(())
}
