//! A problem as `show --json` gives it. Nothing of a secret case is in it.

use std::io::Read;
use std::path::Path;

use serde::Serialize;

use crate::base::{ByteSize, IoContext, Limits, Result, Score, files};
use crate::problem::{Case, Data, Group, Problem};
use crate::run::toolchain::Language;

#[derive(Serialize)]
pub(crate) struct Document {
    problem: String,
    title: String,
    origin: Option<String>,
    /// Absent unless it is Markdown, LaTeX or plain text.
    pub(super) statement: Option<String>,
    limits: Limits,
    /// If so, `limits.time` is only a ceiling.
    time_is_derived: bool,
    bounds_checks: bool,
    interactive: bool,
    pub(super) languages: Vec<Allowance>,
    cases: usize,
    pub(super) groups: Vec<GroupSummary>,
    pub(super) samples: Vec<Sample>,
    skipped: Vec<String>,
}

/// The limits in force for one language.
#[derive(Serialize)]
pub(super) struct Allowance {
    id: String,
    pub name: String,
    pub limits: Limits,
    /// The part of `limits.memory` that is for the language's runtime.
    pub memory_allowance: Option<ByteSize>,
}

#[derive(Serialize)]
pub(super) struct GroupSummary {
    pub name: String,
    pub points: Option<Score>,
    pub cases: usize,
    pub requires: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Sample {
    pub name: String,
    pub input: String,
    pub answer: String,
}

impl Document {
    pub fn new(problem: &Problem, languages: &[Language]) -> Result<Self> {
        let is_allowed = |language: &&Language| {
            problem.languages.is_empty() || problem.languages.contains(&language.id)
        };
        let groups = problem.scoring.iter().flat_map(Group::descendants);
        let statement = problem.statement.as_deref().filter(|path| is_readable(path));
        let samples = problem.cases.iter().filter(|case| case.sample);
        Ok(Self {
            problem: problem.name.clone(),
            title: problem.title.clone(),
            origin: problem.origin.clone(),
            statement: statement.map(files::read_text).transpose()?,
            limits: problem.limits,
            time_is_derived: problem.time_rule.is_some(),
            bounds_checks: problem.bounds_checks,
            interactive: problem.is_interactive(),
            languages: languages
                .iter()
                .filter(is_allowed)
                .map(|one| Allowance::new(problem, one))
                .collect(),
            cases: problem.cases.len(),
            groups: groups.filter(|group| !group.name.is_empty()).map(GroupSummary::new).collect(),
            samples: samples.map(Sample::read).collect::<Result<_>>()?,
            skipped: problem.skipped.clone(),
        })
    }
}

fn is_readable(statement: &Path) -> bool {
    statement
        .extension()
        .is_some_and(|found| ["md", "tex", "txt"].iter().any(|text| found == *text))
}

impl Allowance {
    fn new(problem: &Problem, language: &Language) -> Self {
        let applies = problem.language_allowances;
        Self {
            id: language.id.clone(),
            name: language.name.clone(),
            limits: if applies { language.allowing(problem.limits) } else { problem.limits },
            memory_allowance: Some(language.memory_allowance).filter(|size| applies && size.0 > 0),
        }
    }
}

impl GroupSummary {
    fn new(group: &Group) -> Self {
        Self {
            name: group.name.clone(),
            points: group.max_points.map(Score::new),
            cases: group.descendants().into_iter().flat_map(Group::cases).count(),
            requires: group.requires.clone(),
        }
    }
}

impl Sample {
    /// The most that is given of each file.
    const MAX: ByteSize = ByteSize::mib(1);

    fn read(case: &Case) -> Result<Self> {
        let text = |data: &Data| -> Result<String> {
            let mut bytes = Vec::new();
            data.open()?.take(Self::MAX.0).read_to_end(&mut bytes).reading(data.path())?;
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        Ok(Self { name: case.name.clone(), input: text(&case.input)?, answer: text(&case.answer)? })
    }
}
