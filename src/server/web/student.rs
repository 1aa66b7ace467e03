//! The pages that students use. Teachers see the same ones.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use super::refusal::{Answer, Refusal};
use super::state::Visit;
use super::view::{self, Opened, render};
use crate::base::{Result, files};
use crate::server::marks::Marking;
use crate::server::offered::Offered;
use crate::server::person::Role;
use crate::server::store::Summary;
use crate::server::sync::blocking;
use crate::tasks::course::Assignment;

pub(super) fn to_problem<'s>(own: &'s [Summary], problem: &str) -> Vec<&'s Summary> {
    own.iter().filter(|summary| summary.submission.problem == problem).collect()
}

pub(super) async fn home(Extension(visit): Extension<Visit>) -> Answer {
    let assignments = visit.site.assignments_for(&visit.person);
    let cards = assignments.map(|assignment| assignment_card(&visit, assignment));
    let page = json!({"assignments": cards.collect::<Result<Vec<_>>>()?, "has_roster": visit.site.roll.is_some()});
    render(&visit, "home.html", page)
}

fn assignment_card(visit: &Visit, assignment: &Assignment) -> Result<Value> {
    let Visit { app, site, person, .. } = visit;
    let marking = Marking::new(app, assignment)?;
    let own = app.store.by_person(person, &assignment.name)?;
    let mut adjusted = app.store.adjustments(&assignment.name, Some(&person.id))?;
    adjusted.retain(|_| person.role == Role::Student);
    let adjustment =
        |problem: Option<&str>| adjusted.iter().find(|one| one.problem.as_deref() == problem);
    let row = |(name, _): &(String, f64)| {
        let own = to_problem(&own, name);
        let best = marking.best(&own);
        let verdict =
            best.and_then(|(summary, _)| summary.grade.as_ref()).map(|grade| grade.verdict);
        Some(json!({
            "name": name,
            "title": site.problems.get(name)?.graded.title,
            "attempts": own.len(),
            "best": best.map(|(_, earned)| earned),
            "verdict": verdict,
            "words": verdict.map(|verdict| verdict.words()),
            "adjustment": adjustment(Some(name)),
        }))
    };
    Ok(json!({
        "name": assignment.name,
        "title": assignment.title,
        "dates": view::dates(&marking, &person.id),
        "problems": assignment.problems.iter().filter_map(row).collect::<Value>(),
        "adjustment": adjustment(None),
    }))
}

#[derive(Deserialize)]
pub(super) struct Choice {
    /// The attempt to show. By default it is the latest.
    submission: Option<String>,
}

pub(super) async fn problem(
    Extension(visit): Extension<Visit>,
    Path((assignment, problem)): Path<(String, String)>,
    Query(choice): Query<Choice>,
) -> Answer {
    let found = visit.site.problem_for(&visit.person, &assignment, &problem);
    let (assignment, offered) = found.ok_or(Refusal::missing("problem"))?;
    let marking = Marking::new(&visit.app, assignment)?;
    let all = visit.app.store.by_person(&visit.person, &assignment.name)?;
    let own = to_problem(&all, &problem);
    let mut ids = own.iter().rev().map(|summary| &summary.submission.id);
    let shown = match &choice.submission {
        Some(wanted) => Some(ids.find(|id| *id == wanted).ok_or(Refusal::missing("submission"))?),
        None => ids.next(),
    };
    let opened = shown.map(|id| Opened::new(&visit, id)).transpose()?;
    let page = json!({
        "assignment": {"name": assignment.name, "title": assignment.title},
        "dates": view::dates(&marking, &visit.person.id),
        "name": problem,
        "statement": offered.statement.html,
        "facts": offered.facts,
        "languages": languages(&visit, offered),
        "attempts": view::attempts(&marking, &own),
        "submission": opened.map(|opened| opened.card(&visit)).transpose()?,
    });
    render(&visit, "problem.html", page)
}

/// The languages to choose from: those that the problem allows and that some worker has.
fn languages(visit: &Visit, offered: &Offered) -> Value {
    let mut languages: Vec<_> = visit.app.engine.languages().iter().collect();
    languages.retain(|language| offered.problem.allows(&language.id));
    // While no worker is alive, work is still taken in.
    if languages.iter().any(|language| visit.app.dispatcher.can_run(&language.id)) {
        languages.retain(|language| visit.app.dispatcher.can_run(&language.id));
    }
    let choices = languages.into_iter().filter_map(|language| {
        let stem = if language.id == "java" { "Main" } else { "solution" };
        let file = format!("{stem}.{}", language.extensions.first()?);
        Some(json!({"id": language.id, "name": language.name, "file": file, "extensions": language.extensions}))
    });
    choices.collect()
}

pub(super) async fn attachment(
    Extension(visit): Extension<Visit>,
    Path((assignment, problem, number)): Path<(String, String, usize)>,
) -> Answer {
    let found = visit.site.problem_for(&visit.person, &assignment, &problem);
    let offered = Arc::clone(found.ok_or(Refusal::missing("problem"))?.1);
    let attachment = offered.statement.attachments.get(number).ok_or(Refusal::missing("file"))?;
    let path = attachment.path.clone();
    let bytes = blocking(move || files::read(&path, files::MAX_TEXT)).await?;
    // An SVG can hold scripts, which must not run when it is opened by itself.
    let policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
    let headers =
        [(header::CONTENT_TYPE, attachment.media_type), (header::CONTENT_SECURITY_POLICY, policy)];
    Ok((headers, bytes).into_response())
}

pub(super) async fn submission(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let card = Opened::new(&visit, &id)?.card(&visit)?;
    render(&visit, "submission.html", json!({"submission": card}))
}
