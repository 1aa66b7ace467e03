//! Finding a package's validators, graders and included files.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::metadata::{self, Metadata};
use super::{BAD_NAME, Entry, entries};
use crate::base::{Error, IoContext, Result, files, text};
use crate::problem::{
    Checker, Checking, Convention, Format, Include, Problem, ProgramFile, Validator,
};

const HEADERS: [&str; 3] = ["h", "hh", "hpp"];
/// Notes and settings, which are often kept among programs.
const NOTES: [&str; 5] = ["", "md", "txt", "yaml", "pdf"];

/// Our id for one of the format's language codes.
pub(super) fn language_id(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        same => same,
    }
}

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
        } else if text::is_binary(&bytes) {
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

/// The language of a file that we would otherwise take for another, or for an executable.
fn language<'a>(entry: &'a Entry, text: &str, format: Format) -> Option<&'a str> {
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let is_undeclared = format == Format::KattisLegacy && !shebang.contains("python3");
    match entry.extension() {
        "C" => Some("cpp"),
        "py2" => Some("python2"),
        "py" if shebang.contains("python2") || is_undeclared && is_python2(text) => Some("python2"),
        "py" | "py3" | "sh" => None,
        _ if shebang.is_empty() || shebang.starts_with("#![") => None,
        "js" => Some("javascript"),
        "pl" | "pm" => Some("perl"),
        "rb" => Some("ruby"),
        other => Some(other),
    }
}

/// Legacy packages should say which Python they mean in a `#!` line, but old ones do not.
fn is_python2(text: &str) -> bool {
    static ONLY_IN_2: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?m)^[^#\n"']*(\bprint +[\w"'>]|\b(raw_input|xrange)\()"#).ok()
    });
    // Prose in a docstring, such as "print the sum", is not code.
    let code: String = text.split(r#"""""#).step_by(2).collect();
    let defines_them = code.contains("raw_input =") || code.contains("xrange =");
    !defines_them && ONLY_IN_2.as_ref().is_some_and(|signs| signs.is_match(&code))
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
    let unsupported = problem.root.join("static_validator");
    if unsupported.exists() {
        problem.skip(&unsupported, "static validators are not supported");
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
    let mut checkers: Vec<_> =
        programs.into_iter().map(|program| Checker::new(program, Convention::Kattis)).collect();
    let broken = |cause: &str, fix: &str| {
        Err(Error::problem(cause).in_file(problem.root.join(metadata::FILE)).fix(fix))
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
    const ONE: &str = "output_validator";
    match &entries(&problem.root.join(ONE))?[..] {
        [] => in_folder(problem, "output_validators"),
        // The drafts kept the program inside this folder; now the folder is the program.
        [only] if only.path.is_dir() => in_folder(problem, ONE),
        _ => Ok(vec![program(problem, ONE)]),
    }
}
