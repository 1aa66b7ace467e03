//! What `grade` and `merge` print: the totals, and everything that waits for the teacher.

use std::path::Path;

use super::folder::{FEEDBACK_ZIP, GRADES, INDEX, UPLOAD};
use super::new_cases::NEW_CASES;
use super::statistics::{self, ProblemCounts};
use crate::base::FindingKind;
use crate::base::text::{self, count};
use crate::report::{Page, Span, Tone, command_line};
use crate::tasks::grade::{ADJUSTMENTS, Change, Class, RESULTS, Standing, Student, lucky};

/// The most students in one list. The report has them all.
const LISTED: usize = 30;

pub(crate) fn page(class: &Class, out: &Path) -> Page {
    let mut page = Page::default();
    totals(&mut page, class);
    problems(&mut page, class);
    mistakes(&mut page, class);
    missing_cases(&mut page, class);
    by_luck(&mut page, class);
    unmarked(&mut page, class);
    lateness(&mut page, class);
    if let Some(changes) = &class.changes {
        changed(&mut page, changes);
    }
    written(&mut page, class, out);
    page
}

fn totals(page: &mut Page, class: &Class) {
    let shard = class.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let layout = class.layout.map(|layout| format!(", read as {layout}")).unwrap_or_default();
    let students = count(class.students.len(), "student");
    page.paragraph(0, Tone::Strong, &format!("{students}{shard}{layout}"));
    let averages = class.averages().map(|(mean, median)| format!("mean {mean}, median {median}"));
    // The teacher may have given marks to some who were not judged.
    let has_others =
        class.students.iter().any(|s| s.status != Standing::Judged && s.score.is_some());
    for standing in Standing::ALL.into_iter().filter(|&standing| class.count(standing) > 0) {
        let tone = if standing.needs_teacher() { Tone::Caution } else { Tone::Plain };
        let averages = averages.as_ref().filter(|_| standing == Standing::Judged && !has_others);
        let averages = averages.map(|averages| format!(": {averages}"));
        let text =
            format!("{:4} {standing}{}", class.count(standing), averages.unwrap_or_default());
        page.line(2, [Span::new(tone, text)]);
    }
    if let Some(averages) = averages.filter(|_| has_others) {
        page.paragraph(2, Tone::Plain, &format!("all marks: {averages}"));
    }
    let parts = || class.students.iter().filter_map(|student| student.breakdown);
    if let late @ 1.. = parts().filter(|parts| parts.penalty.value() > 0.0).count() {
        page.paragraph(2, Tone::Plain, &format!("{} with a late penalty", count(late, "mark")));
    }
    let is_adjusted = |student: &&Student| !student.adjustments.is_empty();
    if let adjusted @ 1.. = class.students.iter().filter(is_adjusted).count() {
        page.paragraph(2, Tone::Plain, &format!("{} in {ADJUSTMENTS}", count(adjusted, "student")));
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

fn problems(page: &mut Page, class: &Class) {
    if class.problems.len() > 1 {
        let row = |ProblemCounts { problem, handed_in, full_marks, mean }| {
            vec![
                Span::plain(&problem.name),
                Span::plain(format_args!("{handed_in} handed in")),
                Span::plain(format_args!("{full_marks} with full marks")),
                Span::plain(mean.map(|mean| format!("mean {mean} as judged")).unwrap_or_default()),
            ]
        };
        page.gap().table(2, &Vec::from_iter(statistics::by_problem(class).into_iter().map(row)));
    }
    let bare: Vec<_> = class.problems_with_bare_feedback().map(|problem| &*problem.name).collect();
    if !bare.is_empty() {
        let note = format!(
            "Feedback is bare: with no sample in {}, students see only verdicts such as \"wrong \
             answer on secret case 1\". Move a case into a folder called sample/, or grade with \
             --reveal-secret.",
            bare.join(", ")
        );
        page.gap().paragraph(0, Tone::Caution, &note);
    }
}

fn mistakes(page: &mut Page, class: &Class) {
    const SHOWN: usize = 8;
    if class.settings.explain.is_none() || class.mistakes.is_empty() {
        return;
    }
    page.gap().paragraph(0, Tone::Strong, "Commonest mistakes:");
    for mistake in class.mistakes.iter().take(SHOWN) {
        let label = Span::plain(format_args!("{:4}", mistake.students.len()));
        page.item(2, label, &on_problem(class, &mistake.problem, &mistake.title));
        let whose = mistake.students.first().map_or("", String::as_str);
        let line = mistake.example.place.as_ref().map(|place| format!(", line {}", place.line));
        let example = format!("{whose}{}: {}", line.unwrap_or_default(), mistake.example.message);
        page.paragraph(7, Tone::Faint, &example);
    }
    rest(page, class.mistakes.len(), SHOWN);
}

fn missing_cases(page: &mut Page, class: &Class) {
    if class.missing_cases.is_empty() {
        return;
    }
    page.gap().paragraph(0, Tone::Strong, "Full marks, but wrong on an input that is no case:");
    for case in class.missing_cases.iter().take(LISTED) {
        let doubt = if case.inferred { ", if this input is allowed" } else { "" };
        let who = on_problem(class, &case.problem, &case.students.join(", "));
        page.paragraph(2, Tone::Caution, &format!("{who}{doubt}:"));
        page.block(4, &command_line(case.arguments.iter().map(String::as_str)));
        for given in case.files.values().chain([&case.input]) {
            page.block(4, &text::head(given.as_bytes(), 4, 72));
        }
    }
    rest(page, class.missing_cases.len(), LISTED);
    let offer = format!("To count them, add the cases in {NEW_CASES}/ to the problem and regrade.");
    page.paragraph(2, Tone::Faint, &offer);
}

fn by_luck(page: &mut Page, class: &Class) {
    let faults: Vec<_> = lucky(&class.students).collect();
    if faults.is_empty() {
        return;
    }
    page.gap().paragraph(0, Tone::Strong, "Full marks, but only by luck:");
    for (student, attempt, finding) in faults.iter().take(LISTED) {
        let fault = format!("{}: {}", student.id, finding.message);
        page.paragraph(2, Tone::Caution, &on_problem(class, &attempt.problem, &fault));
    }
    rest(page, faults.len(), LISTED);
    if faults.iter().any(|(.., finding)| finding.kind == FindingKind::OutOfBounds) {
        let offer = "To fail a program that goes outside an array, put `bounds_checks = true` under \
                     [judging] in problem.toml and regrade.";
        page.paragraph(2, Tone::Faint, offer);
    }
}

fn on_problem(class: &Class, problem: &str, text: &str) -> String {
    if class.problems.len() > 1 { format!("{problem}: {text}") } else { text.to_owned() }
}

/// Names the work that came too late, and asks about work whose lateness is unknown.
fn lateness(page: &mut Page, class: &Class) {
    let closed: Vec<_> = class.students.iter().filter(|s| s.earns_nothing_for_lateness()).collect();
    if !closed.is_empty() {
        page.gap().paragraph(0, Tone::Strong, "Last handed in after the close, so the mark is 0:");
        closed.iter().take(LISTED).for_each(|s| _ = page.paragraph(2, Tone::Caution, &s.label()));
        rest(page, closed.len(), LISTED);
    }
    let unknown = class.students.iter().filter(|s| s.lateness_unknown && s.awaits_teacher());
    let (late, undated): (Vec<_>, Vec<_>) = unknown.partition(|student| student.late);
    if !late.is_empty() {
        let question = "Not marked: the download says that these are late. By how many days?";
        page.gap().paragraph(0, Tone::Strong, question);
        for student in late.iter().take(LISTED) {
            page.paragraph(2, Tone::Caution, &student.label());
            option(page, "say so with, for example,", "--late", &format!("{}=1", student.id));
        }
        rest(page, late.len(), LISTED);
    }
    if let Some(first) = undated.first() {
        let question = format!(
            "Not marked: the download does not say when {} handed in.",
            count(undated.len(), "student")
        );
        page.gap().paragraph(0, Tone::Strong, &question).paragraph(
            2,
            Tone::Caution,
            "Was anyone late?",
        );
        option(page, "give each late one's days, as in", "--late", &format!("{}=1", first.id));
        page.paragraph(4, Tone::Faint, "and add --on-time for everyone else");
    }
}

/// An option to paste. It is never wrapped, since a break inside its quotes would change it.
fn option(page: &mut Page, lead: &str, name: &str, value: &str) {
    let option = command_line([name, value]);
    page.line(4, [Span::new(Tone::Faint, format_args!("{lead} {option}"))]);
}

fn unmarked(page: &mut Page, class: &Class) {
    let is_only_undated = |s: &Student| s.status == Standing::Held && s.lateness_unknown;
    let waiting: Vec<_> =
        class.students.iter().filter(|s| s.awaits_teacher() && !is_only_undated(s)).collect();
    if !waiting.is_empty() {
        page.gap().paragraph(0, Tone::Strong, "Not marked:");
    }
    for student in waiting.iter().take(LISTED) {
        let why = student.message.as_deref().unwrap_or_default();
        page.paragraph(2, Tone::Caution, &format!("{}: {}", student.label(), student.status));
        page.paragraph(4, Tone::Plain, why);
        if let Some(pick) = pick(student, class) {
            option(page, "choose with, for example,", "--pick", &pick);
        }
    }
    rest(page, waiting.len(), LISTED);
    let strangers: Vec<_> = class.students.iter().filter(|s| class.is_off_roster(s)).collect();
    if !strangers.is_empty() {
        page.gap().paragraph(0, Tone::Strong, &format!("Not on the roster, so not in {UPLOAD}:"));
    }
    for student in strangers.iter().take(LISTED) {
        page.paragraph(2, Tone::Caution, &student.label());
    }
    rest(page, strangers.len(), LISTED);
}

/// A `--pick` that would settle a student's first ambiguity.
fn pick(student: &Student, class: &Class) -> Option<String> {
    let ambiguity = student.ambiguities.first()?;
    let (id, file) = (&student.id, ambiguity.files.first()?);
    let whose = if class.problems.len() > 1 { &format!("{id}:{}", ambiguity.problem) } else { id };
    Some(format!("{whose}={file}"))
}

fn changed(page: &mut Page, changes: &[Change]) {
    let heading = match changes.len() {
        0 => "No mark changed.".to_owned(),
        changed => format!("{} changed:", count(changed, "mark")),
    };
    let row = |change: &Change| vec![Span::plain(change.label()), Span::plain(change.summary())];
    let rows: Vec<_> = changes.iter().take(LISTED).map(row).collect();
    page.gap().paragraph(0, Tone::Strong, &heading).table(2, &rows);
    rest(page, changes.len(), LISTED);
}

fn rest(page: &mut Page, total: usize, shown: usize) {
    if total > shown {
        page.paragraph(2, Tone::Faint, &format!("and {} more; see {INDEX}", total - shown));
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
    let has_zip = class.students.iter().any(|student| class.moodle_folder(student).is_some());
    let files =
        files.chain(has_zip.then_some((FEEDBACK_ZIP, "the feedback, for Moodle's bulk upload")));
    let new_cases = format!("{NEW_CASES}/");
    let offered =
        (!class.missing_cases.is_empty()).then_some((&*new_cases, "inputs that the cases miss"));
    let folders = folders.into_iter().chain(offered);
    let row = |(name, what)| vec![Span::plain(name), Span::new(Tone::Faint, what)];
    page.gap().line(0, [Span::new(Tone::Strong, format_args!("In {}:", out.display()))]);
    page.table(2, &files.chain(folders).map(row).collect::<Vec<_>>());
}
