//! Telling from a file's path which problem it is for.

use globset::GlobMatcher;

use crate::code::programs::{Form, Unit};
use crate::tasks::grade::names::{
    file_name, find_name, has_extension, letters, only, runs, split_extension,
};

/// A problem, as far as file names go.
#[derive(Clone, Debug)]
pub(in crate::tasks::grade) struct Target {
    pub name: String,
    pub title: String,
    /// The teacher's patterns. If there are any, they alone decide.
    pub patterns: Vec<GlobMatcher>,
    pub form: Form,
}

impl Target {
    /// Whether one file or folder name says that it is for this problem.
    pub(super) fn is_named_in(&self, name: &str) -> bool {
        if !self.patterns.is_empty() {
            return self.patterns.iter().any(|pattern| pattern.is_match(name));
        }
        let (stem, _) = split_extension(name);
        let title = letters(&self.title);
        find_name(stem, &self.name).is_some() || (!title.is_empty() && letters(stem) == title)
    }

    /// Whether a file that is no source looks like an answer all the same, as `sum.docx` does.
    pub fn is_answered_in(&self, path: &str) -> bool {
        self.is_named_in(file_name(path)) && !has_extension(path, &["in", "ans", "out", "md"])
    }

    /// Whether a name is this problem's with another number, as `ex02` is to `ex01`.
    fn is_sibling(&self, name: &str) -> bool {
        let (own, theirs) = (runs(&self.name), runs(split_extension(name).0));
        let is_number = |run: &str| run.starts_with(|c: char| c.is_ascii_digit());
        let is_alike = |((_, a), (_, b)): (&(_, String), &(_, String))| {
            a == b || (is_number(a) && is_number(b) && (own.len() > 1 || a.len() == b.len()))
        };
        self.patterns.is_empty()
            && own.len() == theirs.len()
            && own.iter().zip(&theirs).all(is_alike)
    }

    /// How far from the end of `path` this problem is named: 0 for the file itself.
    fn nearness(&self, path: &str) -> Option<usize> {
        let whole = self.patterns.iter().any(|pattern| pattern.is_match(path));
        path.rsplit('/').position(|name| self.is_named_in(name)).or(whole.then_some(0))
    }
}

/// The one problem that a file is named after, or failing that its nearest folder is.
pub(super) fn target_of(unit: &Unit, targets: &[Target]) -> Option<usize> {
    let nearness = |target: &Target| target.nearness(&unit.known_as);
    let nearest = targets.iter().filter_map(nearness).min()?;
    only((0..targets.len()).filter(|&index| nearness(&targets[index]) == Some(nearest)))
}

/// Whether a file, or its folder, is named after an exercise of the same series that is not set.
pub(super) fn is_for_another_problem(unit: &Unit, targets: &[Target]) -> bool {
    let is_sibling = |name| targets.iter().any(|target| target.is_sibling(name));
    targets.iter().all(|target| target.nearness(&unit.known_as).is_none())
        && unit.known_as.rsplit('/').take(2).any(is_sibling)
}
