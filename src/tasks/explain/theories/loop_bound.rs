//! A loop that goes one step outside an array, where only a sanitizer objects. The search for a mend
//! cannot find this, since an ordinary build does not fail.

use super::crash;
use crate::base::Result;
use crate::code::edits;
use crate::code::symptoms::Cause;
use crate::tasks::explain::conclusion::{Conclusion, Sequel};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::runner::Runner;

/// Each takes a build or two.
const MOST_TRIES: usize = 5;

pub(super) fn test<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let failure = &small.failure;
    let report = failure.crash.as_ref().filter(|it| matches!(it.cause, Cause::Overrun(_)));
    let Some((report, place)) = report.and_then(|it| Some((it, it.place.as_ref()?))) else {
        return Ok(None);
    };
    let Some(tree) = program.tree(&place.file).filter(|_| failure.mode != program.judged()) else {
        return Ok(None);
    };
    for mutation in edits::loop_bounds(tree, place.line).into_iter().take(MOST_TRIES) {
        let Some(instruction) = mutation.instruction() else { continue };
        let Some(copy) = program.copy(tree.rewritten(&mutation.edits), program.judged())? else {
            continue;
        };
        if !passes_every_case(&copy)? || copy.run(failure.mode, &failure.case)?.is_some() {
            continue;
        }
        let mut finding = crash::as_reported(small, report).finding;
        finding.guesses.clear();
        finding.observe(&mutation.reason.cause);
        crash::tell_luck(program, failure, &mut finding)?;
        finding.advise(instruction);
        return Ok(Some(Conclusion::cured(finding, small).then(Sequel::without(copy))));
    }
    Ok(None)
}

fn passes_every_case(copy: &Runner) -> Result<bool> {
    for case in copy.setting.cases.iter() {
        if copy.deadline.is_past() || copy.judge_case(case)?.is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}
