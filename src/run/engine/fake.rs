//! A sandbox that runs nothing, for fast tests of the decisions above it.
//!
//! Every language counts as installed and every source compiles, unless [`Fake::refusing`] says
//! otherwise. A closure plays all programs, and can tell them apart by their code:
//!
//! ```ignore
//! let engine = Fake::new(|run| Reply::prints(if run.code.contains("long") { "1" } else { "0" })).engine();
//! ```
#![allow(dead_code, reason = "each test uses its own part")]

use std::fs::{self, File};
use std::io::Write;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use super::installed::Toolchains;
use super::{BuildMode, Ending, Engine, Outcome, Pipes, Run, Shared};
use crate::base::cache::Cache;
use crate::base::{ByteSize, Events, Isolation, Limits, Result, SourceFile};
use crate::run::sandbox::{Capture, Execution, Sandbox, Trouble};
use crate::run::toolchain::{Languages, PROGRAM};

/// What a program was started with.
pub(crate) struct FakeRun<'a> {
    /// The text of all of its files.
    pub code: String,
    pub mode: BuildMode,
    pub stdin: String,
    pub args: &'a [String],
    pub files: Vec<SourceFile>,
    pub limits: Limits,
    /// Whether the run is no longer wanted.
    pub is_stopped: &'a dyn Fn() -> bool,
}

/// What a program does.
#[derive(Clone)]
pub(crate) struct Reply {
    ending: Ending,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    files: Vec<SourceFile>,
    cpu: Duration,
    memory: ByteSize,
    trouble: Option<Trouble>,
}

impl Reply {
    pub fn ends(ending: Ending) -> Self {
        Self {
            ending,
            stdout: Vec::new(),
            stderr: Vec::new(),
            files: Vec::new(),
            cpu: Duration::from_millis(1),
            memory: ByteSize::mib(1),
            trouble: None,
        }
    }

    /// Prints this, and exits with status 0.
    pub fn prints(stdout: impl AsRef<[u8]>) -> Self {
        Self { stdout: stdout.as_ref().into(), ..Self::ends(Ending::Exited(0)) }
    }

    /// Only the figure: no time passes. Past the limit, the run ends as `CpuLimit`.
    pub fn taking(self, milliseconds: u64) -> Self {
        Self { cpu: Duration::from_millis(milliseconds), ..self }
    }

    pub fn using(self, memory: ByteSize) -> Self {
        Self { memory, ..self }
    }

    pub fn with_stderr(self, stderr: impl AsRef<[u8]>) -> Self {
        Self { stderr: stderr.as_ref().into(), ..self }
    }

    pub fn with_file(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.push(SourceFile::new(name, bytes));
        self
    }

    pub fn with_trouble(self, trouble: Trouble) -> Self {
        Self { trouble: Some(trouble), ..self }
    }
}

type Player = dyn Fn(&FakeRun<'_>) -> Reply + Send + Sync;
type Compiler = dyn Fn(&str) -> Option<String> + Send + Sync;

/// The makings of an engine whose programs are played by a closure.
pub(crate) struct Fake {
    play: Box<Player>,
    refuse: Box<Compiler>,
    jobs: usize,
    cache_limit: ByteSize,
}

impl Fake {
    pub fn new(play: impl Fn(&FakeRun<'_>) -> Reply + Send + Sync + 'static) -> Self {
        Self {
            play: Box::new(play),
            refuse: Box::new(|_| None),
            jobs: 2,
            cache_limit: ByteSize::mib(64),
        }
    }

    /// `refuse` gets each source's text, and gives the compiler's log if it is not to compile.
    pub fn refusing(self, refuse: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { refuse: Box::new(refuse), ..self }
    }

    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    pub fn cache_limit(self, cache_limit: ByteSize) -> Self {
        Self { cache_limit, ..self }
    }

    /// An engine with a cache of its own, which goes when the engine does.
    pub fn engine(self) -> Engine {
        let cache = Arc::new(Cache::temporary(self.cache_limit).unwrap());
        let languages = Languages::load(None).unwrap();
        let faked = languages.all().iter().map(|language| language.for_fake(mode_marker));
        let (toolchains, jobs) = (Toolchains::assuming(faked), self.jobs);
        let shared = Shared { toolchains, ..Shared::new(Box::new(self), jobs, languages) };
        Engine::over(shared, cache, Events::default())
    }

    /// The "executable" is the source's text.
    fn compile(&self, files: &[SourceFile]) -> Reply {
        let code: String = files.iter().map(SourceFile::text).collect();
        match (self.refuse)(&code) {
            Some(log) => Reply::ends(Ending::Exited(1)).with_stderr(log),
            None => Reply::prints("").with_file(PROGRAM, code),
        }
    }
}

const MODES: [BuildMode; 6] = {
    use BuildMode::*;
    [Checked, Sanitized, Unoptimised, Draft, LeakChecked, Warnings]
};

/// The environment variable by which a run shows how its program was built.
fn mode_marker(mode: BuildMode) -> String {
    format!("MODE={mode:?}")
}

impl Sandbox for Fake {
    fn isolation(&self) -> Isolation {
        Isolation::Namespaces
    }

    fn run(
        &self,
        execution: &Execution,
        pipes: Option<Pipes>,
        stop: &dyn Fn() -> bool,
    ) -> Result<(Run, Option<Trouble>)> {
        assert!(pipes.is_none(), "the fake does not play interactive programs");
        let request = &execution.request;
        let files =
            execution.files.iter().map(|(name, data)| Ok(SourceFile::new(name, data.read()?)));
        let files = files.collect::<Result<Vec<_>>>()?;
        let mut reply = match request.command.split_first().unwrap() {
            (command, _) if command == "compile" => self.compile(&files),
            (program, args) => (self.play)(&FakeRun {
                code: String::from_utf8_lossy(&fs::read(program).unwrap()).into_owned(),
                mode: (MODES.into_iter())
                    .find(|&mode| request.environment.contains(&mode_marker(mode)))
                    .unwrap_or_default(),
                stdin: String::from_utf8_lossy(&execution.stdin.read()?).into_owned(),
                args,
                files,
                limits: request.limits,
                is_stopped: stop,
            }),
        };
        if reply.cpu > request.limits.time.0 {
            (reply.ending, reply.cpu) = (Ending::CpuLimit, request.limits.time.0);
        }
        let Reply { ending, stdout, stderr, mut files, cpu, memory, trouble } = reply;
        files.retain(|file| execution.collects(&file.path));
        let (waited, refused) = (Duration::ZERO, ByteSize(0));
        let outcome = Outcome { ending, cpu, wall: cpu, memory, waited, refused };
        Ok((Run { outcome, stdout: holding(&stdout), stderr: holding(&stderr), files }, trouble))
    }
}

fn holding(bytes: &[u8]) -> Capture {
    let capture = Capture::new().unwrap();
    File::from(capture.as_fd().try_clone_to_owned().unwrap()).write_all(bytes).unwrap();
    capture
}
