//! The library's front: load a problem, judge a candidate, read the result.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::base::cache::Cache;
use crate::base::{ByteSize, CandidateResult, Error, Isolation, Result, Source, TimeSpan, files};
use crate::code::programs;
use crate::judge::{Judge, Options};
use crate::problem;
use crate::problem::workspace::{self, Workspace};
use crate::run::engine::{Engine, Settings};

/// Builds, confines and judges programs. Make one and share it: threads may use it at once.
pub struct Harness {
    engine: Engine,
    workspace: Option<Workspace>,
    options: Options,
}

/// The settings of a [`Harness`]. Each has the same default as on the command line.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct HarnessBuilder {
    workspace: Option<PathBuf>,
    isolation: Option<Isolation>,
    jobs: Option<usize>,
    options: Options,
}

/// A problem with its cases, in any of the formats that kibitzer reads.
#[derive(Clone, Debug)]
pub struct Problem(problem::Problem);

impl HarnessBuilder {
    /// Where problems are found by name. By default, the nearest workspace.
    pub fn workspace(self, folder: impl Into<PathBuf>) -> Self {
        Self { workspace: Some(folder.into()), ..self }
    }

    /// The tier to insist on. By default, the best that works, and never [`Isolation::None`].
    pub fn isolation(self, tier: Isolation) -> Self {
        Self { isolation: Some(tier), ..self }
    }

    /// How many programs may run at a time. By default, one for each processor.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Whether to go on after a candidate's first failing case.
    pub fn all_cases(self, all: bool) -> Self {
        Self { options: Options { all, ..self.options }, ..self }
    }

    /// Makes the harness.
    ///
    /// # Errors
    /// If the workspace is not one, or this machine cannot confine programs as asked.
    pub fn build(self) -> Result<Harness> {
        let workspace = Workspace::find(self.workspace.as_deref())?;
        let settings = Settings {
            isolation: self.isolation,
            jobs: self.jobs,
            workspace: workspace.as_ref().map(|workspace| workspace.root().to_owned()),
            ..Settings::default()
        };
        let engine = Engine::new(settings, Arc::new(Cache::from_environment()?))?;
        Ok(Harness { engine, workspace, options: self.options })
    }
}

impl Harness {
    /// A harness with the default settings.
    ///
    /// # Errors
    /// If this machine cannot confine programs.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// Starts on a harness with other settings.
    pub fn builder() -> HarnessBuilder {
        HarnessBuilder::default()
    }

    /// The tier that is in force.
    pub fn isolation(&self) -> Isolation {
        self.engine.isolation()
    }

    /// Loads a problem by its name in the workspace, or by the path of its folder or zip.
    ///
    /// # Errors
    /// If there is no such problem, or it is broken.
    pub fn problem(&self, name_or_path: impl AsRef<Path>) -> Result<Problem> {
        let name = name_or_path.as_ref().to_string_lossy();
        workspace::open_problem(self.workspace.as_ref(), &name, self.engine.cache()).map(Problem)
    }

    /// Judges a source file, an executable, or a folder that holds one program.
    ///
    /// # Errors
    /// If the candidate cannot be read, or the problem's checker cannot be built. Whatever the
    /// candidate does is a verdict, and a missing compiler is [`JudgeError`](crate::Verdict::JudgeError).
    pub fn judge(&self, problem: &Problem, candidate: impl AsRef<Path>) -> Result<CandidateResult> {
        let path = candidate.as_ref();
        self.judge_program(
            problem,
            &programs::read(path, path.to_string_lossy(), &problem.0.form()?)?,
        )
    }

    /// Judges source text. The extension of `file_name` gives its language.
    ///
    /// # Errors
    /// As for [`judge`](Self::judge).
    pub fn judge_source(
        &self,
        problem: &Problem,
        file_name: &str,
        text: impl AsRef<[u8]>,
    ) -> Result<CandidateResult> {
        let file =
            files::source::decoded(file_name.rsplit('/').next().unwrap_or_default(), text.as_ref());
        self.judge_program(problem, &Source::new(file_name, vec![file]))
    }

    fn judge_program(&self, problem: &Problem, source: &Source) -> Result<CandidateResult> {
        self.engine.require_program(source)?;
        Judge::new(&self.engine, &problem.0)?.candidate(source, &self.options)
    }
}

impl Problem {
    /// Its name in its workspace, or that of its folder.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The names of its cases, in judging order.
    pub fn case_names(&self) -> impl Iterator<Item = &str> {
        self.0.cases.iter().map(|case| case.name.as_str())
    }

    /// Replaces its limit on CPU time.
    ///
    /// # Errors
    /// Unless the limit lies between a millisecond and a day.
    pub fn with_time_limit(mut self, limit: Duration) -> Result<Self> {
        let limit = TimeSpan::from_secs_f64(limit.as_secs_f64());
        self.0.set_time_limit(
            limit.ok_or_else(|| Error::usage("a time limit must be between 1 ms and 24 h"))?,
        );
        Ok(self)
    }

    /// Replaces its limit on resident memory.
    #[must_use]
    pub fn with_memory_limit_kib(mut self, kib: u64) -> Self {
        self.0.limits.memory = ByteSize::kib(kib);
        self
    }
}
