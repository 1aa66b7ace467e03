//! The teacher's word on which files count: `--match` and `--pick`.

use std::collections::BTreeMap;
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
    file: Picked,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Picked {
    File(String),
    /// Nothing was handed in for the problem.
    Nothing,
    /// An earlier pick is to be forgotten.
    Automatic,
}

/// As the option is written.
impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let problem = self.problem.as_ref().map(|name| format!(":{name}")).unwrap_or_default();
        let file = match &self.file {
            Picked::File(file) => file,
            Picked::Nothing => "none",
            Picked::Automatic => "auto",
        };
        write!(f, "{}{problem}={file}", self.student)
    }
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
        let file = match file {
            "none" => Picked::Nothing,
            "auto" => Picked::Automatic,
            file => Picked::File(file.to_owned()),
        };
        Ok(Self { student: student.to_owned(), problem, file })
    }
}

impl Pick {
    /// A pick as `results.json` keeps it. It is this student's, whatever it calls them.
    pub(in crate::tasks::grade) fn recalled(student: &str, text: &str) -> Option<Self> {
        Some(Self { student: student.to_owned(), ..text.parse().ok()? })
    }

    pub(in crate::tasks::grade) fn is_for_one_of(&self, targets: &[Target]) -> bool {
        targets.iter().any(|target| Some(&target.name) == self.problem.as_ref())
    }

    pub(in crate::tasks::grade) fn error(&self, cause: impl fmt::Display) -> Error {
        Error::usage(format!("--pick for `{}`: {cause}", self.student))
    }

    /// The picks that count, by the index of their problem, each with its problem and its whole
    /// path. Of several for one problem, that is the last.
    pub(super) fn settle(
        picks: &[Self],
        units: &[Rc<Unit>],
        targets: &[Target],
    ) -> Result<BTreeMap<usize, Self>> {
        let mut settled = BTreeMap::new();
        for pick in picks {
            let unit = match &pick.file {
                Picked::File(file) => Some(pick.find(file, units)?),
                Picked::Automatic if pick.problem.is_none() => {
                    settled.clear();
                    continue;
                }
                _ => None,
            };
            let index = pick.target(unit, targets)?;
            let file = unit.map_or(pick.file.clone(), |unit| Picked::File(unit.path.clone()));
            let problem = Some(targets[index].name.clone());
            settled.insert(index, Self { student: pick.student.clone(), problem, file });
        }
        settled.retain(|_, pick| pick.file != Picked::Automatic);
        Ok(settled)
    }

    /// The whole path of the file, once the pick is settled.
    pub(super) fn path(&self) -> Option<&str> {
        if let Picked::File(path) = &self.file { Some(path) } else { None }
    }

    fn target(&self, unit: Option<&Rc<Unit>>, targets: &[Target]) -> Result<usize> {
        let target = match &self.problem {
            Some(problem) => targets.iter().position(|target| &target.name == problem),
            None if targets.len() == 1 => Some(0),
            None => unit.and_then(|unit| target_of(unit, targets)),
        };
        target.ok_or_else(|| {
            let known = listed(targets.iter().map(|target| &target.name));
            self.error("it names none of the problems")
                .fix(format!("write STUDENT:PROBLEM=FILE, with one of {known}"))
        })
    }

    fn find<'a>(&self, file: &str, units: &'a [Rc<Unit>]) -> Result<&'a Rc<Unit>> {
        let sources = || units.iter();
        let named: Vec<_> = sources().filter(|unit| ends_with(&unit.path, file)).collect();
        match (named.iter().find(|unit| unit.path == file), &named[..]) {
            (Some(unit), _) | (None, [unit]) => Ok(unit),
            _ if sources().next().is_none() => Err(self.error("they handed in no source")),
            _ => Err(self
                .error(format!("`{file}` is not one source of theirs"))
                .fix(format!("pick from {}", listed(sources().map(|unit| &unit.path))))),
        }
    }
}
