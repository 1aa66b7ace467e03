//! What intake is told beforehand, in order to tell students, problems and sources apart.

use std::path::Path;

use super::layout::{IsEnrolled, Layout};
use crate::code::programs::{Wanted, is_archive};

pub(in crate::tasks::grade) struct Clues<'a> {
    pub wanted: Wanted<'a>,
    pub problems: Vec<&'a str>,
    pub is_enrolled: IsEnrolled<'a>,
    /// The teacher's word, instead of detection.
    pub layout: Option<Layout>,
    /// Where the marks go, which may be among the submissions.
    pub out: &'a Path,
}

impl Clues<'_> {
    pub(super) fn is_problem(&self, name: &str) -> bool {
        self.problems.iter().any(|problem| problem.eq_ignore_ascii_case(name))
    }

    /// Whether a file of this name is a source, or an archive that may hold some.
    pub(super) fn is_work(&self, name: &str) -> bool {
        is_archive(name) || (self.wanted.is_source)(self.wanted.without_txt(name))
    }
}
