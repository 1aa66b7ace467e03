//! What the teacher sees of the queue: its page, its metrics, and news for live pages.

use std::time::{Duration, Instant};

use axum::Extension;
use axum::http::header;
use axum::response::IntoResponse;
use axum::response::sse::Event;
use futures_util::stream;
use serde_json::json;

use super::api::event_stream;
use super::refusal::Answer;
use super::state::Visit;
use super::view::render;

/// Live pages are told of changes no more often than this.
const REFRESH: Duration = Duration::from_secs(2);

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
