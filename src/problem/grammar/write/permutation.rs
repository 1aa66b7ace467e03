//! A short cut for drawing a list of distinct numbers.
//!
//! The last free values of a permutation take about as many tries as it has elements. Taking back a
//! round for each is slow, so values that are known to be taken are passed over as they are drawn.
//! Tries and steps are counted as if the rounds had run, which keeps the bytes of every seed.

use crate::problem::grammar::analysis::Analysis;
use crate::problem::grammar::syntax::{Expr, Field, Kind, Loop, Program, Site};
use crate::problem::grammar::value::{Integer, Value};

/// Larger numbers seldom repeat, and cost more steps to write.
const MAX_VALUE: i64 = 9_999_999;

#[derive(Default)]
pub(super) struct Permutation {
    is_taken: Vec<bool>,
    /// How many more values this round may pass over, and how many it has.
    allowed: usize,
    skipped: usize,
    steps_per_try: u64,
}

impl Permutation {
    /// For a loop like `REPI(i, n, SPACE) INT(1, n, p[i]) END`, where `p` alone must be unique.
    pub fn of(program: &Program, site: Site, analysis: &Analysis) -> Option<Self> {
        let Kind::Loop(Loop { counter: Some(counter), separator, body, .. }) = &program[site].kind
        else {
            return None;
        };
        let is_fixed =
            |site: &&Site| matches!(program[**site].kind, Kind::Literal(Expr::Constant(_)));
        let mut others = separator.iter().chain(body).filter(|site| !is_fixed(site));
        let (Some(&field), None) = (others.next(), others.next()) else { return None };
        let Kind::Field(Field::Integer { .. }, Some(target)) = &program[field].kind else {
            return None;
        };
        let is_plain = matches!(&target.indices[..], [Expr::Variable(index)] if index == counter)
            && analysis.unique.iter().any(|names| *names == [target.name])
            && analysis.hints(field).is_empty();
        is_plain.then(Self::default)
    }

    pub fn take(&mut self, value: &Value) {
        if let Value::Integer(Integer::Small(value @ 0..=MAX_VALUE)) = *value {
            self.is_taken.resize(self.is_taken.len().max(value as usize + 1), false);
            self.is_taken[value as usize] = true;
        }
    }

    /// Follows a try that took `steps` and drew a value that was taken.
    pub fn allow(&mut self, tries: usize, steps: u64, steps_left: u64) {
        let affordable = (steps_left / steps.max(1)).saturating_sub(2);
        (self.allowed, self.steps_per_try) = (tries.min(affordable as usize), steps);
    }

    /// Whether to pass over this value and draw another.
    pub fn skips(&mut self, number: &Integer) -> bool {
        let place = number.small().and_then(|value| usize::try_from(value).ok());
        let is_taken = place.and_then(|place| self.is_taken.get(place)) == Some(&true);
        let skips = is_taken && self.skipped < self.allowed;
        self.skipped += usize::from(skips);
        skips
    }

    /// The tries and steps that were saved since the last call.
    pub fn settle(&mut self) -> (usize, u64) {
        let skipped = std::mem::take(&mut self.skipped);
        self.allowed = 0;
        (skipped, skipped as u64 * self.steps_per_try)
    }
}
