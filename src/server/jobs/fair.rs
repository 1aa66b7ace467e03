//! The order in which waiting jobs are taken.

use std::collections::{BTreeMap, HashMap, VecDeque};

/// No job is taken while one of an earlier kind could be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::server) enum Priority {
    /// A verdict or a trial run, which someone is waiting for.
    Verdict,
    Rejudging,
    Explanation,
}

/// Within a priority, owners take turns, and each owner's jobs keep their order.
pub(super) struct FairQueue<T> {
    /// One line for each owner who has jobs waiting, in the order of their next turns.
    lines: BTreeMap<(Priority, u64), Line<T>>,
    turns: HashMap<(Priority, String), u64>,
    next_turn: u64,
}

struct Line<T> {
    owner: String,
    jobs: VecDeque<T>,
}

impl<T> Default for FairQueue<T> {
    fn default() -> Self {
        Self { lines: BTreeMap::new(), turns: HashMap::new(), next_turn: 0 }
    }
}

impl<T> FairQueue<T> {
    pub fn push(&mut self, priority: Priority, owner: &str, job: T) {
        self.line(priority, owner).push_back(job);
    }

    /// Puts back a job that was taken, ahead of its owner's others.
    pub fn put_back(&mut self, priority: Priority, owner: &str, job: T) {
        self.line(priority, owner).push_front(job);
    }

    fn line(&mut self, priority: Priority, owner: &str) -> &mut VecDeque<T> {
        let turn = *self.turns.entry((priority, owner.to_owned())).or_insert_with(|| {
            self.next_turn += 1;
            self.next_turn
        });
        let empty = || Line { owner: owner.to_owned(), jobs: VecDeque::new() };
        &mut self.lines.entry((priority, turn)).or_insert_with(empty).jobs
    }

    /// Takes the first job of this priority that `fits`, and sends its owner to the back.
    pub fn take(&mut self, priority: Priority, fits: impl Fn(&T) -> bool) -> Option<T> {
        let mut lines = self.lines.range((priority, 0)..=(priority, u64::MAX));
        let (key, position) =
            lines.find_map(|(key, line)| Some((*key, line.jobs.iter().position(&fits)?)))?;
        let Line { owner, mut jobs } = self.lines.remove(&key)?;
        self.turns.remove(&(priority, owner.clone()));
        let job = jobs.remove(position);
        if !jobs.is_empty() {
            *self.line(priority, &owner) = jobs;
        }
        job
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.lines.values().flat_map(|line| &line.jobs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queue(jobs: &[&'static str]) -> FairQueue<&'static str> {
        let mut queue = FairQueue::default();
        jobs.iter().for_each(|job| queue.push(Priority::Verdict, &job[..1], *job));
        queue
    }

    fn drain(queue: &mut FairQueue<&'static str>) -> Vec<&'static str> {
        std::iter::from_fn(|| queue.take(Priority::Verdict, |_| true)).collect()
    }

    #[test]
    fn owners_take_turns() {
        let mut queue = queue(&["a1", "a2", "a3", "b1", "c1", "b2"]);
        assert_eq!(drain(&mut queue), ["a1", "b1", "c1", "a2", "b2", "a3"]);
        assert!(queue.lines.is_empty() && queue.turns.is_empty());
    }

    #[test]
    fn a_job_that_does_not_fit_holds_up_no_other() {
        let mut queue = queue(&["a1", "a2", "b1"]);
        assert_eq!(queue.take(Priority::Verdict, |job| job.ends_with('2')), Some("a2"));
        assert_eq!(queue.take(Priority::Explanation, |_| true), None);
        queue.put_back(Priority::Verdict, "a", "a0");
        assert_eq!(drain(&mut queue), ["b1", "a0", "a1"]);
    }
}
