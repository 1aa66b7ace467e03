//! Connecting to NATS, and sending messages of any size through it.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::stream::{self, RetentionPolicy, Stream};
use async_nats::{Client, ConnectOptions, Event, ServerAddr, jetstream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncReadExt;
use tokio::sync::watch;

use crate::base::{Digest, Error, Events, Result};
use crate::server::jobs::message::Envelope;

pub(super) const HEARTBEATS: &str = "kibitzer.workers";
const STREAM: &str = "KIBITZER_JOBS";
const BUCKET: &str = "kibitzer";
/// An order that has waited this long has been given to another worker.
pub(super) const ORDER_LIFE: Duration = Duration::from_secs(60);
/// A problem that is still in use after this is simply stored again.
const OBJECT_LIFE: Duration = Duration::from_secs(24 * 3600);
/// Room for the headers that NATS counts as part of a message.
const HEADROOM: usize = 1024;

pub(super) fn orders_subject(worker: &str) -> String {
    format!("kibitzer.jobs.{worker}")
}

pub(super) fn reports_subject(requester: &str) -> String {
    format!("kibitzer.reports.{requester}")
}

/// Where the queue is, and how to be let in.
#[derive(Clone)]
pub(crate) struct QueueAddress {
    pub url: String,
    /// A `.creds` file.
    pub credentials: Option<PathBuf>,
    /// The authority that signed the queue's certificate.
    pub authority: Option<PathBuf>,
    /// Our own certificate, and its key.
    pub certificate: Option<(PathBuf, PathBuf)>,
}

/// Without the password that the URL may hold.
impl fmt::Display for QueueAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, rest) = self.url.split_once("://").unwrap_or(("nats", &self.url));
        write!(f, "{scheme}://{}", rest.rsplit('@').next().unwrap_or_default())
    }
}

#[derive(Clone)]
pub(super) struct Connection {
    pub client: Client,
    pub jetstream: jetstream::Context,
    /// Changes each time the connection is made again, after which the store may be empty.
    pub reconnections: watch::Receiver<()>,
}

impl QueueAddress {
    async fn options(&self, server: &ServerAddr) -> Result<ConnectOptions> {
        let decoded = |text: &str| {
            percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
        };
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let user = server.username().map(decoded).or_else(|| variable("NATS_USER"));
        let password = server.password().map(decoded).or_else(|| variable("NATS_PASSWORD"));
        let mut options = match (user, password) {
            (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
            (Some(token), None) => ConnectOptions::with_token(token),
            (None, _) => ConnectOptions::new(),
        };
        if let Some(file) = &self.credentials {
            options = options.credentials_file(file).await.map_err(|error| {
                Error::usage(format!("it cannot be read as NATS credentials: {error}"))
                    .in_file(file)
            })?;
        }
        if let Some(file) = &self.authority {
            options = options.add_root_certificates(file.clone()).require_tls(true);
        }
        if let Some((certificate, key)) = self.certificate.clone() {
            options = options.add_client_certificate(certificate, key).require_tls(true);
        }
        Ok(options)
    }

    /// The first connection must succeed, so that a wrong address is told at once. After that it
    /// is made again for as long as it takes.
    pub(super) async fn connect(&self, events: Events) -> Result<Connection> {
        let server: ServerAddr = self.url.parse().map_err(|_| {
            Error::usage(format!("`{self}` is not the address of a queue"))
                .fix("write it like nats://HOST:4222, or tls://HOST:4222")
        })?;
        let (reconnected, reconnections) = watch::channel(());
        let address = self.to_string();
        let listener = move |event| {
            match event {
                Event::Connected => reconnected.send_replace(()),
                Event::Disconnected => events.warn(format!("lost {address}; trying again")),
                _ => {}
            }
            std::future::ready(())
        };
        let options = (self.options(&server).await?)
            .name("kibitzer")
            .ping_interval(Duration::from_secs(5))
            .reconnect_delay_callback(|tries| Duration::from_millis(100 * tries.min(10) as u64))
            .event_callback(listener);
        let client = options.connect(server).await.map_err(|error| {
            Error::harness(format!("cannot connect to the queue at {self}: {error}"))
                .fix("start it with `nats-server -js`, and check the address and the credentials")
        })?;
        let jetstream = jetstream::new(client.clone());
        let connection = Connection { client, jetstream, reconnections };
        connection.stream().await.map_err(|error| {
            error.fix("start nats-server with -js, and let this account use JetStream")
        })?;
        Ok(connection)
    }
}

impl Connection {
    pub fn is_up(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }

    /// The stream of orders, which is made if it is not there.
    pub async fn stream(&self) -> Result<Stream> {
        let config = stream::Config {
            name: STREAM.into(),
            subjects: vec![orders_subject("*")],
            retention: RetentionPolicy::WorkQueue,
            max_age: ORDER_LIFE,
            duplicate_window: ORDER_LIFE,
            ..stream::Config::default()
        };
        self.jetstream.get_or_create_stream(config).await.map_err(failed)
    }

    /// The object store, which is made if it is not there.
    pub async fn objects(&self) -> Result<ObjectStore> {
        if let Ok(store) = self.jetstream.get_object_store(BUCKET).await {
            return Ok(store);
        }
        let config = object_store::Config {
            bucket: BUCKET.into(),
            max_age: OBJECT_LIFE,
            ..object_store::Config::default()
        };
        self.jetstream.create_object_store(config).await.map_err(failed)
    }

    /// The bytes to publish for `message`. One that is too large is stored, and only named.
    pub async fn seal(&self, message: &impl Serialize) -> Result<Vec<u8>> {
        let bytes = serde_json::to_vec(&Envelope::holding(message)).map_err(Error::harness)?;
        if bytes.len() + HEADROOM <= self.client.server_info().max_payload {
            return Ok(bytes);
        }
        let digest = Digest::of(&bytes);
        self.objects().await?.put(&*digest.to_string(), &mut &bytes[..]).await.map_err(failed)?;
        serde_json::to_vec(&Envelope::<()>::naming(digest)).map_err(Error::harness)
    }

    pub async fn unseal<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        let mut envelope = Envelope::<T>::read(bytes)?;
        if let Some(digest) = envelope.object {
            let (objects, name) = (self.objects().await?, digest.to_string());
            let mut bytes = Vec::new();
            let mut object = objects.get(&name).await.map_err(failed)?;
            object.read_to_end(&mut bytes).await.map_err(failed)?;
            // It has one reader. If it cannot be deleted now, it expires.
            let _ = objects.delete(&name).await;
            envelope = Envelope::read(&bytes)?;
        }
        envelope.message.ok_or_else(|| failed("a message is empty"))
    }
}

pub(super) fn failed(cause: impl fmt::Display) -> Error {
    Error::harness(format!("the queue failed: {cause}"))
}
