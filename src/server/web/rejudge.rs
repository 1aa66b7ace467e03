//! Judging again after a problem was edited. No mark changes until the teacher has seen how.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use axum::{Extension, Form};
use serde::Deserialize;
use serde_json::{Value, json};

use super::pages::in_url;
use super::refusal::{Answer, Refusal};
use super::state::Visit;
use super::teacher::with_marking;
use super::view::render;
use crate::base::{Result, lock};
use crate::server::judging::{self, is_outdated};
use crate::server::marks::Marking;
use crate::server::store::{Results, Store, Summary};
use crate::server::sync::blocking;

/// The visit, with whatever was edited up to this moment.
async fn refreshed(visit: Visit) -> Answer<Visit> {
    visit.app.refresh().await?;
    Ok(Visit { site: visit.app.site(), ..visit })
}

pub(super) async fn page(Extension(visit): Extension<Visit>, Path(name): Path<String>) -> Answer {
    let visit = refreshed(visit).await?;
    with_marking(&visit, &name, |visit, marking| {
        Ok(render(visit, "rejudge.html", preview(visit, marking)?))
    })
    .await?
}

/// How many of an assignment's submissions are being rejudged.
fn remaining(visit: &Visit, summaries: &[Summary]) -> usize {
    let rejudging = lock(&visit.app.rejudging);
    summaries.iter().filter(|one| rejudging.contains(&one.submission.number)).count()
}

fn preview(visit: &Visit, marking: &Marking<'_>) -> Result<Value> {
    let (Visit { app, site, .. }, name) = (visit, &marking.assignment.name);
    let before = app.store.in_assignment(name, Results::InForce)?;
    let (is_started, remaining) =
        (app.store.rejudgings()?.contains(name), remaining(visit, &before));
    let mut page = json!({
        "name": name,
        "title": marking.assignment.title,
        "outdated": before.iter().filter(|summary| is_outdated(summary, site)).count(),
        "is_started": is_started,
        "remaining": remaining,
    });
    if is_started && remaining == 0 {
        let after = app.store.in_assignment(name, Results::Proposed)?;
        let verdict = |summary: &Summary| summary.grade.as_ref().map(|grade| grade.verdict);
        let changed = before.iter().zip(&after).filter(|(old, new)| verdict(old) != verdict(new));
        page["verdicts"] = json!(changed.count());
        let old = marking.marks(app, site, Results::InForce)?.class.students;
        let old: HashMap<_, _> =
            old.into_iter().map(|student| (student.id, student.score)).collect();
        let new = marking.marks(app, site, Results::Proposed)?.class.students;
        let changes = new.iter().filter_map(|student| {
            let before = *old.get(&student.id).filter(|before| **before != student.score)?;
            Some(json!({"id": student.id, "name": student.name, "before": before, "after": student.score}))
        });
        page["changes"] = changes.collect();
    }
    Ok(page)
}

#[derive(Deserialize)]
pub(super) struct Decision {
    action: Action,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    /// With the outdated results.
    Start,
    StartAll,
    Apply,
    Discard,
}

pub(super) async fn act(
    Extension(visit): Extension<Visit>,
    Path(name): Path<String>,
    Form(Decision { action }): Form<Decision>,
) -> Answer {
    let visit = refreshed(visit).await?;
    let is_busy = with_marking(&visit, &name, |visit, marking| {
        let summaries =
            visit.app.store.in_assignment(&marking.assignment.name, Results::InForce)?;
        Ok(remaining(visit, &summaries) > 0)
    });
    if is_busy.await? && action == Action::Apply {
        return Err(Refusal::malformed("the rejudging is not finished")
            .fix("wait for it, and look at the changes"));
    }
    let next = format!(
        "/class/{}{}",
        in_url(&name),
        if matches!(action, Action::Start | Action::StartAll) { "/rejudge" } else { "" }
    );
    let app = Arc::clone(&visit.app);
    let write = move |store: &Store| match action {
        Action::Start | Action::StartAll => {
            store.start_rejudging(&name, action == Action::StartAll)
        }
        _ => store.end_rejudging(&name, action == Action::Apply),
    };
    visit.app.write(write).await?;
    // This queues the rejudging, or the explanations of its results.
    blocking(move || judging::resume(&app)).await?;
    Ok(Redirect::to(&next).into_response())
}
