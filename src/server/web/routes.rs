//! Every route, under who may use it.

use std::sync::Arc;

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{get, post};

use super::state::Web;
use super::{api, guard, member, pages, queue, rejudge, signin, student, teacher};

pub(super) fn router(web: Arc<Web>) -> Router {
    let for_teachers = Router::new()
        .route("/api/assignments/{assignment}/marks", get(teacher::marks))
        .route("/metrics", get(queue::metrics))
        .route("/changes", get(queue::changes))
        .route("/queue", get(queue::queue))
        .route("/class/{assignment}", get(teacher::class))
        .route("/class/{assignment}/report", get(teacher::report))
        .route("/class/{assignment}/feedback/{file}", get(teacher::feedback))
        .route("/class/{assignment}/marks.zip", get(teacher::download))
        .route("/class/{assignment}/student", get(member::student))
        .route("/class/{assignment}/adjust", post(member::adjust))
        .route("/class/{assignment}/extend", post(member::extend))
        .route("/class/{assignment}/rejudge", get(rejudge::page).post(rejudge::act))
        .route_layer(from_fn(guard::teacher));
    let for_those_signed_in = Router::new()
        .route("/", get(student::home))
        .route("/assignments/{assignment}/{problem}/", get(student::problem))
        .route("/assignments/{assignment}/{problem}/attachments/{number}", get(student::attachment))
        .route("/submissions/{id}", get(student::submission))
        .route("/signout", post(signin::sign_out))
        .route("/api/submissions", post(api::submit))
        .route("/api/submissions/{id}", get(api::submission))
        .route("/api/submissions/{id}/events", get(api::events))
        .route("/api/runs", post(api::run))
        .merge(for_teachers)
        .route_layer(from_fn_with_state(Arc::clone(&web), guard::signed_in));
    let for_anyone = Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/signin", get(signin::page).post(signin::sign_in))
        .route("/assets/{version}/{name}", get(pages::asset));
    for_anyone
        .merge(for_those_signed_in)
        .layer(from_fn_with_state(Arc::clone(&web), guard::outermost))
        .with_state(web)
}
