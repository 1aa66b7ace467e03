//! One candidate on all of a problem's cases.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::evidence::{START_BYTES, start_of};
use super::score::Grade;
use super::trial::Trial;
use super::{Judge, rules, score};
use crate::base::{
    CandidateResult, CaseResult, Error, Fault, Hint, Limits, Result, Score, Source, Verdict, text,
};
use crate::code::symptoms::{self, Symptoms};
use crate::problem::Case;
use crate::run::engine::{Build, BuildMode, CompileFailure, Program};

/// How much slower than its limit a sanitized build may run before it is given up on.
const SANITIZER_SLOWDOWN: f64 = 20.0;

/// How a candidate is to be judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Options {
    /// Go on after the first failing case. A problem with partial credit always does.
    pub all: bool,
    /// Also run each case under the sanitizers.
    pub sanitize: bool,
}

impl Options {
    /// For marks: the grid of cases, and the share of them passed, both need every case.
    pub const EVERY_CASE: Self = Self { all: true, sanitize: false };
}

/// Is given the place of a finished case among the problem's, and its result.
pub(crate) type Watch<'a> = &'a (dyn Fn(usize, &CaseResult) + Sync);

impl Judge<'_> {
    /// Builds and judges several candidates, and reports progress.
    pub fn candidates(
        &self,
        sources: &[Source],
        options: &Options,
    ) -> Result<Vec<CandidateResult>> {
        let events = self.engine.events();
        events.stage("compiling", Some(sources.len()));
        let builds = self.build_all(&sources.iter().collect::<Vec<_>>())?;
        events.stage("judging", Some(sources.len() * self.problem.cases.len()));
        let built: Vec<_> = sources.iter().zip(&builds).collect();
        self.engine.parallel(&built, |(source, build)| {
            let left = AtomicUsize::new(self.problem.cases.len());
            let result = self.judge_build(source, build, options, &|_, _| {
                left.fetch_sub(1, Relaxed);
                events.advance(1);
            });
            events.advance(left.into_inner());
            result
        })
    }

    /// A missing compiler gives `JE`. It reports no progress, which is left to the caller.
    pub fn candidate(&self, source: &Source, options: &Options) -> Result<CandidateResult> {
        self.candidate_watched(source, options, &|_, _| {})
    }

    /// Like [`Self::candidate`], and tells `watch` of each case as it finishes, in any order.
    pub fn candidate_watched(
        &self,
        source: &Source,
        options: &Options,
        watch: Watch,
    ) -> Result<CandidateResult> {
        self.judge_build(source, &self.build(source)?, options, watch)
    }

    /// The result that these cases, judged in order, add up to.
    pub fn conclude(&self, source: &Source, cases: Vec<CaseResult>) -> CandidateResult {
        let ruled = self.try_to_conclude(source, cases.clone());
        ruled.unwrap_or_else(|reason| {
            judge_error(CandidateResult { cases, ..self.unjudged(source) }, &reason)
        })
    }

    /// The result of a program that could not be judged.
    pub fn failed(&self, source: &Source, reason: &Error) -> CandidateResult {
        judge_error(self.unjudged(source), reason)
    }

    /// Makes the harness's failure a judge error: a program that cannot start must not stop the others.
    pub fn abandon(&self, source: &Source, error: Error) -> Result<CandidateResult> {
        if error.fault() == Fault::Harness { Ok(self.failed(source, &error)) } else { Err(error) }
    }

    fn try_to_conclude(&self, source: &Source, cases: Vec<CaseResult>) -> Result<CandidateResult> {
        // A static validator's checks count like cases, but are not listed among them.
        let count = cases.len();
        let cases = [cases, self.static_results(source)?].concat();
        let mut result = self.summarise(CandidateResult { cases, ..self.unjudged(source) });
        result.cases.truncate(count);
        result.broken_rules = self.broken_rules(source)?;
        result.broken_rules.extend(self.leak(source, &result.cases)?);
        Ok(rules::penalise(result, &self.problem.rules))
    }

    fn judge_build(
        &self,
        source: &Source,
        build: &Build,
        options: &Options,
        watch: Watch,
    ) -> Result<CandidateResult> {
        let blank = self.unjudged(source);
        match build {
            Build::Unavailable(reason) => Ok(judge_error(blank, reason)),
            Build::Failed(failure) => Ok(compile_error(blank, source, failure)),
            Build::Ready(program) => {
                let judged = self.run_cases(program, options, watch).and_then(|(cases, hints)| {
                    Ok(CandidateResult { hints, ..self.try_to_conclude(source, cases)? })
                });
                match judged {
                    // One program that cannot be started, or read for the rules, must not stop the others.
                    Err(error) if matches!(error.fault(), Fault::Harness | Fault::Usage) => {
                        Ok(judge_error(blank, &error))
                    }
                    other => other,
                }
            }
        }
    }

    fn unjudged(&self, source: &Source) -> CandidateResult {
        let installed = self.engine.installed_for(source).ok();
        CandidateResult {
            language: self.engine.language_of(source).map(str::to_owned),
            compiler: installed.as_ref().and_then(|installed| installed.version.clone()),

            limits: self.limits_for(&installed.unwrap_or_default().language),
            ..CandidateResult::unjudged(source, "")
        }
    }

    /// Cases run side by side, yet the results are those of running them in order.
    fn run_cases(
        &self,
        program: &Program,
        options: &Options,
        watch: Watch,
    ) -> Result<(Vec<CaseResult>, Vec<Hint>)> {
        let sanitized = if options.sanitize { self.sanitized(program)? } else { None };
        let goes_on = options.all || self.problem.scoring.is_some();
        let first_failure = AtomicUsize::new(usize::MAX);
        let numbered: Vec<_> = self.problem.cases.iter().enumerate().collect();
        let judged = self.engine.parallel(&numbered, |&(index, case)| {
            let is_unneeded = || !goes_on && first_failure.load(Relaxed) < index;
            let mut judged = None;
            if !is_unneeded() {
                let mut trial = self.trial_unless(program, case, &is_unneeded)?;
                if let Some(sanitized) = &sanitized {
                    self.second_opinion(sanitized, case, &mut trial.result)?;
                }
                let is_first = !trial.result.verdict.is_accepted()
                    && first_failure.fetch_min(index, Relaxed) > index;
                let hints = if is_first { hints(program, case, &trial)? } else { Vec::new() };
                if !is_unneeded() {
                    watch(index, &trial.result);
                }
                judged = Some((trial.result, hints));
            }
            Ok(judged)
        })?;
        let first_failure = first_failure.into_inner();
        let count = if goes_on { usize::MAX } else { first_failure.saturating_add(1) };
        let (cases, hints): (_, Vec<_>) = judged.into_iter().flatten().take(count).unzip();
        Ok((cases, hints.into_iter().nth(first_failure).unwrap_or_default()))
    }

    fn sanitized(&self, program: &Program) -> Result<Option<Program>> {
        let source = &program.source;
        let is_supported = self.engine.supports(source, BuildMode::Sanitized)?;
        if is_supported
            && let Build::Ready(sanitized) = self.build_as(source, BuildMode::Sanitized)?
        {
            return Ok(Some(sanitized));
        }
        let why = match program.language().mode_settings(BuildMode::Sanitized) {
            Some(_) if is_supported => "it cannot be built with them",
            Some(_) => "they do not work here (see `kibitzer doctor`)",
            None => "it is not source in a language that has them",
        };
        self.engine.events().warn(format!("{} is judged without sanitizers: {why}", source.name));
        Ok(None)
    }

    /// A sanitizer's report fails a case that passed, and explains one that failed anyway.
    fn second_opinion(
        &self,
        sanitized: &Program,
        case: &Case,
        result: &mut CaseResult,
    ) -> Result<()> {
        let usual = self.limits(sanitized);
        let limits = Limits {
            time: usual.time.scaled(SANITIZER_SLOWDOWN),
            memory: usual.memory + Limits::GENEROUS.memory,
            ..usual
        };
        // A program that was too slow would only be slower.
        let limits = if result.verdict == Verdict::TimeLimitExceeded {
            Limits { time: usual.time, ..limits }
        } else {
            limits
        };
        let opinion = self.trial_within(sanitized, case, limits)?.result;
        match (opinion.verdict, result.verdict) {
            (Verdict::RunTimeError, Verdict::Accepted | Verdict::RunTimeError) => {
                *result = CaseResult {
                    verdict: opinion.verdict,
                    message: opinion.message,
                    evidence: opinion.evidence,
                    points: None,
                    ..result.clone()
                };
            }
            (Verdict::RunTimeError, _) => {
                result.message += &format!("; under sanitizers, {}", opinion.message)
            }
            _ => {}
        }
        Ok(())
    }

    fn summarise(&self, result: CandidateResult) -> CandidateResult {
        let mut grader_error = None;
        let marks = score::score(self.problem, &result.cases, &mut |grader, members| {
            self.run_grader(grader, members).unwrap_or_else(|error| {
                grader_error.get_or_insert(error);
                Grade { verdict: Verdict::JudgeError, points: 0.0 }
            })
        });
        if let Some(error) = grader_error {
            return judge_error(result, &error);
        }
        let deciding = result
            .cases
            .iter()
            .find(|case| case.verdict == marks.verdict && !case.verdict.is_accepted());
        let message = match deciding.or(result.first_failure()) {
            Some(case) => format!("{}: {}", case.name, case.message),
            None => format!("{} passed", text::count(result.cases.len(), "case")),
        };
        let is_judged = result.unjudged_case().is_none();
        let score = Some(marks.score).filter(|_| is_judged && marks.verdict != Verdict::JudgeError);
        CandidateResult {
            verdict: marks.verdict,
            score,
            message,
            groups: marks.groups,
            points: marks.points,
            ..result
        }
    }
}

fn judge_error(blank: CandidateResult, reason: &Error) -> CandidateResult {
    let fix = reason.fix_text().map_or_else(String::new, |fix| format!("; {fix}"));
    CandidateResult {
        verdict: Verdict::JudgeError,
        score: None,
        message: reason.headline() + &fix,
        compile_log: reason.detail_text().map(str::to_owned),
        ..blank
    }
}

fn compile_error(
    blank: CandidateResult,
    source: &Source,
    failure: &CompileFailure,
) -> CandidateResult {
    let verdict = Verdict::CompileError;
    let symptoms =
        Symptoms { verdict, compile_log: &failure.log, stdout: b"", stderr: b"", expected: b"" };
    CandidateResult {
        verdict,
        score: Some(Score::ZERO),
        message: failure.message.clone(),
        hints: symptoms::hints(source, &symptoms),
        compile_log: Some(failure.log.clone()),
        ..blank
    }
}

fn hints(program: &Program, case: &Case, Trial { result, run }: &Trial) -> Result<Vec<Hint>> {
    let symptoms = Symptoms {
        verdict: result.verdict,
        compile_log: "",
        stdout: &run.stdout.head(START_BYTES),
        stderr: &program.stderr_of(run).into_bytes(),
        expected: &start_of(&case.answer)?,
    };
    let hints = symptoms::hints(&program.source, &symptoms).into_iter();
    Ok(hints.map(|hint| Hint { case: Some(case.name.clone()), ..hint }).collect())
}
