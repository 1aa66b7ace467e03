//! Finding a package's validators, graders and included files.

use std::io::Read;
use std::path::Path;

use super::languages::{language, language_id};
use super::listing::{BAD_NAME, Entry, entries};
use super::metadata::Metadata;
use super::yaml;
use crate::base::{Error, IoContext, Result, encoding, files};
use crate::problem::{
    Checker, Checking, Convention, Format, Include, Problem, ProgramFile, Validator,
};

const HEADERS: [&str; 3] = ["h", "hh", "hpp"];
/// Notes and settings, which are often kept among programs.
const NOTES: [&str; 5] = ["", "md", "txt", "yaml", "pdf"];

/// The programs in a folder, each named by its path from the package's root.
pub(super) fn in_folder(problem: &mut Problem, folder: &str) -> Result<Vec<ProgramFile>> {
    let is_header = |entry: &Entry| HEADERS.contains(&entry.extension());
    let (headers, others): (Vec<_>, _) =
        entries(&problem.root.join(folder))?.into_iter().partition(is_header);
    let mut programs = Vec::new();
    for entry in others {
        let is_file = !entry.path.is_dir();
        let bytes = if is_file { start_of(&entry.path)? } else { Vec::new() };
        if !entry.is_well_named() {
            problem.skip(&entry.path, BAD_NAME);
        } else if encoding::is_binary(&bytes) {
            problem.skip(&entry.path, "a compiled file, where the format has only sources");
        } else if entry.extension() == "viva" {
            problem.skip(&entry.path, "VIVA validators are not supported");
        } else if !is_file || !NOTES.contains(&entry.extension()) {
            let mut program = program(problem, &format!("{folder}/{}", entry.name));
            program.headers = headers.iter().map(|header| header.path.clone()).collect();
            let start = String::from_utf8_lossy(&bytes);
            program.language = language(&entry, &start, problem.format).map(str::to_owned);
            programs.push(program);
        }
    }
    Ok(programs)
}

fn program(problem: &Problem, path: &str) -> ProgramFile {
    let constants = problem.constants.clone();
    ProgramFile { constants, ..ProgramFile::new(path, problem.root.join(path)) }
}

/// Enough of a file to tell its kind.
fn start_of(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    files::open(path)?.take(64 << 10).read_to_end(&mut bytes).reading(path)?;
    Ok(bytes)
}

pub(super) fn add_input_validators(problem: &mut Problem) -> Result<()> {
    for folder in ["input_validators", "input_format_validators"] {
        for program in in_folder(problem, folder)? {
            if program.path.extension().is_some_and(|extension| extension == "ctd") {
                problem.grammars.push(program.path);
            } else {
                problem.validators.push(Validator::new(program, Some(Convention::Kattis)));
            }
        }
    }
    Ok(())
}

pub(super) fn add_includes(problem: &mut Problem) -> Result<()> {
    for entry in entries(&problem.root.join("include"))? {
        if entry.path.is_dir() {
            let language = (entry.name != "default").then(|| language_id(&entry.name).to_owned());
            let files = program(problem, &format!("include/{}", entry.name));
            problem.includes.push(Include { language, files });
        }
    }
    Ok(())
}

pub(super) fn checking(problem: &mut Problem, metadata: &Metadata) -> Result<Checking> {
    let is_needed = ["custom", "interactive", "multi-pass"].iter().any(|kind| metadata.is(kind));
    let programs = output_validators(problem)?;
    let sees_source = problem.format == Format::Kattis2025;
    let checker = |program| Checker { sees_source, ..Checker::new(program, Convention::Kattis) };
    let mut checkers: Vec<_> = programs.into_iter().map(checker).collect();
    let broken = |cause: &str, fix: &str| {
        Err(Error::problem(cause).in_file(problem.root.join(yaml::METADATA)).fix(fix))
    };
    match checkers.len() {
        0 if is_needed => broken(
            "it asks for a custom output validator, but the package has none",
            "put the program in output_validators/ (legacy) or output_validator/ (2025-09)",
        ),
        0 => Ok(Checking::default()),
        1 if metadata.is("interactive") => {
            Ok(Checking::Interactive { interactor: checkers.remove(0), checker: None })
        }
        _ if metadata.is("interactive") => broken(
            "an interactive problem cannot have several output validators",
            "keep only the one that talks to the submission",
        ),
        _ if is_needed || problem.format != Format::KattisLegacy => {
            Ok(Checking::Checkers(checkers))
        }
        _ => {
            for unused in checkers {
                problem.skip(&unused.program.path, "problem.yaml lacks `validation: custom`");
            }
            Ok(Checking::default())
        }
    }
}

fn output_validators(problem: &mut Problem) -> Result<Vec<ProgramFile>> {
    match folder_program(problem, "output_validator")? {
        Some(only) => Ok(vec![only]),
        None => in_folder(problem, "output_validators"),
    }
}

/// The program that a folder at the top of the package is, if there is such a folder.
pub(super) fn folder_program(problem: &mut Problem, folder: &str) -> Result<Option<ProgramFile>> {
    Ok(match &entries(&problem.root.join(folder))?[..] {
        [] => None,
        // The drafts kept the program inside this folder; now the folder is the program.
        [only] if only.path.is_dir() => in_folder(problem, folder)?.pop(),
        _ => Some(program(problem, folder)),
    })
}
