//! The side of the queue that does the jobs: `kibitzer worker`.

use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::consumer::pull;
use futures_util::StreamExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::time::{sleep, timeout};

use super::connection::{self, Connection, HEARTBEATS, ORDER_LIFE, QueueAddress, failed};
use crate::base::cache::Cache;
use crate::base::{Digest, Events, IoContext, Result, files};
use crate::server::jobs::bundle;
use crate::server::jobs::message::{FromWorker, Heartbeat, Order};
use crate::server::jobs::process::{self, Identity, WorkerCommand};
use crate::server::sync::{self, blocking};

const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// How long a download may make no progress. It never ends by itself if NATS loses its store.
const STALLED: Duration = Duration::from_secs(10);

/// Takes jobs from the queue until it is interrupted. `ready` is told the worker's name.
pub(crate) fn work(
    address: &QueueAddress,
    name: Option<String>,
    command: WorkerCommand,
    cache: Arc<Cache>,
    events: Events,
    ready: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    let identity = Identity::new(name)?;
    let runtime = sync::runtime()?;
    let ended = runtime.block_on(async {
        let connection = address.connect(events.clone()).await?;
        let (orders, messages) = process::start(command, identity.clone(), events.clone());
        ready(&identity.name)?;
        let worker = Worker { connection, id: identity.id, cache, events };
        tokio::select! {
            () = worker.take_orders(&orders) => {}
            () = worker.publish_all(messages) => {}
            () = sync::interrupted() => {}
        }
        let _ = timeout(Duration::from_secs(1), worker.leave()).await;
        Ok(())
    });
    runtime.shutdown_background();
    ended
}

struct Worker {
    connection: Connection,
    id: String,
    cache: Arc<Cache>,
    events: Events,
}

impl Worker {
    /// Starts afresh after each reconnection, because the stream and the consumer may be gone.
    async fn take_orders(&self, orders: &UnboundedSender<Order>) {
        let mut reconnections = self.connection.reconnections.clone();
        loop {
            reconnections.mark_unchanged();
            tokio::select! {
                Ok(()) = reconnections.changed() => {}
                ended = self.consume(orders) => {
                    if let (Err(error), true) = (ended, self.connection.is_up()) {
                        self.events.warn(error.headline());
                    }
                    sleep(RETRY_PAUSE).await;
                }
            }
        }
    }

    async fn consume(&self, orders: &UnboundedSender<Order>) -> Result<()> {
        let config = pull::Config {
            durable_name: Some(self.id.clone()),
            filter_subject: connection::orders_subject(&self.id),
            inactive_threshold: ORDER_LIFE,
            ..pull::Config::default()
        };
        let stream = self.connection.stream().await?;
        let consumer = stream.get_or_create_consumer(&self.id, config).await.map_err(failed)?;
        let pulling = consumer.stream().heartbeat(Duration::from_secs(3));
        let mut messages =
            pulling.expires(Duration::from_secs(10)).messages().await.map_err(failed)?;
        while let Some(message) = messages.next().await {
            let message = message.map_err(failed)?;
            // From here on, our heartbeat is what tells the requester that the job is in hand.
            message.ack().await.map_err(failed)?;
            match self.accept(&message.payload).await {
                Ok(order) => _ = orders.send(order),
                Err(error) => self.events.warn(format!("a job was left: {}", error.headline())),
            }
        }
        Ok(())
    }

    async fn accept(&self, payload: &[u8]) -> Result<Order> {
        let order: Order = self.connection.unseal(payload).await?;
        let (cache, digest) = (Arc::clone(&self.cache), order.job.problem.bundle);
        if blocking(move || Ok(bundle::find(&cache, digest).is_none())).await? {
            self.download(digest).await?;
        }
        Ok(order)
    }

    async fn download(&self, digest: Digest) -> Result<()> {
        let folder = self.cache.root();
        let draft = tempfile::Builder::new().prefix(files::DRAFT_PREFIX).tempfile_in(folder);
        let (file, path) = draft.writing(folder)?.into_parts();
        let mut file = tokio::fs::File::from_std(file);
        let objects = self.connection.objects().await?;
        let mut object = objects.get(digest.to_string()).await.map_err(failed)?;
        let mut buffer = vec![0; 128 << 10];
        loop {
            match timeout(STALLED, object.read(&mut buffer)).await.map_err(failed)? {
                Ok(0) => break file.flush().await.writing(&path)?,
                Ok(length) => file.write_all(&buffer[..length]).await.writing(&path)?,
                Err(error) => return Err(failed(error)),
            }
        }
        let cache = Arc::clone(&self.cache);
        blocking(move || bundle::install(&cache, digest, &path)).await
    }

    async fn publish_all(&self, mut messages: UnboundedReceiver<FromWorker>) {
        while let Some(message) = messages.recv().await {
            // A heartbeat that waited for the connection would say nothing true.
            let is_stale = matches!(message, FromWorker::Heartbeat(_)) && !self.connection.is_up();
            if !is_stale && let Err(error) = self.publish(&message).await {
                self.events.warn(error.headline());
            }
        }
    }

    async fn publish(&self, message: &FromWorker) -> Result<()> {
        let subject = match message {
            FromWorker::Heartbeat(_) => HEARTBEATS.to_owned(),
            FromWorker::Report { job, .. } => connection::reports_subject(&job.requester),
        };
        let bytes = self.connection.seal(message).await?;
        self.connection.client.publish(subject, bytes.into()).await.map_err(failed)
    }

    /// Lets our jobs go to other workers at once.
    async fn leave(&self) -> Result<()> {
        let last = Heartbeat { worker: self.id.clone(), leaving: true, ..Heartbeat::default() };
        self.publish(&FromWorker::Heartbeat(last)).await?;
        self.connection.client.flush().await.map_err(failed)
    }
}
