//! The programs that come with a problem.

use std::path::PathBuf;

use super::Convention;
use crate::files;
use crate::model::{Result, Source, Verdict};

/// A program on disk: one file, or a folder of them.
#[derive(Clone, Debug)]
pub(crate) struct ProgramFile {
    /// What reports call it, such as `accepted/bfs.cpp`.
    pub name: String,
    pub path: PathBuf,
}

impl ProgramFile {
    pub fn new(name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), path: path.into() }
    }

    pub fn read(&self) -> Result<Source> {
        files::source::read(&self.path, &self.name)
    }
}

/// A program that says whether an input is valid.
#[derive(Clone, Debug)]
pub(crate) struct Validator {
    pub program: ProgramFile,
    /// `None` takes either convention's accepting status, 0 or 42.
    pub convention: Option<Convention>,
}

/// An example solution, right or wrong.
#[derive(Clone, Debug)]
pub(crate) struct Submission {
    pub program: ProgramFile,
    pub expectation: Expectation,
}

/// What a submission is meant to get.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expectation {
    /// As the problem spells it, such as `wrong_answer`.
    pub label: String,
    /// Its overall verdict must be one of these.
    pub verdicts: Vec<Verdict>,
}

impl Expectation {
    /// Whether the submission is meant to be a correct solution.
    pub fn is_accepted(&self) -> bool {
        self.verdicts == [Verdict::Accepted]
    }
}
