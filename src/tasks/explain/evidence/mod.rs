//! Where a wrong output shows, when neither a theory nor a mend says why. Each file reads one kind
//! of evidence off a traced run, and declines rather than guess.

mod astray;
mod printed;
mod traced;
mod warning;

use super::failure::Failure;
use super::runner::Runner;
use crate::base::{Finding, Result, Standing};
use traced::{Clue, Traced};

/// Adds what the evidence shows to a finding. The strongest clue gives its line.
pub(super) fn add(program: &Runner, failure: &Failure, finding: &mut Finding) -> Result<()> {
    let Some(tree) = program.main_tree().filter(|_| !program.deadline.is_past()) else {
        return Ok(());
    };
    let traced = Traced::of(program, tree, &failure.case)?;
    let mut clues: Vec<Clue> = Vec::new();
    if !failure.is_format() {
        clues.extend(warning::find(program, &traced)?);
        clues.extend(astray::find(program, &traced, failure)?);
    }
    clues.extend(printed::find(&traced, failure));
    if let Some(line) = clues.iter().find_map(|clue| clue.line) {
        finding.place = program.place(tree, line);
        finding.standing = Standing::Evidence;
    }
    clues.into_iter().for_each(|clue| finding.observe(clue.words));
    Ok(())
}
