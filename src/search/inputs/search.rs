//! Trying one input after another until one fails.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::stream::Plan;
use super::{Inputs, Order};
use crate::base::{Digest, Result, check_interrupt};
use crate::problem::Case;
use crate::search::budget::Budget;

/// After so many steps with nothing new, there is taken to be nothing more.
pub(super) const MAX_BARREN_STEPS: usize = 240;

#[derive(Debug)]
pub(crate) struct Search<T> {
    /// The first case that failed, with what the caller said of it.
    pub found: Option<(Case, T)>,
    /// How many different inputs were tried, that one included.
    pub tried: usize,
}

impl Inputs<'_> {
    /// Shows `fails` different valid cases until it gives `Some`. They run in parallel, but the
    /// first in order wins, so the result does not depend on the number of threads.
    pub fn search<T: Send>(
        &self,
        order: Order,
        budget: Budget,
        fails: impl Fn(&Case) -> Result<Option<T>> + Sync,
    ) -> Result<Search<T>> {
        let mut search = Search { found: None, tried: 0 };
        if self.obstacle()?.is_some() {
            return Ok(search);
        }
        let in_time = || !budget.deadline.is_past();
        let mut seen = HashSet::new();
        let (mut next, mut last_new) = (0, 0);
        while search.tried < budget.tries && next < last_new + MAX_BARREN_STEPS && in_time() {
            let batch = (2 * self.engine.jobs()).min(budget.tries - search.tried);
            let steps: Vec<_> = (next..(next + batch).min(last_new + MAX_BARREN_STEPS)).collect();
            next += steps.len();
            let inputs = self.engine.parallel(&steps, |&step| self.input(order, step))?;
            let fresh: Vec<_> = (steps.into_iter().zip(inputs))
                .filter_map(|(step, input)| Some((step, input?)))
                .filter(|(_, input)| seen.insert(Digest::of(input)))
                .collect();
            let first_failure = AtomicUsize::new(usize::MAX);
            let results = self.engine.parallel(&fresh, |(step, input)| {
                let needed = *step < first_failure.load(Ordering::Relaxed) && in_time();
                let Some(case) = needed.then(|| self.case(input)).transpose()?.flatten() else {
                    return Ok(None);
                };
                let failure = fails(&case)?.map(|failure| (case, failure));
                if failure.is_some() {
                    first_failure.fetch_min(*step, Ordering::Relaxed);
                }
                Ok(Some((*step, failure)))
            })?;
            for (step, found) in results.into_iter().flatten() {
                (search, last_new) = (Search { found, tried: search.tried + 1 }, step);
                if search.found.is_some() {
                    return Ok(search);
                }
            }
        }
        Ok(search)
    }

    pub(super) fn input(&self, order: Order, step: usize) -> Result<Option<Arc<[u8]>>> {
        check_interrupt()?;
        let key = Digest::keyed("step").with([order as u8]).with(step.to_le_bytes()).finish();
        self.inputs.get(key, || match self.stream()?.plan(order, step) {
            Some(Plan::Draw { grammar, recipe, seed }) if grammar.is_inferred() => {
                // A guess may well be impossible to draw from, and that is nobody's mistake.
                let Ok(drawn) = grammar.draw(seed, recipe) else {
                    return check_interrupt().map(|()| None);
                };
                let examples = self.examples()?;
                let crossed = (step % 3 == 2).then(|| examples.crossed(grammar, &drawn, seed));
                Ok(Some(examples.ended_alike(&crossed.flatten().unwrap_or(drawn)).into()))
            }
            Some(Plan::Draw { grammar, recipe, seed }) => {
                self.forgiving(grammar.draw(seed, recipe).map(Arc::from))
            }
            Some(Plan::Generate { args, seed }) => self.forgiving(self.jury.generate(seed, args)),
            None => Ok(None),
        })
    }
}
