//! The time limit of a package that states none, from its own submissions.

use std::time::{Duration, Instant};

use super::Judge;
use crate::base::{Cancel, Digest, Error, Result, Source, TimeSpan, Verdict};
use crate::problem::{CaseSet, Problem, TimeRule};
use crate::run::engine::{Build, Engine};

const CACHED: &str = "time-limits";
/// DOMjudge's default.
const FALLBACK: TimeSpan = TimeSpan::secs(10);

/// For a command with a budget: measures the time limit of a package that states none, or does
/// without if that would take past `deadline`.
pub(crate) fn settle_time_limit(
    engine: &Engine,
    problem: &mut Problem,
    deadline: Instant,
) -> Result<()> {
    let Some(rule) = problem.time_rule else { return Ok(()) };
    let limit = match Cancel::at(deadline).scope(|| derive(engine, problem, &rule)) {
        Err(error) if error.is_out_of_time() => {
            engine.events().warn(format!(
                "{} states no time limit, and the budget is too small to measure one, so the limit \
                 is {FALLBACK}; set another with --time-limit, or run `kibitzer verify` first",
                problem.name
            ));
            FALLBACK
        }
        measured => measured?,
    };
    problem.set_time_limit(limit);
    Ok(())
}

/// The limit is measured once and then cached, so that it does not drift from run to run.
pub(super) fn derive(engine: &Engine, problem: &Problem, rule: &TimeRule) -> Result<TimeSpan> {
    let whole =
        Problem { time_rule: None, cases: problem.timing_cases.to_vec(), ..problem.clone() };
    let judge = Judge::within(engine, &whole, whole.limits)?;
    let timed = problem.submissions.iter().filter(|one| !one.expectation.timed_on.is_empty());
    let timed: Vec<_> = timed
        .map(|one| Ok((one.program.read()?, &one.expectation.timed_on)))
        .collect::<Result<_>>()?;
    let mut key = Digest::keyed("slowest run");
    for (source, sets) in &timed {
        let patterns =
            sets.iter().map(|set| set.0.as_ref().map_or("", |matcher| matcher.glob().glob()));
        key = key.with(judge.fingerprint(source, &Default::default())?).with_each(patterns);
    }
    let key = key.finish();

    let slowest = match engine.cache().get(CACHED, key) {
        Some(slowest) => Some(slowest),
        None => {
            engine.events().stage("timing the submissions, for a time limit", Some(timed.len()));
            let times = engine.parallel(&timed, |(source, sets)| {
                judge.slowest_run(source, sets).inspect(|_| engine.events().advance(1))
            })?;
            times
                .into_iter()
                .flatten()
                .max()
                .inspect(|slowest| engine.cache().put(CACHED, key, slowest))
        }
    };
    Ok(slowest.map(|slowest| limit_for(slowest, rule)).unwrap_or_else(|| {
        engine.events().warn(format!(
            "{} states no time limit and has no accepted submission that runs here, so the limit \
             is {FALLBACK}; set another with --time-limit",
            problem.name
        ));
        FALLBACK
    }))
}

impl Judge<'_> {
    /// `None` if it cannot be built, or does not finish even under the ceiling.
    fn slowest_run(&self, source: &Source, sets: &[CaseSet]) -> Result<Option<Duration>> {
        let program = match self.build(source)? {
            Build::Ready(program) => program,
            // The compiler is there, so this is the machine's trouble, and must not shape the limit.
            Build::Unavailable(reason) if self.engine.installed_for(source).is_ok() => {
                return Err(reason);
            }
            _ => return Ok(None),
        };
        let mut slowest = None;
        for case in
            self.problem.cases.iter().filter(|case| sets.iter().any(|set| set.contains(&case.name)))
        {
            let result = self.trial_within(&program, case, self.limits(&program))?.result;
            match result.verdict {
                Verdict::TimeLimitExceeded => return Ok(None),
                // A run that was cut short would give too tight a limit, which is then kept.
                Verdict::JudgeError => {
                    let cause = format!("{} cannot be timed: {}", source.name, result.message);
                    return Err(Error::harness(cause).fix("try again, or set --time-limit"));
                }
                _ => slowest = slowest.max(Some(result.cpu_time())),
            }
        }
        Ok(slowest)
    }
}

fn limit_for(slowest: Duration, rule: &TimeRule) -> TimeSpan {
    let steps = slowest.mul_f64(rule.multiplier).div_duration_f64(rule.resolution.0);
    rule.resolution.scaled(steps.ceil().max(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_rounded_up_to_the_resolution() {
        let rule = TimeRule { multiplier: 5.0, resolution: TimeSpan::millis(500) };
        let limits =
            [0, 100, 101, 730].map(|millis| limit_for(Duration::from_millis(millis), &rule));
        assert_eq!(limits, [500, 500, 1000, 4000].map(TimeSpan::millis));
    }
}
