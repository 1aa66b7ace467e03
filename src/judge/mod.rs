//! A program and a case become a verdict.

mod attempt;
mod candidate;
mod check;
pub(crate) mod compare;
mod driver;
mod evidence;
mod grader;
mod identity;
mod interaction;
mod job;
pub(crate) mod jury;
mod launcher;
mod referee;
mod rules;
mod ruling;
mod score;
mod time_limit;
mod trial;
mod verdict;

use std::sync::OnceLock;

pub(crate) use candidate::Options;
#[cfg_attr(not(feature = "server"), allow(unused_imports))]
pub(crate) use job::{Job, Prepared, Tried};
pub(crate) use time_limit::settle_time_limit;
pub(crate) use trial::Trial;

use self::launcher::{Launcher, Purpose};
use self::referee::Referees;
use crate::base::{Digest, Limits, Result, Source};
use crate::problem::native::Manifest;
use crate::problem::{Demand, Format, Problem};
use crate::run::engine::{Build, BuildMode, Engine, Program};
use crate::run::toolchain::Language;

/// Judges candidates on one problem. Threads share one.
pub(crate) struct Judge<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    /// The problem's, with the time limit settled.
    limits: Limits,
    referees: Referees<'a>,
    launcher: Launcher<'a>,
    /// Whether all of a checker's words are kept, for an expectation that seeks some.
    keeps_judge_messages: bool,
    keeps_output: bool,
    problem_digest: OnceLock<Digest>,
}

impl<'a> Judge<'a> {
    /// Builds the problem's checkers, and measures its time limit if it states none.
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        engine.require_hidden(&problem.root)?;
        require_known_languages(engine, problem)?;
        if let Some(file) = engine.unused_languages_file(&problem.root) {
            engine.events().warn(format!(
                "{} is not used, since only the current workspace's is; name its workspace with \
                 --workspace, or give the problem its own flags under [build.flags] in problem.toml",
                file.display()
            ));
        }
        let mut judge = Self::within(engine, problem, problem.limits)?;
        if let Some(rule) = &problem.time_rule {
            judge.limits.time = time_limit::derive(engine, problem, rule)?;
        }
        Ok(judge)
    }

    /// A judge with limits that are already settled.
    fn within(engine: &'a Engine, problem: &'a Problem, limits: Limits) -> Result<Self> {
        let mut rules = problem.submissions.iter().flat_map(|one| &one.expectation.rules);
        Ok(Self {
            engine,
            problem,
            limits,
            referees: Referees::build(engine, &problem.checking)?,
            launcher: Launcher::new(engine, problem, &problem.cases)?,
            keeps_judge_messages: rules.any(|rule| matches!(rule.demand, Demand::Message(_))),
            keeps_output: false,
            problem_digest: OnceLock::new(),
        })
    }

    /// Has the evidence of each failed case hold the start of its output.
    pub fn keeping_output(self) -> Self {
        Self { keeps_output: true, ..self }
    }

    /// The problem's limits, with the time limit settled and before any language's allowances.
    pub fn settled_limits(&self) -> Limits {
        self.limits
    }

    pub fn engine(&self) -> &'a Engine {
        self.engine
    }

    pub fn problem(&self) -> &'a Problem {
        self.problem
    }

    /// How the problem wants its candidates built.
    pub fn mode(&self) -> BuildMode {
        if self.problem.bounds_checks { BuildMode::Checked } else { BuildMode::Plain }
    }

    /// Builds a candidate for marks. The program's `source` holds only the candidate's own files.
    pub fn build(&self, source: &Source) -> Result<Build> {
        self.launcher.build(source, self.mode(), Purpose::Marks)
    }

    /// Builds for an experiment: with the driver, but free of `-Werror` and the limit on source.
    pub fn build_as(&self, source: &Source, mode: BuildMode) -> Result<Build> {
        self.launcher.build(source, mode, Purpose::Experiment)
    }

    /// Builds many candidates at less cost than one by one. Each is a step of the current stage.
    pub fn build_all(&self, sources: &[&Source]) -> Result<Vec<Build>> {
        self.launcher.build_all(sources, self.mode())
    }

    /// The limits that a program is held to.
    pub fn limits(&self, program: &Program) -> Limits {
        self.limits_for(program.language())
    }

    fn limits_for(&self, language: &Language) -> Limits {
        if self.problem.language_allowances { language.allowing(self.limits) } else { self.limits }
    }
}

/// A misspelt id would refuse every program in that language, or drop its flags in silence.
pub(crate) fn require_known_languages(engine: &Engine, problem: &Problem) -> Result<()> {
    let known: Vec<_> = engine.languages().iter().map(|language| language.id.as_str()).collect();
    let mut named = problem.languages.iter().chain(problem.build.flags.keys());
    if problem.format == Format::Native && named.any(|id| !known.contains(&id.as_str())) {
        Manifest::read(&problem.root.join(Manifest::FILE))?.check_languages(&known)?;
    }
    Ok(())
}
