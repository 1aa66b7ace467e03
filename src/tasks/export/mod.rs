//! Writing one of our problems as a Kattis package, or for students. See `docs/packages.md`.

mod data;
mod draft;
mod metadata;
mod programs;
mod statement;
mod students;
mod submissions;
mod version;

use std::path::{Path, PathBuf};

use serde::Serialize;

use self::draft::Draft;
use self::metadata::Metadata;
pub(crate) use self::students::{Handout, for_students};
use self::submissions::{Example, LeftOut};
use self::version::{Version, needs_current, those_that_hold};
use crate::base::{ByteSize, Error, Ignore, Limits, Result};
use crate::problem::{self, Problem, Subtask};
use crate::run::engine::Engine;

/// What was written.
#[derive(Debug, Serialize)]
pub(crate) struct Export {
    pub problem: String,
    pub path: PathBuf,
    pub cases: usize,
    /// The package's limits, which are the same for every language.
    pub limits: Limits,
    /// Each by its path below `submissions/`.
    pub submissions: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// What the package does differently, or still lacks.
    pub notes: Vec<String>,
}

/// Writes the package at `out`: a zip if that ends in `.zip` or `.kpp`, else a folder.
pub(crate) fn run(engine: &Engine, problem: &Problem, out: &Path) -> Result<Export> {
    let version = Version::for_problem(problem)?;
    let draft = Draft::beside(out)?;
    let mut left_out = Vec::new();
    let examples = submissions::judge_all(engine, problem, &mut left_out)?;
    let limits = submissions::common_limits(problem.limits, &examples);

    statement::write(&draft, problem, version)?;
    programs::write_input_validators(&draft, engine, problem)?;
    let validation = &programs::write_output_validator(&draft, engine, problem, version)?;
    let languages = &programs::write_driver(&draft, engine, problem)?;
    data::write(&draft, problem, version, &validation.flags)?;
    Metadata { problem, version, limits, validation, languages }.write(&draft)?;
    let package = problem::load(draft.path())?;
    let submissions = submissions::write(&draft, engine, &package, &examples, &mut left_out)?;
    let reference = problem.reference.as_ref().map(|file| &file.name);
    if let Some(lost) = left_out.iter().find(|it| Some(&it.submission) == reference)
        && problem.driver.is_some()
    {
        let cause = format!("a Kattis package cannot carry this `driver`: {}", lost.reason);
        return Err(Error::usage(cause)
            .in_file(&lost.submission)
            .fix("make the driver and the solution build as they stand, side by side"));
    }
    draft.finish(out)?;

    let notes = notes(problem, limits, &examples, out);
    let (problem, cases) = (problem.name.clone(), package.cases.len());
    Ok(Export { problem, path: out.to_owned(), cases, limits, submissions, left_out, notes })
}

fn notes(problem: &Problem, limits: Limits, examples: &[Example], out: &Path) -> Vec<String> {
    let own = problem.limits;
    let name = out.file_stem().unwrap_or_default().to_string_lossy();
    let newer = needs_current(problem);
    those_that_hold([
        (
            !newer.is_empty(),
            format!(
                "it is of version 2025-09, since the legacy version lacks {}",
                newer.join(", ")
            ),
        ),
        (
            problem.subtasks.iter().any(Subtask::is_constrained),
            "a group's own `grammar` and `validator_args` are left out; they change no verdict"
                .into(),
        ),
        (
            problem.leniency.ignores(Ignore::Case),
            "a package ignores the case of ASCII letters only".into(),
        ),
        (
            limits.time > own.time || limits.memory >= own.memory + ByteSize::mib(1),
            format!(
                "a package has the same limits for every language, so they are wider than the \
                 problem's {} and {}, to fit the accepted submissions",
                own.time, own.memory
            ),
        ),
        (
            problem.bounds_checks,
            "a package cannot ask for bounds checks, so an overrun of an array may pass by luck"
                .into(),
        ),
        (
            problem.grammars.is_empty() && problem.validators.is_empty(),
            "Kattis needs an input validator; add input.ctd to the problem".into(),
        ),
        (
            !examples.iter().any(Example::is_accepted),
            "Kattis needs an accepted submission; add a solution to the problem".into(),
        ),
        (
            !name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()),
            format!("Kattis allows only a-z and 0-9 in a package's name, and this is `{name}`"),
        ),
    ])
}
