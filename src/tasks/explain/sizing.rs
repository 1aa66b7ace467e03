//! Finding by experiment how large an array has to be, and saying so.

use std::ops::RangeInclusive;

use super::counterexample::Counterexample;
use super::failure::{Failure, Symptom};
use super::runner::Runner;
use crate::base::text::thousands;
use crate::base::{Finding, Result, SourceFile};
use crate::problem::Case;
use crate::search::bisect::{LikelySizes, Sizes, Threshold};
use crate::search::budget::{self, Stop};
use crate::search::variant::roomy;

/// The most failing inputs that each size is tried on.
const MOST_INPUTS: usize = 24;

pub(super) fn tell_need(
    program: &Runner,
    small: &Counterexample,
    need: &str,
    finding: &mut Finding,
) {
    let setting = program.setting;
    if !setting.keeps_secrets() && setting.case(&small.first.case.name).is_some() {
        finding.observe(format!("the problem's cases need {need}"));
    } else {
        finding.observe(format!("the inputs tried need {need}, and others may need more"));
    }
}

pub(super) fn in_words(range: RangeInclusive<u64>) -> String {
    match range.into_inner() {
        (least, most) if least == most => thousands(most),
        (least, most) => format!("{} to {}", thousands(least), thousands(most)),
    }
}

/// Whether a copy with a larger array answers correctly, whatever the array costs.
pub(super) fn passes(larger: &Runner, case: &Case) -> Result<bool> {
    Ok(larger.run_within(larger.judged(), case, roomy(larger.limits))?.is_none())
}

/// The problem's cases, and the input that the fault was found on.
pub(super) fn inputs<'s>(program: &'s Runner, small: &'s Counterexample) -> Vec<&'s Case> {
    program.setting.cases.iter().chain([&small.first.case]).collect()
}

/// The least size above `size` at which no input shows the fault. It is a range if time runs out,
/// and `None` if no size below `ample` was found to do.
pub(super) fn least_size(
    program: &Runner,
    small: &Counterexample,
    size: u64,
    ample: u64,
    only_doubles: bool,
    holding: impl Fn(u64) -> SourceFile,
) -> Result<Option<RangeInclusive<u64>>> {
    let Failure { mode, symptom, .. } = small.failure;
    let engine = program.engine();
    let failing = |program: &Runner, cases: &[&Case]| -> Result<Vec<Case>> {
        let outcomes = engine.parallel(cases, |case| program.run(mode, case))?;
        let same =
            |it: &Failure| symptom.covers(it.symptom) || matches!(it.symptom, Symptom::Death);
        Ok(outcomes
            .into_iter()
            .flatten()
            .filter(same)
            .map(|it| it.case)
            .take(MOST_INPUTS)
            .collect())
    };
    program.expect_copies(mode, size.max(2).ilog2() as usize);
    let deadline = program.deadline.share(0.5);
    let mut hard = failing(program, &inputs(program, small))?;
    let mut threshold = Threshold { too_small: size, enough: ample };
    // Most arrays that overflow are only a little too small.
    let likely = LikelySizes::near([size + 1, 2 * size].into_iter());
    let sizes = if only_doubles { Sizes::PowersOfTwo } else { Sizes::Any(&likely) };
    budget::in_time(threshold.narrow(sizes, |size| {
        deadline.check()?;
        let copy = program.copy(holding(size), mode)?.ok_or(Stop::OutOfTime)?;
        let still = failing(&copy, &hard.iter().collect::<Vec<_>>())?;
        let is_too_small = !still.is_empty();
        if is_too_small {
            hard = still;
        }
        Ok(is_too_small)
    }))?;
    let Threshold { too_small, enough } = threshold;
    let least = if only_doubles { (too_small + 1).next_power_of_two() } else { too_small + 1 };
    Ok((enough < ample).then_some(least..=enough))
}
