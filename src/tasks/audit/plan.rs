//! The order in which mistakes are tried, so that a short budget goes to the most telling.

use std::collections::HashMap;

use super::specimen::{Site, Solution};
use crate::code::edits::{self, Mistake, Promise};

/// How many rounds later a less promising mistake comes, and one in a language that runs slowly.
const LOW_PROMISE_DELAY: usize = 4;
const SLOW_LANGUAGE_DELAY: usize = 2;

/// A mistake, and where to plant it.
pub(super) struct Job<'a> {
    pub site: Site<'a>,
    pub mistake: Mistake,
}

/// In rounds, each of which takes one mistake of every operator from every solution.
pub(super) fn jobs(solutions: &[Solution]) -> Vec<Job<'_>> {
    let mut rounds = Vec::new();
    for solution in solutions {
        let mut jobs = Vec::new();
        for tree in &solution.trees {
            let site = Site { solution, tree };
            jobs.extend(edits::mistakes(tree).into_iter().map(|mistake| Job { site, mistake }));
        }
        jobs.sort_by_key(|job| job.mistake.rank());
        let mut taken = HashMap::new();
        for job in jobs {
            let (operator, promise) = job.mistake.rank();
            let earlier: &mut usize = taken.entry(operator).or_default();
            let round = *earlier
                + if promise == Promise::Low { LOW_PROMISE_DELAY } else { 0 }
                + if solution.is_slow() { SLOW_LANGUAGE_DELAY } else { 0 };
            *earlier += 1;
            rounds.push(((round, operator), job));
        }
    }
    rounds.sort_by_key(|(rank, _)| *rank);
    rounds.into_iter().map(|(_, job)| job).collect()
}
