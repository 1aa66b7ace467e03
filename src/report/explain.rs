//! What `explain` prints.

use serde_json::{Value, json};

use super::judge::source_line;
use super::{Page, Span, Tone};
use crate::base::{Isolation, text};
use crate::tasks::explain::{Effort, Example, Explanation, Finding};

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
    pub explanation: &'a Explanation,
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
            "findings": findings,
            "tried": self.explanation.effort,
            "saved": self.saved,
        })
    }

    pub fn page(&self) -> Page {
        let mut page = Page::default();
        let findings = &self.explanation.findings;
        let faults = match findings.len() {
            0 => "no fault".to_owned(),
            count => text::count(count, "fault"),
        };
        let heading = format!("{}: {faults} found", self.candidate);
        page.paragraph(0, Tone::Faint, &heading);
        for (number, finding) in (1..).zip(findings) {
            finding_text(page.gap(), number, finding);
        }
        if findings.is_empty() {
            page.gap().paragraph(0, Tone::Plain, &nothing_found(&self.explanation.effort));
        }
        if !self.saved.is_empty() {
            page.gap().item(0, Span::new(Tone::Good, "saved as:"), &self.saved.join(", "));
        }
        page
    }
}

fn finding_json(finding: &Finding) -> Value {
    let Finding { kind, place, message, observed, guesses, example, .. } = finding;
    let example = example.as_ref();
    let guessed = guesses.iter().map(|guess| format!("Guess: {guess}"));
    let whole: Vec<_> = [message].into_iter().chain(observed).cloned().chain(guessed).collect();
    json!({
        "kind": kind,
        "file": place.as_ref().map(|place| &place.file),
        "line": place.as_ref().map(|place| place.line),
        "message": whole.join(" "),
        "headline": message,
        "observed": observed,
        "guesses": guesses,
        "case": example.and_then(|example| example.case.as_ref()),
        "not_shrunk": example.and_then(|example| example.not_shrunk.as_ref()),
        "input": example.map(|example| &example.input),
        "expected": example.and_then(|example| example.expected.as_ref()),
        "actual": example.and_then(|example| example.actual.as_ref()),
        "transcript": example.and_then(|example| example.transcript.as_ref()),
    })
}

fn finding_text(page: &mut Page, number: usize, finding: &Finding) {
    page.item(0, Span::new(Tone::Bad, format!("{number}.")), &finding.message);
    if let Some(place) = &finding.place {
        source_line(page, INDENT + 2, place);
    }
    for fact in &finding.observed {
        page.item(INDENT, Span::new(Tone::Good, "seen: "), fact);
    }
    for guess in &finding.guesses {
        page.item(INDENT, Span::new(Tone::Caution, "guess:"), guess);
    }
    if let Some(example) = &finding.example {
        page.paragraph(INDENT, Tone::Faint, &format!("{}:", example.caption));
        example_text(page, example);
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
    let columns: Vec<_> =
        parts.into_iter().filter_map(|(title, text)| Some((title, shown(text?)))).collect();
    let width = |(title, lines): &(&str, Vec<String>)| {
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

fn nothing_found(effort: &Effort) -> String {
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
