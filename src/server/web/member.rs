//! The teacher's page on one student, with the forms that adjust a mark and extend a deadline.

use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect};
use axum::{Extension, Form};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::pages::in_url;
use super::refusal::{Answer, Refusal};
use super::state::Visit;
use super::student::to_problem;
use super::teacher::assignment;
use super::view::{self, render};
use crate::base::Score;
use crate::server::marks::Marking;
use crate::server::person::Person;
use crate::server::store::{Adjusted, Summary};
use crate::tasks::course::{self};
use crate::tasks::grade::roster::Member;

const LONGEST_COMMENT: usize = 10_000;

fn member<'a>(visit: &'a Visit, id: &str) -> Answer<&'a Member> {
    visit.site.roll.as_ref().and_then(|roll| roll.member(id)).ok_or(Refusal::missing("student"))
}

/// An id can be any text, such as `..`, so it goes in the query and not in the path.
#[derive(Deserialize)]
pub(super) struct Whose {
    id: String,
}

pub(super) async fn student(
    Extension(visit): Extension<Visit>,
    Path(name): Path<String>,
    Query(Whose { id }): Query<Whose>,
) -> Answer {
    let (assignment, member, store) =
        (assignment(&visit, &name)?, member(&visit, &id)?, &visit.app.store);
    let marking = Marking::new(&visit.app, assignment)?;
    let own = store.by_person(&Person::student(&id), &name)?;
    let adjusted = store.adjustments(&name, Some(&id))?;
    let adjustment = |problem: Option<&str>| {
        let one = adjusted.iter().find(|one| one.problem.as_deref() == problem)?;
        let is_newer = |summary: &Summary| one.predates(&summary.submission);
        Some(
            json!({"score": one.score, "comment": one.comment, "is_stale": own.iter().any(is_newer)}),
        )
    };
    let problems = assignment.problems.iter().map(|(problem, _)| {
        json!({
            "name": problem,
            "title": visit.site.problems.get(problem).map_or(problem, |one| &one.graded.title),
            "attempts": view::attempts(&marking, &to_problem(&own, problem)),
            "adjustment": adjustment(Some(problem)),
        })
    });
    let zone = &visit.site.time_zone;
    let extension = store.extensions(&name)?.remove(&id);
    let page = json!({
        "assignment": {"name": name, "title": assignment.title},
        "id": id,
        "name": member.name,
        "dates": view::dates(&marking, &id),
        "zone": zone.iana_name().unwrap_or("the server's time zone"),
        "extension": extension.map(|due| zone.to_datetime(due).strftime("%Y-%m-%dT%H:%M").to_string()),
        "problems": problems.collect::<Value>(),
        "adjustment": adjustment(None),
    });
    render(&visit, "student.html", page)
}

fn back_to_student(assignment: &str, id: &str) -> Answer {
    let page = format!("/class/{}/student?id={}", in_url(assignment), in_url(id));
    Ok(Redirect::to(&page).into_response())
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct AdjustmentForm {
    id: String,
    problem: String,
    score: String,
    comment: String,
}

pub(super) async fn adjust(
    Extension(visit): Extension<Visit>,
    Path(name): Path<String>,
    Form(AdjustmentForm { id, problem, score, comment }): Form<AdjustmentForm>,
) -> Answer {
    let (problems, _) = (&assignment(&visit, &name)?.problems, member(&visit, &id)?);
    let problem = Some(problem).filter(|problem| !problem.is_empty());
    if problem.as_ref().is_some_and(|wanted| problems.iter().all(|(name, _)| name != wanted)) {
        return Err(Refusal::missing("problem"));
    }
    let score = match (score.trim(), Score::typed(score.trim())) {
        ("", _) => None,
        (_, Some(score)) => Some(score),
        _ => return Err(Refusal::malformed("a score is a number from 0 to 100")),
    };
    if comment.chars().count() > LONGEST_COMMENT {
        return Err(Refusal::malformed(format!(
            "a comment has at most {LONGEST_COMMENT} characters"
        )));
    }
    let comment = comment.trim().replace("\r\n", "\n");
    let adjusted =
        Adjusted { student: id.clone(), problem, score, comment, changed: Timestamp::now() };
    let back = back_to_student(&name, &id);
    visit.app.write(move |store| store.adjust(&name, &adjusted)).await?;
    back
}

#[derive(Deserialize)]
pub(super) struct ExtensionForm {
    id: String,
    /// In the course's time zone. Empty withdraws the extension.
    due: String,
}

pub(super) async fn extend(
    Extension(visit): Extension<Visit>,
    Path(name): Path<String>,
    Form(ExtensionForm { id, due }): Form<ExtensionForm>,
) -> Answer {
    let (assignment, _) = (assignment(&visit, &name)?, member(&visit, &id)?);
    let read = |text| course::parse_deadline(text, &visit.site.time_zone);
    let due = Some(due.trim()).filter(|text| !text.is_empty()).map(read).transpose();
    let due = due.map_err(Refusal::shown)?;
    let usual = assignment.schedule.due.or(assignment.schedule.closes);
    if due.is_some_and(|due| usual.is_none_or(|usual| due < usual)) {
        return Err(Refusal::malformed(
            "an extension must be later than the assignment's deadline",
        )
        .fix("check the date; an assignment that has no deadline needs no extension"));
    }
    let back = back_to_student(&name, &id);
    visit.app.write(move |store| store.extend(&name, &id, due)).await?;
    back
}
