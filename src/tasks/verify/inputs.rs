//! Whether the inputs are valid, and whether they go as far as the grammar allows.

use super::outcome::{Failure, FailureKind, Verification, WarningKind};
use crate::base::{Result, check_interrupt};
use crate::judge::jury::Jury;
use crate::problem::Problem;
use crate::run::engine::Engine;

pub(super) fn check(engine: &Engine, problem: &Problem, found: &mut Verification) -> Result<()> {
    let jury = Jury::new(engine, problem);
    engine.events().stage(format!("{}: validating", problem.name), Some(problem.cases.len()));
    found.skipped.extend(jury.skipped()?);
    if !jury.can_validate_cases()? {
        // A call is checked by being made.
        if problem.cases.iter().any(|case| case.settings.call.is_none()) {
            found.warn(WarningKind::Unchecked, "no grammar or validator has checked the inputs");
        }
        return Ok(());
    }
    let failures = engine.parallel(&problem.cases, |case| {
        let objection = jury.validate_case(case)?;
        engine.events().advance(1);
        let invalid = |why| Failure::new(FailureKind::Case, &case.name, format!("invalid: {why}"));
        Ok(objection.map(invalid))
    })?;
    found.failures.extend(failures.into_iter().flatten());

    if let Some(grammar) = jury.grammar()?.filter(|grammar| !grammar.is_inferred()) {
        let mut bounds = grammar.bounds();
        for case in &problem.cases {
            check_interrupt()?;
            let input = case.input.read()?;
            bounds.add(&grammar.admit(&input).unwrap_or((*input).into()));
        }
        for bound in bounds.unreached() {
            found.warn(WarningKind::UnreachedBound, bound);
        }
    }
    Ok(())
}
