//! A submission as one reader may see it. Results reach a student only as a [`Feedback`].

use std::time::Instant;

use axum::response::IntoResponse;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::listing::Listing;
use super::refusal::{Answer, Refusal};
use super::state::Visit;
use crate::base::{HintLevel, Result, Score};
use crate::server::app::Stage;
use crate::server::marks::Marking;
use crate::server::person::Role;
use crate::server::store::{Results, Submission, Summary};
use crate::tasks::course::Assignment;
use crate::tasks::feedback::{Disclosure, Feedback, Judged};

pub(super) struct Opened<'a> {
    pub submission: Submission,
    assignment: &'a Assignment,
    feedback: Option<Feedback>,
    worker: Option<String>,
    is_explaining: bool,
}

impl<'a> Opened<'a> {
    /// Refuses all but its author and teachers.
    pub fn new(visit: &'a Visit, id: &str) -> Answer<Self> {
        let Visit { app, site, person, .. } = visit;
        let found = app.store.with_id(id)?.map(|summary| summary.submission);
        let missing = || Refusal::missing("submission");
        let submission =
            found.filter(|one| one.person == *person || person.is_teacher()).ok_or_else(missing)?;
        let assignment = site.assignments_for(person).find(|one| one.name == submission.assignment);
        let assignment = assignment.ok_or_else(missing)?;
        let mut opened =
            Self { submission, assignment, feedback: None, worker: None, is_explaining: false };
        if let Some(mut judged) = app.store.judgement(opened.submission.number, Results::InForce)? {
            let disclosure = if person.is_teacher() {
                Disclosure::TEACHER
            } else {
                Disclosure::student(assignment.hints)
            };
            judged.result.score = assignment.score_by.score(&judged.result, judged.cases.len());
            let whole =
                Judged { result: &judged.result, findings: &judged.findings, cases: &judged.cases };
            opened.feedback = Some(Feedback::new(whole, disclosure));
            opened.worker = person.is_teacher().then_some(judged.worker);
            opened.is_explaining =
                judged.explaining && (person.is_teacher() || assignment.hints > HintLevel::Verdict);
        }
        Ok(opened)
    }

    pub fn is_judged(&self) -> bool {
        self.feedback.is_some()
    }

    fn state(&self, visit: &Visit) -> &'static str {
        if self.is_judged() {
            return "done";
        }
        match visit.app.follow(self.submission.number).map(|progress| progress.borrow().stage) {
            Some(Stage::Running | Stage::Explaining) => "running",
            Some(Stage::Queued) | None => "queued",
        }
    }

    /// What `GET /api/submissions/ID` gives.
    pub fn document(&self, visit: &Visit) -> Result<Value> {
        let Submission { id, person, assignment, problem, arrived, language, .. } =
            &self.submission;
        Ok(json!({
            "id": id,
            "state": self.state(visit),
            "explaining": self.is_explaining,
            "student": person.id,
            "assignment": assignment,
            "problem": problem,
            "language": language,
            "arrived": arrived,
            "lateness": visit.app.schedule(self.assignment)?.lateness(&person.id, *arrived),
            "worker": self.worker,
            "result": self.feedback,
        }))
    }

    /// What the template of a result needs.
    pub fn card(&self, visit: &Visit) -> Result<Value> {
        let Submission { person, problem, arrived, language, .. } = &self.submission;
        let program = visit.app.store.program(&self.submission)?;
        let marked: Vec<_> = self.feedback.iter().flat_map(Feedback::marked_lines).collect();
        let listings: Vec<_> =
            program.files.iter().map(|file| Listing::new(file, &marked)).collect();
        let offered = visit.site.problems.get(problem);
        let mut card = self.document(visit)?;
        card["arrived"] = time(*arrived, &visit.site.time_zone);
        card["author"] = json!(visit.site.name_of(person).unwrap_or(&person.id));
        card["is_students"] = json!(person.role == Role::Student);
        card["title"] = json!(offered.map_or(problem, |offered| &offered.graded.title));
        card["case_count"] = json!(offered.map_or(0, |offered| offered.graded.cases.len()));
        card["has_worker"] = json!(visit.app.dispatcher.can_run(language));
        card["html"] = json!(
            self.feedback
                .as_ref()
                .map(|feedback| visit.web.reports.outcome(feedback))
                .transpose()?
        );
        card["listings"] = json!(listings);
        Ok(card)
    }
}

/// A time in the course's zone, and in a form that the page's script turns into the reader's.
pub(super) fn time(at: Timestamp, zone: &TimeZone) -> Value {
    let text = at.to_zoned_datetime(zone.clone()).strftime("%a %-d %b %Y, %H:%M %Z").to_string();
    json!({"iso": format!("{at:.0}"), "text": text})
}

/// One student's submissions to one problem, as the rows of a table, latest first.
pub(super) fn attempts(marking: &Marking<'_>, own: &[&Summary]) -> Value {
    let best = marking.best(own).map(|(summary, _)| summary.submission.number);
    let row = |(position, summary): (usize, &&Summary)| {
        let Summary { submission, grade } = summary;
        json!({
            "number": position + 1,
            "id": submission.id,
            "arrived": time(submission.arrived, &marking.schedule.time_zone),
            "verdict": grade.as_ref().map(|grade| grade.verdict),
            "words": grade.as_ref().map(|grade| grade.verdict.words()),
            "earned": marking.earned(summary),
            "lateness": marking.schedule.lateness(&submission.person.id, submission.arrived),
            "is_best": best == Some(submission.number),
        })
    };
    own.iter().enumerate().rev().map(row).collect()
}

/// An assignment's dates as they are for one student.
pub(super) fn dates(Marking { schedule, .. }: &Marking<'_>, student: &str) -> Value {
    let (now, show) = (Timestamp::now(), |at| time(at, &schedule.time_zone));
    json!({
        "opens": schedule.opens.filter(|_| !schedule.has_opened(now)).map(show),
        "due": schedule.due_for(student).map(show),
        "closes": schedule.closes_for(student).filter(|&at| Some(at) != schedule.due_for(student)).map(show),
        "is_extended": schedule.extensions.contains_key(student),
        "is_closed": schedule.has_opened(now) && !schedule.accepts(student, now),
        "penalty_per_day": Score::new(schedule.late_penalty_per_day),
        "penalty_now": schedule.lateness(student, now).percent,
    })
}

/// Fills in a template, with what the frame of every page shows.
pub(super) fn render(visit: &Visit, template: &str, mut page: Value) -> Answer {
    let Visit { web, app, site, person, .. } = visit;
    page["course"] = json!(site.title);
    page["user"] = json!({"name": site.name_of(person), "key": person.to_string(), "is_teacher": person.is_teacher()});
    let mut troubles = Vec::new();
    if person.is_teacher() {
        troubles = app.dispatcher.status(Instant::now()).troubles();
        troubles.extend(
            app.is_short_of_space()
                .then(|| "the disk is nearly full, so submissions are being refused".to_owned()),
        );
        troubles.extend(site.errors.iter().map(|error| {
            let fix = error.fix_text().map(|fix| format!("; {fix}")).unwrap_or_default();
            format!("an edit is not in force: {}{fix}", error.headline())
        }));
    }
    page["troubles"] = json!(troubles);
    Ok(web.pages.render(template, page)?.into_response())
}
