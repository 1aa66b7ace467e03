//! Workers on other machines, reached through NATS.
//!
//! | Subject | Carries | Kept by JetStream |
//! |---|---|---|
//! | `kibitzer.workers` | Every worker's heartbeat | No |
//! | `kibitzer.jobs.WORKER` | Orders | Until the worker has them |
//! | `kibitzer.reports.REQUESTER` | Verdicts and outcomes | No |
//!
//! Problems, and messages too large for NATS, go through its object store. Any of this may be lost:
//! the dispatcher then sends the job again.

mod connection;
mod requester;
mod worker;

pub(crate) use connection::QueueAddress;
pub(in crate::server) use requester::start;
pub(crate) use worker::work;
