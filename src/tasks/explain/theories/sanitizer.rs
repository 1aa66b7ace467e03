//! Undefined behaviour that a sanitizer catches. It is the cause only if it bears on the failure.

use regex::regex;

use super::crash;
use crate::base::{FindingKind, Result, Standing};
use crate::code::lexical::Code;
use crate::code::probes::sizes;
use crate::code::symptoms::{Cause, Crash};
use crate::run::engine::BuildMode;
use crate::tasks::explain::conclusion::{Conclusion, Sequel};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::failure::alike;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::runner::Runner;

/// How many elements an array gains, to see whether going a little past its end does any harm.
const SPARE: u64 = 64;

pub(super) fn test<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let failure = &small.failure;
    if failure.is_format() || failure.symptom == Symptom::Memory && small.scenarios.is_some() {
        return Ok(None);
    }
    let has_finished = matches!(failure.symptom, Symptom::Output(_) | Symptom::Death);
    if has_finished {
        // `unset` needs the unoptimised build next, so both are made side by side.
        program.build_others()?;
    }
    let Some(report) = program.under_sanitizers(failure)? else { return Ok(None) };
    let is_wrong_output = matches!(failure.symptom, Symptom::Output(_));
    if is_wrong_output && let Some(harmless) = as_harmless(program, small, &report)? {
        return Ok(Some(harmless));
    }
    // The fault itself may take less to show than its effect did. Filling a stack is too slow to try.
    let can_shrink =
        has_finished && !matches!(report.symptom, Symptom::Report(FindingKind::StackOverflow, _));
    let reported = small.showing(report);
    let reported = if can_shrink { reported.shrunk(program)? } else { reported };
    let Some(mut conclusion) = crash::any(program, &reported)? else { return Ok(None) };
    if is_wrong_output && !conclusion.is_cured {
        conclusion.finding.standing = Standing::Evidence;
    }
    Ok(Some(if failure.symptom.is_limit() { conclusion.then(Sequel::End) } else { conclusion }))
}

/// Only a defect that does not bear on the failure. The judge's own build checks subscripts, so a
/// sanitizer adds little unless the program allocates memory or copies strings.
pub(super) fn harmless<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let unchecked = regex!(r"(?-u:\b)(?:[mc]alloc|new|gets|strcpy|strcat)(?-u:\b)|scanf[^;]*%s");
    let files = program.source.files.iter();
    if !files.map(Code::of).any(|code| code.has(unchecked)) {
        return Ok(None);
    }
    let Some(report) = program.under_sanitizers(&small.failure)? else { return Ok(None) };
    as_harmless(program, small, &report)
}

fn as_harmless<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
    report: &Failure,
) -> Result<Option<Conclusion<'a>>> {
    let Some(crash) = &report.crash else { return Ok(None) };
    Ok(without_effect(program, &small.failure, crash)?.map(|padded| {
        let mut conclusion = crash::as_reported(small, crash).then(Sequel::without(padded));
        conclusion.finding.standing = Standing::Harmless;
        conclusion
            .finding
            .observe("with the array made larger, the output is wrong in the same way");
        conclusion
    }))
}

/// A copy in which the overrun array has room to spare, if that fails just as the program does.
fn without_effect<'a>(
    program: &Runner<'a>,
    failure: &Failure,
    crash: &Crash,
) -> Result<Option<Runner<'a>>> {
    let (Cause::Overrun(overrun), Some(place)) = (&crash.cause, &crash.place) else {
        return Ok(None);
    };
    // What is read past an array's end is never meant, even if a larger array holds the same.
    let Some(tree) = program.tree(&place.file).filter(|_| overrun.writes) else { return Ok(None) };
    // Behind a pointer, it could be any of them.
    let arrays = overrun.declared.clone().map_or_else(|| tree.arrays(), |array| vec![array]);
    let Some(padded) = program.copy(sizes::padded(tree, &arrays, SPARE), program.judged())? else {
        return Ok(None);
    };
    if !alike(padded.run(program.judged(), &failure.case)?.as_ref(), Some(failure)) {
        return Ok(None);
    }
    let again = padded.run(BuildMode::Sanitized, &failure.case)?.and_then(|again| again.crash);
    Ok(again.is_none_or(|again| again.place != crash.place).then_some(padded))
}
