//! A problem as `show --json` gives it. Nothing of a secret case is in it.

use std::io::Read;

use serde::Serialize;

use super::rules::rules;
use crate::base::{ByteSize, IoContext, Limits, Result, Score, encoding, files};
use crate::problem::{Case, Data, Group, Problem, statement};
use crate::run::toolchain::Language;

#[derive(Serialize)]
pub(crate) struct Document {
    problem: String,
    title: String,
    origin: Option<String>,
    /// Absent unless it is Markdown, LaTeX or plain text.
    statement: Option<String>,
    /// The same as Markdown, whatever it was written in.
    pub(super) statement_markdown: Option<String>,
    limits: Limits,
    /// If so, `limits.time` is only a ceiling.
    time_is_derived: bool,
    bounds_checks: bool,
    interactive: bool,
    pub(super) languages: Vec<Allowance>,
    cases: usize,
    pub(super) groups: Vec<GroupSummary>,
    pub(super) samples: Vec<Sample>,
    /// How a program is built, run and judged, in sentences.
    pub(super) rules: Vec<String>,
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
    pub call: Option<String>,
    pub arguments: Vec<String>,
    /// The name and the text of each file that the program is given.
    pub files: Vec<(String, String)>,
    /// The same for each file that it must write.
    pub writes: Vec<(String, String)>,
    pub exit_status: u8,
    /// An exchange with the interactor, which stands in place of the input and the answer.
    pub interaction: Option<String>,
}

impl Document {
    pub fn new(problem: &Problem, languages: &[Language]) -> Result<Self> {
        let is_allowed = |language: &&Language| {
            problem.languages.is_empty() && !language.optional
                || problem.languages.contains(&language.id)
        };
        let groups = problem.scoring.iter().flat_map(Group::descendants);
        let statement_markdown = statement::markdown(problem)?;
        let statement = problem.statement.as_deref().filter(|_| statement_markdown.is_some());
        let samples = problem.cases.iter().filter(|case| case.sample);
        Ok(Self {
            problem: problem.name.clone(),
            title: problem.title.clone(),
            origin: problem.origin.clone(),
            statement: statement.map(files::read_text).transpose()?,
            statement_markdown,
            rules: rules(problem),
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
            samples: samples.map(|case| Sample::read(problem, case)).collect::<Result<_>>()?,
            skipped: problem.skipped.clone(),
        })
    }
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

    fn read(problem: &Problem, case: &Case) -> Result<Self> {
        let text = |data: &Data| -> Result<String> {
            let mut bytes = Vec::new();
            data.open()?.take(Self::MAX.0).read_to_end(&mut bytes).reading(data.path())?;
            Ok(String::from_utf8(bytes)
                .unwrap_or_else(|legacy| encoding::decode(legacy.as_bytes())))
        };
        let named = |files: &[(String, Data)]| -> Result<Vec<_>> {
            files.iter().map(|(name, data)| Ok((name.clone(), text(data)?))).collect()
        };
        let settings = &case.settings;
        let shown = |own: Data, instead: &Option<Data>| match instead {
            Some(data) => text(data),
            // An interactor's input holds what the program is to find out.
            None if problem.is_interactive() || settings.shown.interaction.is_some() => {
                Ok(String::new())
            }
            None => text(&own),
        };
        Ok(Self {
            name: case.name.clone(),
            input: shown(case.stdin(), &settings.shown.input)?,
            answer: shown(case.answer.clone(), &settings.shown.answer)?,
            call: case.call()?,
            arguments: settings.args.clone(),
            files: named(&settings.files)?,
            writes: named(&settings.writes)?,
            exit_status: settings.exit_status,
            interaction: settings.shown.interaction.as_ref().map(text).transpose()?,
        })
    }
}
