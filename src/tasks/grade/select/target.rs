//! Telling from a file's path which problem it is for.

use globset::GlobMatcher;

use crate::code::programs::Unit;
use crate::tasks::grade::names::{
    file_name, find_word, has_extension, letters, only, split_extension,
};

/// A problem, as far as file names go.
#[derive(Clone, Debug)]
pub(in crate::tasks::grade) struct Target {
    pub name: String,
    pub title: String,
    /// The teacher's patterns. If there are any, they alone decide.
    pub patterns: Vec<GlobMatcher>,
}

impl Target {
    /// Whether one file or folder name says that it is for this problem.
    pub(super) fn is_named_in(&self, name: &str) -> bool {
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

/// The one problem that a file is named after, or failing that its nearest folder is.
pub(super) fn target_of(unit: &Unit, targets: &[Target]) -> Option<usize> {
    let nearness = |target: &Target| target.nearness(&unit.known_as);
    let nearest = targets.iter().filter_map(nearness).min()?;
    only((0..targets.len()).filter(|&index| nearness(&targets[index]) == Some(nearest)))
}
