//! Sharing the processors: at most `-j` runs at a time, or one run with all of them to itself.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::check_interrupt;
use crate::base::Result;

/// As much as a main thread has, for the parsers that recurse.
const WORKER_STACK: usize = 8 << 20;

pub(super) struct Schedule {
    jobs: usize,
    /// Threads that may still be started. The caller's own thread is the first job. It can dip
    /// below zero for a while, which does no harm: the floor is what bounds the runs.
    spare_threads: AtomicIsize,
    floor: Mutex<Floor>,
    changed: Condvar,
}

#[derive(Default)]
struct Floor {
    taken: usize,
    /// Those who wait to be alone go first, or they would wait for ever.
    waiting_for_all: usize,
    /// Counts the seats ever taken, by which a run can tell that it had company.
    arrivals: u64,
}

/// The right to run a program, until it is dropped.
pub(super) struct Seat<'a> {
    schedule: &'a Schedule,
    width: usize,
    /// Its place among the arrivals, if it found the floor empty.
    alone_since: Option<u64>,
}

impl Schedule {
    pub fn new(jobs: usize) -> Self {
        let jobs = jobs.max(1);
        Self {
            jobs,
            spare_threads: (jobs as isize - 1).into(),
            floor: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    pub fn jobs(&self) -> usize {
        self.jobs
    }

    fn floor(&self) -> MutexGuard<'_, Floor> {
        self.floor.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn seat(&self) -> Seat<'_> {
        let is_full = |floor: &mut Floor| floor.taken >= self.jobs || floor.waiting_for_all > 0;
        self.sit(
            self.changed.wait_while(self.floor(), is_full).unwrap_or_else(PoisonError::into_inner),
            1,
        )
    }

    pub fn every_seat(&self) -> Seat<'_> {
        let mut floor = self.floor();
        floor.waiting_for_all += 1;
        floor = self
            .changed
            .wait_while(floor, |floor| floor.taken > 0)
            .unwrap_or_else(PoisonError::into_inner);
        floor.waiting_for_all -= 1;
        self.sit(floor, self.jobs)
    }

    fn sit(&self, mut floor: MutexGuard<'_, Floor>, width: usize) -> Seat<'_> {
        floor.arrivals += 1;
        let alone_since = (floor.taken == 0).then_some(floor.arrivals);
        floor.taken += width;
        Seat { schedule: self, width, alone_since }
    }

    pub fn map<'a, T: Sync, R: Send>(
        &self,
        items: &'a [T],
        work: impl Fn(&'a T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let failed = AtomicBool::new(false);
        let results: Vec<Mutex<Option<Result<R>>>> =
            items.iter().map(|_| Mutex::new(None)).collect();
        let do_one = || {
            // Checked before an item is claimed, so all items before a failed one are done.
            let index = if failed.load(Relaxed) { items.len() } else { next.fetch_add(1, Relaxed) };
            let Some(item) = items.get(index) else { return false };
            let result = check_interrupt().and_then(|()| work(item));
            failed.fetch_or(result.is_err(), Relaxed);
            *results[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
            true
        };
        let help = || {
            while do_one() {}
            self.spare_threads.fetch_add(1, Relaxed);
        };
        // Threads are sought before each item, to take on those that an outer loop has let go.
        thread::scope(|scope| {
            loop {
                for _ in next.load(Relaxed) + 1..items.len() {
                    let claim = |spare| (spare > 0).then(|| spare - 1);
                    if self.spare_threads.fetch_update(Relaxed, Relaxed, claim).is_err()
                        || thread::Builder::new()
                            .stack_size(WORKER_STACK)
                            .spawn_scoped(scope, help)
                            .is_err()
                    {
                        break;
                    }
                }
                if !do_one() {
                    break;
                }
            }
            // While this thread only waits, an inner loop of another may start one in its place.
            self.spare_threads.fetch_add(1, Relaxed);
        });
        self.spare_threads.fetch_sub(1, Relaxed);
        results
            .into_iter()
            .filter_map(|slot| slot.into_inner().unwrap_or_else(PoisonError::into_inner))
            .collect()
    }
}

impl Seat<'_> {
    /// Whether another run has been under way at any time since this seat was taken.
    pub fn had_company(&self) -> bool {
        self.alone_since != Some(self.schedule.floor().arrivals)
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.schedule.floor().taken -= self.width;
        self.schedule.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Error;

    #[test]
    fn nested_loops_keep_their_order_and_their_bound() {
        let schedule = Schedule::new(3);
        let (running, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let numbers: Vec<usize> = (0..12).collect();
        let table = schedule.map(&numbers, |row| {
            schedule.map(&numbers, |column| {
                let _seat = if row == column { schedule.every_seat() } else { schedule.seat() };
                let company = running.fetch_add(1, Relaxed);
                most.fetch_max(company + 1, Relaxed);
                thread::yield_now();
                running.fetch_sub(1, Relaxed);
                assert!(row != column || company == 0);
                Ok(row * 12 + column)
            })
        });
        assert_eq!(table.unwrap().concat(), (0..144).collect::<Vec<_>>());
        assert!(most.into_inner() <= 3);
    }

    #[test]
    fn the_earliest_error_wins() {
        let numbers: Vec<usize> = (0..100).collect();
        let outcome =
            Schedule::new(4).map(&numbers, |&n| if n < 40 { Ok(n) } else { Err(Error::usage(n)) });
        assert_eq!(outcome.unwrap_err().headline(), "40");
    }

    #[test]
    fn a_seat_knows_of_company_that_came_and_went() {
        let schedule = Schedule::new(2);
        let seat = schedule.seat();
        assert!(!seat.had_company());
        assert!(schedule.seat().had_company());
        assert!(seat.had_company());
    }
}
