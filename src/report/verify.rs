//! What `verify` prints, and its JUnit form.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::{Page, Span, Tone, snapshot};
use crate::base::{CaseResult, Isolation, Verdict, text};
use crate::tasks::verify::{Failure, FailureKind, Row, Verification};

const INDENT: usize = 2;
const NAME_COLUMNS: usize = 30;
/// Marks come in groups, and go on below when a line is full.
const MARKS_PER_GROUP: usize = 5;
const GROUPS_PER_LINE: usize = 5;
/// More cases than this are listed by their folders.
const MOST_CASES_NAMED: usize = 50;
const DETAIL_LINES: usize = 12;

#[derive(Serialize)]
pub(crate) struct Document<'a> {
    pub passed: bool,
    pub isolation: Isolation,
    pub problems: &'a [Verification],
}

pub(crate) fn page(found: &Verification) -> Page {
    let mut page = Page::default();
    let title = if found.title == found.problem { "" } else { &found.title };
    page.paragraph(0, Tone::Strong, format!("{} {title}", found.problem).trim_end());
    if !found.results.is_empty() {
        table(&mut page, found);
        key(page.gap(), found);
    }
    for skipped in &found.skipped {
        page.item(INDENT, Span::new(Tone::Caution, "skipped:"), skipped);
    }
    failures(&mut page, &found.failures);
    page.gap().item(INDENT, outcome(found.passed), &tally(found));
    page
}

/// The last line, when there were several problems.
pub(crate) fn summary(problems: &[Verification]) -> Page {
    let mut page = Page::default();
    if problems.len() > 1 {
        let failed: Vec<_> =
            problems.iter().filter(|one| !one.passed).map(|one| &*one.problem).collect();
        let all = text::count(problems.len(), "problem");
        let words = match failed.len() {
            0 => format!("all {all}"),
            count => format!("{count} of {all}: {}", failed.join(", ")),
        };
        page.line(0, []).item(0, outcome(failed.is_empty()), &words);
    }
    page
}

fn outcome(passed: bool) -> Span {
    if passed { Span::new(Tone::Good, "passed:") } else { Span::new(Tone::Bad, "FAILED:") }
}

/// A row for each program under its folder, and a mark for each case.
fn table(page: &mut Page, found: &Verification) {
    let numbers = (1..=found.cases.len()).step_by(MARKS_PER_GROUP).take(GROUPS_PER_LINE);
    let ruler: String = numbers.map(|first| format!(" {first:<MARKS_PER_GROUP$}")).collect();
    let heading = format!("{:NAME_COLUMNS$}{:>15} ", "", "slowest");
    page.line(INDENT, [Span::new(Tone::Faint, format!("{heading}{}", ruler.trim_end()))]);
    let mut last_folder = "";
    for row in &found.results {
        let name = &row.result.candidate;
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        if !folder.is_empty() && folder != last_folder {
            page.paragraph(INDENT, Tone::Faint, &format!("{folder}/"));
        }
        last_folder = folder;
        let label = if folder.is_empty() { file.to_owned() } else { format!("  {file}") };
        let mut lines = marks(row, &found.cases).into_iter();
        page.line(
            INDENT,
            row_start(row, &label).into_iter().chain(lines.next().unwrap_or_default()),
        );
        lines.for_each(|marks| _ = page.line(INDENT + heading.len(), marks));
    }
}

fn row_start(row: &Row, label: &str) -> Vec<Span> {
    let label = text::clip(label, NAME_COLUMNS);
    let padding = " ".repeat(NAME_COLUMNS.saturating_sub(label.width()));
    // Here a wrong answer can be good news, so colour follows the expectation.
    let (tone, flag) = if row.passed { (Tone::Good, ' ') } else { (Tone::Bad, '!') };
    let verdict = row.result.verdict;
    let mut spans =
        vec![Span::plain(label + &padding), Span::new(tone, format!(" {flag}{verdict}"))];
    if let Some(slowest) = row.result.cases.iter().map(CaseResult::cpu_time).max() {
        let width = 10 - verdict.code().len();
        spans.push(Span::new(Tone::Faint, format!("{:width$} ms ", slowest.as_millis())));
    }
    spans
}

/// The lines of a program's marks. There are none if it did not compile.
fn marks(row: &Row, cases: &[String]) -> Vec<Vec<Span>> {
    let mut judged = row.result.cases.iter().peekable();
    let mut lines = Vec::new();
    for line in cases.chunks(MARKS_PER_GROUP * GROUPS_PER_LINE) {
        if judged.peek().is_none() {
            break;
        }
        let mut spans = Vec::new();
        for group in line.chunks(MARKS_PER_GROUP) {
            let verdicts = group.iter().map(|name| judged.next_if(|case| case.name == *name));
            spans.push(Span::plain(" "));
            spans.extend(verdicts.map(|case| mark(case.map(CaseResult::verdict))));
        }
        lines.push(spans);
    }
    lines
}

fn mark(verdict: Option<Verdict>) -> Span {
    match verdict {
        None => Span::new(Tone::Faint, '-'),
        Some(Verdict::Accepted) => Span::plain('.'),
        Some(verdict) => Span::new(Tone::of(verdict), &verdict.code()[..1]),
    }
}

/// What the marks and the numbers of the table stand for.
fn key(page: &mut Page, found: &Verification) {
    let marks = "`.` passed, `-` not run, else the verdict's first letter";
    page.item(INDENT, Span::new(Tone::Faint, "marks:"), marks);
    let folder = |name: &String| name.rfind('/').map_or(String::new(), |at| name[..=at].to_owned());
    let by_folder = found.cases.len() > MOST_CASES_NAMED;
    let mut next = 1;
    let runs = found.cases.chunk_by(|one, other| by_folder && folder(one) == folder(other));
    let entries = runs.map(|run| {
        let first = next;
        next += run.len();
        match run {
            [only] => format!("{first}={only}"),
            _ => format!("{first}-{}={}*", next - 1, folder(&run[0])),
        }
    });
    page.item(INDENT, Span::new(Tone::Faint, "cases:"), &entries.collect::<Vec<_>>().join(", "));
}

/// A fix that several failures in a row share is given once, after the last.
fn failures(page: &mut Page, failures: &[Failure]) {
    for run in failures.chunk_by(|one, other| one.fix.is_some() && one.fix == other.fix) {
        page.gap();
        for failure in run {
            let words = format!("{}: {}", failure.subject, failure.message);
            page.item(INDENT, Span::new(Tone::Bad, "!"), &words);
            if failure.kind == FailureKind::Snapshot {
                snapshot::diff(page, 2 * INDENT, &failure.detail, DETAIL_LINES);
            } else {
                page.block(
                    2 * INDENT,
                    &text::head(failure.detail.join("\n").as_bytes(), DETAIL_LINES, 200),
                );
            }
        }
        if let Some(fix) = &run[0].fix {
            page.item(2 * INDENT, Span::new(Tone::Strong, "fix:"), fix);
        }
    }
}

/// What was checked, and then what is amiss.
fn tally(found: &Verification) -> String {
    let list = |counted: &[(usize, &str)]| {
        let present = counted.iter().filter(|&&(count, _)| count > 0);
        present.map(|&(count, noun)| text::count(count, noun)).collect::<Vec<_>>().join(", ")
    };
    let snapshots = found.results.iter().filter(|row| row.snapshot).count();
    let (cases, programs) = (found.cases.len(), found.results.len());
    let mut parts = vec![
        list(&[(cases, "case"), (programs, "program"), (snapshots, "snapshot")]),
        list(&[(found.failures.len(), "failure"), (found.warnings.len(), "warning")]),
    ];
    if !found.skipped.is_empty() {
        parts.push(format!("{} skipped", found.skipped.len()));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("; ")
}

/// A test for the cases, one for each program, and one for each thing that was skipped.
pub(crate) fn suite(found: &Verification) -> TestSuite {
    let is_of_program =
        |failure: &&Failure| !matches!(failure.kind, FailureKind::Case | FailureKind::Broken);
    let (of_programs, of_cases): (Vec<_>, Vec<_>) = found.failures.iter().partition(is_of_program);
    let mut tests = vec![TestCase::new("cases", status(&of_cases))];
    for Row { result, .. } in &found.results {
        let own = of_programs.iter().copied().filter(|failure| failure.subject == result.candidate);
        let mut test = TestCase::new(&result.candidate, status(&own.collect::<Vec<_>>()));
        test.set_time(result.cases.iter().map(CaseResult::cpu_time).sum::<Duration>());
        tests.push(test);
    }
    for skipped in &found.skipped {
        let (name, reason) = skipped.split_once(": ").unwrap_or((skipped, skipped));
        let mut status = TestCaseStatus::skipped();
        status.set_message(reason);
        tests.push(TestCase::new(name, status));
    }
    let mut suite = TestSuite::new(&found.problem);
    for mut test in tests {
        test.set_classname(&found.problem);
        suite.add_test_case(test);
    }
    if !found.warnings.is_empty() {
        let warnings: Vec<_> = found.warnings.iter().map(|warning| &*warning.message).collect();
        suite.set_system_err(warnings.join("\n"));
    }
    suite
}

fn status(failures: &[&Failure]) -> TestCaseStatus {
    let Some(first) = failures.first() else { return TestCaseStatus::success() };
    let mut status = TestCaseStatus::non_success(match first.kind {
        FailureKind::Broken | FailureKind::JudgeError => NonSuccessKind::Error,
        _ => NonSuccessKind::Failure,
    });
    let lines = failures.iter().flat_map(|failure| {
        let headline = format!("{}: {}", failure.subject, failure.message);
        [headline].into_iter().chain(failure.detail.iter().cloned())
    });
    status.set_message(&first.message).set_description(lines.collect::<Vec<_>>().join("\n"));
    status
}
