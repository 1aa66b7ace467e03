//! Making a failing input smaller. Nothing here runs a program: a closure judges each candidate.

mod graph;
mod narrowing;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod trials;

pub(super) use trials::{Trials, Verdict};

use crate::base::Result;
use crate::problem::grammar::Grammar;
use trials::Halt;

/// The result of work that ends early when the budget does.
type Step<T = ()> = Result<T, Halt>;

/// Shrinks on the grammar's tree, or else by lines and tokens, until nothing more helps.
pub(super) fn run(grammar: Option<&Grammar>, trials: &mut Trials) -> Result<()> {
    let outcome = match grammar {
        Some(grammar) => tree::shrink(grammar, trials),
        None => text::shrink(trials),
    };
    match outcome {
        Ok(()) | Err(Halt::Spent) => Ok(()),
        Err(Halt::Failed(error)) => Err(error),
    }
}
