//! What `judge` prints.

use serde::Serialize;

use super::{Page, Span, Tone, WIDTH};
use crate::base::{
    ByteSize, CandidateResult, CaseResult, Excerpt, Hint, Isolation, SourceLine, Verdict, text,
};
use crate::problem::Problem;

const INDENT: usize = 4;
const LOG_LINES: usize = 16;

/// Several candidates' results on one problem.
#[derive(Serialize)]
pub(crate) struct Document<'a> {
    pub problem: &'a str,
    pub isolation: Isolation,
    pub results: &'a [CandidateResult],
}

/// The words of the command that was run, from which others are suggested.
pub(crate) struct Invoked {
    pub problem: String,
    /// The options that every command takes.
    pub shared: Vec<String>,
    /// The options that changed the judging.
    pub judging: Vec<String>,
}

pub(crate) fn page(
    problem: &Problem,
    document: &Document<'_>,
    invoked: &Invoked,
    every_case: bool,
) -> Page {
    let mut page = Page::default();
    let title = if problem.title == problem.name { "" } else { &problem.title };
    let cases = text::count(problem.cases.len(), "case");
    let heading = format!("{} {title}", problem.name);
    page.paragraph(
        0,
        Tone::Faint,
        &format!("{}: {cases}, isolation {}", heading.trim_end(), document.isolation),
    );
    for result in document.results {
        page.gap().item(0, Span::verdict(result.verdict), &result.candidate);
        if every_case {
            case_table(&mut page, &result.cases);
        }
        outcome(&mut page, result);
        hints(&mut page, INDENT, &result.hints);
        suggestions(&mut page, result, invoked);
    }
    if document.results.len() > 1 {
        page.gap().paragraph(0, Tone::Strong, &tally(document.results));
    }
    page
}

fn outcome(page: &mut Page, result: &CandidateResult) {
    match result.first_failure() {
        Some(case) => failure(page, case),
        None if result.cases.is_empty() => {
            page.paragraph(
                INDENT,
                Tone::Plain,
                &format!("{}: {}", result.verdict.words(), result.message),
            );
            let log = result.compile_log.as_deref().unwrap_or_default().replace('\t', "    ");
            page.block(INDENT + 2, &text::head(log.as_bytes(), LOG_LINES, 200));
            return;
        }
        None if result.verdict == Verdict::RuleViolation => {
            let passed = text::count(result.cases.len(), "case");
            page.paragraph(INDENT, Tone::Plain, &format!("{passed} passed"));
        }
        None => _ = page.paragraph(INDENT, Tone::Plain, &result.message),
    }
    broken_rules(page, INDENT, result);
    if !result.groups.is_empty() {
        let rows = result.groups.iter().map(|group| {
            let most = group.max_points.map_or_else(String::new, |most| format!(" of {most}"));
            vec![
                Span::verdict(group.verdict),
                Span::plain(&group.name),
                Span::plain(format!("{}{most}", group.points)),
            ]
        });
        page.table(INDENT, &rows.collect::<Vec<_>>());
    }
    if let Some(score) = result.score.filter(|_| result.points.or(result.rule_penalty).is_some()) {
        page.line(INDENT, [Span::new(Tone::Strong, format!("score {score} of 100"))]);
    }
    let slowest = result.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max);
    let peak =
        ByteSize::kib(result.cases.iter().map(|case| case.memory_kib).max().unwrap_or(0)).rounded();
    let (time, memory) = (result.limits.time, result.limits.memory.rounded());
    page.paragraph(
        INDENT,
        Tone::Faint,
        &format!("at most {slowest:.0} ms of {time}, and {peak} of {memory}"),
    );
}

/// Each broken rule with its line, and what they cost.
pub(super) fn broken_rules(page: &mut Page, indent: usize, result: &CandidateResult) {
    for broken in &result.broken_rules {
        let case = broken.case.as_ref().map(|case| format!("on {case}, ")).unwrap_or_default();
        page.item(indent, Span::new(Tone::Bad, "rule:"), &(case + &broken.message));
        if let Some(place) = &broken.place {
            page.block(
                indent + 2,
                &format!("{}:{} | {}", place.file, place.line, place.text.trim()),
            );
        }
    }
    if let Some(penalty) = result.rule_penalty {
        page.paragraph(
            indent,
            Tone::Plain,
            &format!("breaking a rule costs {penalty}% of the score"),
        );
    }
}

fn case_table(page: &mut Page, cases: &[CaseResult]) {
    let rows = cases.iter().map(|case| {
        let memory = ByteSize::kib(case.memory_kib).rounded();
        let usage = Span::new(Tone::Faint, format!("{:7.0} ms {memory:>10}", case.cpu_ms));
        vec![Span::verdict(case.verdict), Span::plain(&case.name), usage]
    });
    page.table(INDENT, &rows.collect::<Vec<_>>());
}

fn failure(page: &mut Page, case: &CaseResult) {
    page.paragraph(INDENT, Tone::Strong, &format!("{} on {}", case.verdict.words(), case.name));
    page.paragraph(INDENT, Tone::Plain, &case.message);
    let Some(evidence) = &case.evidence else { return };
    if let Some(place) = &evidence.place {
        source_line(page, INDENT + 2, place);
    }
    let input = Some(&evidence.input).filter(|input| !input.is_empty());
    let arguments = evidence.arguments.iter().map(|it| shlex::try_quote(it).unwrap_or_default());
    let arguments = Some(arguments.collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty());
    let files = evidence.files.iter().map(|(name, start)| (name.as_str(), Some(start)));
    let given = [("call", evidence.call.as_ref()), ("arguments", arguments.as_ref())];
    let seen = [
        ("input", input),
        ("transcript", evidence.transcript.as_ref()),
        ("stderr", evidence.stderr.as_ref()),
    ];
    for (label, text) in given.into_iter().chain(files).chain(seen) {
        if let Some(text) = text {
            page.line(INDENT, [Span::new(Tone::Faint, label)]).block(INDENT + 2, text);
        }
    }
    if let Some(difference) = &evidence.difference {
        excerpt(page, "expected", &difference.expected, Tone::Good);
        let usual = if evidence.call.is_some() { "got" } else { "output" };
        excerpt(page, evidence.written.as_deref().unwrap_or(usual), &difference.actual, Tone::Bad);
    }
}

fn excerpt(page: &mut Page, label: &str, excerpt: &Excerpt, tone: Tone) {
    page.line(INDENT, [Span::new(Tone::Faint, label)]);
    let end = excerpt.first_line + excerpt.lines.len() as u64;
    let digits = end.to_string().len();
    let ending = (excerpt.marked_line >= end).then_some("(nothing more)");
    let lines = excerpt.lines.iter().map(String::as_str).chain(ending);
    for (number, line) in (excerpt.first_line..).zip(lines) {
        let is_marked = number == excerpt.marked_line.min(end);
        let margin = format!("{} {number:digits$} | ", if is_marked { '>' } else { ' ' });
        let line = text::shorten(line, WIDTH - INDENT - margin.len());
        page.line(
            INDENT,
            [
                Span::new(Tone::Faint, margin),
                Span::new(if is_marked { tone } else { Tone::Plain }, line),
            ],
        );
    }
}

/// A line of the candidate's source, behind its number.
pub(super) fn source_line(page: &mut Page, indent: usize, place: &SourceLine) {
    page.block(indent, &format!("{} | {}", place.line, place.text.trim()));
}

pub(super) fn hints(page: &mut Page, indent: usize, hints: &[Hint]) {
    for hint in hints {
        page.item(indent, Span::new(Tone::Caution, "hint:"), &hint.message);
        if let Some(place) = &hint.place {
            source_line(page, indent + 2, place);
        }
    }
}

fn suggestions(page: &mut Page, result: &CandidateResult, invoked: &Invoked) {
    let Some(case) = result.first_failure() else { return };
    let as_path =
        |name: &str| if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
    let (problem, candidate) = (as_path(&invoked.problem), as_path(&result.candidate));
    let shared = invoked.shared.iter().map(String::as_str);
    let start =
        |command| ["kibitzer", command, &problem, &candidate].into_iter().chain(shared.clone());
    let only = globset::escape(&case.name);
    let judging = invoked.judging.iter().map(String::as_str);
    page.line(INDENT, [Span::new(Tone::Faint, "to repeat this case, and to find out why")]);
    page.command(INDENT + 2, start("judge").chain(["--only", &only]).chain(judging));
    page.command(INDENT + 2, start("explain"));
}

fn tally(results: &[CandidateResult]) -> String {
    let counts = Verdict::ALL.iter().filter_map(|&verdict| {
        let count = results.iter().filter(|result| result.verdict == verdict).count();
        (count > 0).then(|| format!("{count} {verdict}"))
    });
    format!(
        "{}: {}",
        text::count(results.len(), "candidate"),
        counts.collect::<Vec<_>>().join(", ")
    )
}
