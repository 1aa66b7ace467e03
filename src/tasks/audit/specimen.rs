//! The programs of an audit: solutions, and mutants of them. Each is built when first run.

use std::sync::OnceLock;

use super::outcome::{Mutant, Status};
use crate::base::{Digest, Error, Result, Source, Verdict};
use crate::code::edits::Mutation;
use crate::code::syntax::{Language, Tree};
use crate::judge::Judge;
use crate::run::engine::{Build, Engine, Program};

/// A source that is not built for as long as the cache answers for it.
pub(super) struct Unbuilt {
    pub source: Source,
    program: OnceLock<Result<Option<Program>>>,
}

impl Unbuilt {
    fn new(source: Source) -> Self {
        Self { source, program: OnceLock::new() }
    }

    /// `None` if it does not compile.
    pub fn program(&self, judge: &Judge) -> Result<Option<&Program>> {
        let program = self.program.get_or_init(|| match judge.build(&self.source)? {
            Build::Ready(program) => Ok(Some(program)),
            Build::Failed(_) => Ok(None),
            Build::Unavailable(reason) => Err(reason),
        });
        program.as_ref().map(Option::as_ref).map_err(Error::clone)
    }
}

/// A program that is taken to be correct.
pub(super) struct Solution {
    /// Its place among the solutions.
    pub index: usize,
    pub code: Unbuilt,
    pub language: Language,
    /// One for each of its files that could be read.
    pub trees: Vec<Tree>,
    /// Its verdict on some valid input that it got wrong, if a search met one.
    pub failure: OnceLock<Verdict>,
}

impl Solution {
    /// The error says why it cannot be mutated.
    pub fn new(engine: &Engine, source: Source, index: usize) -> Result<Self, String> {
        let id = engine.language_of(&source).unwrap_or_default();
        let language =
            Language::with_id(id).ok_or("it is not C, C++, Rust, Python or Java source")?;
        engine.installed_for(&source).map_err(|reason| reason.headline())?;
        let is_code = |file: &&_| {
            let alone = Source::new("", vec![Clone::clone(*file)]);
            source.files.len() == 1
                || engine.language_of(&alone) == Some(id)
                || file.extension().starts_with('h')
        };
        let trees: Vec<_> =
            source.files.iter().filter(is_code).filter_map(|file| Tree::parse(file, id)).collect();
        if trees.is_empty() {
            return Err("it is too large or too deeply nested to read".to_owned());
        }
        Ok(Self { index, code: Unbuilt::new(source), language, trees, failure: OnceLock::new() })
    }

    pub fn name(&self) -> &str {
        &self.code.source.name
    }

    /// Whether each run pays for starting an interpreter or a virtual machine.
    pub fn is_slow(&self) -> bool {
        matches!(self.language, Language::Python | Language::Java)
    }
}

/// One file of a solution.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub solution: &'a Solution,
    pub tree: &'a Tree,
}

impl<'a> Site<'a> {
    /// What reports call it.
    pub fn file(self) -> String {
        match self.solution.code.source.files.len() {
            1 => self.solution.name().to_owned(),
            _ => format!("{}/{}", self.solution.name(), self.tree.path()),
        }
    }

    pub fn mutated(self, mutation: Mutation) -> Specimen<'a> {
        let source = self.solution.code.source.with_file(self.tree.rewritten(&mutation.edits));
        Specimen { site: self, mutation, code: Unbuilt::new(source) }
    }
}

/// A solution with one mistake planted in it.
pub(super) struct Specimen<'a> {
    pub site: Site<'a>,
    pub mutation: Mutation,
    pub code: Unbuilt,
}

impl Specimen<'_> {
    /// A cache key for something learnt of it, under `conditions`.
    pub fn key(&self, conditions: Digest) -> Digest {
        Digest::keyed("mutant").with(conditions).with(self.code.source.digest()).finish()
    }

    /// Its entry in the report, with nothing yet said of cases or inputs.
    pub fn entry(&self, status: Status) -> Mutant {
        let [before, after] = self.mutation.diff(self.site.tree);
        Mutant {
            file: self.site.file(),
            line: self.mutation.line,
            operator: self.mutation.operator,
            change: self.mutation.change.clone(),
            before,
            after,
            status,
            verdict: None,
            killed_by: Vec::new(),
            input: None,
            message: None,
            inputs_tried: 0,
            equivalent: false,
        }
    }
}
