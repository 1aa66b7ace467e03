//! What `list` prints.

use std::path::Path;

use serde::Serialize;

use super::{Page, Span, Tone};
use crate::base::{Error, Limits, text};
use crate::problem::Problem;

#[derive(Serialize)]
pub(crate) struct Document {
    /// Absent for the bundled problems.
    pub workspace: Option<String>,
    pub problems: Vec<Entry>,
}

/// One problem. What could not be read of it is absent.
#[derive(Serialize)]
pub(crate) struct Entry {
    name: String,
    title: Option<String>,
    /// Also absent where the time limit has yet to be measured.
    limits: Option<Limits>,
    cases: usize,
    /// Why it cannot be judged.
    error: Option<String>,
    fix: Option<String>,
}

impl Entry {
    pub fn new(path: &Path, problem: Option<Problem>, error: Option<Error>) -> Self {
        let fixed = problem.as_ref().filter(|problem| problem.time_rule.is_none());
        Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            limits: fixed.map(|problem| problem.limits),
            cases: problem.as_ref().map_or(0, |problem| problem.cases.len()),
            title: problem.map(|problem| problem.title),
            error: error.as_ref().map(Error::headline),
            fix: error.as_ref().and_then(Error::fix_text).map(String::from),
        }
    }

    fn row(&self) -> Vec<Span> {
        let cell = |text: Option<String>| Span::plain(text.as_deref().unwrap_or("-"));
        vec![
            Span::new(if self.error.is_some() { Tone::Bad } else { Tone::Strong }, &self.name),
            cell(self.title.clone()),
            cell(self.limits.map(|limits| limits.time.to_string())),
            cell(self.limits.map(|limits| limits.memory.to_string())),
            cell(self.error.is_none().then(|| text::thousands(self.cases))),
        ]
    }
}

pub(crate) fn page(document: &Document) -> Page {
    let mut page = Page::default();
    if document.problems.is_empty() {
        page.paragraph(0, Tone::Plain, "There are no problems yet; `kibitzer new NAME` makes one.");
        return page;
    }
    let heading = ["Problem", "Title", "Time", "Memory", "Cases"];
    let mut rows = vec![heading.map(|word| Span::new(Tone::Faint, word)).to_vec()];
    rows.extend(document.problems.iter().map(Entry::row));
    page.table(0, &rows);
    for entry in &document.problems {
        if let Some(error) = &entry.error {
            page.gap().item(0, Span::new(Tone::Bad, format!("{}:", entry.name)), error);
        }
        if let Some(fix) = &entry.fix {
            page.item(2, Span::new(Tone::Strong, "fix:"), fix);
        }
    }
    if document.workspace.is_none() {
        let note = "These are built in. `kibitzer init` makes a workspace with copies to edit.";
        page.gap().paragraph(0, Tone::Faint, note);
    }
    page
}
