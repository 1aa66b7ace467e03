//! What `init` and `new` print.

use super::{Page, Span, Tone};
use crate::base::text;
use crate::tasks::scaffold::{Created, Initialised, TEMPLATE};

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

pub(crate) fn problem(created: &Created) -> Page {
    let mut page = Page::default();
    let cases = text::count(created.cases, "case");
    page.paragraph(0, Tone::Good, &format!("Made {}, with {cases}.", created.path));
    let row = |path, role| vec![Span::plain(path), Span::new(Tone::Faint, role)];
    page.table(2, &TEMPLATE.map(|file| row(file.path, file.role)));
    page.gap().paragraph(0, Tone::Plain, "Edit these files, then run:");
    for command in ["generate", "verify", "audit"] {
        page.command(2, ["kibitzer", command, &created.problem]);
    }
    page
}
