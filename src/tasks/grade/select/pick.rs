//! The teacher's word on which files count: `--match` and `--pick`.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};

use super::target::{Target, target_of};
use crate::base::files::paths::ends_with;
use crate::base::{Error, Result};
use crate::code::programs::Unit;
use crate::tasks::grade::names::listed;

/// `PROBLEM=GLOB`.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub problem: String,
    pub glob: GlobMatcher,
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (problem, glob) = text.split_once('=').ok_or("write PROBLEM=GLOB, like 'sum=q1*'")?;
        let glob = GlobBuilder::new(glob).case_insensitive(true).build();
        let glob = glob.map_err(|error| error.to_string())?.compile_matcher();
        Ok(Self { problem: problem.to_owned(), glob })
    }
}

/// `STUDENT[:PROBLEM]=FILE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pick {
    /// An id or a name.
    pub student: String,
    problem: Option<String>,
    /// `None` says that nothing was handed in for the problem.
    file: Option<String>,
}

impl FromStr for Pick {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (whose, file) = text
            .rsplit_once('=')
            .filter(|(whose, file)| !whose.is_empty() && !file.is_empty())
            .ok_or("write STUDENT=FILE or STUDENT:PROBLEM=FILE, like 4711=main.cpp")?;
        let (student, problem) = match whose.rsplit_once(':') {
            Some((student, problem)) => (student, Some(problem.to_owned())),
            None => (whose, None),
        };
        let file = (file != "none").then(|| file.to_owned());
        Ok(Self { student: student.to_owned(), problem, file })
    }
}

impl Pick {
    /// Whether `path` ends with the picked file.
    pub(super) fn names(&self, path: &str) -> bool {
        self.file.as_deref().is_some_and(|file| ends_with(path, file))
    }

    pub(in crate::tasks::grade) fn error(&self, cause: impl fmt::Display) -> Error {
        Error::usage(format!("--pick for `{}`: {cause}", self.student))
    }

    /// The index of the problem that this is for, and the file that it names.
    pub(super) fn resolve<'a>(
        &self,
        units: &'a [Rc<Unit>],
        targets: &[Target],
    ) -> Result<(usize, Option<&'a Rc<Unit>>)> {
        let unit = self.file.as_deref().map(|file| self.find(file, units)).transpose()?;
        let target = match &self.problem {
            Some(problem) => targets.iter().position(|target| &target.name == problem),
            None if targets.len() == 1 => Some(0),
            None => unit.and_then(|unit| target_of(unit, targets)),
        };
        let target = target.ok_or_else(|| {
            let known = listed(targets.iter().map(|target| &target.name));
            self.error("it names none of the problems")
                .fix(format!("write STUDENT:PROBLEM=FILE, with one of {known}"))
        })?;
        Ok((target, unit))
    }

    fn find<'a>(&self, file: &str, units: &'a [Rc<Unit>]) -> Result<&'a Rc<Unit>> {
        let sources = || units.iter();
        let named: Vec<_> = sources().filter(|unit| self.names(&unit.path)).collect();
        match (named.iter().find(|unit| unit.path == file), &named[..]) {
            (Some(unit), _) | (None, [unit]) => Ok(unit),
            _ if sources().next().is_none() => Err(self.error("they handed in no source")),
            _ => Err(self
                .error(format!("`{file}` is not one source of theirs"))
                .fix(format!("pick from {}", listed(sources().map(|unit| &unit.path))))),
        }
    }
}
