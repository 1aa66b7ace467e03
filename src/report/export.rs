//! What `export` wrote, and what it left out.

use super::{Page, Span, Tone};
use crate::base::text;
use crate::tasks::export::Export;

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
