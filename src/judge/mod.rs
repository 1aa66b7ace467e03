//! A program and a case become a verdict.

mod candidate;
mod check;
mod identity;
pub(crate) mod score;
mod trial;
mod verdict;

use std::sync::OnceLock;

pub(crate) use candidate::Options;
pub(crate) use trial::Trial;

use crate::engine::{Build, Engine, Flavor, Program};
use crate::model::{Digest, Limits, Result, Source};
use crate::problem::Problem;
use crate::toolchain::Language;

/// Judges candidates on one problem. Threads share one.
pub(crate) struct Judge<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    problem_digest: OnceLock<Result<Digest>>,
}

impl<'a> Judge<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        engine.require_hidden(&problem.root)?;
        Ok(Self { engine, problem, problem_digest: OnceLock::new() })
    }

    pub fn engine(&self) -> &'a Engine {
        self.engine
    }

    pub fn problem(&self) -> &'a Problem {
        self.problem
    }

    /// How the problem wants its candidates built.
    pub fn flavor(&self) -> Flavor {
        if self.problem.bounds_checks { Flavor::Checked } else { Flavor::Plain }
    }

    pub fn build(&self, source: &Source) -> Result<Build> {
        self.build_as(source, self.flavor())
    }

    pub fn build_as(&self, source: &Source, flavor: Flavor) -> Result<Build> {
        self.engine.build(source, flavor)
    }

    /// Builds many candidates at less cost than one by one. Each is a step of the current stage.
    pub fn build_all(&self, sources: &[&Source]) -> Result<Vec<Build>> {
        self.engine.build_all(sources, self.flavor())
    }

    /// The limits that a program is held to.
    pub fn limits(&self, program: &Program) -> Limits {
        self.limits_for(program.language())
    }

    fn limits_for(&self, language: &Language) -> Limits {
        let limits = self.problem.limits;
        if self.problem.language_allowances { language.allowing(limits) } else { limits }
    }
}
