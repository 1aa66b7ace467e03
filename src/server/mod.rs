//! The online judge: pages, the HTTP API, the database, the queue and its workers.
//!
//! `web` answers requests from what `store` has recorded and what `site` offers. `judging` turns
//! recorded submissions into `jobs`, and records their outcomes. The database is the truth: whatever
//! is unfinished there is queued again at the next start. All async code of the crate is here.

mod app;
mod invite;
mod jobs;
mod judging;
mod limits;
mod loader;
mod marks;
mod offered;
mod origin;
mod person;
mod serve;
mod site;
mod statement;
mod store;
mod sync;
mod token;
mod web;

pub(crate) use app::{Access, TrustedProxy};
pub(crate) use invite::{Invitation, invite};
pub(crate) use jobs::batch::QueueWorkers;
pub(crate) use jobs::executor::execute;
pub(crate) use jobs::nats::{QueueAddress, work};
pub(crate) use jobs::process::WorkerCommand;
pub(crate) use origin::Origin;
pub(crate) use serve::{Options, Started, WorkerSource, serve};
pub(crate) use store::Store;
#[cfg(fuzzing)]
pub(crate) use web::fuzz;
