//! What `show` prints.

mod document;
mod markdown;

pub(crate) use document::Document;

use super::{Page, Span, Tone};
use crate::base::{Comparison, Tolerance, text};
use crate::problem::{Checking, Format, Problem};

const MOST_SAMPLES: usize = 5;
const MOST_SAMPLE_LINES: usize = 30;

pub(crate) fn page(problem: &Problem, document: &Document) -> Page {
    let mut page = Page::default();
    let title = Some(&problem.title).filter(|&title| *title != problem.name);
    let title = title.map(|title| format!(": {title}")).unwrap_or_default();
    page.paragraph(0, Tone::Strong, &format!("{}{title}", problem.name));
    let mut about = Vec::from_iter(problem.origin.clone());
    about.extend((problem.format != Format::Native).then(|| problem.format.to_string()));
    about.push(text::count(problem.cases.len(), "case"));
    page.paragraph(0, Tone::Faint, &about.join("; "));

    statement(&mut page, problem, document);
    samples(&mut page, document);
    limits(&mut page, problem, document);
    heading(&mut page, "Judging").paragraph(2, Tone::Plain, &rules(problem).join(" "));
    groups(&mut page, document);
    if !problem.skipped.is_empty() {
        heading(&mut page, "Skipped");
        problem.skipped.iter().for_each(|part| _ = page.item(2, Span::plain("-"), part));
    }
    page
}

fn heading<'a>(page: &'a mut Page, title: &str) -> &'a mut Page {
    page.gap().paragraph(0, Tone::Strong, title)
}

fn statement(page: &mut Page, problem: &Problem, document: &Document) {
    let Some(path) = &problem.statement else { return };
    match &document.statement {
        Some(text) if path.extension().is_some_and(|extension| extension == "md") => {
            markdown::render(page.gap(), text, &problem.title);
        }
        Some(text) => _ = page.gap().paragraph(0, Tone::Plain, &text.trim().replace('\t', " ")),
        None => {
            let file = path.strip_prefix(&problem.root).unwrap_or(path).display();
            page.gap().paragraph(0, Tone::Plain, &format!("The statement is in {file}."));
        }
    }
}

fn samples(page: &mut Page, document: &Document) {
    for sample in document.samples.iter().take(MOST_SAMPLES) {
        heading(page, &sample.name);
        for (label, content) in [("input", &sample.input), ("answer", &sample.answer)] {
            page.paragraph(2, Tone::Faint, label);
            page.block(4, &text::head(content.as_bytes(), MOST_SAMPLE_LINES, 76));
        }
    }
    if let Some(more @ 1..) = document.samples.len().checked_sub(MOST_SAMPLES) {
        let note = format!("`--json` gives {} too.", text::count(more, "further sample"));
        page.gap().paragraph(0, Tone::Faint, &note);
    }
}

fn limits(page: &mut Page, problem: &Problem, document: &Document) {
    let stated = problem.limits;
    let time = match problem.time_rule {
        Some(rule) => format!("{} times the slowest accepted submission's time", rule.multiplier),
        None => format!("{} of CPU time", stated.time),
    };
    let summary = format!("{time}, {} of memory, {} of output.", stated.memory, stated.output);
    heading(page, "Limits").paragraph(2, Tone::Plain, &summary);
    if document.languages.iter().all(|language| language.limits == stated) {
        return;
    }
    let row = |language: &document::Allowance| {
        let allowed = language.limits;
        let extra = match language.memory_allowance {
            Some(extra) => format!(" + {extra} for its runtime"),
            None => String::new(),
        };
        let cells =
            [language.name.clone(), allowed.time.to_string(), format!("{}{extra}", stated.memory)];
        cells.map(Span::plain).to_vec()
    };
    page.table(4, &document.languages.iter().map(row).collect::<Vec<_>>());
}

/// How a candidate is run and its output judged, in sentences.
fn rules(problem: &Problem) -> Vec<String> {
    let mut rules = vec![match &problem.checking {
        Checking::Compare(comparison) => comparing(*comparison),
        Checking::Checkers(_) => "A checker reads the output.".into(),
        Checking::Interactive { .. } => "The program talks to an interactor.".into(),
    }];
    if problem.passes > 1 {
        rules.push(format!("It may be run {} times on a case.", problem.passes));
    }
    rules.extend(problem.input_file.iter().map(|file| format!("Input is read from {file}.")));
    rules.extend(problem.output_file.iter().map(|file| format!("Output is written to {file}.")));
    if !problem.languages.is_empty() {
        rules.push(format!("The languages allowed are {}.", problem.languages.join(", ")));
    }
    if problem.bounds_checks {
        rules.push("Array bounds are checked in C and C++.".into());
    }
    rules
}

fn comparing(comparison: Comparison) -> String {
    let (how, tolerance) = match comparison {
        Comparison::Exact => ("byte for byte", None),
        Comparison::Lines { tolerance } => ("line by line", tolerance),
        Comparison::Tokens { tolerance } => ("token by token", tolerance),
        Comparison::Kattis { tolerance, .. } => ("by Kattis's default rules", tolerance),
    };
    let Tolerance { absolute, relative } = tolerance.unwrap_or_default();
    let within = match (absolute, relative) {
        (None, None) => return format!("Output is compared {how}."),
        (Some(a), Some(r)) if a == r => format!("{a:e}, absolute or relative"),
        (Some(a), Some(r)) => format!("{a:e} absolute or {r:e} relative"),
        (Some(a), None) => format!("{a:e} absolute"),
        (None, Some(r)) => format!("{r:e} relative"),
    };
    format!("Output is compared {how}, and numbers to within {within}.")
}

fn groups(page: &mut Page, document: &Document) {
    let row = |group: &document::GroupSummary| {
        let points = group.points.map(|points| format!("{points} points")).unwrap_or_default();
        let requires = match &group.requires[..] {
            [] => String::new(),
            names => format!("needs {}", names.join(", ")),
        };
        let cells = [group.name.clone(), points, text::count(group.cases, "case"), requires];
        cells.map(Span::plain).to_vec()
    };
    if !document.groups.is_empty() {
        heading(page, "Groups").table(2, &document.groups.iter().map(row).collect::<Vec<_>>());
    }
}
