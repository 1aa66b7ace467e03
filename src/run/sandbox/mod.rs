//! The one way to run a program: a request in, an outcome out.
//!
//! ```text
//! harness thread ──socket──▶ warden ──vfork──▶ program
//! ```
//!
//! A *warden* is this executable started again. It confines itself once, to one [`View`] of the
//! file system, and then runs programs one at a time. It exists for three reasons. Set-up that is
//! unsafe in a threaded process is safe in it. A program inherits its small peak of memory across
//! `exec`, not the harness's. And it sees its socket close however the harness dies, so it
//! can always end the run. The harness's side of a warden is a [`Cell`]; idle cells are kept warm.

mod capture;
mod cell;
mod request;
mod scratch;
#[allow(unsafe_code, reason = "the one module that calls the kernel where no safe wrapper exists")]
mod sys;
mod warden;
mod wire;

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

pub(crate) use capture::{Capture, sealed_input};
pub(crate) use cell::Cell;
pub(crate) use request::{Ending, Outcome, Request, View};

use crate::base::{ByteSize, Error, Isolation, Result};

/// A pool of warm cells at one tier of isolation.
pub(crate) struct Sandbox {
    isolation: Isolation,
    idle: Mutex<VecDeque<Cell>>,
    most_idle: usize,
}

impl Sandbox {
    /// Takes the tier asked for, or the best that works here. Never falls back to none.
    pub fn new(wanted: Option<Isolation>, jobs: usize) -> Result<Self> {
        let (isolation, probe) = match wanted {
            Some(tier) => Self::probe(tier).map(|cell| (tier, cell)).map_err(|cause| {
                Error::harness(format!("`{tier}` isolation does not work here: {cause}"))
                    .fix("leave out --isolation to take the best tier, or run `kibitzer doctor`")
            })?,
            None => Self::best_tier()?,
        };
        // A worker may need a compiler, a candidate, a checker and a reference in turn.
        Ok(Self { isolation, idle: Mutex::new([probe].into()), most_idle: 4 * jobs })
    }

    fn best_tier() -> Result<(Isolation, Cell)> {
        let mut refusals = Vec::new();
        for tier in [Isolation::Namespaces, Isolation::Landlock] {
            match Self::probe(tier) {
                Ok(cell) => return Ok((tier, cell)),
                Err(cause) => refusals.push(format!("{tier}: {cause}")),
            }
        }
        Err(Error::harness("this machine offers no way to confine programs")
            .detail(refusals.join("\n"))
            .fix("run `kibitzer doctor`; for code that you trust, add `--isolation none`"))
    }

    /// Sets a tier up for real, since some hosts grant a namespace and then refuse its mounts.
    /// The cell is already winding down, and is returned only to be waited for later.
    pub fn probe(tier: Isolation) -> Result<Cell, String> {
        Cell::start(tier, View::default()).inspect(Cell::dismiss).map_err(|error| error.headline())
    }

    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// Lends `work` a cell that has this view and an empty scratch folder.
    pub fn with_cell<T>(&self, view: View, work: impl FnOnce(&mut Cell) -> Result<T>) -> Result<T> {
        let mut cell = match self.take_idle(&view) {
            Some(cell) => cell,
            None => Cell::start(self.isolation, view)?,
        };
        let value = work(&mut cell)?;
        if cell.scratch().clear().is_ok() {
            // Dropped here, outside the lock: ending a warden takes a moment.
            let _evicted = self.keep_warm(cell);
        }
        Ok(value)
    }

    fn take_idle(&self, view: &View) -> Option<Cell> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let index = idle.iter().rposition(|cell| cell.view() == view)?;
        idle.remove(index)
    }

    fn keep_warm(&self, cell: Cell) -> Option<Cell> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        idle.push_back(cell);
        if idle.len() > self.most_idle { idle.pop_front() } else { None }
    }
}

impl Drop for Sandbox {
    /// Lets all the wardens wind down at once, before each is waited for.
    fn drop(&mut self) {
        self.idle.get_mut().unwrap_or_else(PoisonError::into_inner).iter().for_each(Cell::dismiss);
    }
}

/// Memory and swap together: the most that the kernel grants in one allocation.
pub(crate) fn machine_memory() -> ByteSize {
    let machine = rustix::system::sysinfo();
    ByteSize((machine.totalram + machine.totalswap).saturating_mul(machine.mem_unit.into()))
}
