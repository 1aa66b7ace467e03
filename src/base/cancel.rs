//! Cancellation, deadlines and Ctrl-C as ordinary errors, so that work cleans up on its way out.
//!
//! A long loop in any layer calls [`check_interrupt`]. That sees Ctrl-C, and every [`Cancel`] whose
//! [`scope`](Cancel::scope) the thread is in, so no token has to be passed down to the loop.

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

use super::{Error, Result};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

thread_local! {
    static CURRENT: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

/// For the binary only: a library leaves signals to its caller. A second Ctrl-C ends it at once.
pub(crate) fn catch_interrupts() {
    let _ = flag::register_conditional_default(SIGINT, Arc::clone(&INTERRUPTED));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let _ = flag::register(signal, Arc::clone(&INTERRUPTED));
    }
}

/// Fails after Ctrl-C, or once this thread's work is cancelled or past its deadline. It costs a few
/// loads, and one reading of the clock if there is a deadline.
pub(crate) fn check_interrupt() -> Result<()> {
    if INTERRUPTED.load(Relaxed) {
        return Err(Error::interrupted());
    }
    CURRENT.with_borrow(|current| current.as_ref().map_or(Ok(()), Cancel::check))
}

/// A way to stop some work from outside, with the work's deadline. Clones stop the same work.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cancel(Arc<State>);

#[derive(Debug, Default)]
struct State {
    is_cancelled: AtomicBool,
    /// The earliest of its own deadline and its parents'.
    deadline: Option<Instant>,
    parents: Vec<Cancel>,
}

impl Cancel {
    fn below(parents: Vec<Self>, own: Option<Instant>) -> Self {
        let deadline = parents.iter().filter_map(Self::deadline).chain(own).min();
        Self(Arc::new(State { is_cancelled: false.into(), deadline, parents }))
    }

    /// Stops work at `deadline`.
    pub fn at(deadline: Instant) -> Self {
        Self::below(Vec::new(), Some(deadline))
    }

    /// Stops with the scopes that this thread is in. It carries them over to another thread.
    pub fn current() -> Self {
        CURRENT.with_borrow(Clone::clone).unwrap_or_default()
    }

    /// Stops when either does. Cancelling it leaves both as they are.
    pub fn or(&self, other: &Self) -> Self {
        Self::below(vec![self.clone(), other.clone()], None)
    }

    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.0.deadline
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Relaxed) || self.0.parents.iter().any(Self::is_cancelled)
    }

    /// Fails with an error that `is_interrupt`. After a deadline, it also `is_out_of_time`.
    pub fn check(&self) -> Result<()> {
        if INTERRUPTED.load(Relaxed) || self.is_cancelled() {
            Err(Error::interrupted())
        } else if self.deadline().is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::out_of_time())
        } else {
            Ok(())
        }
    }

    /// Does `work` so that [`check_interrupt`] sees this token, besides those of outer scopes.
    pub fn scope<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Cancel>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let outer = Restore(CURRENT.take());
        CURRENT.set(Some(outer.0.as_ref().map_or_else(|| self.clone(), |outer| outer.or(self))));
        work()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scope_is_forgotten_when_it_ends() {
        let job = Cancel::default();
        job.scope(|| {
            let late = Cancel::at(Instant::now()).scope(check_interrupt).unwrap_err();
            assert!(late.is_out_of_time() && late.is_interrupt());
            assert!(check_interrupt().is_ok());
            job.cancel();
            let both = Cancel::at(Instant::now()).scope(check_interrupt).unwrap_err();
            assert!(!both.is_out_of_time(), "cancellation must not pass for a spent budget");
        });
        assert!(check_interrupt().is_ok());
    }
}
