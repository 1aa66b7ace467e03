//! What a PROBLEM on the command line stands for.

use std::path::{Path, PathBuf};

use super::{Workspace, bundled};
use crate::base::cache::Cache;
use crate::base::{Error, Result, closest, text};
use crate::problem::native::{self, Definition};
use crate::problem::{self, Problem};

/// Loads the problem that `spec` names, ready to judge.
pub(crate) fn open_problem(
    workspace: Option<&Workspace>,
    spec: &str,
    cache: &Cache,
) -> Result<Problem> {
    problem::load(&locate(workspace, spec, cache)?)
}

/// The path of the problem that `spec` names: in the workspace, on disk, or built in.
pub(crate) fn locate(workspace: Option<&Workspace>, spec: &str, cache: &Cache) -> Result<PathBuf> {
    let path = Path::new(spec);
    let name = spec.trim_end_matches('/');
    let known = known_names(workspace)?;
    if known.iter().any(|known| known == name) {
        match workspace {
            Some(workspace) => return Ok(workspace.problem_path(name)),
            // A student's folder of attempts may well have the problem's name.
            None if !holds_a_problem(path) => return bundled::unpack(name, cache),
            None => {}
        }
    }
    if path.ends_with(native::Manifest::FILE) && path.is_file() {
        Ok(Path::new(".").join(path).with_file_name(""))
    } else if path.exists() {
        Ok(path.to_owned())
    } else {
        Err(unknown(workspace, spec, &known))
    }
}

/// The paths of these problems. With none named, those of the workspace; outside one, the problem
/// in the current folder, else the bundled ones.
pub(crate) fn locate_all(
    workspace: Option<&Workspace>,
    specs: &[String],
    cache: &Cache,
) -> Result<Vec<PathBuf>> {
    match (specs, workspace) {
        ([], None) if native::is_problem(Path::new(".")) => Ok(vec![".".into()]),
        ([], _) => catalogue(workspace, cache),
        _ => specs.iter().map(|spec| locate(workspace, spec, cache)).collect(),
    }
}

/// The paths of the problems that have names: the workspace's, or else the bundled ones.
pub(crate) fn catalogue(workspace: Option<&Workspace>, cache: &Cache) -> Result<Vec<PathBuf>> {
    match workspace {
        Some(all) => Ok(all.names()?.iter().map(|name| all.problem_path(name)).collect()),
        None => bundled::names().iter().map(|name| bundled::unpack(name, cache)).collect(),
    }
}

/// Loads a problem to describe it. If its cases cannot be used, it has none, and the error says why.
pub(crate) fn preview(path: &Path) -> Result<(Problem, Option<Error>)> {
    if !native::is_problem(path) {
        return Ok((problem::load(path)?, None));
    }
    let definition = Definition::read(path)?;
    let bare = definition.problem.clone();
    Ok(definition.with_cases().map_or_else(|why| (bare, Some(why)), |problem| (problem, None)))
}

fn holds_a_problem(path: &Path) -> bool {
    native::is_problem(path) || (path.exists() && problem::load(path).is_ok())
}

fn known_names(workspace: Option<&Workspace>) -> Result<Vec<String>> {
    match workspace {
        Some(workspace) => workspace.names(),
        None => Ok(bundled::names().into_iter().map(String::from).collect()),
    }
}

fn unknown(workspace: Option<&Workspace>, spec: &str, known: &[String]) -> Error {
    const MOST_LISTED: usize = 8;
    let last = Path::new(spec).file_name().unwrap_or_default().to_string_lossy();
    let fix = match (closest(&last, known.iter().map(String::as_str)), workspace) {
        (_, Some(_)) if bundled::names().contains(&spec) => {
            "run `kibitzer init` in the workspace's folder to add the bundled problems".into()
        }
        (Some(meant), _) => format!("did you mean `{meant}`?"),
        _ if known.is_empty() => "give a problem's path, or make one with `kibitzer new`".into(),
        _ if known.len() > MOST_LISTED => "give a problem's path, or see `kibitzer list`".into(),
        _ => format!("give a problem's path, or one of: {}", known.join(", ")),
    };
    let place = if workspace.is_some() { "in this workspace" } else { "built in" };
    Error::usage(format!("there is no problem `{}` {place} or at that path", text::clip(spec, 60)))
        .fix(fix)
}
