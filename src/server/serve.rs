//! Starting a server, and the chores that it does by itself.

use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use tokio::sync::watch;

use super::app::{Access, App};
use super::jobs::dispatch::Dispatcher;
use super::jobs::nats::QueueAddress;
use super::jobs::process::WorkerCommand;
use super::jobs::{local, nats};
use super::loader::Loader;
use super::origin::Origin;
use super::person::Person;
use super::site::Site;
use super::store::{Store, TokenKind};
use super::{judging, sync, token, web};
use crate::base::cache::Cache;
use crate::base::{ByteSize, Cancel, Error, Events, IoContext, Isolation, Result};
use crate::problem::workspace::Workspace;
use crate::run::engine::Engine;

const SECOND: Duration = Duration::from_secs(1);
/// For so many seconds after the start, it is no news that no worker has spoken yet.
const GRACE: u32 = 10;

/// What the teacher asked for.
pub(crate) struct Options {
    pub listen: SocketAddr,
    pub data: PathBuf,
    pub workspace: Option<Workspace>,
    pub access: Access,
    pub workers: WorkerSource,
    pub keep_free: ByteSize,
}

pub(crate) enum WorkerSource {
    Local(WorkerCommand, Arc<Cache>),
    Queue(QueueAddress),
}

/// What a server that is ready tells whoever started it.
#[derive(Serialize)]
pub(crate) struct Started {
    pub url: String,
    pub listen: SocketAddr,
    pub data: PathBuf,
    /// The practice link, where there is no roster.
    pub link: Option<String>,
    pub token: Option<String>,
}

/// Serves until it is interrupted.
pub(crate) fn serve(
    options: Options,
    engine: Engine,
    ready: impl FnOnce(&Started) -> Result<()>,
) -> Result<()> {
    let Options { listen, data, workspace, access, workers, keep_free } = options;
    let is_exposed = !listen.ip().is_loopback() || access.public_url.is_some();
    require_confinement(&engine, is_exposed, "others can reach this address")?;
    let listener = bind(listen)?;
    let store = Store::open(&data)?;
    engine.require_hidden(&data)?;
    let _claim = claim(&data)?;
    // A progress bar would never end, so loading reports none.
    let mut loader = Loader::new(
        workspace,
        engine.for_job(Cancel::default(), Events::default()),
        empty_bundles(&data)?,
    );
    let site = loader.first()?;
    require_confinement(&engine, site.roll.is_some(), "the course has a roster")?;
    site.warnings().for_each(|warning| engine.events().warn(warning));

    let listen = listener.local_addr().map_err(Error::harness)?;
    let started = announce(&store, &site, listen, &access)?;
    let app = Arc::new(App {
        store,
        dispatcher: Arc::new(Dispatcher::new(token::random_hex(16)?)),
        events: engine.events().clone(),
        engine,
        access,
        is_local: matches!(workers, WorkerSource::Local(..)),
        keep_free,
        unfinished: Default::default(),
        live: Default::default(),
        rejudging: Default::default(),
        changes: watch::Sender::new(()),
        site: watch::Sender::new(Arc::new(site)),
        loader: loader.into(),
        writing: Default::default(),
    });
    let runtime = sync::runtime()?;
    let ended = runtime.block_on(async {
        judging::resume(&app)?;
        let (dispatcher, events) = (Arc::clone(&app.dispatcher), app.events.clone());
        match workers {
            WorkerSource::Local(command, cache) => {
                local::start(dispatcher, command, cache, events)?
            }
            WorkerSource::Queue(address) => nats::start(dispatcher, &address, events).await?,
        }
        let answering = web::answer(listener, Arc::clone(&app))?;
        ready(&started)?;
        tokio::spawn(answering);
        tokio::spawn(watch_workspace(Arc::clone(&app)));
        tokio::spawn(watch_workers(Arc::clone(&app)));
        sync::interrupted().await;
        Ok(())
    });
    // Whatever was acknowledged is on the disk already, so there is nothing to wait for.
    runtime.shutdown_timeout(SECOND);
    ended
}

fn require_confinement(engine: &Engine, is_needed: bool, because: &str) -> Result<()> {
    if is_needed && engine.isolation() == Isolation::None {
        return Err(Error::usage(format!(
            "--isolation none would let anyone who submits take over this account, and {because}"
        ))
        .fix("leave out --isolation none; `kibitzer doctor` says what this machine can confine"));
    }
    Ok(())
}

fn bind(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).map_err(|error| {
        Error::usage(format!("cannot listen on {address}: {error}"))
            .fix("choose another address with --listen; port 0 takes any that is free")
    })
}

/// Two servers on one database would both judge everything. The lock ends with the process.
fn claim(data: &Path) -> Result<File> {
    let path = data.join("serve.lock");
    let file = File::create(&path).writing(&path)?;
    // A server that was just killed may need a moment to let go.
    for _ in 0..20 {
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(SECOND / 20),
            // Some network file systems have no locks.
            _ => return Ok(file),
        }
    }
    Err(Error::usage("another server is using it")
        .in_file(data)
        .fix("stop that one, or choose another folder with --data"))
}

/// Problems are packed anew at each start, and a killed server leaves its own behind.
fn empty_bundles(data: &Path) -> Result<PathBuf> {
    let folder = data.join("packed-problems");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).writing(&folder)?;
    Ok(folder)
}

fn announce(store: &Store, site: &Site, listen: SocketAddr, access: &Access) -> Result<Started> {
    let origin = access.public_url.clone().unwrap_or_else(|| Origin::of_listener(listen));
    store.set(Origin::SETTING, &origin.to_string())?;
    let practice = site.roll.is_none().then(|| store.issue(&Person::practice(), TokenKind::Link));
    let token = practice.transpose()?;
    Ok(Started {
        url: origin.to_string(),
        listen,
        data: store.folder().to_owned(),
        link: token.as_ref().map(|token| origin.sign_in_link(token)),
        token: token.map(|token| token.reveal().to_owned()),
    })
}

async fn watch_workspace(app: Arc<App>) {
    let (mut site, mut complaint) = (app.site.subscribe(), None);
    loop {
        tokio::time::sleep(SECOND).await;
        let mut done = app.refresh().await;
        if done.is_ok() && site.has_changed().unwrap_or_default() {
            site.mark_unchanged();
            let app = Arc::clone(&app);
            done = sync::blocking(move || judging::resume(&app)).await;
        }
        let error = done.err().filter(|error| !error.is_interrupt()).map(|error| error.headline());
        if error != complaint {
            error.iter().for_each(|error| app.events.warn(error));
            complaint = error;
        }
    }
}

async fn watch_workers(app: Arc<App>) {
    let (mut told, mut shown) = (Vec::new(), None);
    for seconds in (0..GRACE).chain(std::iter::repeat(GRACE)) {
        tokio::time::sleep(SECOND).await;
        app.dispatcher.tick(Instant::now());
        let status = app.dispatcher.status(Instant::now());
        let state = Some((status.workers.len(), status.running, status.verdicts));
        if std::mem::replace(&mut shown, state) != state {
            app.changes.send_replace(());
        }
        if seconds == GRACE {
            let troubles = status.troubles();
            troubles.iter().filter(|one| !told.contains(*one)).for_each(|one| app.events.warn(one));
            told = troubles;
        }
    }
}
