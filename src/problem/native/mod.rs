//! kibitzer's own format: a folder with `problem.toml`. See `docs/problems.md`.

mod cases;
mod course;
pub(crate) mod document;
mod groups;
mod lock;
mod manifest;
mod name;
mod programs;
mod recipe;
mod setup;
mod side;
#[cfg(test)]
mod tests;
pub(crate) mod written;

use std::path::{Path, PathBuf};

pub(crate) use cases::CaseFiles;
pub(crate) use lock::{Lock, Record, Stamp};
pub(crate) use manifest::Manifest;
pub(crate) use name::CaseName;
pub(crate) use recipe::{InputRecipe, Recipe};
pub(crate) use setup::{Literal, Setup};
pub(crate) use side::{Side, link_error};

use super::confine::inside;
use super::{Call, Case, CaseSettings, Data, Format, Problem};
use crate::base::{IoContext, Result};

/// The folder of a workspace that holds its problems.
pub(crate) const PROBLEMS: &str = "problems";
/// The folder of a workspace that holds each problem's cases.
pub(crate) const CASES: &str = "cases";

/// Whether `folder` holds a problem in this format.
pub(crate) fn is_problem(folder: &Path) -> bool {
    folder.join(Manifest::FILE).exists()
}

/// Loads a problem to judge it. Cases that are missing or out of date are an error.
pub(crate) fn load(folder: &Path) -> Result<Problem> {
    Definition::read(folder)?.with_cases()
}

/// A problem as its folder describes it, whether or not its cases have been generated.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub manifest: Manifest,
    /// Everything but the cases and their groups.
    pub problem: Problem,
    pub cases_folder: PathBuf,
    /// What names the problem on a command line.
    spec: String,
}

impl Definition {
    pub fn read(folder: &Path) -> Result<Self> {
        let root = named_path(folder)?;
        let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let manifest = Manifest::read(&root.join(Manifest::FILE))?;
        let shared = workspace_of(&root).map(|workspace| workspace.join(CASES).join(&name));
        let spec = if shared.is_some() { name.clone() } else { folder.display().to_string() };
        // A problem that was moved into a workspace may have brought its cases along.
        let own = root.join(CASES);
        let cases_folder = shared
            .filter(|shared| shared.exists() || !own.join(Lock::FILE).exists())
            .unwrap_or(own);
        let mut problem = Problem::new(name, Format::Native, root);
        manifest.configure(&mut problem)?;
        let grammars = groups::grammars(&manifest.groups, &problem.root);
        programs::discover(&mut problem, &grammars)?;
        problem.subtasks = groups::subtasks(&manifest.groups, &manifest.document, &problem)?;
        Ok(Self { manifest, problem, cases_folder, spec })
    }

    /// The problem as it would be if `problem.toml` held `text`, with other cases and groups.
    pub fn with_text(&self, text: String) -> Result<Self> {
        let mut changed = Self { manifest: self.manifest.with_text(text)?, ..self.clone() };
        let Manifest { groups, document, .. } = &changed.manifest;
        changed.problem.subtasks = groups::subtasks(groups, document, &self.problem)?;
        Ok(changed)
    }

    pub fn with_cases(self) -> Result<Problem> {
        let (cases, mut skipped) = cases::collect(&self)?;
        let scoring = groups::build(&self.manifest.groups, &self.manifest.document, &cases)?;
        let mut problem = self.problem;
        problem.cases = cases;
        if let Some(root) = scoring {
            let grouped = root.case_names();
            let loose =
                problem.cases.iter().filter(|it| !it.sample && !grouped.contains(&*it.name));
            let why = "no group of problem.toml gives points for it, though it is judged";
            skipped.extend(cases::note(loose.map(|case| &case.name).collect(), why));
            problem.set_scoring(root);
        }
        problem.skipped.append(&mut skipped);
        Ok(problem)
    }

    /// The command that brings the cases up to date.
    pub fn generate_command(&self) -> String {
        format!("kibitzer generate {}", shlex::try_quote(&self.spec).unwrap_or_default())
    }

    /// How a listed case is run. A file to write that the entry does not give is empty here.
    pub fn settings(&self, recipe: &Recipe) -> Result<CaseSettings> {
        let Setup { arguments, files, writes, exit_status, call_stdin } = &recipe.setup;
        let data = |literal: &Literal| match literal {
            Literal::Text(text) => Ok(Data::of(text)),
            Literal::File(path) => {
                let path = self.file(path)?;
                crate::base::files::open(&path).map(|_| Data::Text(path))
            }
        };
        let files = files.iter().map(|(name, content)| Ok((name.clone(), data(content)?)));
        let writes = writes.iter().map(|(name, content)| {
            Ok((name.clone(), content.as_ref().map_or(Ok(Data::of("")), data)?))
        });
        Ok(CaseSettings {
            args: arguments.clone(),
            files: files.collect::<Result<_>>()?,
            writes: writes.collect::<Result<_>>()?,
            exit_status: *exit_status,
            call: call_stdin.clone().map(|stdin| Call { stdin }),
            ..CaseSettings::default()
        })
    }

    /// The listed cases that are calls, without their answers.
    pub fn calls(&self) -> Vec<Case> {
        let call = |recipe: &Recipe| {
            let InputRecipe::Given(Literal::Text(text)) = &recipe.input else { return None };
            let call = Some(Call { stdin: recipe.setup.call_stdin.clone()? });
            let settings = CaseSettings { call, ..CaseSettings::default() }.into();
            Some(Case { settings, ..Case::new(recipe.name.as_str(), Data::of(text), Data::of("")) })
        };
        self.manifest.cases.iter().filter_map(call).collect()
    }

    /// A file that `problem.toml` names, which must lie in the problem's folder.
    pub fn file(&self, path: &str) -> Result<PathBuf> {
        inside(&self.problem.root, self.problem.root.join(path))
    }
}

/// An absolute path that ends in the folder's name. A link under `problems/` keeps its own name.
fn named_path(folder: &Path) -> Result<PathBuf> {
    let absolute: PathBuf = std::path::absolute(folder).reading(folder)?.components().collect();
    if absolute.file_name().is_some() && workspace_of(&absolute).is_some() {
        Ok(absolute)
    } else {
        folder.canonicalize().reading(folder)
    }
}

fn workspace_of(root: &Path) -> Option<&Path> {
    root.parent().filter(|parent| parent.ends_with(PROBLEMS))?.parent()
}
