//! HTTP: the API and the pages. `routes` lists all of them, with who may use each.

mod api;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod guard;
mod listen;
mod listing;
mod member;
mod pages;
mod queue;
mod refusal;
mod rejudge;
mod routes;
mod signin;
mod state;
mod student;
mod teacher;
mod upload;
mod view;

use std::net::TcpListener;
use std::sync::Arc;

use super::app::App;
use crate::base::Result;

/// Gives the task that answers requests.
pub(super) fn answer(listener: TcpListener, app: Arc<App>) -> Result<impl Future<Output = ()>> {
    listen::accept(listener, routes::router(Arc::new(state::Web::new(app)?)))
}
