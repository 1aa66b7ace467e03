//! One `Problem`, many loaders: whatever its format on disk, a problem is judged from this shape.

mod case;
mod checking;
mod group;
pub(crate) mod native;
mod programs;

use std::path::PathBuf;
use std::sync::Arc;

use tempfile::TempDir;

pub(crate) use case::{Case, Data};
pub(crate) use checking::{Checker, Checking, Convention};
pub(crate) use group::{Aggregation, Group, Member};
pub(crate) use programs::{Expectation, ProgramFile, Submission, Validator};

use crate::model::Limits;

/// A problem, ready to judge.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub name: String,
    pub title: String,
    pub origin: Option<String>,
    pub format: Format,
    /// The folder that holds its files.
    pub root: PathBuf,
    pub statement: Option<PathBuf>,
    pub limits: Limits,
    /// Whether each language gets its time factor and its runtime's memory on top of `limits`.
    pub language_allowances: bool,
    /// Whether C and C++ candidates are built with array bounds checked.
    pub bounds_checks: bool,
    pub checking: Checking,
    /// How often a candidate may run on one case: 1, unless the problem is multi-pass.
    pub passes: u32,
    /// In judging order.
    pub cases: Vec<Case>,
    /// The root of the groups, if the problem gives partial credit.
    pub scoring: Option<Group>,
    /// Checktestdata files. Each validates; the first also makes and shrinks inputs.
    pub grammars: Vec<PathBuf>,
    pub validators: Vec<Validator>,
    pub generator: Option<ProgramFile>,
    pub reference: Option<ProgramFile>,
    pub submissions: Vec<Submission>,
    /// Parts of the problem that kibitzer cannot use, each named with the reason.
    pub skipped: Vec<String>,
    /// Keeps the files of a problem that came as a zip.
    pub unpacked: Option<Arc<TempDir>>,
}

/// How a problem is laid out on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// A folder with `problem.toml`.
    Native,
    /// A folder of inputs and answers.
    Plain,
}

impl Problem {
    /// A problem with no cases or programs, and the defaults of a plain folder.
    pub fn new(name: impl Into<String>, format: Format, root: impl Into<PathBuf>) -> Self {
        let name = name.into();
        Self {
            title: name.clone(),
            name,
            origin: None,
            format,
            root: root.into(),
            statement: None,
            limits: Limits::default(),
            language_allowances: true,
            bounds_checks: false,
            checking: Checking::default(),
            passes: 1,
            cases: Vec::new(),
            scoring: None,
            grammars: Vec::new(),
            validators: Vec::new(),
            generator: None,
            reference: None,
            submissions: Vec::new(),
            skipped: Vec::new(),
            unpacked: None,
        }
    }
}
