//! Whether the reference and each submission get the verdicts that they are meant to.

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::outcome::{Failure, FailureKind, Row, Verification, WarningKind};
use super::snapshots::Records;
use super::{Options, margin};
use crate::base::{CandidateResult, CaseResult, Result, Source, Verdict};
use crate::judge::Judge;
use crate::problem::{Expectation, Problem, Submission};
use crate::run::engine::{Build, Engine, Program};
use crate::tasks::snapshot::{self, Snapshot};

const REFERENCE: &str = "reference";

/// A program that has been built, with what is expected of it.
struct Entrant<'a> {
    expectation: &'a Expectation,
    source: &'a Source,
    build: Build,
    /// Whether it is a reference that students' rules do not bind.
    is_oracle: bool,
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

    let entrants = enter(&judge, &programs, &sources, found)?;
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

/// Builds the programs. Those with no compiler here are skipped.
fn enter<'a>(
    judge: &Judge,
    programs: &'a [Submission],
    sources: &'a [Source],
    found: &mut Verification,
) -> Result<Vec<Entrant<'a>>> {
    judge.engine().events().stage(format!("{}: compiling", found.problem), Some(sources.len()));
    let builds = judge.build_all(&sources.iter().collect::<Vec<_>>())?;
    let mut entrants = Vec::new();
    for ((program, source), build) in programs.iter().zip(sources).zip(builds) {
        // The reference gives the answers, and may do so in a language that students cannot use.
        let (problem, engine) = (judge.problem(), judge.engine());

        let is_oracle = program.expectation.label == REFERENCE
            && !engine.language_of(source).is_none_or(|id| problem.allows(id));
        match if is_oracle { judge.build_as(source, judge.mode())? } else { build } {
            // With its compiler here, that is the machine's trouble, and no reason to pass.
            Build::Unavailable(why) if engine.installed_for(source).is_ok() => {
                found.failures.push(Failure::of_error(FailureKind::JudgeError, &source.name, &why));
            }
            Build::Unavailable(why) => {
                found.skipped.push(format!("{}: {}", source.name, why.headline()))
            }
            build => entrants.push(Entrant {
                expectation: &program.expectation,
                source,
                build,
                is_oracle,
            }),
        }
    }
    if !entrants.iter().any(|entrant| entrant.expectation.is_accepted()) {
        found.warn(WarningKind::Unchecked, "no correct solution has checked the answers");
    }
    Ok(entrants)
}

/// The reference, unless it is a submission too, and then the submissions.
fn programs(problem: &Problem) -> Vec<Submission> {
    let is_submission =
        |path: &PathBuf| problem.submissions.iter().any(|other| other.program.path == *path);
    let reference = problem.reference.iter().filter(|file| !is_submission(&file.path));
    let reference = reference.map(|file| Submission {
        program: file.clone(),
        expectation: Expectation::new(REFERENCE, [Verdict::Accepted]),
    });
    reference.chain(problem.submissions.iter().cloned()).collect()
}

impl Entrant<'_> {
    fn perform(&self, judge: &Judge, options: Options, is_on_record: bool) -> Result<Performance> {
        let (result, snapshot) = match &self.build {
            Build::Ready(program) if !is_on_record => {
                let needs_all =
                    self.expectation.needs_every_case() || judge.problem().scoring.is_some();
                let result = match run_cases(judge, program, options.all || needs_all) {
                    Ok(cases) => judge.conclude(self.source, cases),
                    Err(error) => judge.abandon(self.source, error)?,
                };
                (result, None)
            }
            build => {
                let (result, snapshot) = snapshot::take(judge, self.source, build)?;
                (result, is_on_record.then_some(snapshot))
            }
        };
        let thin_margin = match &self.build {
            Build::Ready(program) => margin::warning(judge, program, self.expectation, &result)?,
            _ => None,
        };
        Ok(Performance { result, snapshot, thin_margin })
    }

    fn failure(&self, result: &CandidateResult) -> Option<Failure> {
        let name = &result.candidate;
        if let Some(message) = result.judge_error() {
            return Some(Failure::new(FailureKind::JudgeError, name, message));
        }
        if self.is_oracle && result.verdict == Verdict::RuleViolation {
            return None;
        }
        let mut message = self.expectation.mismatch(result)?;
        if result.verdict == Verdict::RuleViolation {
            message += &format!(": {}", result.message);
        }
        if let Some(case) = result.first_failure()
            && !self.expectation.verdicts.contains(&result.verdict)
        {
            message += &format!(": {}", case.message);
        }
        let fix = if result.verdict == Verdict::RuleViolation {
            "mend the program, the driver or the rule, or file a submission under rule_violation"
        } else if result.verdict.is_accepted() {
            "add a case that catches it, or file it under accepted"
        } else {
            "mend the program or the case, or file a submission under the verdict that it gets"
        };
        let failure = Failure::new(FailureKind::Verdict, name, message);
        Some(Failure {
            fix: Some(fix.into()),
            ..failure.with_detail(result.compile_log.as_deref())
        })
    }
}

/// Stops at the first timeout unless `all` is set. Other failures cost little, and fill the table.
fn run_cases(judge: &Judge, program: &Program, all: bool) -> Result<Vec<CaseResult>> {
    let engine = judge.engine();
    let first_timeout = AtomicUsize::new(usize::MAX);
    let numbered: Vec<_> = judge.problem().cases.iter().enumerate().collect();
    let judged = engine.parallel(&numbered, |&(index, case)| {
        let is_wanted = index < first_timeout.load(Relaxed);
        let result = is_wanted.then(|| judge.trial(program, case)).transpose()?.map(|t| t.result);
        if !all
            && result.as_ref().is_some_and(|result| result.verdict == Verdict::TimeLimitExceeded)
        {
            first_timeout.fetch_min(index, Relaxed);
        }
        engine.events().advance(1);
        Ok(result)
    })?;
    Ok(judged.into_iter().flatten().take(first_timeout.into_inner().saturating_add(1)).collect())
}
