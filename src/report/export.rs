//! What `export` wrote, and what it left out.

use super::{Page, Span, Tone};
use crate::base::text;
use crate::tasks::export::{Export, Handout};

pub(crate) fn page(export: &Export) -> Page {
    let mut page = Page::default();
    let summary = format!(
        "{} as a Kattis package in {}: {} and {}, with limits of {} and {}",
        export.problem,
        export.path.display(),
        text::count(export.cases, "case"),
        text::count(export.submissions.len(), "submission"),
        export.limits.time,
        export.limits.memory,
    );
    page.item(0, Span::new(Tone::Good, "Wrote"), &summary);
    for left in &export.left_out {
        let what = format!("{}: {}", left.submission, left.reason);
        page.item(2, Span::new(Tone::Caution, "left out:"), &what);
    }
    for note in &export.notes {
        page.item(2, Span::new(Tone::Caution, "note:"), note);
    }
    page
}

pub(crate) fn handout(handout: &Handout) -> Page {
    let mut page = Page::default();
    let (path, samples) = (handout.path.display(), text::count(handout.samples, "sample"));
    let summary = format!("{} for students in {path}, with {samples}", handout.problem);
    page.item(0, Span::new(Tone::Good, "Wrote"), &summary);
    for note in &handout.notes {
        page.item(2, Span::new(Tone::Caution, "note:"), note);
    }
    page.gap().paragraph(0, Tone::Plain, "Students try their work with:");
    let name = handout.path.file_name().unwrap_or_default().to_string_lossy();
    page.command(2, ["kibitzer", "judge", &format!("./{name}"), "FILE"]);
    page
}
