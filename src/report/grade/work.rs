//! One student's work as a page shows it. What a reader may not see is left out here, so no
//! template can give it away.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use crate::grade::{Attempt, Class, GradedCase, GradedProblem, Standing, Student};
use crate::model::{
    ByteSize, CaseResult, Evidence, GroupResult, Hint, Limits, Score, SourceFile, SourceLine,
    Verdict,
};

/// How much of a student's sources a page shows. All of them are in `sources/`.
const MAX_LISTED: usize = 128 << 10;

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
    hints: &'a [Hint],
    findings: Vec<()>,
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

/// A source, in runs of lines that are marked or not.
#[derive(Serialize)]
struct Listing<'a> {
    path: &'a str,
    numbers: String,
    runs: Vec<(bool, String)>,
    is_cut: bool,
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
        let places: Vec<_> =
            crash.chain(result.hints.iter().filter_map(|hint| hint.place.as_ref())).collect();
        let is_uncompiled = result.verdict == Verdict::CompileError;
        let weights: f64 = class.problems.iter().map(|problem| problem.weight).sum();
        cases.retain(|_| reader == Reader::Student);
        Self {
            title: &problem.title,
            share: Score::new(100.0 * problem.weight / weights),
            verdict: result.verdict,
            words: result.verdict.words(),
            score: result.score,
            passed: attempt.passed(),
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
            hints: &result.hints,
            findings: Vec::new(),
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

fn listings<'a>(files: &'a [SourceFile], places: &[&SourceLine]) -> Vec<Listing<'a>> {
    let mut room = MAX_LISTED;
    let listing = |file: &'a SourceFile| {
        let marked: BTreeSet<_> =
            places.iter().filter(|place| place.file == file.path).map(|place| place.line).collect();
        let text = file.text();
        let shown = &text[..text.floor_char_boundary(room)];
        room -= shown.len();
        let mut listing = Listing {
            path: &file.path,
            numbers: String::new(),
            runs: Vec::new(),
            is_cut: shown.len() < text.len(),
        };
        for (number, line) in (1..).zip(shown.lines()) {
            listing.push(number, line, marked.contains(&number));
        }
        listing
    };
    files.iter().map(listing).collect()
}

impl Listing<'_> {
    fn push(&mut self, number: usize, line: &str, is_marked: bool) {
        self.numbers.extend([&number.to_string(), "\n"]);
        // A browser would break the line at a stray carriage return, and misplace every number.
        let line = line.replace('\r', "␍") + "\n";
        match self.runs.last_mut() {
            Some((marked, run)) if *marked == is_marked => run.push_str(&line),
            _ => self.runs.push((is_marked, line)),
        }
    }
}
