//! What all requests and all jobs of one server share.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use axum::http::HeaderName;
use serde::Serialize;
use tokio::sync::watch;

use super::jobs::dispatch::Dispatcher;
use super::limits::Tally;
use super::loader::Loader;
use super::origin::Origin;
use super::site::Site;
use super::store::Store;
use super::sync::blocking;
use crate::base::{ByteSize, Events, Result, Verdict, lock};
use crate::run::engine::Engine;
use crate::tasks::course::{Assignment, Schedule};

/// How users reach the server.
#[derive(Clone, Default)]
pub(crate) struct Access {
    pub public_url: Option<Origin>,
    pub proxy: Option<TrustedProxy>,
}

/// A proxy that signs users in, and names them in a header.
#[derive(Clone)]
pub(crate) struct TrustedProxy {
    pub header: HeaderName,
    /// The header is believed only on connections from these.
    pub addresses: Vec<IpAddr>,
    /// The values of the header that stand for teachers.
    pub teachers: Vec<String>,
}

/// How far an unfinished submission has come.
#[derive(Clone, Default, Serialize)]
pub(super) struct Progress {
    pub stage: Stage,
    /// The verdict on each case that is finished, by its position.
    pub cases: Vec<Option<Verdict>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stage {
    #[default]
    Queued,
    Running,
    /// The result is recorded, and its cause is being sought.
    Explaining,
}

pub(super) struct App {
    pub store: Store,
    pub dispatcher: Arc<Dispatcher>,
    /// It knows the languages, and builds the problems' own programs. It never sees a student's.
    pub engine: Engine,
    pub events: Events,
    pub access: Access,
    /// Whether the workers are on this machine, so that its languages are theirs.
    pub is_local: bool,
    /// New work is refused with less room than this, so that results can still be recorded.
    pub keep_free: ByteSize,
    /// Each person's programs that have no result yet.
    pub unfinished: Tally,
    /// The submissions that are being judged or explained, by their numbers.
    pub live: Mutex<HashMap<i64, watch::Sender<Progress>>>,
    /// The submissions that are being rejudged.
    pub rejudging: Mutex<HashSet<i64>>,
    /// Announces that something on a teacher's page may have changed.
    pub changes: watch::Sender<()>,
    pub site: watch::Sender<Arc<Site>>,
    pub loader: Mutex<Loader>,
    /// Writers wait here and not on a thread each, so a rush leaves threads for the pages.
    pub writing: tokio::sync::Mutex<()>,
}

impl App {
    pub fn site(&self) -> Arc<Site> {
        Arc::clone(&self.site.borrow())
    }

    /// Takes in whatever has been edited in the workspace.
    pub async fn refresh(self: &Arc<Self>) -> Result<()> {
        let app = Arc::clone(self);
        blocking(move || {
            let mut loader = lock(&app.loader);
            if let Some(site) = loader.refresh()? {
                let old = app.site.send_replace(Arc::new(site));
                let old: HashSet<_> = old.warnings().collect();
                let site = app.site();
                site.warnings()
                    .filter(|line| !old.contains(line))
                    .for_each(|line| app.events.warn(line));
                app.changes.send_replace(());
            }
            Ok(())
        })
        .await
    }

    /// Changes the database, and returns once the change is on the disk.
    pub async fn write<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (_turn, app) = (self.writing.lock().await, Arc::clone(self));
        let done = blocking(move || work(&app.store)).await;
        self.changes.send_replace(());
        done
    }

    /// An assignment's dates, with the extensions given here over those of course.toml.
    pub fn schedule(&self, assignment: &Assignment) -> Result<Schedule> {
        let mut schedule = assignment.schedule.clone();
        schedule.extensions.extend(self.store.extensions(&assignment.name)?);
        Ok(schedule)
    }

    /// Follows a submission until it is finished. `None` if it is so already.
    pub fn follow(&self, number: i64) -> Option<watch::Receiver<Progress>> {
        lock(&self.live).get(&number).map(watch::Sender::subscribe)
    }

    pub fn is_short_of_space(&self) -> bool {
        self.store.free_space().is_ok_and(|free| free < self.keep_free)
    }
}
