//! What a handler is given.

use std::sync::Arc;

use super::pages::Pages;
use crate::base::{Digest, Result};
use crate::report;
use crate::server::app::App;
use crate::server::limits::{self, Counted, Tally, Throttle};
use crate::server::person::Person;
use crate::server::site::Site;

/// The server, with what only its HTTP side needs.
pub(super) struct Web {
    pub app: Arc<App>,
    pub pages: Pages,
    /// The class's report and a result's details, as `grade` makes them.
    pub reports: report::grade::Pages,
    /// Browsers share cookies between the ports of a host, so each server's has its own name.
    pub cookie: String,
    pub requests: Throttle,
    pub programs: Throttle,
    pub sign_ins: Throttle,
    pub open_requests: Tally,
}

impl Web {
    pub fn new(app: Arc<App>) -> Result<Self> {
        let data = app.store.folder().canonicalize().unwrap_or_default();
        let is_secure = app.access.public_url.as_ref().is_some_and(|origin| origin.is_secure);
        // With this prefix, no other host of the campus's domain can set the cookie.
        let prefix = if is_secure { "__Host-" } else { "" };
        Ok(Self {
            pages: Pages::new()?,
            reports: report::grade::Pages::new()?,
            cookie: format!(
                "{prefix}kibitzer-{:.8}",
                Digest::of(data.as_os_str().as_encoded_bytes())
            ),
            requests: Throttle::new(limits::REQUESTS),
            programs: Throttle::new(limits::PROGRAMS),
            sign_ins: Throttle::new(limits::SIGN_INS),
            open_requests: Tally::default(),
            app,
        })
    }
}

/// A request from someone who is signed in.
#[derive(Clone)]
pub(super) struct Visit {
    pub web: Arc<Web>,
    pub app: Arc<App>,
    pub site: Arc<Site>,
    pub person: Person,
    /// Counts among the person's open requests for as long as any clone lives.
    pub _open: Arc<Counted>,
}
