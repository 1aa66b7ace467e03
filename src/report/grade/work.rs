//! One student's work as a page shows it. What a reader may not see is left out here, so no
//! template can give it away.

use std::collections::HashMap;

use serde::Serialize;

use super::listing::{Listing, listings};
use crate::base::{
    ByteSize, CaseResult, Evidence, GroupResult, Hint, Limits, Score, Verdict, text,
};
use crate::tasks::explain::Finding;
use crate::tasks::grade::{Attempt, Class, GradedCase, GradedProblem, Standing, Student};

/// Who a page is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    Teacher,
    Student,
}

#[derive(Serialize)]
pub(super) struct Work<'a> {
    name: &'a str,
    id: &'a str,
    slug: &'a str,
    status: Standing,
    score: Option<Score>,
    late: bool,
    message: Option<&'a str>,
    repairs: &'a [String],
    answers: Vec<Answer<'a>>,
    /// Problems for which a judged student handed nothing in.
    unanswered: Vec<&'a str>,
    unjudged: Vec<Listing<'a>>,
}

#[derive(Serialize)]
struct Answer<'a> {
    title: &'a str,
    /// Its part of the whole score, in percent.
    share: Score,
    verdict: Verdict,
    words: &'static str,
    score: Option<Score>,
    passed: usize,
    total: usize,
    limits: Limits,
    compiler: Option<&'a str>,
    cached: bool,
    /// The teacher has these in the grid.
    cases: Vec<CaseView<'a>>,
    groups: &'a [GroupResult],
    failure: Option<CaseView<'a>>,
    compile_log: Option<&'a str>,
    hints: Vec<&'a Hint>,
    findings: Vec<FindingView<'a>>,
    listings: Vec<Listing<'a>>,
}

#[derive(Clone, Serialize)]
struct CaseView<'a> {
    label: String,
    verdict: Verdict,
    words: &'static str,
    /// `None` for a secret case. Even time and memory could be made to spell out its input.
    shown: Option<Shown<'a>>,
}

#[derive(Clone, Serialize)]
struct Shown<'a> {
    usage: String,
    message: &'a str,
    evidence: Option<&'a Evidence>,
}

#[derive(Serialize)]
struct FindingView<'a> {
    finding: &'a Finding,
    /// The example's input and outputs, each under its caption and cut to fit.
    panels: Vec<(&'static str, String)>,
}

impl<'a> Work<'a> {
    pub fn of(student: &'a Student, class: &'a Class, reader: Reader) -> Self {
        let is_private = reader == Reader::Student && student.status == Standing::JudgeError;
        let answer = |problem| {
            let attempt = student.attempt(problem).filter(|_| !is_private)?;
            Some(Answer::of(attempt, problem, class, reader))
        };
        let is_unanswered = |problem: &&GradedProblem| {
            student.status == Standing::Judged && student.attempt(problem).is_none()
        };
        Self {
            name: &student.name,
            id: &student.id,
            slug: &student.slug,
            status: student.status,
            score: student.score,
            late: student.late,
            message: student.message.as_deref().filter(|_| !is_private),
            repairs: &student.repairs,
            answers: class.problems.iter().filter_map(answer).collect(),
            unanswered: class.problems.iter().filter(is_unanswered).map(|p| &*p.title).collect(),
            unjudged: listings(&student.unjudged_files, &[]),
        }
    }
}

impl<'a> Answer<'a> {
    fn of(attempt: &'a Attempt, problem: &'a GradedProblem, class: &Class, reader: Reader) -> Self {
        let result = &attempt.result;
        let shows_secrets = reader == Reader::Teacher || class.settings.reveal_secret;
        let mut cases = case_views(&result.cases, &problem.cases, shows_secrets);
        let failures = || cases.iter().filter(|case| !case.verdict.is_accepted());
        // A failure that can be shown helps more than an earlier one that cannot.
        let failure = failures().find(|case| case.shown.is_some()).or(failures().next()).cloned();
        let crash = failure.iter().filter_map(|case| case.shown.as_ref()?.evidence?.place.as_ref());
        let hinted = result.hints.iter().filter_map(|hint| hint.place.as_ref());
        let found = attempt.findings.iter().filter_map(|finding| finding.place.as_ref());
        let places: Vec<_> = crash.chain(hinted).chain(found).collect();
        // A finding with no example says less than the hint does.
        let is_found = |hint: &Hint| {
            attempt
                .findings
                .iter()
                .any(|f| !f.secret && f.kind == hint.kind && f.place == hint.place)
        };
        let is_uncompiled = result.verdict == Verdict::CompileError;
        let weights: f64 = class.problems.iter().map(|problem| problem.weight).sum();
        cases.retain(|_| reader == Reader::Student);
        Self {
            title: &problem.title,
            share: Score::new(100.0 * problem.weight / weights),
            verdict: result.verdict,
            words: result.verdict.words(),
            score: result.score,
            passed: result.passed(),
            total: problem.cases.len(),
            limits: result.limits,
            compiler: result.compiler.as_deref(),
            cached: attempt.cached && reader == Reader::Teacher,
            groups: &result.groups,
            compile_log: is_uncompiled.then(|| {
                result
                    .compile_log
                    .as_deref()
                    .filter(|log| !log.is_empty())
                    .unwrap_or(&result.message)
            }),
            hints: result.hints.iter().filter(|hint| !is_found(hint)).collect(),
            findings: attempt.findings.iter().map(FindingView::of).collect(),
            listings: listings(&attempt.files, &places),
            failure,
            cases,
        }
    }
}

fn case_views<'a>(
    results: &'a [CaseResult],
    cases: &[GradedCase],
    shows_secrets: bool,
) -> Vec<CaseView<'a>> {
    let results: HashMap<_, _> = results.iter().map(|result| (&result.name, result)).collect();
    let mut secrets = 0;
    let view = |case: &GradedCase| {
        secrets += usize::from(!case.sample);
        let result = *results.get(&case.name)?;
        let shown = (case.sample || shows_secrets).then(|| Shown {
            usage: format!(
                "{:.0} ms, {}",
                result.cpu_ms,
                ByteSize::kib(result.memory_kib).rounded()
            ),
            message: &result.message,
            evidence: result.evidence.as_deref(),
        });
        // A name such as `empty-list` gives a case away too.
        let label =
            if shown.is_some() { case.name.clone() } else { format!("Secret case {secrets}") };
        Some(CaseView { label, verdict: result.verdict, words: result.verdict.words(), shown })
    };
    cases.iter().filter_map(view).collect()
}

impl<'a> FindingView<'a> {
    fn of(finding: &'a Finding) -> Self {
        const LINES: usize = 24;
        const COLUMNS: usize = 200;
        let parts = finding.example.iter().flat_map(|example| {
            [
                ("Input", Some(&example.input)),
                ("Expected", example.expected.as_ref()),
                ("Printed", example.actual.as_ref()),
                ("Exchange with the judge", example.transcript.as_ref()),
            ]
        });
        let panel = |(caption, part): (_, Option<&String>)| {
            Some((caption, text::head(part?.as_bytes(), LINES, COLUMNS)))
        };
        Self { finding, panels: parts.filter_map(panel).collect() }
    }
}
