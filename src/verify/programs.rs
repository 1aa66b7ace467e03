//! Whether the reference and each submission get the verdicts that they are meant to.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::outcome::{Failure, FailureKind, Row, Verification, WarningKind};
use super::snapshots::Records;
use super::{Options, margin};
use crate::engine::{Build, Engine, Program};
use crate::judge::Judge;
use crate::model::{CandidateResult, CaseResult, Result, Source, Verdict};
use crate::problem::{Expectation, Problem, Submission};
use crate::snapshot::{self, Snapshot};

/// A program that has been built, with what is expected of it.
struct Entrant<'a> {
    expectation: &'a Expectation,
    source: &'a Source,
    build: Build,
}

struct Performance {
    result: CandidateResult,
    /// Taken only if there is one on record to hold it against.
    snapshot: Option<Snapshot>,
    thin_margin: Option<String>,
}

pub(super) fn check(
    engine: &Engine,
    problem: &Problem,
    options: Options,
    found: &mut Verification,
) -> Result<()> {
    let programs = programs(problem);
    let sources: Vec<_> = programs.iter().map(|one| one.program.read()).collect::<Result<_>>()?;
    let mut records = Records::read(problem)?;
    let judge = Judge::new(engine, problem)?;

    engine.events().stage(format!("{}: compiling", problem.name), Some(sources.len()));
    let builds = judge.build_all(&sources.iter().collect::<Vec<_>>())?;
    let mut entrants = Vec::new();
    for ((Submission { expectation, .. }, source), build) in
        programs.iter().zip(&sources).zip(builds)
    {
        match build {
            Build::Unavailable(why) => {
                found.skipped.push(format!("{}: {}", source.name, why.headline()))
            }
            build => entrants.push(Entrant { expectation, source, build }),
        }
    }
    if !entrants.iter().any(|entrant| entrant.expectation.is_accepted()) {
        found.warn(WarningKind::Unchecked, "no correct solution has checked the answers");
    }

    let steps = entrants.len() * problem.cases.len();
    engine.events().stage(format!("{}: judging", problem.name), Some(steps));
    let performances = engine.parallel(&entrants, |entrant| {
        entrant.perform(&judge, options, records.has(&entrant.source.name))
    })?;
    for (entrant, Performance { result, snapshot, thin_margin }) in
        entrants.iter().zip(performances)
    {
        let changed = snapshot.as_ref().and_then(|now| records.compare(&result.candidate, now));
        // A snapshot's diff would only repeat a wrong verdict.
        let failure = entrant.failure(&result).or(changed);
        found.results.push(Row {
            expected: entrant.expectation.label.clone(),
            passed: failure.is_none(),
            snapshot: snapshot.is_some(),
            result,
        });
        found.failures.extend(failure);
        if let Some(message) = thin_margin {
            found.warn(WarningKind::TimeMargin, message);
        }
    }
    records.warn_of_gaps(found);
    Ok(())
}

/// The reference, unless it is a submission too, and then the submissions.
fn programs(problem: &Problem) -> Vec<Submission> {
    let is_submission = |path| problem.submissions.iter().any(|other| other.program.path == path);
    let reference = problem.reference.iter().filter(|file| !is_submission(file.path.clone()));
    let reference = reference.map(|file| Submission {
        program: file.clone(),
        expectation: Expectation::new("reference", [Verdict::Accepted]),
    });
    reference.chain(problem.submissions.iter().cloned()).collect()
}

impl Entrant<'_> {
    fn perform(&self, judge: &Judge, options: Options, is_on_record: bool) -> Result<Performance> {
        let (result, snapshot) = match &self.build {
            // Rules and groups speak of every case.
            Build::Ready(program)
                if !(is_on_record || options.all)
                    && self.expectation.rules.is_empty()
                    && judge.problem().scoring.is_none() =>
            {
                (judge.conclude(self.source, until_timeout(judge, program)?), None)
            }
            build => snapshot::take(judge, self.source, build)?,
        };
        let snapshot = snapshot.filter(|_| is_on_record);
        let thin_margin = match &self.build {
            Build::Ready(program) => margin::warning(judge, program, self.expectation, &result)?,
            _ => None,
        };
        Ok(Performance { result, snapshot, thin_margin })
    }

    fn failure(&self, result: &CandidateResult) -> Option<Failure> {
        let failure = |kind, message| Failure::new(kind, &result.candidate, message);
        if let Some(case) = result.cases.iter().find(|case| case.verdict == Verdict::JudgeError) {
            let message = format!("judge error on {}: {}", case.name, case.message);
            return Some(failure(FailureKind::JudgeError, message));
        }
        if result.verdict == Verdict::JudgeError {
            return Some(failure(
                FailureKind::JudgeError,
                format!("judge error: {}", result.message),
            ));
        }
        let mismatch = self.expectation.mismatch(result)?;
        let why =
            result.first_failure().filter(|_| !self.expectation.verdicts.contains(&result.verdict));
        let message = why.map_or(mismatch.clone(), |case| format!("{mismatch}: {}", case.message));
        Some(failure(FailureKind::Verdict, message).with_detail(result.compile_log.as_deref()))
    }
}

/// Judges cases up to the first timeout. Other failures cost little, and fill the table.
fn until_timeout(judge: &Judge, program: &Program) -> Result<Vec<CaseResult>> {
    let engine = judge.engine();
    let first_timeout = AtomicUsize::new(usize::MAX);
    let numbered: Vec<_> = judge.problem().cases.iter().enumerate().collect();
    let judged = engine.parallel(&numbered, |&(index, case)| {
        let is_wanted = index < first_timeout.load(Relaxed);
        let result = is_wanted.then(|| judge.trial(program, case)).transpose()?.map(|t| t.result);
        if result.as_ref().is_some_and(|result| result.verdict == Verdict::TimeLimitExceeded) {
            first_timeout.fetch_min(index, Relaxed);
        }
        engine.events().advance(1);
        Ok(result)
    })?;
    Ok(judged.into_iter().flatten().take(first_timeout.into_inner().saturating_add(1)).collect())
}
