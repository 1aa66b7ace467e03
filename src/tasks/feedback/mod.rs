//! What a student may see of a result. Feedback pages, Gradescope and the server show nothing else.
//!
//! A program can spell out a secret input in whatever it controls: its output, the line on which
//! it crashes, even its time and memory. So a [`Feedback`] takes a secret case's verdict and no
//! other part of its run, and can be made only by [`Feedback::new`].

mod case;
mod disclosure;
mod run;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::Serialize;

pub(crate) use case::{CaseFeedback, ListedCase};
pub(crate) use disclosure::Disclosure;
pub(crate) use run::ShownRun;

use crate::base::{
    BrokenRule, CandidateResult, Finding, FindingKind, GroupResult, Hint, HintLevel, Limits, Score,
    SourceLine, Verdict,
};

/// All that is known of one program on one problem.
#[derive(Clone, Copy)]
pub(crate) struct Judged<'a> {
    pub result: &'a CandidateResult,
    pub findings: &'a [Finding],
    /// The problem's cases.
    pub cases: &'a [ListedCase],
}

/// A result, cut down to what one reader may see.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Feedback {
    verdict: Verdict,
    words: &'static str,
    /// `None` after a judge error.
    score: Option<Score>,
    passed: usize,
    total: usize,
    limits: Limits,
    compiler: Option<String>,
    compile_log: Option<String>,
    cases: Vec<CaseFeedback>,
    groups: Vec<GroupResult>,
    broken_rules: Vec<Advice>,
    /// The percentage of the score that they cost.
    rule_penalty: Option<Score>,
    hints: Vec<Advice>,
    findings: Vec<Finding>,
}

/// A hint or a broken rule, as far as it is told.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Advice {
    pub message: String,
    pub place: Option<SourceLine>,
}

impl Feedback {
    pub fn new(Judged { result, findings, cases }: Judged<'_>, disclosure: Disclosure) -> Self {
        let bare = Self {
            verdict: result.verdict,
            words: result.verdict.words(),
            score: result.score,
            passed: 0,
            total: cases.len(),
            limits: result.limits,
            compiler: result.compiler.clone(),
            compile_log: None,
            cases: Vec::new(),
            groups: Vec::new(),
            broken_rules: Vec::new(),
            rule_penalty: None,
            hints: Vec::new(),
            findings: Vec::new(),
        };
        // What a failing checker or machine says can quote anything.
        if result.score.is_none() && !disclosure.is_for_teacher() {
            let verdict = Verdict::JudgeError;
            return Self { verdict, words: verdict.words(), ..bare };
        }
        let is_uncompiled = result.verdict == Verdict::CompileError;
        let open = findings.iter().filter(|finding| !finding.secret || disclosure.shows_secrets());
        // Broken rules are told from the result, with what they cost.
        let open = open.filter(|finding| finding.kind != FindingKind::BrokenRule);
        let findings = disclosure.level().cut(&open.cloned().collect::<Vec<_>>());
        let opens = |name: &str| {
            cases.iter().any(|case| case.name == name && disclosure.opens(case.sample))
        };
        // A hint that names no case and is not the compiler's could have come from any.
        let is_open = |hint: &&Hint| match &hint.case {
            Some(name) => opens(name),
            None => is_uncompiled || disclosure.shows_secrets(),
        };
        let is_repeated = |hint: &Hint| {
            findings.iter().any(|found| match &hint.place {
                Some(place) => found.place.as_ref() == Some(place),
                None => found.kind == hint.kind,
            })
        };
        let hints = result.hints.iter().filter(is_open).filter(|hint| !is_repeated(hint));
        let log = result.compile_log.as_ref().filter(|log| !log.is_empty());
        Self {
            passed: result.passed(),
            compile_log: is_uncompiled.then(|| log.unwrap_or(&result.message).clone()),
            cases: CaseFeedback::all(&result.cases, cases, disclosure),
            groups: result.groups.clone(),
            broken_rules: broken_rules(&result.broken_rules, opens),
            rule_penalty: result.rule_penalty,
            hints: hints.filter_map(|hint| Advice::of(hint, disclosure)).collect(),
            findings,
            ..bare
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    pub fn score(&self) -> Option<Score> {
        self.score
    }

    /// How many cases were passed, and how many there are.
    pub fn passed(&self) -> (usize, usize) {
        (self.passed, self.total)
    }

    pub fn compile_log(&self) -> Option<&str> {
        self.compile_log.as_deref()
    }

    pub fn cases(&self) -> &[CaseFeedback] {
        &self.cases
    }

    pub fn broken_rules(&self) -> (&[Advice], Option<Score>) {
        (&self.broken_rules, self.rule_penalty)
    }

    pub fn hints(&self) -> &[Advice] {
        &self.hints
    }

    /// The failure to show first. One that can be shown helps more than an earlier one that cannot.
    pub fn first_failure(&self) -> Option<&CaseFeedback> {
        let failures = || self.cases.iter().filter(|case| !case.verdict().is_accepted());
        failures().find(|case| case.run().is_some()).or_else(|| failures().next())
    }

    /// The lines of the source that are pointed at.
    pub fn marked_lines(&self) -> impl Iterator<Item = &SourceLine> {
        let crash = self.first_failure().and_then(|case| case.run()?.place.as_ref());
        let hinted =
            self.broken_rules.iter().chain(&self.hints).filter_map(|one| one.place.as_ref());
        let found = self.findings.iter().filter_map(|finding| finding.place.as_ref());
        crash.into_iter().chain(hinted).chain(found)
    }
}

/// A broken rule costs marks, so it is told at every level. Where only a secret case showed it, the
/// student learns which rule it is and no more.
fn broken_rules(broken: &[BrokenRule], opens: impl Fn(&str) -> bool) -> Vec<Advice> {
    let (open, secret): (Vec<_>, Vec<_>) =
        broken.iter().partition(|one| one.case.as_deref().is_none_or(&opens));
    let mut hidden: BTreeSet<_> = secret.iter().map(|one| &one.rule).collect();
    hidden.retain(|rule| open.iter().all(|one| one.rule != **rule));
    let told =
        open.iter().map(|one| Advice { message: one.message.clone(), place: one.place.clone() });
    let named = hidden.into_iter().map(|rule| Advice {
        message: format!("it breaks the rule `{rule}` on a secret case"),
        place: None,
    });
    told.chain(named).collect()
}

impl Advice {
    fn of(hint: &Hint, disclosure: Disclosure) -> Option<Self> {
        let place = hint.place.clone();
        if disclosure.tells(HintLevel::Cause) {
            Some(Self { message: hint.message.clone(), place })
        } else {
            (disclosure.tells(HintLevel::Line) && place.is_some())
                .then(|| Self { message: "Look at this line.".to_owned(), place })
        }
    }
}
