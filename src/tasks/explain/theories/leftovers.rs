//! Scenarios that fail only together, where no experiment has named a variable.

use super::stale;
use crate::base::{Finding, FindingKind, Result};
use crate::code::syntax::Carried;
use crate::tasks::explain::conclusion::{Conclusion, Sequel, named};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::runner::Runner;
use crate::tasks::explain::shape::Shape;

pub(super) fn test<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let Some(mut finding) = stale::together(small) else { return Ok(None) };
    guess(program, &small.failure, &mut finding);
    Ok(Some(Conclusion::suggested(finding, small).then(Sequel::Stale)))
}

fn guess(program: &Runner, failure: &Failure, finding: &mut Finding) {
    let tree = program.main_tree();
    let suspects = tree.map(|tree| tree.carried(tree.scenario_loop())).unwrap_or_default();
    // Resetting those in scope has been tried, and did not help.
    let suspect = suspects.iter().find(|it| !it.is_reset && !it.in_scope);
    let stops = failure.symptom == Symptom::Output(Shape::Missing);
    let is_harmless = |it: &Carried| it.is_reset || it.variable.name.function().is_some();
    match tree.zip(suspect) {
        Some((tree, Carried { variable, .. })) => {
            let name = named(variable.name.text(), variable.name.line());
            finding.guess(format!("{name} is written for every scenario and never reset"));
            finding.place = program.place(tree, variable.name.line());
        }
        None if stops && tree.is_some() && suspects.iter().all(is_harmless) => {
            finding.kind = FindingKind::WrongAnswer;
            finding.message = "The program stops answering before the input ends.".to_owned();
        }
        None => finding.guess("something that a scenario changes is not reset before the next"),
    }
    if stops {
        finding.guess("a `return` or `break` may end the loop over the scenarios, if there is one");
    }
    finding.guess("a scenario that is left early may leave the rest of its input unread");
}
