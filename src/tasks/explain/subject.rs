//! The program under examination, with its builds and its syntax trees.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::Explainer;
use super::failure::{Failure, Symptom};
use super::shape::Shape;
use crate::base::{
    ByteSize, Error, FindingKind, Limits, Result, Source, SourceFile, SourceLine, TimeSpan, Verdict,
};
use crate::code::syntax::Tree;
use crate::code::{lexical, symptoms};
use crate::judge::Trial;
use crate::problem::{Case, Checking};
use crate::run::engine::{Build, BuildMode, Program};

/// How much is kept of an output beyond the length of the answer.
const SPARE_OUTPUT: u64 = 64 * 1024;

/// A way to build the program. Each shows faults that the others hide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lens {
    /// As `judge` builds it.
    Judged,
    Sanitized,
    Unoptimised,
}

/// A candidate, or a rewritten copy of one.
pub(super) struct Subject<'a> {
    pub explainer: &'a Explainer<'a>,
    pub source: Source,
    /// One for each lens; `None` where the program cannot be built that way.
    programs: [OnceLock<Result<Option<Program>>>; 3],
    trees: OnceLock<Vec<Tree>>,
    /// The longest that it has taken to pass a case as judged.
    slowest_pass: Mutex<Option<Duration>>,
}

impl<'a> Subject<'a> {
    pub fn new(explainer: &'a Explainer<'a>, source: Source, judged: Program) -> Self {
        let mut subject = Self::unbuilt(explainer, source);
        subject.programs[Lens::Judged as usize] = Ok(Some(judged)).into();
        subject
    }

    fn unbuilt(explainer: &'a Explainer<'a>, source: Source) -> Self {
        let (programs, trees, slowest_pass) = Default::default();
        Self { explainer, source, programs, trees, slowest_pass }
    }

    /// A copy with one file replaced, if that builds for `lens`.
    pub fn variant(&self, file: SourceFile, lens: Lens) -> Result<Option<Self>> {
        let variant = Self::unbuilt(self.explainer, self.source.with_file(file));
        Ok(variant.has(lens)?.then_some(variant))
    }

    /// Whether it can be built for `lens`. The first call builds it.
    pub fn has(&self, lens: Lens) -> Result<bool> {
        Ok(self.program(lens)?.is_some())
    }

    /// Builds for several lenses at once.
    pub fn prepare(&self, lenses: &[Lens]) -> Result<()> {
        self.explainer.engine.parallel(lenses, |&lens| self.has(lens)).map(drop)
    }

    /// Announces a series of variants, so that the headers they share are compiled once.
    pub fn expect_variants(&self, lens: Lens, count: usize) {
        self.explainer.engine.expect_builds(&self.source, self.mode(lens), count);
    }

    fn mode(&self, lens: Lens) -> BuildMode {
        match lens {
            Lens::Judged => self.explainer.judge.mode(),
            Lens::Sanitized => BuildMode::Sanitized,
            Lens::Unoptimised => BuildMode::Unoptimised,
        }
    }

    fn program(&self, lens: Lens) -> Result<Option<&Program>> {
        let Explainer { engine, judge, .. } = self.explainer;
        let build = || {
            let mode = self.mode(lens);
            let supported = lens == Lens::Judged || engine.supports(&self.source, mode)?;
            supported.then(|| judge.build_as(&self.source, mode)).transpose()
        };
        let built = self.programs[lens as usize].get_or_init(|| match build()? {
            Some(Build::Ready(program)) => Ok(Some(program)),
            _ => Ok(None),
        });
        built.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    pub fn language(&self) -> &str {
        self.explainer.engine.language_of(&self.source).unwrap_or_default()
    }

    /// The files that can be parsed.
    pub fn trees(&self) -> &[Tree] {
        let parse = |file| Tree::parse(file, self.language());
        self.trees.get_or_init(|| self.source.files.iter().take(20).filter_map(parse).collect())
    }

    /// The file with the most code, where probes go unless a report names another.
    pub fn main_tree(&self) -> Option<&Tree> {
        self.trees().iter().max_by_key(|tree| tree.loops().len())
    }

    pub fn tree_at(&self, place: &SourceLine) -> Option<&Tree> {
        self.trees().iter().find(|tree| tree.path() == place.file)
    }

    pub fn place(&self, tree: &Tree, line: usize) -> Option<SourceLine> {
        lexical::quote(self.source.file(tree.path())?, line)
    }

    /// The problem's limits for this language.
    pub fn limits(&self) -> Result<Limits> {
        let Explainer { judge, problem, .. } = self.explainer;
        Ok(self.program(Lens::Judged)?.map_or(problem.limits, |program| judge.limits(program)))
    }

    /// `None` until it has passed a case.
    pub fn slowest_pass(&self) -> Option<Duration> {
        *self.slowest_pass.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Judges a case. Running out of time is taken at face value until [`Self::is_too_slow`].
    pub fn judge(&self, case: &Case) -> Result<Option<Failure>> {
        let Some((program, mut trial)) = self.trial(Lens::Judged, case, self.limits()?)? else {
            return Ok(None);
        };
        if trial.result.verdict == Verdict::JudgeError {
            trial = self.explainer.judge.trial(program, case)?;
        }
        match trial.result.verdict {
            Verdict::JudgeError => {
                let cause = format!("{} cannot be judged: {}", case.name, trial.result.message);
                return Err(Error::problem(cause).in_file(&self.explainer.problem.root));
            }
            Verdict::Accepted => {
                let mut slowest = self.slowest_pass.lock().unwrap_or_else(PoisonError::into_inner);
                *slowest = slowest.max(Some(trial.result.cpu_time()));
            }
            _ => {}
        }
        self.failure(program, Lens::Judged, case, trial)
    }

    /// Whether `judge` too, which allows for load, finds the program too slow on a case.
    pub fn is_too_slow(&self, case: &Case) -> Result<bool> {
        let Some(program) = self.program(Lens::Judged)? else { return Ok(false) };
        Ok(!self.explainer.judge.trial(program, case)?.result.verdict.is_accepted())
    }

    /// The time limit for runs that repeat a failure: enough to fail in the same way, and no more.
    pub fn patience(&self, failure: &Failure) -> Result<TimeSpan> {
        let start_up = Duration::from_millis(match self.language() {
            "c" | "cpp" | "rust" => 40,
            "python" => 200,
            _ => 800,
        });
        let enough = match failure.symptom {
            Symptom::Timeout => start_up.max(2 * self.slowest_pass().unwrap_or_default()),
            _ => 3 * (start_up + failure.cpu),
        };
        Ok(TimeSpan(enough).min(self.limits()?.time))
    }

    /// Runs a case once. Builds that are not the judge's get room for their overhead.
    pub fn run(&self, lens: Lens, case: &Case) -> Result<Option<Failure>> {
        self.run_for(lens, case, self.limits()?.time)
    }

    /// Like [`Self::run`], with a time limit of its own.
    pub fn run_for(&self, lens: Lens, case: &Case, time: TimeSpan) -> Result<Option<Failure>> {
        let limits = Limits { time, ..self.limits()? };
        let limits = if lens == Lens::Judged { limits } else { roomy(limits) };
        let Some((program, trial)) = self.trial(lens, case, limits)? else { return Ok(None) };
        self.failure(program, lens, case, trial)
    }

    /// One run, passing or not, for a probe that reads what it printed.
    pub fn trial(
        &self,
        lens: Lens,
        case: &Case,
        limits: Limits,
    ) -> Result<Option<(&Program, Trial)>> {
        let Some(program) = self.program(lens)? else { return Ok(None) };
        Ok(Some((program, self.explainer.judge.trial_within(program, case, limits)?)))
    }

    /// What the sanitizers say of a failure, where that is more than the failure says itself.
    pub fn closer_look(&self, failure: &Failure) -> Result<Option<Failure>> {
        let recurses = || self.trees().iter().any(|tree| !tree.recursive_functions().is_empty());
        let time = match failure.symptom {
            _ if failure.symptom.is_placed() || failure.lens == Lens::Sanitized => return Ok(None),
            // Of all that fills the memory, they can only name a recursion.
            Symptom::Memory if failure.crash.is_none() && !recurses() => return Ok(None),
            Symptom::Timeout => self.patience(failure)?.scaled(2.0),
            _ => self.limits()?.time,
        };
        let closer = self.run_for(Lens::Sanitized, &failure.case, time)?;
        Ok(closer.filter(|closer| match closer.symptom {
            // Their frames are larger, so the stack counts only if the program did not finish.
            Symptom::Report(FindingKind::StackOverflow, _) => {
                !matches!(failure.symptom, Symptom::Output(_))
            }
            symptom => symptom.is_placed(),
        }))
    }

    fn failure(
        &self,
        program: &Program,
        lens: Lens,
        case: &Case,
        trial: Trial,
    ) -> Result<Option<Failure>> {
        let Trial { result, run, .. } = trial;
        let verdict = result.verdict;
        // A checker that chokes on a made-up input says nothing about the candidate.
        if matches!(verdict, Verdict::Accepted | Verdict::JudgeError) {
            return Ok(None);
        }
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let expected = text(&case.answer.read()?);
        let stdout = text(&run.stdout.head(2 * expected.len() as u64 + SPARE_OUTPUT));
        let stderr = program.stderr_of(&run);
        let crashed = !run.outcome.succeeded() || symptoms::has_dead_thread(&stderr);
        let crash = symptoms::crash(&stderr, &self.source).filter(|_| crashed);
        let shape = || match (&self.explainer.problem.checking, verdict) {
            (Checking::Interactive { .. }, _) => Shape::Values,
            (_, Verdict::PresentationError) => Shape::Layout,
            (checking, _) => {
                Shape::of(&expected, &stdout, matches!(checking, Checking::Compare(_)))
            }
        };
        Ok(Some(Failure {
            case: case.clone(),
            lens,
            symptom: Symptom::of(verdict, crash.as_ref(), shape),
            verdict,
            cpu: result.cpu_time(),
            message: result.message,
            transcript: result.evidence.and_then(|evidence| evidence.transcript),
            expected,
            stdout,
            stderr,
            crash,
        }))
    }
}

/// Limits with room for a sanitizer, an unoptimised build or a probe.
pub(super) fn roomy(limits: Limits) -> Limits {
    let memory = ByteSize(limits.memory.0.saturating_mul(3)) + ByteSize::mib(384);
    Limits { time: limits.time.scaled(4.0), memory, ..limits }
}
