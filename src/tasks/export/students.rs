//! `export --for students`: a problem of our own format with only what students may see.
//!
//! Its `problem.toml` is written afresh from a list of keys, so that no comment, group or secret case
//! can come along.

use std::path::{Path, PathBuf};

use serde::Serialize;
use toml::{Table, Value};

use super::draft::{Draft, portable};
use crate::base::{Comparison, Error, Ignore, Result, files};
use crate::judge::Judge;
use crate::judge::compare::without_prompts;
use crate::problem::native::{Definition, Manifest};
use crate::problem::{Case, Checking, Data, Format, Problem, statement};
use crate::run::engine::Engine;
use crate::tasks::generate::{self, OnEdit};

/// The parts of `problem.toml` that say how a program is built and judged.
const PUBLIC_KEYS: [&str; 7] =
    ["version", "title", "origin", "limits", "judging", "build", "rules"];

/// What was written for students.
#[derive(Debug, Serialize)]
pub(crate) struct Handout {
    pub problem: String,
    pub path: PathBuf,
    pub samples: usize,
    /// What the teacher should know before handing it out.
    pub notes: Vec<String>,
}

pub(crate) fn for_students(engine: &Engine, problem: &Problem, out: &Path) -> Result<Handout> {
    let samples: Vec<_> = problem.cases.iter().filter(|case| case.sample).collect();
    let mut manifest = public_settings(problem)?;
    if samples.is_empty() {
        return Err(Error::usage("it has no sample, so students would have nothing to try")
            .in_file(&problem.name)
            .fix("name a case `sample/...`, or let `kibitzer new NAME --from FOLDER` choose one"));
    }
    let draft = Draft::beside(out)?;
    let mut notes = Vec::new();
    match &problem.statement {
        Some(path) => draft.write_files("", &statement::published(path)?)?,
        None => notes.push("the problem has no statement".to_owned()),
    }
    if problem.driver.is_some() {
        draft.write_files("driver/", &problem.driver_files()?)?;
        set(&mut manifest, "build", "driver", "driver");
    }
    for (role, checker) in problem.checking.roles() {
        draft.write_files(&format!("{role}/"), &checker.program.read()?.files)?;
        let convention = Value::try_from(checker.convention).map_err(Error::harness)?;
        let keys = [("path".to_owned(), role.into()), ("convention".to_owned(), convention)];
        set(&mut manifest, "judging", role, Table::from_iter(keys));
        notes.push(format!(
            "`judge` needs the {role}, so {role}/ holds its source; check that it gives nothing away"
        ));
    }
    // The solution stays behind, and without it nothing could tell the prompts in the answers.
    let ignores_prompts = problem.leniency.ignores(Ignore::Prompts);
    let prompts =
        if ignores_prompts { Judge::new(engine, problem)?.answer_prompts()? } else { Vec::new() };
    let entries =
        samples.iter().enumerate().map(|(index, case)| entry(&draft, index, case, &prompts));
    manifest.insert("cases".into(), entries.collect::<Result<Vec<_>>>()?.into());
    draft.write(Manifest::FILE, manifest.to_string())?;
    generate::run(engine, &Definition::read(draft.path())?, OnEdit::Refuse)?;
    draft.finish(out)?;
    Ok(Handout {
        problem: problem.name.clone(),
        path: out.to_owned(),
        samples: samples.len(),
        notes,
    })
}

fn public_settings(problem: &Problem) -> Result<Table> {
    let uses_streams = problem.input_file.is_none() && problem.output_file.is_none();
    let mut manifest = match problem.format {
        Format::Native => {
            let text = files::read_text(&problem.root.join(Manifest::FILE))?;
            text.parse::<Table>().map_err(Error::problem)?
        }
        Format::Plain if uses_streams => {
            let mut manifest = Table::from_iter([("version".to_owned(), 1.into())]);
            set(&mut manifest, "limits", "time", problem.limits.time.to_string());
            set(&mut manifest, "limits", "memory", problem.limits.memory.to_string());
            match problem.checking {
                Checking::Compare(Comparison::Exact) => {
                    set(&mut manifest, "judging", "compare", "exact")
                }
                Checking::Compare(Comparison::Lines { .. }) => {
                    set(&mut manifest, "judging", "compare", "lines")
                }
                _ => {}
            }
            manifest
        }
        _ => {
            return Err(Error::usage(
                "its rules are another judge's, which problem.toml cannot repeat",
            )
            .in_file(&problem.name)
            .fix("give students the statement and the samples from the package itself"));
        }
    };
    manifest.retain(|key, _| PUBLIC_KEYS.contains(&key));
    manifest.insert("title".into(), problem.title.clone().into());
    Ok(manifest)
}

fn set(manifest: &mut Table, table: &str, key: &str, value: impl Into<Value>) {
    if let Value::Table(table) = manifest.entry(table).or_insert(Table::new().into()) {
        table.insert(key.to_owned(), value.into());
    }
}

/// A sample's `[[cases]]` entry, with every answer given. Its files are written as it goes.
fn entry(draft: &Draft, index: usize, case: &Case, prompts: &[String]) -> Result<Table> {
    let own = case.name.strip_prefix("sample/").map(portable);
    let name = own.filter(|own| format!("sample/{own}") == case.name);
    let name = name.unwrap_or_else(|| format!("{}+", index + 1));
    let file = |path: String, bytes: &[u8]| -> Result<Value> {
        let path = format!("samples/{name}{path}");
        draft.write(&path, bytes).map(|()| path.into())
    };
    let files = |part: &str, all: &[(String, Data)]| -> Result<Value> {
        let one = |(path, data): &(String, Data)| {
            let stored = file(format!(".{part}/{path}"), &data.read()?)?;
            Ok((path.clone(), Table::from_iter([("file".to_owned(), stored)]).into()))
        };
        all.iter().map(one).collect::<Result<Table>>().map(Value::from)
    };
    let settings = &case.settings;
    let mut keys = vec![("name", format!("sample/{name}").into())];
    match (case.call()?, &settings.call) {
        (Some(text), Some(call)) => {
            keys.extend([("call", text.into()), ("input", call.stdin.clone().into())]);
        }
        _ => keys.push(("file", file(".in".into(), &case.input.read()?)?)),
    }
    keys.push((
        "answer_file",
        file(".ans".into(), &without_prompts(&case.answer.read()?, prompts))?,
    ));
    let optional = [
        (!settings.args.is_empty(), "arguments", settings.args.clone().into()),
        (!settings.files.is_empty(), "files", files("files", &settings.files)?),
        (!settings.writes.is_empty(), "writes", files("written", &settings.writes)?),
        (settings.exit_status != 0, "exit_status", settings.exit_status.into()),
    ];
    keys.extend(
        optional.into_iter().filter(|(is_set, ..)| *is_set).map(|(_, key, value)| (key, value)),
    );
    Ok(keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}
