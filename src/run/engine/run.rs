//! Running a program once.

use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;
use std::{io, iter};

use super::schedule::Seat;
use super::{BuildMode, Capture, Ending, Engine, Installed, Outcome, Program, check_interrupt};
use crate::base::{ByteSize, Error, Limits, Result, SourceFile};
use crate::problem::Data;
use crate::run::sandbox::{self, Request, View};

/// Scratch folders come in multiples of this, so that runs with similar needs share a cell.
const SCRATCH_STEP: ByteSize = ByteSize::mib(64);

/// What a program is run with.
#[derive(Clone, Debug)]
pub(crate) struct Invocation {
    pub args: Vec<String>,
    pub stdin: Data,
    /// Put in its working folder first. A name that ends in `/` makes an empty folder.
    pub files: Vec<(String, Data)>,
    /// Files to take from its working folder afterwards. A name that ends in `/` takes a folder's.
    pub collect: Vec<String>,
    pub limits: Limits,
}

impl Invocation {
    pub fn new(stdin: Data, limits: Limits) -> Self {
        Self { args: Vec::new(), stdin, files: Vec::new(), collect: Vec::new(), limits }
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

/// One of the `-j` places to run programs in. Several programs may share it, as a candidate and
/// its interactor do. Nothing may be built while it is held, since a build needs a place too.
pub(crate) struct Turn<'a> {
    engine: &'a Engine,
    seat: Seat<'a>,
}

/// A command with all that it may see.
pub(super) struct Launch<'a> {
    pub command: Vec<String>,
    pub installed: &'a Installed,
    pub mode: BuildMode,
    pub folder: Option<PathBuf>,
    pub invocation: Invocation,
}

impl Engine {
    pub fn run(&self, program: &Program, invocation: Invocation) -> Result<Run> {
        self.turn().run(program, invocation, None, &|| false)
    }

    pub fn turn(&self) -> Turn<'_> {
        Turn { engine: self, seat: self.schedule.seat() }
    }

    /// Waits until nothing else runs, and keeps it so.
    pub fn turn_alone(&self) -> Turn<'_> {
        Turn { engine: self, seat: self.schedule.every_seat() }
    }
}

impl Turn<'_> {
    pub fn had_company(&self) -> bool {
        self.seat.had_company()
    }

    /// The run ends as `Stopped` soon after `stop` says so.
    pub fn run(
        &self,
        program: &Program,
        invocation: Invocation,
        pipes: Option<Pipes>,
        stop: &dyn Fn() -> bool,
    ) -> Result<Run> {
        let job = Launch {
            command: program.command(&invocation.limits),
            installed: &program.installed,
            mode: program.mode,
            folder: Some(program.folder.clone()),
            invocation,
        };
        self.execute(job, pipes, stop)
    }

    pub(super) fn execute(
        &self,
        job: Launch<'_>,
        pipes: Option<Pipes>,
        stop: &dyn Fn() -> bool,
    ) -> Result<Run> {
        check_interrupt()?;
        let view = job.view(&self.engine.system_folders);
        let room = view.scratch;
        let (environment, stack) = (job.environment(), job.stack());
        let Launch {
            mut command,
            invocation: Invocation { args, stdin, files, collect, limits },
            ..
        } = job;
        command.extend(args);
        let (stdin, piped) = match pipes {
            Some(Pipes { stdin, stdout }) => (stdin, Some(stdout)),
            None => (sandbox::sealed_input(stdin.open()?).map_err(no_room)?, None),
        };
        let (stdout, stderr) = (Capture::new().map_err(no_room)?, Capture::new().map_err(no_room)?);
        let (outcome, files) = self.engine.sandbox.with_cell(view, |cell| {
            for (name, data) in &files {
                cell.scratch().place(name, data.open()?).map_err(no_room)?;
            }
            let streams =
                [stdin.as_fd(), piped.as_ref().map_or(stdout.as_fd(), AsFd::as_fd), stderr.as_fd()];
            cell.launch(Request { command, environment, limits, stack }, streams)?;
            drop((stdin, piped));
            let mut outcome = cell.wait(|| stop() || check_interrupt().is_err())?;
            check_interrupt()?;
            if collect.is_empty() {
                return Ok((outcome, Vec::new()));
            }
            let is_wanted = |name: &str| {
                collect.iter().any(|wanted| {
                    wanted == name
                        || wanted == "./"
                        || wanted.ends_with('/') && name.starts_with(wanted)
                })
            };
            let files = cell.scratch().collect(is_wanted, room).unwrap_or_else(|_| {
                outcome.ending = Ending::ScratchLimit;
                Vec::new()
            });
            Ok((outcome, files))
        })?;
        Ok(Run { outcome, stdout, stderr, files })
    }
}

impl Launch<'_> {
    fn view(&self, system_folders: &[PathBuf]) -> View {
        let Invocation { files, limits, .. } = &self.invocation;
        let needed = files.iter().fold(limits.output, |size, (_, data)| size + data.size());
        let readable =
            system_folders.iter().chain(&self.installed.toolchain.readable).chain(&self.folder);
        View {
            readable: readable.cloned().collect(),
            scratch: ByteSize(needed.0.next_multiple_of(SCRATCH_STEP.0)),
        }
    }

    /// A sanitizer can name the line of an endless recursion only if the stack runs out first.
    fn stack(&self) -> ByteSize {
        let memory = self.invocation.limits.memory;
        if self.mode == BuildMode::Sanitized {
            ByteSize(memory.0 / 4).min(ByteSize::mib(256))
        } else {
            memory
        }
    }

    fn environment(&self) -> Vec<String> {
        let Installed { language, toolchain, .. } = self.installed;
        let variant =
            language.mode_settings(self.mode).into_iter().flat_map(|variant| &variant.environment);
        let own = language.environment.iter().chain(variant).cloned();
        iter::once(format!("PATH={}", toolchain.search_path())).chain(own).collect()
    }
}

fn no_room(error: io::Error) -> Error {
    Error::harness(format!("cannot hand a program its files: {error}"))
        .fix("free some memory, or space in the temporary folder, and try again")
}
