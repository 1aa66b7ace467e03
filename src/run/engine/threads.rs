//! Loops that run on up to `-j` threads in all, however they nest.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::base::{Cancel, Result, check_interrupt, lock};

/// As much as a main thread has, for the parsers that recurse.
const WORKER_STACK: usize = 8 << 20;

pub(super) struct Threads {
    /// Threads that may still be started, beside the caller's own. It can dip below zero for a
    /// while, which does no harm, since it is the schedule that bounds the runs.
    spare: AtomicIsize,
}

impl Threads {
    pub fn new(count: usize) -> Self {
        Self { spare: (count as isize - 1).into() }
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
            *lock(&results[index]) = Some(result);
            true
        };
        let cancel = Cancel::current();
        let help = || {
            cancel.scope(|| while do_one() {});
            self.spare.fetch_add(1, Relaxed);
        };
        // Threads are sought before each item, to take on those that an outer loop has let go.
        thread::scope(|scope| {
            loop {
                for _ in next.load(Relaxed) + 1..items.len() {
                    let claim = |spare| (spare > 0).then(|| spare - 1);
                    if self.spare.fetch_update(Relaxed, Relaxed, claim).is_err()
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
            self.spare.fetch_add(1, Relaxed);
        });
        self.spare.fetch_sub(1, Relaxed);
        results
            .into_iter()
            .filter_map(|slot| slot.into_inner().unwrap_or_else(PoisonError::into_inner))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Error;

    #[test]
    fn the_earliest_error_wins() {
        let numbers: Vec<usize> = (0..100).collect();
        let outcome =
            Threads::new(4).map(&numbers, |&n| if n < 40 { Ok(n) } else { Err(Error::usage(n)) });
        assert_eq!(outcome.unwrap_err().headline(), "40");
    }
}
