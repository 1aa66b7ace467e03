//! What `show` prints.

mod document;
mod formula;
mod markdown;
mod rules;

pub(crate) use document::Document;

use super::{Page, Span, Tone};
use crate::base::text;
use crate::problem::{Format, Problem};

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
    heading(&mut page, "Judging").paragraph(2, Tone::Plain, &document.rules.join(" "));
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
    match &document.statement_markdown {
        Some(text) => markdown::render(page.gap(), text, &problem.title),
        None => {
            let file = path.strip_prefix(&problem.root).unwrap_or(path).display();
            page.gap().paragraph(0, Tone::Plain, &format!("The statement is in {file}."));
        }
    }
}

fn samples(page: &mut Page, document: &Document) {
    for sample in document.samples.iter().take(MOST_SAMPLES) {
        heading(page, &sample.name);
        let arguments = super::command_line(sample.arguments.iter().map(String::as_str));
        let mut parts = vec![
            ("call".to_owned(), sample.call.clone().unwrap_or_default()),
            ("arguments".to_owned(), arguments),
            (
                "exchange (> is the program's)".to_owned(),
                sample.interaction.clone().unwrap_or_default(),
            ),
            ("input".to_owned(), sample.input.clone()),
        ];
        parts.retain(|(_, content)| !content.is_empty());
        parts.extend(
            sample.files.iter().map(|(name, text)| (format!("given {name}"), text.clone())),
        );
        parts
            .extend(sample.interaction.is_none().then(|| ("answer".into(), sample.answer.clone())));
        parts.extend(
            sample.writes.iter().map(|(name, text)| (format!("writes {name}"), text.clone())),
        );
        parts.extend(
            (sample.exit_status != 0)
                .then(|| ("exit status".into(), sample.exit_status.to_string())),
        );
        for (label, content) in parts {
            page.paragraph(2, Tone::Faint, &label);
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
