//! The side of the queue that has jobs: `serve`, or `grade`.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use futures_util::{StreamExt, stream};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::connection::{self, Connection, HEARTBEATS, QueueAddress, failed};
use crate::base::{Error, Events, IoContext, Result, lock};
use crate::server::jobs::bundle::Bundle;
use crate::server::jobs::dispatch::{Dispatch, Dispatcher};
use crate::server::jobs::message::{FromWorker, Order, Report};
use crate::server::sync::blocking;

/// Connects, and from then on keeps the queue's workers working for `dispatcher`.
pub(in crate::server) async fn start(
    dispatcher: Arc<Dispatcher>,
    address: &QueueAddress,
    events: Events,
) -> Result<()> {
    let connection = address.connect(events.clone()).await?;
    let subscribe = |subject: String| connection.client.subscribe(subject);
    let heartbeats = subscribe(HEARTBEATS.into()).await.map_err(failed)?;
    let reports =
        subscribe(connection::reports_subject(dispatcher.name())).await.map_err(failed)?;
    let (uploading, complaints) = Default::default();
    let requester = Arc::new(Requester { connection, dispatcher, events, uploading, complaints });
    tokio::spawn(async move {
        let mut messages = stream::select(heartbeats, reports);
        while let Some(message) = messages.next().await {
            match requester.connection.unseal(&message.payload).await {
                Ok(message) => requester.take_in(message),
                Err(error) => requester.complain(&error),
            }
        }
    });
    Ok(())
}

struct Requester {
    connection: Connection,
    dispatcher: Arc<Dispatcher>,
    events: Events,
    /// Held while a problem is stored, so that two workers' links do not both store it.
    uploading: tokio::sync::Mutex<()>,
    complaints: Mutex<HashSet<String>>,
}

impl Requester {
    fn take_in(self: &Arc<Self>, message: FromWorker) {
        match message {
            FromWorker::Heartbeat(heartbeat) => {
                let worker = heartbeat.worker.clone();
                let link = || {
                    let (link, dispatches) = unbounded_channel();
                    tokio::spawn(Arc::clone(self).deliver(worker, dispatches));
                    link
                };
                self.dispatcher.heartbeat(heartbeat, link, Instant::now());
            }
            FromWorker::Report { worker, job, report } => {
                self.dispatcher.report(&worker, &job, report, Instant::now());
            }
        }
    }

    /// Says each thing once, since a trouble with the queue comes up with every message.
    fn complain(&self, error: &Error) {
        let mut complaints = lock(&self.complaints);
        if complaints.len() >= 100 {
            complaints.clear();
        }
        if complaints.insert(error.headline()) {
            self.events.warn(error.headline());
        }
    }

    async fn deliver(self: Arc<Self>, worker: String, mut dispatches: UnboundedReceiver<Dispatch>) {
        while let Some(Dispatch { id, alone, request }) = dispatches.recv().await {
            // The dispatcher misses a job that is not sent, and hands it out again.
            if !self.connection.is_up() {
                continue;
            }
            match blocking(move || request.job()).await {
                Ok((job, bundle)) => {
                    let sent = self.send(&worker, &Order { id, alone, job }, &bundle).await;
                    sent.unwrap_or_else(|error| self.complain(&error));
                }
                Err(error) => {
                    self.dispatcher.report(&worker, &id, Report::failed(&error), Instant::now());
                }
            }
        }
    }

    async fn send(&self, worker: &str, order: &Order, bundle: &Bundle) -> Result<()> {
        self.upload(bundle).await?;
        let (subject, bytes) =
            (connection::orders_subject(worker), self.connection.seal(order).await?);
        let stored = self.connection.jetstream.publish(subject, bytes.into()).await;
        stored.map_err(failed)?.await.map(drop).map_err(failed)
    }

    /// Asks before each job whether the problem is there, as NATS may have lost its store.
    async fn upload(&self, bundle: &Bundle) -> Result<()> {
        let (objects, name) = (self.connection.objects().await?, bundle.digest.to_string());
        let is_there = async || objects.info(&name).await.is_ok_and(|object| !object.deleted);
        if is_there().await {
            return Ok(());
        }
        let _turn = self.uploading.lock().await;
        if !is_there().await {
            let mut zip = tokio::fs::File::open(&bundle.zip).await.reading(&bundle.zip)?;
            objects.put(&*name, &mut zip).await.map_err(failed)?;
        }
        Ok(())
    }
}
