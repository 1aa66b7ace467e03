//! What `grade` and `merge` print: the totals, and everything that waits for the teacher.

use std::path::Path;

use super::{GRADES, INDEX, UPLOAD};
use crate::base::text::count;
use crate::report::{Page, Span, Tone, command_line};
use crate::tasks::grade::{Change, Class, RESULTS, Standing, Student};

/// The most students in one list. The report has them all.
const LISTED: usize = 30;

pub(crate) fn page(class: &Class, out: &Path) -> Page {
    let mut page = Page::default();
    totals(&mut page, class);
    unmarked(&mut page, class);
    if let Some(changes) = &class.changes {
        changed(&mut page, changes);
    }
    written(&mut page, class, out);
    page
}

fn totals(page: &mut Page, class: &Class) {
    let shard = class.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let students = count(class.students.len(), "student");
    page.paragraph(0, Tone::Strong, &format!("{students}{shard}, read as {}", class.layout));
    for standing in Standing::ALL.into_iter().filter(|&standing| class.count(standing) > 0) {
        let tone = if standing.needs_teacher() { Tone::Caution } else { Tone::Plain };
        let averages = class.averages().filter(|_| standing == Standing::Judged);
        let averages = averages.map(|(mean, median)| format!(": mean {mean}, median {median}"));
        let text =
            format!("{:4} {standing}{}", class.count(standing), averages.unwrap_or_default());
        page.line(2, [Span::new(tone, text)]);
    }
    let reused = class.attempts().filter(|attempt| attempt.cached).count();
    if reused > 0 {
        let results = count(class.attempts().count(), "result");
        let note = format!("{reused} of {results} reused from earlier runs (--fresh judges again)");
        page.paragraph(2, Tone::Faint, &note);
    }
    let own: usize = class.students.iter().map(|student| student.repairs.len()).sum();
    if let repairs @ 1.. = own + class.repairs.len() {
        page.paragraph(
            2,
            Tone::Faint,
            &format!("{} logged in {RESULTS}", count(repairs, "repair")),
        );
    }
}

fn unmarked(page: &mut Page, class: &Class) {
    let waiting: Vec<_> = class.students.iter().filter(|s| s.status.needs_teacher()).collect();
    if !waiting.is_empty() {
        page.gap().paragraph(0, Tone::Strong, "Not marked:");
    }
    for student in waiting.iter().take(LISTED) {
        let why = student.message.as_deref().unwrap_or_default();
        page.paragraph(2, Tone::Caution, &format!("{}: {}", student.label(), student.status));
        page.paragraph(4, Tone::Plain, why);
        if let Some(pick) = pick(student, class) {
            page.paragraph(4, Tone::Faint, &format!("choose with, for example, {pick}"));
        }
    }
    rest(page, waiting.len());
    let strangers: Vec<_> = class.students.iter().filter(|s| class.is_off_roster(s)).collect();
    if !strangers.is_empty() {
        page.gap().paragraph(0, Tone::Strong, &format!("Not on the roster, so not in {UPLOAD}:"));
    }
    for student in strangers.iter().take(LISTED) {
        page.paragraph(2, Tone::Caution, &student.label());
    }
    rest(page, strangers.len());
}

/// An option that would settle a student's first ambiguity.
fn pick(student: &Student, class: &Class) -> Option<String> {
    let ambiguity = student.ambiguities.first()?;
    let (id, file) = (&student.id, ambiguity.files.first()?);
    let whose = if class.problems.len() > 1 { &format!("{id}:{}", ambiguity.problem) } else { id };
    Some(command_line(["--pick", &format!("{whose}={file}")]))
}

fn changed(page: &mut Page, changes: &[Change]) {
    let heading = match changes.len() {
        0 => "No mark changed.".to_owned(),
        changed => format!("{} changed:", count(changed, "mark")),
    };
    let row = |change: &Change| vec![Span::plain(change.label()), Span::plain(change.summary())];
    let rows: Vec<_> = changes.iter().take(LISTED).map(row).collect();
    page.gap().paragraph(0, Tone::Strong, &heading).table(2, &rows);
    rest(page, changes.len());
}

fn rest(page: &mut Page, total: usize) {
    if total > LISTED {
        page.paragraph(2, Tone::Faint, &format!("and {} more; see {INDEX}", total - LISTED));
    }
}

fn written(page: &mut Page, class: &Class, out: &Path) {
    let roster = class.roster.as_ref().filter(|_| class.shard.is_none());
    let filled = roster
        .map(|to| format!("your roster, with marks out of {} in `{}`", to.maximum, to.column));
    let upload = filled.as_deref().map(|filled| (UPLOAD, filled));
    let files =
        [(INDEX, "the report; start here"), (GRADES, "the marks")].into_iter().chain(upload);
    let folders = [("feedback/", "a page to hand to each student"), ("sources/", "their sources")];
    let row = |(name, what)| vec![Span::plain(name), Span::new(Tone::Faint, what)];
    page.gap().line(0, [Span::new(Tone::Strong, format_args!("In {}:", out.display()))]);
    page.table(2, &files.chain(folders).map(row).collect::<Vec<_>>());
}
