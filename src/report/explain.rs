//! What `explain` prints.

use serde_json::{Value, json};

use super::judge::source_line;
use super::{Page, Span, Tone};
use crate::base::{Example, Finding, HintLevel, Isolation, Mend, Standing, Verdict, text};
use crate::tasks::explain::{Effort, Explanation};

const INDENT: usize = 3;
const SHOWN_LINES: usize = 12;
/// The widest that an example's three columns can be together.
const ROOM: usize = 68;

/// One candidate's explanation.
pub(crate) struct Document<'a> {
    pub problem: &'a str,
    pub candidate: &'a str,
    pub isolation: Isolation,
    pub seed: u64,
    pub hints: HintLevel,
    /// Already cut down to that level.
    pub explanation: &'a Explanation,
    /// The judge's verdict, where that is all that is told.
    pub verdict: Option<Verdict>,
    /// How many cases the problem has.
    pub cases: usize,
    /// The cases that the examples became.
    pub saved: &'a [String],
}

impl Document<'_> {
    pub fn json(&self) -> Value {
        let findings: Vec<_> = self.explanation.findings.iter().map(finding_json).collect();
        json!({
            "problem": self.problem,
            "candidate": self.candidate,
            "isolation": self.isolation,
            "seed": self.seed,
            "hints": self.hints,
            "verdict": self.verdict,
            "findings": findings,
            "tried": self.explanation.effort,
            "saved": self.saved,
        })
    }

    pub fn page(&self) -> Page {
        let mut page = Page::default();
        if let Some(verdict) = self.verdict {
            page.line(0, [Span::verdict(verdict), Span::plain(format!(" {}", self.candidate))]);
            return page;
        }
        let findings = &self.explanation.findings;
        page.paragraph(0, Tone::Faint, &format!("{}: {} found", self.candidate, faults(findings)));
        for (index, finding) in findings.iter().enumerate() {
            finding_text(page.gap(), &findings[..index], finding);
        }
        let mends: Vec<_> = findings.iter().filter_map(|finding| finding.mend.as_ref()).collect();
        if let Some(mend) = mends.first() {
            page.gap().paragraph(0, Tone::Good, &proof(mend, mends.len()));
        }
        if findings.is_empty() {
            let tried = nothing_found(&self.explanation.effort, self.cases);
            page.gap().paragraph(0, Tone::Plain, &tried);
        }
        if !self.saved.is_empty() {
            page.gap().item(0, Span::new(Tone::Good, "saved as:"), &self.saved.join(", "));
        }
        page
    }
}

/// Whether a finding only shows where the mistakes that are mended come out.
fn is_effect(finding: &Finding, others: &[Finding]) -> bool {
    finding.standing == Standing::Evidence && others.iter().any(|other| other.mend.is_some())
}

fn faults(findings: &[Finding]) -> String {
    match findings.iter().filter(|finding| !is_effect(finding, findings)).count() {
        0 => "no fault".to_owned(),
        count => text::count(count, "fault"),
    }
}

fn proof(mend: &Mend, steps: usize) -> String {
    let changes = if steps == 1 { "this change" } else { "these changes" };
    let cases = match mend.cases {
        1 => "the problem's case".to_owned(),
        cases => format!("all {} cases", text::thousands(cases)),
    };
    let inputs = match mend.inputs {
        0 => ". No other input was tried".to_owned(),
        inputs => {
            format!(" and agrees with the reference on {}", text::count(inputs, "made-up input"))
        }
    };
    format!("With {changes} the program passes {cases}{inputs}.")
}

fn finding_json(finding: &Finding) -> Value {
    let Finding { kind, place, message, observed, guesses, example, change, .. } = finding;
    let example = example.as_ref();
    let guessed = guesses.iter().map(|guess| format!("Guess: {guess}"));
    let changed = change.iter().map(|change| format!("Mend: {change}"));
    let said = [message].into_iter().chain(observed).cloned();
    let whole: Vec<_> = said.chain(guessed).chain(changed).collect();
    json!({
        "kind": kind,
        "file": place.as_ref().map(|place| &place.file),
        "line": place.as_ref().map(|place| place.line),
        "message": whole.join(" "),
        "headline": message,
        "observed": observed,
        "guesses": guesses,
        "standing": finding.standing,
        "mistake": finding.mistake(),
        "change": change,
        "mend": finding.mend,
        "inferred": example.is_some_and(|example| example.inferred),
        "case": example.and_then(|example| example.case.as_ref()),
        "not_shrunk": example.and_then(|example| example.not_shrunk.as_ref()),
        "input": example.map(|example| &example.input),
        "arguments": example.map(|example| &example.arguments),
        "files": example.map(|example| &example.files),
        "expected": example.and_then(|example| example.expected.as_ref()),
        "actual": example.and_then(|example| example.actual.as_ref()),
        "transcript": example.and_then(|example| example.transcript.as_ref()),
    })
}

fn finding_text(page: &mut Page, earlier: &[Finding], finding: &Finding) {
    let number = format!("{}.", earlier.len() + 1);
    let (label, lead) = match finding.standing {
        Standing::Harmless => (Span::new(Tone::Caution, number), "Not the cause, but a defect: "),
        _ if is_effect(finding, earlier) => (Span::new(Tone::Faint, "so"), ""),
        _ => (Span::new(Tone::Bad, number), ""),
    };
    page.item(0, label, &format!("{lead}{}", finding.message));
    if let Some(place) = &finding.place {
        source_line(page, INDENT + 2, place);
        if finding.standing == Standing::Evidence && !is_effect(finding, earlier) {
            page.paragraph(
                INDENT,
                Tone::Faint,
                "The evidence points to this line; it is not proved to be the mistake.",
            );
        }
    }
    for fact in &finding.observed {
        page.item(INDENT, Span::new(Tone::Good, "seen: "), fact);
    }
    for guess in &finding.guesses {
        page.item(INDENT, Span::new(Tone::Caution, "guess:"), guess);
    }
    let is_new = earlier.last().is_none_or(|last| last.example != finding.example);
    if let Some(example) = finding.example.as_ref().filter(|_| is_new) {
        page.paragraph(INDENT, Tone::Faint, &format!("{}:", example.caption));
        example_text(page, example);
    }
    if let Some(change) = &finding.change {
        let label = if finding.standing == Standing::Cause { "mend: " } else { "try:  " };
        page.item(INDENT, Span::new(Tone::Good, label), change);
    }
    if let Some(mend) = &finding.mend {
        patch_text(page, &mend.patch);
    }
}

/// The lines that a patch takes out and puts in, without the indentation that they share.
fn patch_text(page: &mut Page, patch: &str) {
    let hunks = patch.lines().skip_while(|line| !line.starts_with("@@"));
    let changed =
        hunks.filter(|line| line.starts_with(['-', '+'])).map(|line| line.replace('\t', "    "));
    let changed: Vec<_> = changed.collect();
    let indent = |line: &String| line[1..].find(|letter| letter != ' ');
    let shared = changed.iter().filter_map(indent).min().unwrap_or_default();
    for line in &changed {
        let (sign, code) = (&line[..1], line.get(1 + shared..).unwrap_or_default());
        let tone = if sign == "-" { Tone::Bad } else { Tone::Good };
        page.line(INDENT + 2, [Span::new(tone, format!("{sign} {}", text::clip(code, 200)))]);
    }
}

/// The input and the outputs, side by side where they fit.
fn example_text(page: &mut Page, example: &Example) {
    let parts = [
        ("input", Some(&example.input)),
        ("expected", example.expected.as_ref()),
        ("output", example.actual.as_ref()),
        ("transcript", example.transcript.as_ref()),
    ];
    let files = example.files.iter().map(|(name, text)| (name.as_str(), Some(text)));
    let columns: Vec<_> = files
        .chain(parts)
        .filter_map(|(title, text)| Some((text::visible(title), shown(text?))))
        .collect();
    let width = |(title, lines): &(String, Vec<String>)| {
        lines.iter().map(|line| line.chars().count()).fold(title.len(), usize::max)
    };
    if columns.iter().map(width).sum::<usize>() > ROOM {
        for (title, lines) in &columns {
            page.line(INDENT + 2, [Span::new(Tone::Faint, title)])
                .block(INDENT + 4, &lines.join("\n"));
        }
        return;
    }
    let height = columns.iter().map(|(_, lines)| lines.len()).max().unwrap_or_default();
    let mut rows = vec![columns.iter().map(|(title, _)| Span::new(Tone::Faint, title)).collect()];
    rows.extend((0..height).map(|row| {
        let cell =
            |(_, lines): &(_, Vec<String>)| Span::plain(lines.get(row).map_or("", String::as_str));
        columns.iter().map(cell).collect::<Vec<_>>()
    }));
    page.table(INDENT + 2, &rows);
}

/// The first lines of a text, with what cannot be seen spelt out.
fn shown(whole: &str) -> Vec<String> {
    let line = |line: &str| {
        let spaces = line.len() - line.trim_end_matches(' ').len();
        text::clip(line.trim_end_matches(' ').to_owned() + &"·".repeat(spaces), 200)
    };
    let mut lines: Vec<_> = whole.lines().take(SHOWN_LINES).map(line).collect();
    match whole.lines().count() {
        0 => lines.push("(nothing)".to_owned()),
        count if count > SHOWN_LINES => {
            lines.push(format!("… {} more", text::thousands(count - SHOWN_LINES)))
        }
        _ => {}
    }
    lines
}

fn nothing_found(effort: &Effort, all: usize) -> String {
    if effort.cases < all {
        return format!(
            "The budget ran out when it had passed {} of the problem's {}. A larger --budget runs the rest.",
            effort.cases,
            text::count(all, "case")
        );
    }
    let cases = text::count(effort.cases, "case");
    let builds = if effort.sanitized { ", with a sanitized build too" } else { "" };
    let tried = match &effort.obstacle {
        Some(why) => {
            format!("It passed the problem's {cases}{builds}. No other input was tried: {why}.")
        }
        None => {
            let inputs = text::count(effort.inputs, "made-up input");
            format!(
                "It passed the problem's {cases} and {inputs}{builds}. A larger --budget or another --seed tries more."
            )
        }
    };
    format!("{tried} This does not prove the program right.")
}
