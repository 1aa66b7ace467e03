//! Sharing the processors: at most `-j` runs at a time, or one run with all of them to itself.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::base::lock;

/// How long a run that wants to be alone may hold up other jobs, or wait for them. After that they
/// go on beside it, on half of the processors, until no such run is left.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);
/// How soon a waiting run notices that it is cancelled, or that its patience is over.
const RECHECK: Duration = Duration::from_millis(20);

/// Tells the runs of one job from those of others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct JobId(pub u64);

pub(super) struct Schedule {
    slots: usize,
    patience: Duration,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The job of each run under way.
    running: Vec<JobId>,
    /// The jobs of the runs that want to be alone, in order. Only the first may be under way.
    alone: Vec<(u64, JobId)>,
    /// Since when `alone` has not been empty.
    alone_since: Option<Instant>,
    tickets: u64,
    /// Counts the runs ever started, by which a run can tell that it had company.
    starts: u64,
}

/// The right to run a program, until it is dropped.
pub(super) struct Slot<'a> {
    schedule: &'a Schedule,
    job: JobId,
    /// Its place in the line of runs that want to be alone.
    ticket: Option<u64>,
    /// False if the job was cancelled while it waited.
    is_granted: bool,
    /// Its number among the starts, if nothing else was running then.
    started_alone: Option<u64>,
}

impl Schedule {
    pub fn new(slots: usize, patience: Duration) -> Self {
        Self { slots: slots.max(1), patience, state: Mutex::default(), changed: Condvar::new() }
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn slot(&self, job: JobId, is_cancelled: &dyn Fn() -> bool) -> Slot<'_> {
        self.wait(job, None, is_cancelled, |state| match state.alone.first() {
            None => state.running.len() < self.slots,
            Some(&(_, first)) => {
                let others = state.running.iter().filter(|&&running| running != first).count();
                self.is_out_of_patience(state)
                    && state.alone.iter().all(|&(_, waiting)| waiting != job)
                    && others < self.slots / 2
                    && state.running.len() < self.slots
            }
        })
    }

    /// Waits for the job's own runs to end, and for other jobs' as long as patience lasts.
    pub fn slot_alone(&self, job: JobId, is_cancelled: &dyn Fn() -> bool) -> Slot<'_> {
        let mut state = self.state();
        state.tickets += 1;
        let ticket = state.tickets;
        state.alone.push((ticket, job));
        state.alone_since.get_or_insert_with(Instant::now);
        drop(state);
        self.wait(job, Some(ticket), is_cancelled, |state| {
            let allowed = if self.is_out_of_patience(state) { self.slots / 2 } else { 0 };
            state.alone.first() == Some(&(ticket, job))
                && !state.running.contains(&job)
                && state.running.len() <= allowed
        })
    }

    fn is_out_of_patience(&self, state: &State) -> bool {
        state.alone_since.is_some_and(|since| since.elapsed() >= self.patience)
    }

    fn wait(
        &self,
        job: JobId,
        ticket: Option<u64>,
        is_cancelled: &dyn Fn() -> bool,
        may_start: impl Fn(&State) -> bool,
    ) -> Slot<'_> {
        let mut slot = Slot { schedule: self, job, ticket, is_granted: false, started_alone: None };
        let mut state = self.state();
        while !may_start(&state) {
            if is_cancelled() {
                return slot;
            }
            (state, _) =
                self.changed.wait_timeout(state, RECHECK).unwrap_or_else(PoisonError::into_inner);
        }
        state.starts += 1;
        slot.is_granted = true;
        slot.started_alone = state.running.is_empty().then_some(state.starts);
        state.running.push(job);
        slot
    }
}

impl Slot<'_> {
    /// Whether another run has been under way at any time since this slot was taken.
    pub fn had_company(&self) -> bool {
        self.started_alone != Some(self.schedule.state().starts)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut state = self.schedule.state();
        let own = state.running.iter().position(|&job| job == self.job);
        if let Some(index) = own.filter(|_| self.is_granted) {
            state.running.swap_remove(index);
        }
        state.alone.retain(|&(ticket, _)| Some(ticket) != self.ticket);
        if state.alone.is_empty() {
            state.alone_since = None;
        }
        self.schedule.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OURS: JobId = JobId(1);
    const THEIRS: JobId = JobId(2);
    /// Gives up where it would have to wait.
    const AT_ONCE: &dyn Fn() -> bool = &|| true;

    #[test]
    fn a_slot_knows_of_company_that_came_and_went() {
        let schedule = Schedule::new(2, PATIENCE);
        let slot = schedule.slot(OURS, AT_ONCE);
        assert!(!slot.had_company());
        assert!(schedule.slot(OURS, AT_ONCE).had_company());
        assert!(slot.had_company());
    }

    #[test]
    fn a_run_alone_holds_everything_up_while_patience_lasts() {
        let schedule = Schedule::new(4, Duration::MAX);
        let theirs = schedule.slot(THEIRS, AT_ONCE);
        assert!(!schedule.slot_alone(OURS, AT_ONCE).is_granted);
        drop(theirs);
        let alone = schedule.slot_alone(OURS, AT_ONCE);
        assert!(alone.is_granted);
        assert!(!schedule.slot(THEIRS, AT_ONCE).is_granted);
        assert!(!alone.had_company());
    }

    #[test]
    fn then_other_jobs_go_on_with_half_of_the_slots() {
        let schedule = Schedule::new(4, Duration::ZERO);
        let long = schedule.slot(THEIRS, AT_ONCE);
        let alone = schedule.slot_alone(OURS, AT_ONCE);
        assert!(!schedule.slot(OURS, AT_ONCE).is_granted);
        assert!(!schedule.slot_alone(JobId(3), AT_ONCE).is_granted);
        let [second, third] = [(); 2].map(|()| schedule.slot(THEIRS, AT_ONCE));
        assert!(long.is_granted && alone.is_granted && second.is_granted && !third.is_granted);
        drop(alone);
        assert!(schedule.slot(THEIRS, AT_ONCE).is_granted);
    }
}
