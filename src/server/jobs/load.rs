//! How much work a worker is given at a time.

use std::time::Duration;

use super::fair::Priority;
use super::message::Heartbeat;

/// A job that has run this long gives up its slot, and shares the processors with those after it.
/// A few programs that loop on every case then slow the class down and do not stop it.
const LONG: Duration = Duration::from_secs(3);
/// With such jobs, a worker may hold this many times its slots.
const OVERBOOKING: usize = 3;

/// The jobs that one worker holds.
#[derive(Default)]
pub(super) struct Load {
    /// The owner of each job that is not an explanation.
    owners: Vec<String>,
    /// How many of those still take up a slot.
    recent: usize,
    explanations: usize,
}

impl Load {
    pub fn add(&mut self, priority: Priority, owner: &str, age: Duration) {
        if priority == Priority::Explanation {
            self.explanations += 1;
        } else {
            self.owners.push(owner.to_owned());
            self.recent += usize::from(age < LONG);
        }
    }

    /// In thousandths of a job.
    pub fn per_processor(&self, worker: &Heartbeat) -> usize {
        (self.owners.len() + self.explanations) * 1000 / worker.processors.max(1)
    }

    /// An explanation takes seconds, so it has slots of its own and never holds one that a verdict
    /// needs. It starts only while a processor is free.
    pub fn has_room(&self, priority: Priority, worker: &Heartbeat) -> bool {
        let (judging, slots) = (self.owners.len(), judging_slots(worker));
        match priority {
            Priority::Explanation => {
                self.explanations < explaining_slots(worker) && judging < worker.processors
            }
            _ => self.recent < slots && judging < slots.saturating_mul(OVERBOOKING),
        }
    }

    /// One owner never takes the last slot, so the next student's job starts at once.
    pub fn admits(&self, owner: &str, worker: &Heartbeat) -> bool {
        self.owners.iter().filter(|other| *other == owner).count() < worker.processors
    }
}

/// The most jobs that one requester gives a worker.
pub(super) fn capacity(worker: &Heartbeat) -> usize {
    judging_slots(worker) * OVERBOOKING + explaining_slots(worker)
}

/// One more than the processors, so that none is idle while an outcome is on its way.
fn judging_slots(worker: &Heartbeat) -> usize {
    worker.processors.saturating_add(1)
}

fn explaining_slots(worker: &Heartbeat) -> usize {
    worker.processors.div_ceil(2)
}
