//! The programs of an audit: solutions, and mutants of them.

use super::outcome::{Mutant, Status};
use crate::base::{Digest, Source};
use crate::code::edits::Mutation;
use crate::code::syntax::{Language, Tree};
use crate::judge::Judge;
use crate::search::variant::Variant;

/// A program that is taken to be correct.
pub(super) struct Solution<'a> {
    /// Its place among the solutions.
    pub index: usize,
    pub variant: Variant<'a>,
}

impl<'a> Solution<'a> {
    /// The error says why it cannot be mutated.
    pub fn new(judge: &'a Judge<'a>, source: Source, index: usize) -> Result<Self, String> {
        let variant = Variant::new(judge, source);
        Language::with_id(variant.language())
            .ok_or("it is not C, C++, Rust, Python or Java source")?;
        judge.engine().installed_for(&variant.source).map_err(|reason| reason.headline())?;
        if variant.trees().is_empty() {
            return Err("it is too large or too deeply nested to read".to_owned());
        }
        Ok(Self { index, variant })
    }

    pub fn name(&self) -> &str {
        &self.variant.source.name
    }

    /// Whether each run pays for starting an interpreter or a virtual machine.
    pub fn is_slow(&self) -> bool {
        matches!(self.variant.language(), "python" | "java")
    }
}

/// One file of a solution.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub solution: &'a Solution<'a>,
    pub tree: &'a Tree,
}

impl<'a> Site<'a> {
    /// What reports call it.
    pub fn file(self) -> String {
        match self.solution.variant.source.files.len() {
            1 => self.solution.name().to_owned(),
            _ => format!("{}/{}", self.solution.name(), self.tree.path()),
        }
    }

    pub fn mutated(self, mutation: Mutation) -> Mutated<'a> {
        let variant = self.solution.variant.edited(self.tree, &mutation.edits);
        Mutated { site: self, mutation, variant }
    }
}

/// A solution with one mistake planted in it.
pub(super) struct Mutated<'a> {
    pub site: Site<'a>,
    pub mutation: Mutation,
    pub variant: Variant<'a>,
}

impl Mutated<'_> {
    /// A cache key for something learnt of it. `conditions` has a digest for each solution.
    pub fn key(&self, conditions: &[Digest]) -> Digest {
        let conditions = conditions[self.site.solution.index];
        Digest::keyed("mutant").with(conditions).with(self.variant.source.digest()).finish()
    }

    /// Its entry in the report, with nothing yet said of cases or inputs.
    pub fn entry(&self) -> Mutant {
        let [before, after] = self.mutation.diff(self.site.tree);
        Mutant {
            file: self.site.file(),
            line: self.mutation.line,
            operator: self.mutation.operator,
            change: self.mutation.change.clone(),
            before,
            after,
            status: Status::Survived,
            verdict: None,
            killed_by: Vec::new(),
            groups: Vec::new(),
            input: None,
            message: None,
            inputs_tried: 0,
            equivalent: false,
        }
    }
}
