//! Checking a problem against itself: its cases, reference, submissions and snapshots.
//! It writes nothing. See `docs/regressions.md`.

mod inputs;
mod margin;
mod outcome;
mod programs;
mod snapshots;

use std::path::Path;

pub(crate) use outcome::{Failure, FailureKind, Row, Verification};

use crate::base::Result;
use crate::problem::native::{self, Definition};
use crate::problem::{self, Problem};
use crate::run::engine::Engine;
use crate::tasks::generate::{self, Flaw};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    /// Go on with a submission after it has run out of time on a case.
    pub all: bool,
}

/// Verifies the problem at `path`, in whatever format it is.
pub(crate) fn run(engine: &Engine, path: &Path, options: Options) -> Result<Verification> {
    if !native::is_problem(path) {
        return verify(engine, &problem::load(path)?, options);
    }
    let definition = Definition::read(path)?;
    let flaws = generate::check(engine, &definition)?;
    if !flaws.is_empty() {
        // Verdicts on these cases would only bury the cause under its effects.
        let failures = flaws.iter().map(|flaw| flawed_case(flaw, &definition)).collect();
        return Ok(Verification { failures, ..blank(&definition.problem) });
    }
    verify(engine, &definition.with_cases()?, options)
}

fn blank(problem: &Problem) -> Verification {
    let (title, skipped) = (problem.title.clone(), problem.skipped.clone());
    Verification { problem: problem.name.clone(), title, skipped, ..Verification::default() }
}

fn flawed_case(flaw: &Flaw, definition: &Definition) -> Failure {
    let failure =
        Failure::new(FailureKind::Case, &flaw.case, format!("{}: {}", flaw.kind, flaw.message));
    Failure { fix: Some(flaw.kind.fix(&definition.generate_command())), ..failure }
}

fn verify(engine: &Engine, problem: &Problem, options: Options) -> Result<Verification> {
    let cases = problem.cases.iter().map(|case| case.name.clone()).collect();
    let mut found = Verification { cases, ..blank(problem) };
    inputs::check(engine, problem, &mut found)?;
    programs::check(engine, problem, options, &mut found)?;
    found.passed = found.failures.is_empty();
    for warning in &found.warnings {
        engine.events().warn(format!("{}: {}", problem.name, warning.message));
    }
    Ok(found)
}
