//! Finding a problem's programs, grammar, statement and submissions by their names.

use std::fs;
use std::path::{Path, PathBuf};

use super::document::suggest;
use super::inside;
use crate::base::Verdict::{self, *};
use crate::base::{Error, IoContext, Result, closest, files};
use crate::problem::{Checking, Expectation, Problem, ProgramFile, Submission, Validator};

const REJECTED: [Verdict; 8] = [
    WrongAnswer,
    PresentationError,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
    RunTimeError,
    CompileError,
    RuleViolation,
];

/// The folders under `submissions/`, in the order of reports, with the verdicts that each allows.
const FOLDERS: [(&str, &[Verdict]); 10] = [
    ("accepted", &[Accepted]),
    ("wrong_answer", &[WrongAnswer, PresentationError]),
    ("presentation_error", &[PresentationError]),
    ("time_limit_exceeded", &[TimeLimitExceeded]),
    ("memory_limit_exceeded", &[MemoryLimitExceeded]),
    ("output_limit_exceeded", &[OutputLimitExceeded]),
    ("run_time_error", &[RunTimeError]),
    ("compile_error", &[CompileError]),
    ("rule_violation", &[RuleViolation]),
    ("rejected", &REJECTED),
];

/// Gives `problem` the files that its folder holds.
pub(super) fn discover(problem: &mut Problem, grammars_of_groups: &[PathBuf]) -> Result<()> {
    let root = &problem.root.clone();
    let entries = entries(root)?;
    let file = |wanted: &str| {
        let found = entries.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        found.map(|(_, path)| inside(root, path.clone())).transpose()
    };
    let programs = |role: &str| -> Result<Vec<_>> {
        let plays_role = |name: &str| {
            name.rsplit_once('.').map_or(name, |(stem, _)| stem).eq_ignore_ascii_case(role)
        };
        let found = entries.iter().filter(|(name, path)| plays_role(name) && is_program(path));
        found.map(|(name, path)| Ok(ProgramFile::new(name, inside(root, path.clone())?))).collect()
    };
    problem.statement = file("statement.md")?;
    problem.grammars.extend(file("input.ctd")?);
    problem.generator = at_most_one(programs("generator")?)?;
    problem.reference = at_most_one(programs("solution")?)?;
    if problem.reference.is_none() && problem.driver.is_some() {
        let header =
            entries.iter().find(|(name, path)| name.starts_with("solution.") && is_header(path));
        let header =
            header.map(|(name, path)| Ok(ProgramFile::new(name, inside(root, path.clone())?)));
        problem.reference = header.transpose()?;
    }
    let validators = programs("validator")?.into_iter();
    problem.validators = validators.map(|program| Validator::new(program, None)).collect();
    if matches!(problem.checking, Checking::Compare(_)) {
        for unused in [programs("checker")?, programs("interactor")?].concat() {
            let name = unused.name;
            problem.skipped.push(format!("{name}: [judging] in problem.toml does not name it"));
        }
    }
    if problem.driver.is_none() && root.join("driver").is_dir() {
        problem.skipped.push("driver/: [build] in problem.toml does not name it".into());
    }
    let unused = entries.iter().filter(|(_, path)| !grammars_of_groups.contains(path));
    problem.skipped.extend(unused.filter_map(|(name, path)| near_miss(name, path)));
    discover_submissions(problem)?;
    name_language_of_headers(problem)
}

/// A class may be all in headers, which do not say whether they are C or C++. The driver does.
fn name_language_of_headers(problem: &mut Problem) -> Result<()> {
    let driver = problem.driver_files()?;
    let has =
        |extensions: &[&str]| driver.iter().any(|file| extensions.contains(&file.extension()));
    let language = if has(&["c"]) && !has(&["cpp", "cc", "cxx"]) { "c" } else { "cpp" };
    let submissions = problem.submissions.iter_mut().map(|one| &mut one.program);
    for program in problem.reference.iter_mut().chain(submissions) {
        let below = if program.path.is_dir() {
            files::source::files_below(&program.path)?
        } else {
            vec![program.path.clone()]
        };
        if below.iter().all(|path| is_header(path)) {
            program.language = Some(language.into());
        }
    }
    Ok(())
}

fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["h", "hh", "hpp"].iter().any(|it| extension == *it))
}

/// A note on a file that would have a role if it were spelt right.
fn near_miss(name: &str, path: &Path) -> Option<String> {
    let lower = name.to_lowercase();
    let meant = match lower.rsplit_once('.')? {
        ("input", "ctd") => return None,
        (_, "ctd") => "input.ctd".to_owned(),
        (stem, extension) => {
            let role = closest(stem, ["generator", "solution", "validator"]);
            let role = role.filter(|&role| !stem.starts_with(role) && is_program(path))?;
            format!("{role}.{extension}")
        }
    };
    let is_lacking = !path.with_file_name(&meant).exists();
    is_lacking.then(|| format!("{name}: nothing uses it; did you mean `{meant}`?"))
}

fn discover_submissions(problem: &mut Problem) -> Result<()> {
    let top = problem.root.join("submissions");
    let labels = FOLDERS.map(|(label, _)| label);
    for (name, path) in entries(&top)? {
        if !labels.contains(&name.as_str()) && is_program(&path) {
            let fix = suggest(&name, &labels);
            problem.skipped.push(format!("submissions/{name}: not a verdict's folder; {fix}"));
        }
    }
    for (label, verdicts) in FOLDERS {
        let found = entries(&top.join(label))?;
        let is_included = |header: &str| {
            let includes = |text: String| text.contains(&format!("\"{header}\""));
            found.iter().any(|(_, path)| files::read_text(path).is_ok_and(includes))
        };
        for (name, path) in found.iter().cloned() {
            if is_program(&path)
                || problem.driver.is_some() && is_header(&path) && !is_included(&name)
            {
                let path = inside(&problem.root, path)?;
                problem.submissions.push(Submission {
                    program: ProgramFile::new(format!("{label}/{name}"), path),
                    expectation: Expectation::new(label, verdicts.to_vec()),
                });
            }
        }
    }
    Ok(())
}

/// A folder, or a file with a source's extension. `solution` beside `solution.c` is a stray build.
fn is_program(path: &Path) -> bool {
    match path.extension() {
        Some(extension) => ProgramFile::may_end_in(&extension.to_string_lossy()),
        None => path.is_dir(),
    }
}

fn at_most_one(mut programs: Vec<ProgramFile>) -> Result<Option<ProgramFile>> {
    match &programs[..] {
        [first, second, ..] => {
            Err(Error::problem(format!("{} has the same role, and only one can", first.name))
                .in_file(&second.path)
                .fix("remove one; other correct solutions belong in submissions/accepted/"))
        }
        _ => Ok(programs.pop()),
    }
}

/// The names and paths in `folder` but litter, in natural order. None if there is no such folder.
fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).reading(folder)? {
        let entry = entry.reading(folder)?;
        found.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
    }
    found.retain(|(name, _)| !files::is_litter(name));
    found.sort_by(|(a, _), (b, _)| natord::compare(a, b));
    Ok(found)
}
