//! A folder of inputs and answers, paired by their names, perhaps with a solution and a statement.

mod pairing;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::pairing::{Listing, Pair, is_answer, split_extension};
use super::foreign::Foreign;
use super::{Case, Data, Format, Problem, ProgramFile, confine};
use crate::base::{Error, IoContext, Result, files};

const NAMINGS: &str = "1.in with 1.out or 1.ans, input1.txt with output1.txt, or 01 with 01.a";
/// What a statement may be called, and written in, the preferred one first.
const STATEMENTS: ([&str; 5], [&str; 3]) =
    (["statement", "problem", "description", "exercise", "assignment"], ["md", "tex", "txt"]);

pub(super) fn load(folder: &Path, name: &str) -> Result<Problem> {
    let foreign = Foreign::find(folder)?;
    foreign.iter().try_for_each(|foreign| foreign.check(folder))?;
    let mut problem = load_some(folder, name, &|_| true)?;
    foreign.iter().try_for_each(|foreign| foreign.apply(&mut problem))?;
    problem.reference = program_in(folder, "solution")?;
    problem.statement = statement_in(folder)?;
    Ok(problem)
}

/// The file in which another judge keeps its settings for `folder`, if there is one.
pub(crate) fn foreign_settings(folder: &Path) -> Result<Option<PathBuf>> {
    Ok(Foreign::find(folder)?.map(|found| found.file().to_owned()))
}

/// The names of the cases in `folder`, whether or not each has its answer.
pub(crate) fn case_names(folder: &Path) -> Result<Vec<String>> {
    Ok(Listing::of(folder)?.pairs().into_iter().map(|pair| pair.case.to_owned()).collect())
}

/// A problem with the cases whose names are `wanted`, and nothing else of the folder.
pub(crate) fn load_some(
    folder: &Path,
    name: &str,
    wanted: &dyn Fn(&str) -> bool,
) -> Result<Problem> {
    let mut problem = Problem::new(name, Format::Plain, folder);
    let files = Listing::of(folder)?;
    let pairs = files.pairs();
    for pair in pairs.iter().filter(|pair| wanted(pair.case)) {
        problem.cases.push(case(folder, &files, pair)?);
    }
    if problem.cases.is_empty() {
        return Err(Error::problem("there is no problem here, and no cases").in_file(folder).fix(
            format!(
                "name a folder with problem.toml, problem.yaml or problem.xml, or with {NAMINGS}"
            ),
        ));
    }
    let used: HashSet<_> = pairs.iter().flat_map(|pair| [Some(pair.case), pair.answer]).collect();
    for path in &files.paths {
        let stem = split_extension(path).0;
        let is_used = used.contains(&Some(path)) || used.contains(&Some(stem));
        if is_answer(path) && !is_used && wanted(stem) {
            problem.skip(path.as_ref(), "an answer with no input");
        }
    }
    for checker in files.paths.iter().filter(|path| is_checker(path)) {
        problem.skip(checker.as_ref(), "a plain folder has no checker; name it in a problem.toml");
    }
    problem.leave_room_for_answers();
    Ok(problem)
}

fn case(folder: &Path, files: &Listing, pair: &Pair) -> Result<Case> {
    let Some(answer) = pair.answer else {
        return Err(Error::problem("this input has no answer")
            .in_file(folder.join(pair.input))
            .fix(format!("add its answer, or remove it; the namings are {NAMINGS}")));
    };
    let data = |name| file(folder, name).map(Data::Text);
    let mut case = Case::new(pair.case, data(pair.input)?, data(answer)?);
    case.sample = ["sample", "example"].iter().any(|word| pair.input.starts_with(word));
    let arguments = format!("{}.args", pair.case.to_ascii_lowercase());
    if let Some(name) = files.find(pair.input, &arguments) {
        let path = file(folder, name)?;
        Arc::make_mut(&mut case.settings).args = shlex::split(&files::read_text(&path)?)
            .ok_or_else(|| {
                let error = Error::problem("a quotation mark in it is never closed").in_file(path);
                error.fix("write the arguments as in a shell")
            })?;
    }
    Ok(case)
}

fn file(folder: &Path, name: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    if path.is_symlink() { confine::inside(folder, path) } else { Ok(path) }
}

/// The source file `STEM.*` in `folder`. Of several, it is the one in the fastest language.
pub(crate) fn program_in(folder: &Path, stem: &str) -> Result<Option<ProgramFile>> {
    let found = named(folder, &[stem])?
        .into_iter()
        .filter(|(_, extension)| ProgramFile::may_end_in(extension));
    let programs = found.map(|(name, _)| Ok(ProgramFile::new(&name, file(folder, &name)?)));
    let programs = programs.collect::<Result<Vec<_>>>()?;
    Ok(programs.into_iter().min_by_key(|program| program.speed_rank().unwrap_or(usize::MAX)))
}

pub(crate) fn statement_in(folder: &Path) -> Result<Option<PathBuf>> {
    let (stems, extensions) = STATEMENTS;
    let found = named(folder, &stems)?;
    for stem in stems {
        let own =
            found.iter().filter(|(name, _)| split_extension(name).0.eq_ignore_ascii_case(stem));
        let in_format = |wanted: &&str| own.clone().find(|(_, extension)| extension == wanted);
        if let Some((name, _)) = extensions.iter().find_map(in_format) {
            return file(folder, name).map(Some);
        }
    }
    Ok(None)
}

/// The files of `folder` itself that have one of these stems in any case, each with its extension.
fn named(folder: &Path, stems: &[&str]) -> Result<Vec<(String, String)>> {
    let entries = std::fs::read_dir(folder).reading(folder)?.flatten();
    let names = entries.flat_map(|it| it.file_name().into_string());
    let split = |name: String| {
        let (own, extension) = split_extension(&name);
        let extension = stems
            .iter()
            .any(|it| own.eq_ignore_ascii_case(it))
            .then(|| extension.to_ascii_lowercase())?;
        folder.join(&name).is_file().then_some((name, extension))
    };
    let mut found: Vec<_> = names.filter_map(split).collect();
    found.sort();
    Ok(found)
}

fn is_checker(path: &str) -> bool {
    ["check", "checker", "chk", "spj", "interactor"].contains(&split_extension(path).0)
}
