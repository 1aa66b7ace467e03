//! A worker on the server's own machine, reached without a queue.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::bundle;
use super::dispatch::{Dispatch, Dispatcher};
use super::message::{FromWorker, Order, Report};
use super::process::{self, Identity, WorkerCommand};
use crate::base::cache::Cache;
use crate::base::{Events, Result};
use crate::server::sync::blocking;

/// Starts a judging process, and keeps it working for `dispatcher`.
pub(in crate::server) fn start(
    dispatcher: Arc<Dispatcher>,
    command: WorkerCommand,
    cache: Arc<Cache>,
    events: Events,
) -> Result<()> {
    let identity = Identity::new(Some("local".into()))?;
    let (orders, mut messages) = process::start(command, identity.clone(), events);
    let (link, dispatches) = unbounded_channel();
    tokio::spawn(deliver(dispatches, orders, Arc::clone(&dispatcher), cache, identity.id));
    tokio::spawn(async move {
        while let Some(message) = messages.recv().await {
            match message {
                FromWorker::Heartbeat(heartbeat) => {
                    dispatcher.heartbeat(heartbeat, || link.clone(), Instant::now());
                }
                FromWorker::Report { worker, job, report } => {
                    dispatcher.report(&worker, &job, report, Instant::now());
                }
            }
        }
    });
    Ok(())
}

async fn deliver(
    mut dispatches: UnboundedReceiver<Dispatch>,
    orders: UnboundedSender<Order>,
    dispatcher: Arc<Dispatcher>,
    cache: Arc<Cache>,
    worker: String,
) {
    while let Some(Dispatch { id, alone, request }) = dispatches.recv().await {
        let cache = Arc::clone(&cache);
        let ready = blocking(move || {
            let (job, bundle) = request.job()?;
            bundle::install(&cache, bundle.digest, &bundle.zip).map(|()| job)
        });
        match ready.await {
            Ok(job) => _ = orders.send(Order { id, alone, job }),
            Err(error) => dispatcher.report(&worker, &id, Report::failed(&error), Instant::now()),
        }
    }
}
