//! From a counterexample to its cause. Each file tests one theory, and declines if the evidence is
//! lacking. A new theory is a file here and a line in [`THEORIES`].

mod capacity;
mod crash;
mod hang;
mod leftovers;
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

/// The first that holds is the cause. Those that say most come first, and the last four between them
/// accept any failure.
const THEORIES: [Theory; 13] = [
    slip::test,
    terminator::test,
    stale::between_scenarios,
    crash::with_a_line,
    sanitizer::test,
    unset::test,
    leftovers::test,
    ring::test,
    stale::between_turns,
    hang::test,
    memory::test,
    crash::any,
    output::test,
];

/// A timeout that only a large input shows is too dear to experiment on.
const FOR_SLOW_RUNS: [Theory; 2] = [slip::test, slow::test];

/// `None` if it was only the machine that was slow.
pub(super) fn conclude<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let theories: &[Theory] = if small.is_only_slow { &FOR_SLOW_RUNS } else { &THEORIES };
    theories.iter().find_map(|theory| theory(program, small).transpose()).transpose()
}
