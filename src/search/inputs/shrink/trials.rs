//! The smallest failing input so far, and the candidates that did not replace it.

use std::collections::HashMap;

use super::Step;
use crate::base::{Digest, Error, Result, check_interrupt};
use crate::search::budget::{Budget, Deadline};

/// An invalid candidate never reaches the caller, so it costs only a part of a try.
const INVALID_PER_TRY: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Invalid,
    Passes,
    /// The fault is still there.
    Fails,
}

pub(super) enum Halt {
    Spent,
    Failed(Error),
}

pub(crate) struct Trials<'a> {
    best: Vec<u8>,
    judge: &'a mut dyn FnMut(&[u8]) -> Result<Verdict>,
    judged: HashMap<Digest, Verdict>,
    /// What is left of the budget, in invalid candidates.
    credit: usize,
    deadline: Deadline,
    improvements: usize,
}

impl<'a> Trials<'a> {
    pub fn new(
        failing: &[u8],
        budget: Budget,
        judge: &'a mut dyn FnMut(&[u8]) -> Result<Verdict>,
    ) -> Self {
        Self {
            best: failing.into(),
            judge,
            judged: HashMap::new(),
            credit: budget.tries.saturating_mul(INVALID_PER_TRY),
            deadline: budget.deadline,
            improvements: 0,
        }
    }

    pub(super) fn best(&self) -> &[u8] {
        &self.best
    }

    /// How often the best has been replaced.
    pub(super) fn improvements(&self) -> usize {
        self.improvements
    }

    /// Keeps a candidate that is simpler and still fails. Simpler means shorter, or as long and
    /// earlier in the alphabet; since that cannot go on for ever, neither can shrinking.
    pub(super) fn offer(&mut self, candidate: Option<Vec<u8>>) -> Step<Verdict> {
        if self.credit < INVALID_PER_TRY || self.deadline.is_past() {
            return Err(Halt::Spent);
        }
        check_interrupt().map_err(Halt::Failed)?;
        let Some(candidate) = candidate else { return Ok(Verdict::Invalid) };
        if (candidate.len(), &candidate) >= (self.best.len(), &self.best) {
            return Ok(Verdict::Passes);
        }
        let digest = Digest::of(&candidate);
        if let Some(&known) = self.judged.get(&digest) {
            return Ok(known);
        }
        let verdict = (self.judge)(&candidate).map_err(Halt::Failed)?;
        self.credit -= if verdict == Verdict::Invalid { 1 } else { INVALID_PER_TRY };
        self.judged.insert(digest, verdict);
        if verdict == Verdict::Fails {
            self.best = candidate;
            self.improvements += 1;
        }
        Ok(verdict)
    }
}
