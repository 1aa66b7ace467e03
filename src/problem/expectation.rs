//! What an example submission is meant to get, and whether it did.

use globset::GlobMatcher;

use crate::base::{CandidateResult, CaseResult, Score, Verdict};

/// What a submission is meant to get.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    /// As the problem spells it, such as `wrong_answer`.
    pub label: String,
    /// Its overall verdict must be one of these.
    pub verdicts: Vec<Verdict>,
    /// These must hold as well.
    pub rules: Vec<Rule>,
    /// The cases on which its running time goes into a derived time limit.
    pub timed_on: Vec<CaseSet>,
}

/// A demand on some of the cases.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub cases: CaseSet,
    pub demand: Demand,
}

/// What a rule asks for.
#[derive(Clone, Debug)]
pub(crate) enum Demand {
    /// Every case gets one of these verdicts.
    Each(Vec<Verdict>),
    /// At least one case gets one of these.
    Any(Vec<Verdict>),
    /// The outermost group's own verdict is one of these.
    Graded(Vec<Verdict>),
    /// The points lie within these bounds.
    Points(f64, f64),
    /// The points are not these, the best possible.
    NotPoints(f64),
    /// The checker says this about at least one case.
    Message(String),
}

/// Every case, or those that a pattern matches by their own name or by a folder's.
#[derive(Clone, Debug, Default)]
pub(crate) struct CaseSet(pub Option<GlobMatcher>);

impl CaseSet {
    pub fn contains(&self, name: &str) -> bool {
        let Some(pattern) = &self.0 else { return true };
        let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
        folders.chain([name]).any(|path| pattern.is_match(path))
    }

    /// Words to follow a noun.
    fn qualifier(&self) -> String {
        self.0.as_ref().map(|pattern| format!(" of {}", pattern.glob())).unwrap_or_default()
    }
}

impl Expectation {
    pub fn new(label: impl Into<String>, verdicts: impl Into<Vec<Verdict>>) -> Self {
        let (rules, timed_on) = (Vec::new(), Vec::new());
        Self { label: label.into(), verdicts: verdicts.into(), rules, timed_on }
    }

    /// Adds a demand on all of the cases.
    pub fn with(mut self, demand: Demand) -> Self {
        self.rules.push(Rule { cases: CaseSet::default(), demand });
        self
    }

    /// Whether the submission is meant to be a correct solution.
    pub fn is_accepted(&self) -> bool {
        self.verdicts == [Verdict::Accepted]
    }

    /// Whether the cases after a first timeout can still bear on it.
    pub fn needs_every_case(&self) -> bool {
        !self.rules.iter().all(|rule| match (&rule.cases.0, &rule.demand) {
            (None, Demand::Any(verdicts)) => verdicts.contains(&Verdict::TimeLimitExceeded),
            _ => false,
        })
    }

    /// How `result` departs from what was expected, in one line; `None` if it does not.
    pub fn mismatch(&self, result: &CandidateResult) -> Option<String> {
        if self.verdicts.contains(&result.verdict) {
            return self.rules.iter().find_map(|rule| rule.breach(result));
        }
        let place = result.first_failure().map(|case| format!(" on {}", case.name));
        // The other verdicts are allowed only beside one that some case must get.
        let needed = self.rules.iter().find_map(|rule| match (&rule.cases.0, &rule.demand) {
            (None, Demand::Any(needed)) if result.verdict.is_accepted() => Some(needed),
            _ => None,
        });
        let (expected, got) = (either(needed.unwrap_or(&self.verdicts)), result.verdict);
        Some(format!("expected {expected}, got {got}{}", place.unwrap_or_default()))
    }
}

impl Rule {
    fn breach(&self, result: &CandidateResult) -> Option<String> {
        let mut cases = result.cases.iter().filter(|case| self.cases.contains(&case.name));
        let of = self.cases.qualifier();
        let gets = |case: &CaseResult, verdicts: &[Verdict]| verdicts.contains(&case.verdict);
        match &self.demand {
            Demand::Each(verdicts) => cases.find(|case| !gets(case, verdicts)).map(|case| {
                let (expected, got, name) = (either(verdicts), case.verdict, &case.name);
                format!("expected {expected} on every case{of}, got {got} on {name}")
            }),
            Demand::Any(verdicts) => (!cases.any(|case| gets(case, verdicts))).then(|| {
                format!("expected {} on some case{of}, but none gets it", either(verdicts))
            }),
            Demand::Graded(verdicts) => {
                let got = result.groups.first().map_or(result.verdict, |root| root.verdict);
                (!verdicts.contains(&got))
                    .then(|| format!("expected {}, but its groups come to {got}", either(verdicts)))
            }
            &Demand::Points(low, high) => {
                let (low, high) = (Score::new(low), Score::new(high));
                let range = if low == high { low.to_string() } else { format!("{low} to {high}") };
                let outside = self.points(result).into_iter().find(|&got| got < low || got > high);
                outside.map(|got| format!("expected {range} points{of}, got {got}"))
            }
            &Demand::NotPoints(best) => (self.points(result) == [Score::new(best)])
                .then(|| format!("expected partial credit, got the best score, {best}")),
            Demand::Message(text) => (!cases
                .any(|case| case.judge_message.as_ref().unwrap_or(&case.message).contains(text)))
            .then(|| format!("expected the checker to say `{text}` on some case{of}")),
        }
    }

    /// The points of each group that the rule names, else of the whole problem.
    fn points(&self, result: &CandidateResult) -> Vec<Score> {
        let Some(pattern) = &self.cases.0 else { return vec![result.points.unwrap_or_default()] };
        let named = result.groups.iter().filter(|group| pattern.is_match(&group.name));
        named.map(|group| group.points).collect()
    }
}

fn either(verdicts: &[Verdict]) -> String {
    let codes: Vec<_> = verdicts.iter().map(|verdict| verdict.code()).collect();
    match codes.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        Some((only, _)) => (*only).to_owned(),
        None => "no verdict at all".to_owned(),
    }
}
