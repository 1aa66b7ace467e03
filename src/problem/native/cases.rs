//! The cases on disk: those that `problem.toml` lists, and those added by hand.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{CASES, CaseName, Definition, Lock, Side, link_error, written};
use crate::base::{Error, IoContext, Result, check_interrupt, files, text};
use crate::problem::{Case, Data};

/// Every input and answer below a problem's cases folder, by the name of its case.
#[derive(Debug, Default)]
pub(crate) struct CaseFiles {
    inputs: HashMap<String, PathBuf>,
    answers: HashMap<String, PathBuf>,
}

impl CaseFiles {
    /// Lists the folder, which need not exist. A link in it is refused.
    pub fn scan(folder: &Path) -> Result<Self> {
        let mut found = Self::default();
        let mut own_folders = folder.ancestors().take(if folder.ends_with(CASES) { 1 } else { 2 });
        if let Some(link) = own_folders.find(|folder| folder.is_symlink()) {
            return Err(link_error(link));
        }
        if !folder.exists() {
            return Ok(found);
        }
        let is_wanted = |name: &std::ffi::OsStr| !files::is_litter(&name.to_string_lossy());
        let walk = WalkDir::new(folder).min_depth(1).into_iter();
        for entry in walk.filter_entry(|entry| is_wanted(entry.file_name())) {
            check_interrupt()?;
            let entry = entry.reading(folder)?;
            if entry.file_type().is_symlink() {
                return Err(link_error(entry.path()));
            }
            if !entry.file_type().is_dir() {
                found.add(folder, entry.into_path());
            }
        }
        Ok(found)
    }

    fn add(&mut self, folder: &Path, path: PathBuf) {
        let file = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned();
        let Some((case, side)) = Side::split(&file) else { return };
        let (files, usual) = match side {
            Side::Input => (&mut self.inputs, ".in"),
            Side::Answer => (&mut self.answers, ".ans"),
            Side::Written => return,
        };
        // `1.ans` outranks a `1.out` that someone's program left beside it.
        if file.ends_with(usual) || !files.contains_key(case) {
            files.insert(case.to_owned(), path);
        }
    }

    /// The names of the inputs that are neither listed nor generated, in natural order.
    pub fn added_by_hand(&self, definition: &Definition, lock: &Lock) -> Vec<&str> {
        let listed: HashSet<_> =
            definition.manifest.cases.iter().map(|recipe| recipe.name.as_str()).collect();
        let mut names: Vec<_> = self.inputs.keys().map(String::as_str).collect();
        names.retain(|&name| !listed.contains(name) && !lock.cases.contains_key(name));
        names.sort_by(|a, b| natord::compare(a, b).then(a.cmp(b)));
        names
    }

    pub fn path(&self, case: &str, side: Side) -> Option<&Path> {
        match side {
            Side::Input => self.inputs.get(case),
            Side::Answer => self.answers.get(case),
            Side::Written => None,
        }
        .map(PathBuf::as_path)
    }

    fn case(&self, name: &str) -> Option<Case> {
        let data = |side| self.path(name, side).map(|path| Data::Text(path.to_owned()));
        Some(Case::new(name, data(Side::Input)?, data(Side::Answer)?))
    }

    fn has_generated(&self, name: &CaseName) -> bool {
        let is_there =
            |side| self.path(name.as_str(), side).is_some_and(|p| p.ends_with(side.file(name)));
        Side::BOTH.into_iter().all(is_there)
    }
}

/// The cases in judging order, and a note on each kind of file that is left out.
pub(super) fn collect(definition: &Definition) -> Result<(Vec<Case>, Vec<String>)> {
    let folder = &definition.cases_folder;
    let files = CaseFiles::scan(folder)?;
    let lock = Lock::read(folder)?;
    require_generated(definition, &files, &lock)?;
    let listed = definition.manifest.cases.iter().map(|recipe| recipe.name.as_str());
    let mut cases = Vec::new();
    for name in listed.chain(files.added_by_hand(definition, &lock)) {
        cases.push(files.case(name).ok_or_else(|| {
            Error::problem("this input has no answer")
                .in_file(files.path(name, Side::Input).unwrap_or(folder))
                .fix(format!(
                    "write {name}.ans, or move the input to the problem's folder and list it in \
                     problem.toml with `file`"
                ))
        })?);
    }
    for (case, recipe) in cases.iter_mut().zip(&definition.manifest.cases) {
        let mut settings = definition.settings(recipe)?;
        if recipe.setup.needs_written_files() {
            written::fill(&mut settings.writes, &folder.join(Side::Written.file(&case.name)))?;
        }
        case.settings = settings.into();
    }
    if cases.is_empty() {
        return Err(Error::problem("the problem has no cases")
            .in_file(definition.manifest.path())
            .fix(format!("add a [[cases]] entry and run `{}`", definition.generate_command())));
    }
    cases.sort_by_key(|case| !case.sample);
    let notes = left_out(definition, &files, &cases);
    Ok((cases, notes))
}

/// Compares each entry with the lock. No case or program is read, so that loading stays cheap.
fn require_generated(definition: &Definition, files: &CaseFiles, lock: &Lock) -> Result<()> {
    let refuse = |cause: String| {
        Error::problem(cause)
            .in_file(&definition.cases_folder)
            .fix(format!("run `{}`", definition.generate_command()))
    };
    if Lock::is_mid_commit(&definition.cases_folder) {
        return Err(refuse("`generate` has not finished moving new cases in".into()));
    }
    let mut faults = definition.manifest.cases.iter().filter_map(|recipe| {
        let lacks_written = recipe.setup.needs_written_files()
            && !definition.cases_folder.join(Side::Written.file(&recipe.name)).is_file();
        let fault = match (lock.cases.get(&recipe.name), files.has_generated(&recipe.name)) {
            (None, _) => "has not been generated",
            (Some(_), false) if files.inputs.contains_key(recipe.name.as_str()) => "has no answer",
            (Some(_), false) => "is missing",
            (Some(record), true) if record.recipe != recipe.stamp() => {
                "no longer matches problem.toml"
            }
            (Some(_), true) if lacks_written => "lacks the files that it must write",
            (Some(_), true) => return None,
        };
        Some(format!("the case {} {fault}", recipe.name))
    });
    match (faults.next(), faults.count()) {
        (None, _) => Ok(()),
        (Some(first), 0) => Err(refuse(first)),
        (Some(first), more) => Err(refuse(format!("{first} (and {} more)", text::thousands(more)))),
    }
}

fn left_out(definition: &Definition, files: &CaseFiles, cases: &[Case]) -> Vec<String> {
    let judged: HashSet<_> = cases.iter().map(|case| &case.name).collect();
    let unlisted = files.inputs.keys().filter(|name| !judged.contains(name));
    let lone = files.answers.keys().filter(|name| !files.inputs.contains_key(*name));
    let gone = format!("no longer in problem.toml; run `{}`", definition.generate_command());
    let notes = [note(unlisted.collect(), &gone), note(lone.collect(), "an answer with no input")];
    notes.into_iter().flatten().collect()
}

/// One line for all the `cases` of which the same is to be said, if there are any.
pub(super) fn note(cases: Vec<&String>, what: &str) -> Option<String> {
    let first = cases.iter().min()?;
    Some(match cases.len() - 1 {
        0 => format!("{first}: {what}"),
        more => format!("{first} (and {} more): {what}", text::thousands(more)),
    })
}
