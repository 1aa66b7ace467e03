//! Getting programs judged by other processes, on this machine or on others.
//!
//! A requester hands tickets to the `dispatch`er, which sends them over a `local` or a `nats` link.
//! At the far end, `process` keeps alive the child process in which the `executor` does the work.

pub(super) mod batch;
pub(super) mod bundle;
pub(super) mod dispatch;
pub(super) mod executor;
pub(super) mod fair;
mod load;
pub(super) mod local;
pub(super) mod message;
pub(super) mod nats;
pub(super) mod process;
pub(super) mod status;
