//! Going on trying a program that has passed every case, with other builds and other inputs.

use std::collections::HashSet;
use std::sync::Mutex;

use super::explanation::Effort;
use super::failure::{Failure, Symptom};
use super::runner::Runner;
use crate::base::{Digest, Events, FindingKind, Result, lock};
use crate::problem::Case;
use crate::run::engine::BuildMode;
use crate::search::budget::Deadline;
use crate::search::inputs::Order;

/// A search stops at this count if time allows, so that a seed gives the same result each time.
const INPUTS_PER_SECOND: f64 = 100.0;
/// The part of the budget for each of the two searches. The rest is for what they find.
const SEARCH_SHARE: f64 = 0.25;

/// The first failure that can be found.
pub(super) fn find(
    program: &Runner,
    events: &Events,
    effort: &mut Effort,
) -> Result<Option<Failure>> {
    events.stage("trying other builds", None);
    program.build_others()?;
    effort.sanitized = program.builds(BuildMode::Sanitized)?;
    if let Some(failure) = in_other_builds(program)? {
        return Ok(Some(failure));
    }
    events.stage("searching for an input that fails", None);
    let inputs = &program.setting.inputs;
    effort.obstacle = inputs.obstacle()?.map(str::to_owned);
    let tried = Mutex::new(HashSet::new());
    let tried = || lock(&tried);
    let time = program.setting.options.budget.scaled(SEARCH_SHARE);
    // The second search reaches the largest inputs even if the program is slow to start.
    let second = if effort.sanitized { BuildMode::Sanitized } else { program.judged() };
    for (mode, order) in [(program.judged(), Order::SmallFirst), (second, Order::BothEnds)] {
        let rate =
            if mode == program.judged() { INPUTS_PER_SECOND } else { INPUTS_PER_SECOND / 4.0 };
        let tries = (time.0.as_secs_f64() * rate).ceil() as usize;
        let budget = Deadline::after(time).min(program.deadline).with_tries(tries);
        let search = inputs.search(order, budget, |case| {
            let digest = Digest::of(&inputs.text_of(case)?);
            tried().insert(digest);
            own_failure(program, mode, case)
        });
        effort.inputs = tried().len();
        if let Some((_, failure)) = search?.found {
            return Ok(Some(failure));
        }
    }
    Ok(None)
}

fn in_other_builds(program: &Runner) -> Result<Option<Failure>> {
    let deadline = program.deadline.share(0.4);
    for batch in program.setting.cases.chunks(program.engine().jobs()) {
        let outcomes = program.engine().parallel(batch, |case| {
            match own_failure(program, BuildMode::Sanitized, case)? {
                None => own_failure(program, BuildMode::Unoptimised, case),
                failure => Ok(failure),
            }
        })?;
        let failure = outcomes.into_iter().flatten().next();
        if failure.is_some() || deadline.is_past() {
            return Ok(failure);
        }
    }
    Ok(None)
}

/// A failure that is the program's own, and not down to the overhead of a build.
pub(super) fn own_failure(
    program: &Runner,
    mode: BuildMode,
    case: &Case,
) -> Result<Option<Failure>> {
    if mode == program.judged() {
        return program.judge_case(case);
    }
    let Some(failure) = program.run(mode, case)? else { return Ok(None) };
    let is_own = match failure.symptom {
        // A sanitizer's frames are large, but the optimiser may also have hidden an endless recursion.
        Symptom::Report(FindingKind::StackOverflow, _) if failure.is_tiny() => {
            let plain = program.run(BuildMode::Unoptimised, case)?;
            plain.is_some_and(|it| matches!(it.symptom, Symptom::Death | Symptom::Memory))
        }
        Symptom::Report(kind, _) => {
            !matches!(kind, FindingKind::StackOverflow | FindingKind::Memory)
        }
        symptom => matches!(symptom, Symptom::Output(_)),
    };
    Ok(is_own.then_some(failure))
}
