//! Running one of a problem's programs, and saying how it failed.

use std::fmt;
use std::sync::Arc;

use crate::base::{Error, Limits, Result, TimeSpan, text};
use crate::problem::{Data, Problem, ProgramFile};
use crate::run::engine::{Ending, Engine, Invocation, Program, Run};

/// What a program does for its problem.
#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    Generator,
    Validator,
    Reference,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Reference => "reference solution",
        })
    }
}

/// One of a problem's programs, built.
pub(super) struct Tool<'a> {
    pub file: &'a ProgramFile,
    role: Role,
    pub program: Program,
    pub limits: Limits,
}

impl<'a> Tool<'a> {
    pub fn new(role: Role, file: &'a ProgramFile, program: Program, problem: &Problem) -> Self {
        Self { file, role, program, limits: roomy(problem.limits) }
    }

    pub fn invocation(&self, args: Vec<String>, stdin: Data) -> Invocation {
        Invocation { args, ..Invocation::new(stdin, self.limits) }
    }

    /// A run that ended by itself, with whatever status or signal.
    pub fn run(&self, engine: &Engine, invocation: Invocation) -> Result<Run> {
        let run = engine.run(&self.program, invocation)?;
        match run.outcome.ending {
            Ending::Exited(_) | Ending::Signalled(_) => Ok(run),
            _ => Err(self.failure(&self.program, &run)),
        }
    }

    /// What a successful run printed.
    pub fn output(&self, engine: &Engine, invocation: Invocation) -> Result<Arc<[u8]>> {
        let run = self.run(engine, invocation)?;
        if run.outcome.succeeded() {
            Ok(run.stdout.bytes().into())
        } else {
            Err(self.failure(&self.program, &run))
        }
    }

    /// How a run ended, as the rest of a sentence about the program.
    pub fn describe(&self, ending: Ending) -> String {
        let Limits { time, memory, output } = self.limits;
        match ending {
            Ending::Exited(status) => format!("exited with status {status}"),
            Ending::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => format!("crashed with {name}"),
                None => format!("crashed with signal {signal}"),
            },
            Ending::CpuLimit => format!("was still running after {time} of CPU time"),
            Ending::WallLimit => format!("was still waiting after {}", self.limits.wall()),
            Ending::MemoryLimit => format!("used more than {memory} of memory"),
            Ending::OutputLimit | Ending::ScratchLimit => format!("wrote more than {output}"),
            Ending::ProcessLimit => "started too many processes".into(),
            Ending::Starved | Ending::Stopped => "could not be given time to run".into(),
        }
    }

    /// `program` is the build of it that ran.
    pub fn failure(&self, program: &Program, run: &Run) -> Error {
        let cause = format!("the {} {}", self.role, self.describe(run.outcome.ending));
        if matches!(run.outcome.ending, Ending::Starved | Ending::Stopped) {
            return Error::harness(cause).fix("try again when the machine is less busy");
        }
        Error::problem(cause)
            .in_file(&self.file.path)
            .detail(text::tail(program.stderr_of(run).trim().as_bytes(), 8, 200))
            .fix(match self.role {
                Role::Generator => "mend it, or the case's `args`, which follow the seed",
                Role::Validator => "mend it; it must end by itself on every input",
                Role::Reference => "mend it; it must answer every valid input and exit with 0",
            })
    }
}

/// Far more than a sound program needs, yet little enough that a hang is soon reported.
pub(super) fn roomy(problem: Limits) -> Limits {
    Limits {
        time: problem.time.scaled(10.0).max(TimeSpan::secs(10)),
        memory: problem.memory.max(Limits::GENEROUS.memory),
        output: problem.output.max(Limits::GENEROUS.output),
    }
}
