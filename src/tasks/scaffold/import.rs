//! `new --from`: a problem made of an existing exercise. See `docs/importing.md`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::exercise::{Exercise, Input, Origin, Test};
use super::place::Place;
use crate::base::{
    ByteSize, CandidateResult, Error, IoContext, Result, Source, SourceFile, TimeSpan, files,
};
use crate::judge::{Judge, Options};
use crate::problem::native::{Definition, Manifest};
use crate::problem::{self, Problem, ProgramFile, statement};
use crate::run::engine::Engine;
use crate::search::inputs;
use crate::tasks::generate::{self, OnEdit};

/// What the teacher sets for the new problem.
#[derive(Debug, Default)]
pub(crate) struct Settings {
    /// A value of `judging.compare`.
    pub compare: Option<String>,
    /// The id of the only language allowed.
    pub language: Option<String>,
    /// The compiler's flags, as typed for a shell.
    pub flags: Option<String>,
    /// The teacher's file, or folder of files, to lay over each student's.
    pub driver: Option<PathBuf>,
    pub time: Option<TimeSpan>,
    pub memory: Option<ByteSize>,
}

/// What `new` made of an exercise.
#[derive(Debug, Serialize)]
pub(crate) struct Imported {
    pub problem: String,
    pub path: String,
    pub cases: usize,
    /// Whether each case is a call, and not an input to read.
    pub calls: bool,
    /// The pattern that picked the tests out of a shared folder.
    pub picked_by: Option<String>,
    /// How many tests it left for other exercises.
    pub left_out: usize,
    pub samples: Vec<String>,
    /// Where the statement came from.
    pub statement: Option<String>,
    /// How the solution does on the cases.
    pub solution: Option<CandidateResult>,
    /// Whether the format of the inputs was inferred, and written as `input.ctd`.
    pub grammar: bool,
}

/// Adds a problem to the workspace at `root`. After an error, nothing of it is left.
pub(crate) fn import(
    engine: &Engine,
    root: &Path,
    name: &str,
    origin: &Origin,
    settings: &Settings,
) -> Result<Imported> {
    let place = Place::find(root, name)?;
    let exercise = Exercise::find(name, origin)?;
    exercise.skipped.iter().for_each(|part| engine.events().warn(format!("skipped {part}")));
    let files = contents(engine, name, &exercise, settings)?;
    place.fill(files.iter().map(|file| (&*file.path, &*file.bytes)))?;
    complete(engine, &place, &exercise).inspect_err(|_| place.clear())
}

/// Makes the cases, tries the solution on them, and infers their format.
fn complete(engine: &Engine, place: &Place, exercise: &Exercise) -> Result<Imported> {
    let generated = || -> Result<Problem> {
        generate::run(engine, &Definition::read(&place.problem)?, OnEdit::Refuse)?;
        problem::load(&place.problem)
    };
    let problem = generated()?;
    let solution = problem.reference.as_ref().zip(exercise.solution.as_ref());
    let solution = solution.map(|(reference, original)| {
        let source = Source { name: original.name.clone(), ..reference.read()? };
        Judge::new(engine, &problem)?
            .candidate(&source, &Options { all: true, ..Options::default() })
    });
    let solution = solution.transpose()?;
    // Tests that the solution fails may be other exercises', with formats of their own.
    let is_sound = solution.as_ref().is_none_or(|result| result.verdict.is_accepted());
    let mut grammar = if is_sound { inputs::infer_grammar(engine, &problem)? } else { None };
    if let Some(text) = &grammar {
        let path = place.problem.join("input.ctd");
        files::write(&path, text)?;
        // A guess that does not fit the tests is no reason to refuse them.
        if generated().is_err() {
            std::fs::remove_file(&path).writing(&path)?;
            generated()?;
            grammar = None;
        }
    }
    let (picked_by, left_out) = exercise.picked.clone().unzip();
    Ok(Imported {
        problem: place.name.to_owned(),
        path: place.problem.display().to_string(),
        cases: problem.cases.len(),
        calls: exercise.has_calls(),
        picked_by,
        left_out: left_out.unwrap_or(0),
        samples: exercise.tests.iter().filter(|test| test.is_sample).map(Test::case_name).collect(),
        statement: exercise.statement.as_ref().map(|path| path.display().to_string()),
        solution,
        grammar: grammar.is_some(),
    })
}

/// The files of the problem's folder.
fn contents(
    engine: &Engine,
    name: &str,
    exercise: &Exercise,
    settings: &Settings,
) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    let below = |folder: &str, file: &SourceFile| SourceFile {
        path: format!("{folder}/{}", file.path),
        ..file.clone()
    };
    let driver = match &settings.driver {
        Some(path) if path.is_dir() => files::source::read_folder(path)?,
        Some(path) => ProgramFile::new("driver", path).read()?.files,
        None => Vec::new(),
    };
    files.extend(driver.iter().map(|file| below("driver", file)));
    let mut language = settings.language.as_deref();
    if let Some(solution) = &exercise.solution {
        let Some(own) = engine.language_of(solution) else {
            return Err(Error::usage("it is not source code in a language that kibitzer knows")
                .in_file(&solution.name)
                .fix("name the model solution with --solution FILE"));
        };
        language = language.or(Some(own));
        let is_own = |file: &&SourceFile| driver.iter().all(|given| given.path != file.path);
        match solution.files.iter().filter(is_own).collect::<Vec<_>>()[..] {
            // A driver may import the solution by its file's name, which a folder keeps.
            [only] if driver.is_empty() || exercise.has_calls() => {
                files.push(SourceFile::new(format!("solution.{}", only.extension()), &only.bytes));
            }
            ref several => files.extend(several.iter().map(|file| below("solution", file))),
        }
    }
    if let Some(path) = &exercise.statement {
        files.extend(statement::portable(path)?);
    }
    let mut manifest = header(name, settings, language, exercise.has_calls())?;
    for test in &exercise.tests {
        manifest += &entry(test, &mut files);
    }
    files.push(SourceFile::new(Manifest::FILE, manifest));
    Ok(files)
}

fn toml(value: impl Into<toml::Value>) -> String {
    value.into().to_string()
}

/// `problem.toml` as far as its first case.
fn header(name: &str, settings: &Settings, language: Option<&str>, calls: bool) -> Result<String> {
    let usual = crate::base::Limits::default();
    let mut text = format!(
        "# After changing this file or a program beside it, run `kibitzer generate`.\n\
         version = 1\ntitle = {}\n\n[limits]\ntime = {}\nmemory = {}\n\n\
         [judging]\ncompare = {}  # \"tokens\", \"lines\" or \"exact\"\n",
        toml(name),
        toml(settings.time.unwrap_or(usual.time).to_string()),
        toml(settings.memory.unwrap_or(usual.memory).to_string()),
        toml(settings.compare.as_deref().unwrap_or("tokens")),
    );
    // A call is written in one language.
    let only = if calls { language } else { settings.language.as_deref() };
    let build = [
        only.map(|id| format!("languages = {}\n", toml(vec![id]))),
        settings.driver.as_ref().map(|_| "driver = \"driver\"\n".to_owned()),
    ];
    if build.iter().any(Option::is_some) {
        text += "\n[build]\n";
        text.extend(build.into_iter().flatten());
    }
    if let Some(flags) = &settings.flags {
        let mut flags = shlex::split(flags).ok_or_else(|| {
            Error::usage("a quotation mark in --flags is never closed")
                .fix("write them as in a shell, like --flags '-Wall -ansi'")
        })?;
        let language = language.ok_or_else(|| {
            Error::usage("nothing says which compiler --flags is for")
                .fix("add --language, or --solution FILE")
        })?;
        // Optimising brings out warnings that the course's own command never gives.
        if matches!(language, "c" | "cpp") && !flags.iter().any(|flag| flag.starts_with("-O")) {
            flags.push("-O0".into());
        }
        let _ = write!(text, "\n[build.flags]\n{language} = {}\n", toml(flags));
    }
    Ok(text + "\n# Students see the cases under sample/, and not those under secret/.")
}

/// A `[[cases]]` entry. Its input and answer go into `files`, where they keep every byte.
fn entry(test: &Test, files: &mut Vec<SourceFile>) -> String {
    let mut file = |extension: &str, bytes: &[u8]| {
        let path = format!("tests/{}.{extension}", test.name);
        files.push(SourceFile::new(&path, bytes));
        toml(path)
    };
    let mut keys = vec![("name", toml(test.case_name()))];
    keys.push(match &test.input {
        Input::Stdin(bytes) => ("file", file("in", bytes)),
        Input::Call(call) => ("call", toml(call.as_str())),
    });
    keys.extend((!test.arguments.is_empty()).then(|| ("arguments", toml(test.arguments.clone()))));
    keys.extend(test.answer.as_ref().map(|answer| ("answer_file", file("ans", answer))));
    let lines: String = keys.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
    format!("\n[[cases]]\n{lines}")
}
