//! A program and a case become a verdict.

mod admission;
mod candidate;
mod check;
pub(crate) mod compare;
mod grader;
mod identity;
mod interaction;
pub(crate) mod jury;
mod referee;
mod score;
mod time_limit;
mod trial;
mod verdict;

use std::sync::OnceLock;

pub(crate) use candidate::Options;
pub(crate) use trial::Trial;

use self::admission::Included;
use self::referee::Referees;
use crate::base::{Digest, Limits, Result, Source};
use crate::problem::{Demand, Problem};
use crate::run::engine::{Build, BuildMode, Engine, Program};
use crate::run::toolchain::Language;

/// Judges candidates on one problem. Threads share one.
pub(crate) struct Judge<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    /// The problem's, with the time limit settled.
    limits: Limits,
    referees: Referees<'a>,
    included: Included,
    /// Whether a checker's words on an accepted case are kept, for an expectation that seeks them.
    keeps_accepted_messages: bool,
    problem_digest: OnceLock<Result<Digest>>,
}

impl<'a> Judge<'a> {
    /// Builds the problem's checkers, and measures its time limit if it states none.
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        engine.require_hidden(&problem.root)?;
        let referees = Referees::build(engine, &problem.checking)?;
        let mut limits = problem.limits;
        if let Some(rule) = &problem.time_rule {
            limits.time = time_limit::derive(engine, problem, rule)?;
        }
        let included = Included::read(problem)?;
        let mut rules = problem.submissions.iter().flat_map(|one| &one.expectation.rules);
        let keeps_accepted_messages = rules.any(|rule| matches!(rule.demand, Demand::Message(_)));
        Ok(Self {
            engine,
            problem,
            limits,
            referees,
            included,
            keeps_accepted_messages,
            problem_digest: OnceLock::new(),
        })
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

    pub fn build(&self, source: &Source) -> Result<Build> {
        self.build_as(source, self.mode())
    }

    pub fn build_as(&self, source: &Source, mode: BuildMode) -> Result<Build> {
        match self.refusal(source) {
            Some(refusal) => Ok(Build::Failed(refusal)),
            None => self.engine.build(&self.completed(source), mode),
        }
    }

    /// Builds many candidates at less cost than one by one. Each is a step of the current stage.
    pub fn build_all(&self, sources: &[&Source]) -> Result<Vec<Build>> {
        let completed: Vec<_> = sources.iter().map(|source| self.completed(source)).collect();
        let completed: Vec<_> = completed.iter().map(AsRef::as_ref).collect();
        let builds = self.engine.build_all(&completed, self.mode())?;
        let admitted = |(source, build)| self.refusal(source).map_or(build, Build::Failed);
        Ok(sources.iter().copied().zip(builds).map(admitted).collect())
    }

    /// The limits that a program is held to.
    pub fn limits(&self, program: &Program) -> Limits {
        self.limits_for(program.language())
    }

    fn limits_for(&self, language: &Language) -> Limits {
        if self.problem.language_allowances { language.allowing(self.limits) } else { self.limits }
    }
}
