//! What `generate` prints.

use serde::Serialize;

use super::{Page, Span, Tone};
use crate::base::text;
use crate::tasks::generate::{FlawKind, Summary};

const MOST_FLAWS_SHOWN: usize = 20;

#[derive(Serialize)]
pub(crate) struct Document {
    /// Whether this was `--check`.
    pub check: bool,
    pub problems: Vec<Summary>,
}

pub(crate) fn page(document: &Document) -> Page {
    let mut page = Page::default();
    if document.problems.is_empty() {
        page.paragraph(0, Tone::Plain, "No problem here has a problem.toml; see `kibitzer new`.");
    }
    for summary in &document.problems {
        let tone = if summary.flaws.is_empty() { Tone::Good } else { Tone::Bad };
        page.item(0, Span::new(tone, format!("{}:", summary.problem)), &headline(summary));
        for (label, files) in [("kept", &summary.kept), ("restored", &summary.restored)] {
            if !files.is_empty() {
                page.item(2, Span::new(Tone::Caution, label), &files.join(", "));
            }
        }
        flaws(&mut page, summary);
    }
    page
}

fn headline(summary: &Summary) -> String {
    let changes = [(summary.written.len(), "written"), (summary.removed.len(), "removed")];
    let mut parts = vec![text::count(summary.cases, "case")];
    for (count, what) in changes.into_iter().filter(|&(count, _)| count > 0) {
        parts.push(format!("{} {what}", text::thousands(count)));
    }
    match summary.flaws.len() {
        0 if parts.len() == 1 => parts.push("up to date".into()),
        0 => {}
        count => parts.push(text::count(count, "fault")),
    }
    parts.join(", ")
}

fn flaws(page: &mut Page, summary: &Summary) {
    for flaw in summary.flaws.iter().take(MOST_FLAWS_SHOWN) {
        let kind = Span::new(Tone::Bad, format!("{:7}", flaw.kind));
        page.item(2, kind, &format!("{}: {}", flaw.case, flaw.message));
    }
    if let Some(more @ 1..) = summary.flaws.len().checked_sub(MOST_FLAWS_SHOWN) {
        page.paragraph(2, Tone::Faint, &format!("and {} more", text::thousands(more)));
    }
    let has = |kind: &FlawKind| summary.flaws.iter().any(|flaw| flaw.kind == *kind);
    let generated = [FlawKind::Edited, FlawKind::Missing, FlawKind::Stale].into_iter().find(has);
    for kind in generated.into_iter().chain(Some(FlawKind::Invalid).filter(has)) {
        page.item(2, Span::new(Tone::Strong, "fix:"), &kind.fix(&summary.command));
    }
}
