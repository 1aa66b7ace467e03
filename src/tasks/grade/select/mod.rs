//! Deciding which of a student's files are their answer to which problem.

mod includes;
mod pick;
mod programs;
#[cfg(test)]
mod tests;
mod versions;

use std::collections::{HashMap, HashSet};

use globset::GlobMatcher;

pub(crate) use self::pick::{Pattern, Pick};
use self::programs::Unit;
use self::versions::Versions;
use super::intake::{HandIn, Layout};
use super::names::{file_name, find_word, has_extension, letters, listed, only, split_extension};
use crate::base::{Result, Source, SourceFile};

/// A problem, as far as file names go.
#[derive(Clone, Debug)]
pub(super) struct Target {
    pub name: String,
    pub title: String,
    /// The teacher's patterns. If there are any, they alone decide.
    pub patterns: Vec<GlobMatcher>,
}

impl Target {
    /// Whether one file or folder name says that it is for this problem.
    fn is_named_in(&self, name: &str) -> bool {
        if !self.patterns.is_empty() {
            return self.patterns.iter().any(|pattern| pattern.is_match(name));
        }
        let (stem, _) = split_extension(name);
        let title = letters(&self.title);
        find_word(stem, &self.name).is_some() || (!title.is_empty() && letters(stem) == title)
    }

    /// Whether a file that is no source looks like an answer all the same, as `sum.docx` does.
    pub fn is_answered_in(&self, path: &str) -> bool {
        self.is_named_in(file_name(path)) && !has_extension(path, &["in", "ans", "out", "md"])
    }

    /// How far from the end of `path` this problem is named: 0 for the file itself.
    fn nearness(&self, path: &str) -> Option<usize> {
        let whole = self.patterns.iter().any(|pattern| pattern.is_match(path));
        path.rsplit('/').position(|name| self.is_named_in(name)).or(whole.then_some(0))
    }
}

/// What a student handed in for one problem.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Choice {
    Program(Source),
    Nothing,
    /// Any of these files could be it.
    Ambiguous(Vec<String>),
}

/// One choice for each target. `picks` are this student's, and repairs are logged in `hand_in`.
pub(super) fn select(
    hand_in: &mut HandIn,
    layout: Layout,
    targets: &[Target],
    picks: &[&Pick],
) -> Result<Vec<Choice>> {
    let versions = Versions::new(layout, targets, &hand_in.files);
    versions.keep_latest(hand_in, |path| picks.iter().any(|pick| pick.names(path)));
    let files = hand_in.files.iter();
    let units: Vec<_> = files.map(|f| Unit::new(f, versions.original_path(&f.file.path))).collect();
    let picked: HashMap<_, _> =
        picks.iter().map(|pick| pick.resolve(&units, targets)).collect::<Result<_>>()?;
    let mut entries = programs::entries(&units);
    entries.retain(|entry| picked.values().flatten().all(|unit| unit.path() != entry.path()));

    let repairs = &mut hand_in.repairs;
    let choice = |index| match picked.get(&index) {
        Some(Some(entry)) => Choice::Program(assemble(entry, &units, repairs)),
        Some(None) => Choice::Nothing,
        None => choose(index, targets, &entries, &units, repairs),
    };
    Ok((0..targets.len()).map(choice).collect())
}

fn choose(
    index: usize,
    targets: &[Target],
    entries: &[&Unit<'_>],
    units: &[Unit<'_>],
    repairs: &mut Vec<String>,
) -> Choice {
    let owned_by = |owner| -> Vec<_> {
        entries.iter().copied().filter(|entry| target_of(entry, targets) == owner).collect()
    };
    let named = owned_by(Some(index));
    let is_certain = !named.is_empty() || matches!(targets, [sole] if sole.patterns.is_empty());
    let candidates = if named.is_empty() { owned_by(None) } else { named };
    match narrowed(candidates, units)[..] {
        [] => Choice::Nothing,
        [entry] if is_certain => {
            let others = entries.iter().map(|other| other.path()).filter(|p| *p != entry.path());
            if targets.len() == 1 && entries.len() > 1 {
                repairs.push(format!("judged `{}`, not {}", entry.path(), listed(others)));
            }
            Choice::Program(assemble(entry, units, repairs))
        }
        ref several => Choice::Ambiguous(several.iter().map(|u| u.path().to_owned()).collect()),
    }
}

/// Without scraps, if there is anything else, and without copies of the same program.
fn narrowed<'a, 'b>(mut entries: Vec<&'b Unit<'a>>, units: &'b [Unit<'a>]) -> Vec<&'b Unit<'a>> {
    if entries.len() > 1 {
        let has_whole = entries.iter().any(|entry| !entry.is_scrap());
        let content = |entry| -> Vec<_> {
            programs::program(entry, units).iter().map(|unit| &unit.handed.file.bytes).collect()
        };
        let mut seen = HashSet::new();
        entries.retain(|&entry| !(has_whole && entry.is_scrap()) && seen.insert(content(entry)));
    }
    entries
}

/// The one problem that a file is named after, or failing that its nearest folder is.
fn target_of(unit: &Unit<'_>, targets: &[Target]) -> Option<usize> {
    let nearness = |target: &Target| target.nearness(&unit.original);
    let nearest = targets.iter().filter_map(nearness).min()?;
    only((0..targets.len()).filter(|&index| nearness(&targets[index]) == Some(nearest)))
}

/// The program that starts at `entry`, out of the folders and zips that wrap it.
fn assemble(entry: &Unit<'_>, units: &[Unit<'_>], repairs: &mut Vec<String>) -> Source {
    let moved = |unit: &Unit<'_>, path: &str| SourceFile::new(path, &unit.handed.file.bytes);
    let program = programs::program(entry, units);
    if program.len() == 1 {
        let name = file_name(entry.path());
        return Source::new(name, vec![moved(entry, name)]);
    }
    let mut folders = entry.original.rmatch_indices('/').map(|(at, _)| &entry.original[..=at]);
    let is_shared = |folder: &&str| program.iter().all(|unit| unit.original.starts_with(folder));
    let wrapper = folders.find(is_shared).map_or(0, str::len);
    let mut files = Vec::new();
    for unit in program {
        let (now, before) = (file_name(unit.path()), file_name(&unit.original));
        if now != before {
            repairs.push(format!("gave `{now}` back its name, `{before}`"));
        }
        files.push(moved(unit, &unit.original[wrapper..]));
    }
    includes::respell(&mut files, repairs);
    let start = &entry.original[wrapper..];
    Source { entry: entry.is_script().then(|| start.to_owned()), ..Source::new(start, files) }
}
