//! Whether a verdict is so near the time limit that another machine could give a different one.

use crate::base::{CandidateResult, CaseResult, Limits, Result, TimeSpan, Verdict};
use crate::judge::Judge;
use crate::problem::Expectation;
use crate::run::engine::Program;

/// A correct program should need no more than this share of its limit.
const MOST_USED: f64 = 0.5;
/// A program that is meant to be too slow should still be so under this many times its limit.
const LEAST_EXCEEDED: f64 = 1.5;

pub(super) fn warning(
    judge: &Judge,
    program: &Program,
    expectation: &Expectation,
    result: &CandidateResult,
) -> Result<Option<String>> {
    let may_be = |verdict| expectation.verdicts.contains(&verdict);
    let (name, limit) = (&result.candidate, result.limits.time);
    Ok(match result.verdict {
        Verdict::Accepted if !may_be(Verdict::TimeLimitExceeded) => {
            let slowest = result.cases.iter().max_by_key(|case| case.cpu_time());
            slowest.filter(|case| case.cpu_time() > limit.scaled(MOST_USED).0).map(|case| {
                let (took, case) = (case.cpu_ms, &case.name);
                format!("thin time margin: {name} takes {took:.0} ms of its {limit} on {case}")
            })
        }
        Verdict::TimeLimitExceeded if may_be(result.verdict) && !may_be(Verdict::Accepted) => {
            let relaxed = limit.scaled(LEAST_EXCEEDED);
            passes_within(judge, program, &result.cases, relaxed)?.then(|| {
                format!("thin time margin: {name} is too slow for {limit}, but passes in {relaxed}")
            })
        }
        _ => None,
    })
}

/// Whether the cases that a program has not passed yet would all pass, given `time`.
fn passes_within(
    judge: &Judge,
    program: &Program,
    judged: &[CaseResult],
    time: TimeSpan,
) -> Result<bool> {
    let has_passed =
        |name| judged.iter().any(|case| case.name == name && case.verdict.is_accepted());
    for case in judge.problem().cases.iter().filter(|case| !has_passed(case.name.as_str())) {
        if !judge
            .trial_within(program, case, Limits { time, ..judge.limits(program) })?
            .result
            .verdict
            .is_accepted()
        {
            return Ok(false);
        }
    }
    Ok(true)
}
