//! From a counterexample to its cause. Each file tests one theory, and declines if the evidence is
//! lacking; `capacity` is the part of `crash` that measures an array. A new theory is a file here
//! and a line in one of the lists.

mod capacity;
mod crash;
mod hang;
mod leftovers;
mod loop_bound;
mod memory;
mod output;
mod ring;
mod sanitizer;
mod slip;
mod slow;
mod stale;
mod terminator;
mod unset;

use super::conclusion::Conclusion;
use super::counterexample::Counterexample;
use super::runner::Runner;
use crate::base::Result;

type Theory = for<'a> fn(&Runner<'a>, &Counterexample) -> Result<Option<Conclusion<'a>>>;

/// These cost nothing unless the source or the failure already suggests them.
const SUGGESTED: [Theory; 7] = [
    slip::test,
    terminator::test,
    stale::between_scenarios,
    loop_bound::test,
    crash::with_a_line,
    ring::test,
    stale::between_turns,
];

/// These take other builds. The last four between them accept any failure.
const OTHERS: [Theory; 7] = [
    sanitizer::test,
    unset::test,
    leftovers::test,
    hang::test,
    memory::test,
    crash::any,
    output::test,
];

/// All that could add to a mend that accounts for a wrong output.
const BESIDE_A_MEND: [Theory; 2] = [sanitizer::harmless, output::test];

/// A timeout that only a large input shows is too dear to experiment on.
const FOR_SLOW_RUNS: [Theory; 2] = [slip::test, slow::test];

/// The first theory that holds, or `None` if it was only the machine that was slow. `has_a_mend` is
/// asked before any dear experiment.
pub(super) fn conclude<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
    has_a_mend: impl FnOnce() -> Result<bool>,
) -> Result<Option<Conclusion<'a>>> {
    let first_of = |theories: &[Theory]| {
        theories.iter().find_map(|theory| theory(program, small).transpose()).transpose()
    };
    if small.is_only_slow {
        return first_of(&FOR_SLOW_RUNS);
    }
    match first_of(&SUGGESTED)? {
        None if has_a_mend()? => first_of(&BESIDE_A_MEND),
        None => first_of(&OTHERS),
        conclusion => Ok(conclusion),
    }
}
