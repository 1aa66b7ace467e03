//! The teacher's pages: the class, its marks, single students, and the queue.

use std::io::{Cursor, Write};
use std::time::{Duration, Instant};

use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::sse::Event;
use axum::response::{Html, IntoResponse, Redirect};
use axum::{Extension, Form};
use futures_util::stream;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::event_stream;
use super::pages::{in_url, json};
use super::refusal::{Answer, Refusal};
use super::state::Visit;
use super::student::to_problem;
use super::view::{self, render};
use crate::base::{Digest, Error, Fault, Result, Score, table};
use crate::report;
use crate::server::judging::is_outdated;
use crate::server::marks::{Marking, by_student};
use crate::server::person::Person;
use crate::server::store::{Adjusted, Results, Summary};
use crate::server::sync::blocking;
use crate::server::token::random_hex;
use crate::tasks::course::{self, Assignment};
use crate::tasks::grade::roster::Member;
use crate::tasks::grade::{Marks, Student};

/// Live pages are told of changes no more often than this.
const REFRESH: Duration = Duration::from_secs(2);
const LONGEST_COMMENT: usize = 10_000;

/// Does slow work on one assignment away from the threads that answer requests.
pub(super) async fn with_marking<T: Send + 'static>(
    visit: &Visit,
    name: &str,
    work: impl FnOnce(&Visit, &Marking<'_>) -> Result<T> + Send + 'static,
) -> Answer<T> {
    let (assignment, visit) = (assignment(visit, name)?.clone(), visit.clone());
    let done = blocking(move || work(&visit, &Marking::new(&visit.app, &assignment)?)).await;
    // A teacher may know what is wrong with the roster or a problem, and can mend it.
    done.map_err(
        |error| if error.fault() == Fault::Harness { error.into() } else { Refusal::shown(error) },
    )
}

fn assignment<'a>(visit: &'a Visit, name: &str) -> Answer<&'a Assignment> {
    visit.site.assignment(name).ok_or(Refusal::missing("assignment"))
}

fn member<'a>(visit: &'a Visit, id: &str) -> Answer<&'a Member> {
    visit.site.roll.as_ref().and_then(|roll| roll.member(id)).ok_or(Refusal::missing("student"))
}

fn marks_in_force(visit: &Visit, marking: &Marking<'_>) -> Result<Marks> {
    marking.marks(&visit.app, &visit.site, Results::InForce)
}

pub(super) async fn marks(Extension(visit): Extension<Visit>, Path(name): Path<String>) -> Answer {
    with_marking(&visit, &name, |visit, marking| Ok(json(&marks_in_force(visit, marking)?.class)))
        .await?
}

/// The page that `grade` writes, for the frame on the class's page.
pub(super) async fn report(Extension(visit): Extension<Visit>, Path(name): Path<String>) -> Answer {
    let nonce = random_hex(32)?;
    let policy = format!(
        "default-src 'none'; style-src 'nonce-{nonce}'; script-src 'nonce-{nonce}'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    );
    let page = with_marking(&visit, &name, move |visit, marking| {
        visit.web.reports.index(&marks_in_force(visit, marking)?.class, Some(&nonce))
    });
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], Html(page.await?)).into_response())
}

/// The page that `grade` writes for one student. The report links to it.
pub(super) async fn feedback(
    Extension(visit): Extension<Visit>,
    Path((name, file)): Path<(String, String)>,
) -> Answer {
    let page = with_marking(&visit, &name, move |visit, marking| {
        let class = marks_in_force(visit, marking)?.class;
        let student =
            class.students.iter().find(|one| Some(&*one.slug) == file.strip_suffix(".html"));
        student.map(|student| visit.web.reports.feedback(student, &class)).transpose()
    });
    // The page's own policy narrows this to the one style that it has.
    let policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'";
    let page = page.await?.ok_or(Refusal::missing("student"))?;
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], Html(page)).into_response())
}

/// The folder that `grade` writes, as a zip.
pub(super) async fn download(
    Extension(visit): Extension<Visit>,
    Path(name): Path<String>,
) -> Answer {
    let bytes = with_marking(&visit, &name, |visit, marking| {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in report::grade::files(&mut marks_in_force(visit, marking)?)? {
            zip.start_file(path, zip::write::SimpleFileOptions::default())
                .map_err(Error::harness)?;
            zip.write_all(&bytes).map_err(Error::harness)?;
        }
        Ok(zip.finish().map_err(Error::harness)?.into_inner())
    });
    let disposition = format!("attachment; filename*=UTF-8''{}-marks.zip", in_url(&name));
    let headers =
        [(header::CONTENT_TYPE, "application/zip"), (header::CONTENT_DISPOSITION, &disposition)];
    Ok((headers, bytes.await?).into_response())
}

pub(super) async fn class(Extension(visit): Extension<Visit>, Path(name): Path<String>) -> Answer {
    with_marking(&visit, &name, |visit, marking| {
        Ok(render(visit, "class.html", class_page(visit, marking)?))
    })
    .await?
}

fn class_page(visit: &Visit, marking: &Marking<'_>) -> Result<Value> {
    let (site, assignment) = (&visit.site, marking.assignment);
    let summaries = visit.app.store.in_assignment(&assignment.name, Results::InForce)?;
    let work = by_student(&summaries);
    let marks = marks_in_force(visit, marking)?;
    let row = |student: &Student| {
        let cell = |(problem, _): &(String, f64)| {
            let own = work.get(&(&*student.id, &**problem))?;
            let (latest, best) = (own.last()?, marking.best(own));
            let is_solved =
                own.iter().flat_map(|one| &one.grade).any(|grade| grade.verdict.is_accepted());
            let shown = best.filter(|_| is_solved).map_or(*latest, |(summary, _)| summary);
            Some(json!({
                "id": shown.submission.id,
                "verdict": shown.grade.as_ref().map(|grade| grade.verdict),
                "best": best.map(|(_, earned)| earned),
                "attempts": own.len(),
                "mistake": shown.grade.as_ref().and_then(|grade| grade.mistake.as_ref()),
                "failed": if is_solved { 0 } else { own.len() },
            }))
        };
        let cells: Vec<_> = assignment.problems.iter().map(cell).collect();
        let failed: u64 = cells.iter().flatten().filter_map(|cell| cell["failed"].as_u64()).sum();
        let row = json!({
            "id": student.id,
            "name": student.name,
            "mark": student.score,
            "is_adjusted": !student.adjustments.is_empty(),
            "is_extended": marking.schedule.extensions.contains_key(&student.id),
            "cells": cells,
        });
        (failed, row)
    };
    // Whoever has tried most often without success comes first.
    let mut rows: Vec<_> = marks.class.students.iter().map(row).collect();
    rows.sort_by_key(|&(failed, _)| std::cmp::Reverse(failed));
    Ok(json!({
        "name": assignment.name,
        "title": assignment.title,
        "dates": view::dates(marking, ""),
        "problems": marks.class.problems.iter().map(|problem| &*problem.title).collect::<Vec<_>>(),
        "students": rows.into_iter().map(|(_, row)| row).collect::<Value>(),
        "revision": Digest::of(serde_json::to_vec(&marks.class).map_err(Error::harness)?),
        "submissions": summaries.len(),
        "unjudged": summaries.iter().filter(|summary| summary.grade.is_none()).count(),
        "outdated": summaries.iter().filter(|summary| is_outdated(summary, site)).count(),
    }))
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
    let score = match (score.trim(), table::number(score.trim())) {
        ("", _) => None,
        (_, Some(score @ 0.0..=100.0)) => Some(Score::new(score)),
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

pub(super) async fn queue(Extension(visit): Extension<Visit>) -> Answer {
    let status = visit.app.dispatcher.status(Instant::now());
    render(&visit, "queue.html", json!({"status": status, "is_local": visit.app.is_local}))
}

pub(super) async fn metrics(Extension(visit): Extension<Visit>) -> impl IntoResponse {
    let text = visit.app.dispatcher.status(Instant::now()).metrics();
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], text)
}

/// Server-sent events that tell a live page to fetch itself again.
pub(super) async fn changes(Extension(visit): Extension<Visit>) -> impl IntoResponse {
    // The first event covers what happened between the page's making and this request.
    let mut changes = visit.app.changes.subscribe();
    changes.mark_changed();
    event_stream(stream::unfold((changes, visit), async |(mut changes, visit)| {
        tokio::time::sleep(REFRESH).await;
        changes.changed().await.ok()?;
        Some((Event::default().data("changed"), (changes, visit)))
    }))
}
