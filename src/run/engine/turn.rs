//! Running a program once.

use std::sync::Arc;

use super::schedule::Slot;
use super::{BuildMode, Engine, Installed, Pipes, Program, Run};
use crate::base::cache::Lease;
use crate::base::{ByteSize, Cancel, Error, Fault, Limits, Result};
use crate::problem::Data;
use crate::run::sandbox::{Executable, Execution, Request, Trouble, View};
use crate::run::toolchain::Blanks;

/// Scratch folders come in multiples of this, so that runs with similar needs share a cell.
const SCRATCH_STEP: ByteSize = ByteSize::mib(64);
/// How often a run is tried when the machine keeps getting in its way.
const TRIES: u32 = 3;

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

/// One of the `-j` places to run programs in. Several programs may share it, as a candidate and
/// its interactor do. Nothing may be built while it is held, since a build needs a place too.
pub(crate) struct Turn<'a> {
    engine: &'a Engine,
    cancel: Cancel,
    slot: Slot<'a>,
}

/// A command with all that it may see.
pub(super) struct Launch<'a> {
    pub command: Vec<String>,
    pub installed: &'a Installed,
    pub mode: BuildMode,
    /// Folders of the cache that it may read.
    pub folders: Vec<Arc<Lease>>,
    /// The command's first word, if that one file is all that it needs of the cache.
    pub executable: Option<Executable>,
    /// For the language's environment.
    pub blanks: Blanks,
    pub invocation: Invocation,
}

impl Engine {
    pub fn run(&self, program: &Program, invocation: Invocation) -> Result<Run> {
        self.turn().run(program, invocation, None, &|| false)
    }

    /// If the job is cancelled while this waits, it returns a turn in which nothing will start.
    pub fn turn(&self) -> Turn<'_> {
        let cancel = Cancel::current().or(&self.cancel);
        let slot = self.shared.schedule.slot(self.current_job(), &|| cancel.check().is_err());
        Turn { engine: self, cancel, slot }
    }

    /// Waits until nothing else runs, and keeps it so. Other jobs are held up only briefly.
    pub fn turn_alone(&self) -> Turn<'_> {
        let cancel = Cancel::current().or(&self.cancel);
        let slot = self.shared.schedule.slot_alone(self.current_job(), &|| cancel.check().is_err());
        Turn { engine: self, cancel, slot }
    }
}

impl Turn<'_> {
    pub fn had_company(&self) -> bool {
        self.slot.had_company()
    }

    /// The run ends as `Stopped` soon after `stop` says so.
    pub fn run(
        &self,
        program: &Program,
        invocation: Invocation,
        pipes: Option<Pipes>,
        stop: &dyn Fn() -> bool,
    ) -> Result<Run> {
        let mut execution = self.engine.execution(program.launch(invocation));
        // Not for compilers, whose messages would get quotation marks outside ASCII.
        let environment = &mut execution.request.environment;
        for (name, usual) in [("LANG=", "C.UTF-8"), ("USER=", "kibitzer")] {
            if !environment.iter().any(|pair| pair.starts_with(name)) {
                environment.push(format!("{name}{usual}"));
            }
        }
        self.execute(&execution, pipes, stop)
    }

    /// A run that the machine got in the way of is tried again, and is at last an error, so that it
    /// never becomes a verdict. One with pipes has used them up, and gets one try.
    pub(super) fn execute(
        &self,
        execution: &Execution,
        mut pipes: Option<Pipes>,
        stop: &dyn Fn() -> bool,
    ) -> Result<Run> {
        let mut tries_left = if pipes.is_some() { 1 } else { TRIES };
        let stop = || stop() || self.cancel.check().is_err();
        loop {
            self.cancel.check()?;
            let ran = self.engine.shared.sandbox.run(execution, pipes.take(), &stop);
            self.cancel.check()?;
            tries_left -= 1;
            match (ran, tries_left) {
                // An ending that comes back every time is the program's own.
                (Ok((run, None)), _) | (Ok((run, Some(Trouble::MaybeSignal))), 0) => {
                    return Ok(run);
                }
                (Ok((_, Some(Trouble::Signal(signal)))), 0) => return Err(killed(signal)),
                (Ok((_, Some(Trouble::DiskFull))), _) => return Err(disk_full()),
                (Err(error), _) if tries_left == 0 || error.fault() != Fault::Harness => {
                    return Err(error);
                }
                _ => {}
            }
        }
    }
}

impl Engine {
    pub(super) fn execution(&self, launch: Launch<'_>) -> Execution {
        let Launch { mut command, installed, mode, folders, executable, blanks, invocation } =
            launch;
        let Invocation { args, stdin, files, collect, limits } = invocation;
        let Installed { language, toolchain, .. } = installed;
        command.extend(args);

        let blanks = blanks.path("prefix", toolchain.prefix(language));
        let for_mode = language.mode_settings(mode).into_iter().flat_map(|it| &it.environment);
        let own = language.environment.iter().chain(for_mode).map(|pair| blanks.fill_word(pair));
        let environment = [format!("PATH={}", toolchain.search_path())].into_iter().chain(own);
        // A sanitizer can name the line of an endless recursion only if the stack runs out first.
        let stack = match mode {
            BuildMode::Sanitized => ByteSize(limits.memory.0 / 4).min(ByteSize::mib(256)),
            _ => limits.memory,
        };
        let request = Request { command, environment: environment.collect(), limits, stack };

        let needed = files.iter().fold(limits.output, |size, (_, data)| size + data.size());
        let fixed = self.shared.system_folders.iter().chain(&toolchain.readable).cloned();
        let view = View {
            readable: fixed.chain(folders.iter().map(|folder| folder.path().to_owned())).collect(),
            scratch: ByteSize(needed.0.next_multiple_of(SCRATCH_STEP.0)),
            revision: folders.iter().fold(installed.revision(), |all, it| all ^ it.revision()),
        };
        Execution { request, view, executable, stdin, files, collect }
    }
}

fn killed(signal: i32) -> Error {
    let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
    Error::harness(format!("something outside the judge kept sending the program {name}"))
        .fix("check that the machine has memory to spare, or use a smaller -j, and try again")
}

pub(super) fn disk_full() -> Error {
    Error::harness("the disk filled up")
        .in_file(std::env::temp_dir())
        .fix("free some disk space and run the command again")
}
