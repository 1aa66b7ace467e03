//! The example submissions, and what their folders and `submissions.yaml` expect of them.

use std::collections::BTreeMap;
use std::path::Path;

use globset::GlobBuilder;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::labels::{self, Code};
use super::languages::language_id;
use super::listing::entries;
use super::programs;
use super::yaml::{self, Loose};
use crate::base::{Error, Result, Verdict};
use crate::problem::{
    CaseSet, Demand, Expectation, Format, Problem, ProgramFile, Rule, Submission,
};

const FOLDER: &str = "submissions";

/// What `submissions.yaml` says under one pattern, of submissions or of their cases.
#[derive(Clone, Debug, Default, Deserialize)]
struct Keys {
    permitted: Option<Vec<Code>>,
    required: Option<Vec<Code>>,
    score: Option<Points>,
    message: Option<String>,
    use_for_time_limit: Option<Loose>,
    language: Option<String>,
    entrypoint: Option<String>,
    #[serde(rename = "authors")]
    _authors: Option<IgnoredAny>,
    #[serde(rename = "model_solution")]
    _model_solution: Option<IgnoredAny>,
    #[serde(flatten)]
    by_cases: BTreeMap<String, Keys>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "a score is a number, or a list of two")]
enum Points {
    Exactly(f64),
    Between(f64, f64),
}

pub(super) fn add(problem: &mut Problem) -> Result<()> {
    let file = problem.root.join(FOLDER).join("submissions.yaml");
    let patterns = read_patterns(&file, problem.format).map_err(|error| error.in_file(&file))?;
    let mut found = Vec::new();
    for folder in entries(&problem.root.join(FOLDER))? {
        let inside = entries(&folder.path)?.into_iter();
        found.extend(inside.map(|entry| format!("{}/{}", folder.name, entry.name)));
        for mut program in programs::in_folder(problem, &format!("{FOLDER}/{}", folder.name))? {
            program.name = program.name.split_off(FOLDER.len() + 1);
            let matching = patterns.iter().filter(|(names, _)| names.contains(&program.name));
            let matching: Vec<_> = matching.collect();
            let mut expectation = labels::of(problem, &folder.name, &program)?;
            for (_, keys) in matching {
                keys.describe(&mut program);
                keys.demand(&CaseSet::default(), &mut expectation, problem)
                    .map_err(|error| error.in_file(&file))?;
            }
            if expectation.verdicts.is_empty() {
                problem.skip(&program.path, "nothing says which verdict it should get");
            } else {
                problem.submissions.push(Submission { program, expectation });
            }
        }
    }
    for (names, _) in &patterns {
        let pattern = names.0.as_ref().map_or("", |matcher| matcher.glob().glob());
        if pattern.contains('/') && !found.iter().any(|name| names.contains(name)) {
            problem.skip(&file, format!("`{pattern}` matches no submission"));
        }
    }
    problem.choose_reference();
    Ok(())
}

/// The file's patterns, with the defaults for the keys that it leaves out of a usual folder.
fn read_patterns(file: &Path, format: Format) -> Result<Vec<(CaseSet, Keys)>> {
    let given: BTreeMap<String, Option<Keys>> = yaml::read(file, &Default::default())?;
    let mut patterns: BTreeMap<_, _> =
        given.into_iter().map(|(pattern, keys)| (pattern, keys.unwrap_or_default())).collect();
    if format == Format::Kattis2025 {
        for (folder, permitted, required) in labels::FOLDERS_2025 {
            let keys = patterns.entry(folder.to_owned()).or_default();
            let listed = |codes: &[Code]| (!codes.is_empty()).then(|| codes.to_vec());
            keys.permitted = keys.permitted.take().or(listed(permitted));
            keys.required = keys.required.take().or(listed(required));
        }
    }
    patterns.into_iter().map(|(pattern, keys)| Ok((glob(&pattern)?, keys))).collect()
}

fn glob(pattern: &str) -> Result<CaseSet> {
    let built = GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build();
    built.map(|glob| CaseSet(Some(glob.compile_matcher()))).map_err(|error| {
        Error::problem(format!("`{pattern}` is not a pattern: {}", error.kind()))
            .fix("use `*` for any part of a name, and `{a,b}` for a choice")
    })
}

impl Keys {
    fn describe(&self, program: &mut ProgramFile) {
        if let Some(code) = &self.language {
            program.language = Some(language_id(code).to_owned());
        }
        if self.entrypoint.is_some() {
            program.entry.clone_from(&self.entrypoint);
        }
    }

    /// Adds what these keys ask of `cases`, and what the keys below them ask of theirs.
    fn demand(
        &self,
        cases: &CaseSet,
        expectation: &mut Expectation,
        problem: &Problem,
    ) -> Result<()> {
        let timing = self.use_for_time_limit.as_ref().and_then(Loose::text);
        let permitted = (timing == Some("lower")).then_some(&[Code::Ac, Code::Wa, Code::Rte][..]);
        let permitted = self.permitted.as_deref().or(permitted);
        let required = (timing == Some("upper")).then_some(&[Code::Tle][..]);
        if permitted.is_some_and(|codes| !codes.contains(&Code::Tle)) && timing != Some("false") {
            expectation.timed_on.push(cases.clone());
        }
        let demands = [
            permitted.map(|codes| Demand::Each(labels::verdicts(codes))),
            self.required.as_deref().or(required).map(|codes| Demand::Any(labels::verdicts(codes))),
            self.score.map(|points| match points {
                Points::Exactly(points) => Demand::Points(points, points),
                Points::Between(low, high) => Demand::Points(low, high),
            }),
            self.message.clone().map(Demand::Message),
        ];
        for demand in demands.into_iter().flatten() {
            narrow(expectation, Rule { cases: cases.clone(), demand });
        }
        for (pattern, keys) in &self.by_cases {
            let cases = glob(pattern)?;
            if !problem.cases.iter().any(|case| cases.contains(&case.name)) {
                return Err(Error::problem(format!("`{pattern}` is no key, and matches no case"))
                    .fix("check its spelling; cases are named from data/, like `secret/group1`"));
            }
            keys.demand(&cases, expectation, problem)?;
        }
        Ok(())
    }
}

/// Adds a rule, and drops the overall verdicts that it makes impossible.
fn narrow(expectation: &mut Expectation, rule: Rule) {
    let verdicts = &mut expectation.verdicts;
    if verdicts.is_empty() {
        *verdicts = labels::verdicts(&[Code::Ac, Code::Wa, Code::Tle, Code::Rte]);
    }
    let mut left = verdicts.clone();
    match &rule.demand {
        Demand::Each(permitted) if rule.cases.0.is_none() => left.retain(|v| permitted.contains(v)),
        Demand::Any(required) if !required.contains(&Verdict::Accepted) => {
            left.retain(|verdict| !verdict.is_accepted());
        }
        _ => {}
    }
    // Rules that contradict each other are reported when one of them is broken.
    if !left.is_empty() {
        *verdicts = left;
    }
    expectation.rules.push(rule);
}
