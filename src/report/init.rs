//! What `init` and `new` print.

use super::{Page, Span, Tone};
use crate::base::text;
use crate::tasks::scaffold::{Created, Imported, Initialised, Template};

pub(crate) fn workspace(done: &Initialised) -> Page {
    let mut page = Page::default();
    let place = if done.workspace == "." { "This folder" } else { &done.workspace };
    page.paragraph(0, Tone::Good, &format!("{place} is a workspace."));
    for (label, names) in [("added:", &done.added), ("already there:", &done.kept)] {
        if !names.is_empty() {
            page.item(2, Span::plain(label), &names.join(", "));
        }
    }
    let next = "In it, `kibitzer list` shows the problems and `kibitzer new NAME` starts another.";
    page.gap().paragraph(0, Tone::Plain, next);
    page
}

pub(crate) fn problem(created: &Created, template: &Template) -> Page {
    let mut page = Page::default();
    let cases = text::count(created.cases, "case");
    page.paragraph(0, Tone::Good, &format!("Made {}, with {cases}.", created.path));
    let rows = template.files.iter();
    let rows = rows.map(|file| vec![Span::plain(&file.path), Span::new(Tone::Faint, file.role)]);
    page.table(2, &rows.collect::<Vec<_>>());
    page.gap().paragraph(0, Tone::Plain, "Edit these files, then run:");
    for command in ["generate", "verify", "audit"] {
        page.command(2, ["kibitzer", command, &created.problem]);
    }
    page
}

pub(crate) fn import(done: &Imported) -> Page {
    let mut page = Page::default();
    let cases = text::count(done.cases, if done.calls { "call" } else { "case" });
    page.paragraph(0, Tone::Good, &format!("Made {}, with {cases}.", done.path));
    let mut item = |label: &str, prose: &str| {
        page.item(2, Span::new(Tone::Faint, format!("{label:10}")), prose);
    };
    if let Some(pattern) = &done.picked_by {
        let others = text::count(done.left_out, "other");
        item("tests:", &format!("those named with `{pattern}`, and not the {others}"));
    }
    item("samples:", &format!("students see only {}", done.samples.join(", ")));
    match &done.statement {
        Some(path) => item("statement:", &format!("from {path}")),
        None => item("statement:", "none found; write statement.md"),
    }
    if done.grammar {
        item("input.ctd:", "the inputs' format, inferred from the tests; check it and its bounds");
    }
    match &done.solution {
        None => item("solution:", "none found; add a solution.*, which `explain` and `audit` need"),
        Some(result) if result.verdict.is_accepted() => {
            item("solution:", &format!("{} passes every case", result.candidate));
        }
        Some(result) => {
            let failed = result.cases.iter().filter(|case| !case.verdict.is_accepted()).count();
            let on = if failed > 0 { format!(" on {failed} of {cases}") } else { String::new() };
            let (name, verdict) = (&result.candidate, result.verdict);
            page.gap().paragraph(0, Tone::Bad, &format!("{name} gets {verdict}{on}."));
            page.paragraph(2, Tone::Plain, &result.message);
            let advice = "Correct the solution, the answers or problem.toml there. If the folder \
                holds the tests of several exercises, start again and pick one with --only.";
            page.paragraph(0, Tone::Plain, advice);
        }
    }
    page.gap().paragraph(0, Tone::Plain, "To judge a program, run:");
    page.command(2, ["kibitzer", "judge", &done.problem, "FILE"]);
    page.paragraph(0, Tone::Plain, "To mark a class, run:");
    page.command(
        2,
        ["kibitzer", "grade", "DOWNLOAD", "--problem", &done.problem, "--out", "marks"],
    );
    page
}
