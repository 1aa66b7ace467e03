//! Ctrl-C as an ordinary error, so that everything is cleaned up on the way out.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

use crate::base::{Error, Result};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// For the binary only: a library leaves signals to its caller. A second Ctrl-C ends it at once.
pub(crate) fn catch_interrupts() {
    let _ = flag::register_conditional_default(SIGINT, Arc::clone(&INTERRUPTED));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let _ = flag::register(signal, Arc::clone(&INTERRUPTED));
    }
}

pub(crate) fn check_interrupt() -> Result<()> {
    if INTERRUPTED.load(Ordering::Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
}
