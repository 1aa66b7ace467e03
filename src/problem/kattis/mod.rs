//! Kattis (ICPC) problem packages, in the legacy and 2025-09 versions.
//!
//! Real packages mix the two, since the drafts between them changed one key at a time. So the
//! keys and folders of both are read in either, and the version decides only where they conflict.

mod data;
mod flags;
mod labels;
mod legacy_scoring;
mod limits;
mod metadata;
mod programs;
mod scoring;
mod submissions;
#[cfg(test)]
mod tests;
mod yaml;

use std::fs;
use std::path::{Path, PathBuf};

use self::metadata::Metadata;
use super::{Checking, Format, Problem, confine};
use crate::base::files::is_litter;
use crate::base::{IoContext, Result};

/// Everything that is ever read of a package.
const PARTS: [&str; 14] = [
    "problem.yaml",
    ".timelimit",
    "domjudge-problem.ini",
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
    problem.statement = statement(folder)?;
    programs::add_input_validators(&mut problem)?;
    programs::add_includes(&mut problem)?;
    problem.checking = programs::checking(&mut problem, &metadata)?;
    let tree = data::read(&mut problem, &metadata)?;
    if tree.has_legacy_keys() || problem.format == Format::KattisLegacy {
        legacy_scoring::apply(&mut problem, &metadata, &tree)?;
    } else if metadata.is("scoring") {
        scoring::apply(&mut problem, &tree)?;
    }
    settle_defaults(&mut problem);
    limits::apply(&mut problem, &metadata.limits)?;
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

/// A file or folder of a package.
struct Entry {
    name: String,
    path: PathBuf,
}

impl Entry {
    fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem)
    }

    fn extension(&self) -> &str {
        self.name.rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    /// Whether the format allows its name. It has judges pass over all others.
    fn is_well_named(&self) -> bool {
        let name = self.name.strip_suffix(".c++").unwrap_or(&self.name);
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        !name.starts_with('-') && name.chars().all(is_allowed)
    }
}

/// Why an entry that is not well named is skipped.
const BAD_NAME: &str = "the format allows only a-z, A-Z, 0-9, `_`, `.` and `-` in a name";

/// What is in `folder` but litter, in the order of the names' bytes; nothing if it is not there.
fn entries(folder: &Path) -> Result<Vec<Entry>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).reading(folder)? {
        let entry = entry.reading(folder)?;
        found.push(Entry { name: entry.file_name().to_string_lossy().into(), path: entry.path() });
    }
    found.retain(|entry| !is_litter(&entry.name));
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}
