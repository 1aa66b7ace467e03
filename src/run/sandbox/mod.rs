//! The one way to run a program: an [`Execution`] in, a [`Run`] out.
//!
//! ```text
//! harness thread ──socket──▶ warden ──vfork──▶ program
//! ```
//!
//! A *warden* is this executable started again. It confines itself once, to one [`View`] of the
//! file system, and then runs programs one at a time. It exists for three reasons. Set-up that is
//! unsafe in a threaded process is safe in it. A program inherits its small peak of memory across
//! `exec`, not the harness's. And it sees its socket close however the harness dies, so it
//! can always end the run. The harness's side of a warden is a *cell*; a [`Pool`] keeps idle cells.

mod capture;
mod cell;
mod leftovers;
mod pool;
mod request;
mod scratch;
#[allow(unsafe_code, reason = "the one module that calls the kernel where no safe wrapper exists")]
mod sys;
mod warden;
mod wire;

use std::os::fd::OwnedFd;
use std::path::PathBuf;

pub(crate) use capture::Capture;
pub(crate) use pool::Pool;
pub(crate) use request::{Ending, Outcome, Request, Trouble, View};

use crate::base::{ByteSize, Isolation, Result, SourceFile};
use crate::problem::Data;

/// Runs programs, confined and measured. Tests replace the real one, a [`Pool`], with a fake.
pub(crate) trait Sandbox: Send + Sync {
    fn isolation(&self) -> Isolation;

    /// The run ends as `Stopped` soon after `stop` says so.
    fn run(
        &self,
        execution: &Execution,
        pipes: Option<Pipes>,
        stop: &dyn Fn() -> bool,
    ) -> Result<(Run, Option<Trouble>)>;
}

/// A command, with all that it is given and all that is wanted back.
pub(crate) struct Execution {
    pub request: Request,
    pub view: View,
    pub executable: Option<Executable>,
    pub stdin: Data,
    /// Put in the working folder first. A name that ends in `/` makes an empty folder.
    pub files: Vec<(String, Data)>,
    /// Names in the working folder. One that ends in `/` stands for all below it.
    pub collect: Vec<String>,
}

/// A program of one file that lies outside the view. It is linked into a folder of the cell's own
/// for its runs, so that a new program does not cost a new cell.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Executable {
    pub path: PathBuf,
    /// Differs when the file at that path was made again.
    pub revision: u64,
}

impl Execution {
    pub fn collects(&self, name: &str) -> bool {
        self.collect.iter().any(|wanted| {
            wanted == name || wanted == "./" || wanted.ends_with('/') && name.starts_with(wanted)
        })
    }
}

/// The program's ends of two pipes, in place of its input and its captured output.
pub(crate) struct Pipes {
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
}

/// What came of a run.
#[derive(Debug)]
pub(crate) struct Run {
    pub outcome: Outcome,
    pub stdout: Capture,
    pub stderr: Capture,
    /// Those of the files to collect that were there, as regular files.
    pub files: Vec<SourceFile>,
}

/// Memory and swap together: the most that the kernel grants in one allocation.
pub(crate) fn machine_memory() -> ByteSize {
    let machine = rustix::system::sysinfo();
    ByteSize((machine.totalram + machine.totalswap).saturating_mul(machine.mem_unit.into()))
}
