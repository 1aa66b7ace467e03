//! Writing one of our problems as a legacy Kattis package. See `docs/packages.md`.

mod data;
mod draft;
mod programs;
mod statement;
mod submissions;

use std::path::{Path, PathBuf};

use serde::Serialize;

use self::draft::Draft;
use self::submissions::Example;
use crate::base::{ByteSize, Digest, Error, Limits, Result};
use crate::problem::{self, Format, Problem};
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

/// A submission that is not in the package.
#[derive(Debug, Serialize)]
pub(crate) struct LeftOut {
    pub submission: String,
    pub reason: String,
}

/// Writes the package at `out`: a zip if that ends in `.zip` or `.kpp`, else a folder.
pub(crate) fn run(engine: &Engine, problem: &Problem, out: &Path) -> Result<Export> {
    require_exportable(problem)?;
    let draft = Draft::beside(out)?;
    let mut left_out = Vec::new();
    let examples = submissions::judge_all(engine, problem, &mut left_out)?;
    let limits = submissions::common_limits(problem.limits, &examples);

    data::write(&draft, problem)?;
    statement::write(&draft, problem)?;
    programs::write_input_validators(&draft, engine, problem)?;
    let validation = programs::write_output_validator(&draft, engine, problem)?;
    write_metadata(&draft, problem, limits, &validation)?;
    let package = problem::load(draft.path())?;
    let submissions = submissions::write(&draft, engine, &package, &examples, &mut left_out)?;
    draft.finish(out)?;

    let notes = notes(problem, limits, &examples, out);
    let (problem, cases) = (problem.name.clone(), package.cases.len());
    Ok(Export { problem, path: out.to_owned(), cases, limits, submissions, left_out, notes })
}

fn require_exportable(problem: &Problem) -> Result<()> {
    let refuse = |cause: String, fix| Err(Error::usage(cause).in_file(&problem.name).fix(fix));
    if !matches!(problem.format, Format::Native | Format::Plain) {
        let cause = format!("it is already a {}", problem.format);
        refuse(cause, "export a problem.toml problem, or a plain folder")
    } else if problem.passes > 1 {
        let cause = "it is multi-pass, which a legacy Kattis package cannot be".to_owned();
        refuse(cause, "judge it where it is, with kibitzer")
    } else if problem.cases.iter().all(|case| case.sample) {
        let cause = "it has only samples, and a Kattis package needs secret cases".to_owned();
        refuse(cause, "add a case that is not a sample")
    } else {
        Ok(())
    }
}

fn write_metadata(
    draft: &Draft,
    problem: &Problem,
    limits: Limits,
    validation: &str,
) -> Result<()> {
    // A JSON string is a YAML string too, whatever is in it.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let source = problem.origin.as_deref().map(|origin| format!("source: {}\n", quoted(origin)));
    let yaml = format!(
        "name: {}\nuuid: {}\n{}type: {}\n{validation}\nlimits:\n  memory: {}\n  output: {}\n",
        quoted(&problem.title),
        uuid(problem),
        source.unwrap_or_default(),
        if problem.scoring.is_some() { "scoring" } else { "pass-fail" },
        limits.memory.as_mib(),
        limits.output.as_mib(),
    );
    draft.write("problem.yaml", yaml)?;
    let seconds = limits.time.0.as_secs_f64();
    draft.write(".timelimit", format!("{seconds}\n"))?;
    draft.write("domjudge-problem.ini", format!("timelimit = {seconds}\n"))
}

/// A version 8 UUID, the same for every export, so that a judge sees a new one as an update.
fn uuid(problem: &Problem) -> String {
    let hex = Digest::keyed("uuid").with(&problem.name).with(&problem.title).finish().to_string();
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..32])
}

fn notes(problem: &Problem, limits: Limits, examples: &[Example], out: &Path) -> Vec<String> {
    let own = problem.limits;
    let name = out.file_stem().unwrap_or_default().to_string_lossy();
    let notes = [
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
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}

/// `name` in the characters that the format allows.
fn portable(name: &str) -> String {
    let allowed = |c: char| if c.is_ascii_alphanumeric() || "_.-".contains(c) { c } else { '_' };
    let name: String = name.replace('/', "-").chars().take(200).map(allowed).collect();
    if name.starts_with(['.', '-']) { format!("_{name}") } else { name }
}
