//! The teacher's pages: the class and its marks.

use axum::Extension;
use axum::extract::Path;
use axum::http::header;
use axum::response::{Html, IntoResponse};
use serde_json::{Value, json};

use super::pages::{in_url, json};
use super::refusal::{Answer, Refusal};
use super::state::Visit;
use super::view::{self, render};
use crate::base::{Digest, Error, Fault, Result};
use crate::report;
use crate::server::judging::is_outdated;
use crate::server::marks::{Marking, by_student};
use crate::server::store::Results;
use crate::server::sync::blocking;
use crate::server::token::random_hex;
use crate::tasks::course::Assignment;
use crate::tasks::grade::{Marks, Student};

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

pub(super) fn assignment<'a>(visit: &'a Visit, name: &str) -> Answer<&'a Assignment> {
    visit.site.assignment(name).ok_or(Refusal::missing("assignment"))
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
        report::zip::zip(report::grade::files(&mut marks_in_force(visit, marking)?)?)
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
