//! What `doctor` prints.

use std::slice;

use super::{Page, Span, Tone};
use crate::tasks::doctor::{Check, Health};

pub(crate) fn page(health: &Health) -> Page {
    let mut page = Page::default();
    let isolation = match health.isolation {
        Some(tier) => format!("Isolation: {tier}"),
        None => "Isolation: unavailable; judging needs --isolation none".to_owned(),
    };
    section(&mut page, &isolation, &health.tiers);
    section(&mut page, "Languages", &health.languages);
    if !health.not_installed.is_empty() {
        let names = health.not_installed.join(", ");
        page.paragraph(2, Tone::Faint, &format!("not installed: {names}"));
    }
    section(&mut page, "Sanitizers", &health.sanitizers);
    section(&mut page, "Machine", slice::from_ref(&health.timing));
    page.gap().paragraph(0, Tone::Faint, &format!("cache: {}", health.cache));
    page
}

fn section(page: &mut Page, heading: &str, checks: &[Check]) {
    if !checks.is_empty() {
        page.gap().paragraph(0, Tone::Strong, heading);
    }
    for check in checks {
        let mark =
            if check.ok { Span::new(Tone::Good, "ok") } else { Span::new(Tone::Caution, "!!") };
        page.item(2, mark, &format!("{}: {}", check.name, check.detail));
        for note in &check.notes {
            page.item(5, Span::new(Tone::Faint, "note:"), note);
        }
        if let Some(remedy) = &check.remedy {
            page.item(5, Span::new(Tone::Strong, "fix:"), remedy);
        }
    }
}
