//! Kattis (ICPC) problem packages, in the legacy and 2025-09 versions.
//!
//! Real packages mix the two, since the drafts between them changed one key at a time. So the
//! keys and folders of both are read in either, and the version decides only where they conflict.

mod data;
mod domjudge;
mod flags;
mod generators;
mod labels;
mod languages;
mod legacy_scoring;
mod limits;
mod listing;
mod metadata;
mod programs;
mod scoring;
mod static_checks;
mod submissions;
#[cfg(test)]
mod tests;
mod yaml;

use std::path::{Path, PathBuf};

use self::domjudge::Ini;
use self::listing::entries;
use self::metadata::Metadata;
use super::{Checking, Format, Problem, confine};
use crate::base::{Error, Result};

/// Everything that is ever read of a package.
const PARTS: [&str; 15] = [
    "problem.yaml",
    ".timelimit",
    "domjudge-problem.ini",
    generators::FILE,
    "data",
    "submissions",
    "include",
    "graders",
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
    "static_validator",
    "statement",
    "problem_statement",
];

pub(super) fn is_package(folder: &Path) -> bool {
    ["problem.yaml", "domjudge-problem.ini", "data/secret"].iter().any(|p| folder.join(p).exists())
}

pub(super) fn load(folder: &Path, name: &str) -> Result<Problem> {
    for part in PARTS {
        confine::check_part(folder, part)?;
    }
    let mut problem = Problem::new(name, Format::KattisLegacy, folder);
    problem.language_allowances = false;
    let metadata = Metadata::read(&mut problem)?;
    let ini = Ini::read(folder)?;
    if let Some(name) = ini.get("name").filter(|_| problem.title == problem.name) {
        name.clone_into(&mut problem.title);
    }
    generators::require_generated(&mut problem)?;
    problem.statement = statement(folder)?;
    programs::add_input_validators(&mut problem)?;
    programs::add_includes(&mut problem)?;
    problem.checking = programs::checking(&mut problem, &metadata)?;
    let tree = data::read(&mut problem, &metadata, &ini)?;
    static_checks::add(&mut problem, &tree)?;
    if tree.has_legacy_keys() || problem.format == Format::KattisLegacy {
        legacy_scoring::apply(&mut problem, &metadata, &tree)?;
        if problem.scoring.is_some() && !problem.static_checks.is_empty() {
            return Err(Error::problem("static validation cannot be scored by legacy graders")
                .in_file(folder.join("data"))
                .fix("use `max_score` and version 2025-09 throughout"));
        }
    } else if metadata.is("scoring") {
        scoring::apply(&mut problem, &tree)?;
    }
    settle_defaults(&mut problem);
    limits::apply(&mut problem, &metadata.limits, &ini)?;
    submissions::add(&mut problem)?;
    Ok(problem)
}

/// Inputs that are made later are treated like the last case, whose group is as a rule the widest.
fn settle_defaults(problem: &mut Problem) {
    let Some(last) = problem.cases.last() else { return };
    for validator in &mut problem.validators {
        validator.args = validator.args_for(last).to_vec();
    }
    if let Some(comparison) = last.settings.comparison {
        problem.checking = Checking::Compare(comparison);
    }
    for checker in problem.checking.programs_mut() {
        checker.args = last.settings.checker_args.clone().unwrap_or_default();
    }
}

/// The statement as text, in English if there is a choice.
fn statement(root: &Path) -> Result<Option<PathBuf>> {
    let mut found = entries(&root.join("statement"))?;
    found.extend(entries(&root.join("problem_statement"))?);
    found.retain(|file| {
        file.name.starts_with("problem.") && ["md", "tex"].contains(&file.extension())
    });
    Ok(found.into_iter().min_by_key(|file| !file.name.contains(".en.")).map(|file| file.path))
}
