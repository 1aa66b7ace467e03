//! Running one variant of the program under inquiry, and reading how it fails.

use std::ops::Deref;
use std::sync::Mutex;
use std::time::Duration;

use super::failure::{Failure, Symptom};
use super::setting::Setting;
use super::shape::Shape;
use crate::base::{
    Error, Evidence, FindingKind, Limits, Result, Source, SourceFile, TimeSpan, Verdict, lock,
};
use crate::code::probes::notes::{self, Note};
use crate::code::symptoms;
use crate::code::syntax::Tree;
use crate::judge::Trial;
use crate::problem::{Case, Checking};
use crate::run::engine::{BuildMode, Engine, Program};
use crate::search::budget::Deadline;
use crate::search::variant::{Variant, roomy};

/// How much is kept of an output beyond the length of the answer.
const SPARE_OUTPUT: u64 = 64 * 1024;

/// A variant, with the inquiry's inputs and time to run it on.
pub(super) struct Runner<'a> {
    variant: Variant<'a>,
    pub setting: &'a Setting<'a>,
    /// The problem's limits for the program's language.
    pub limits: Limits,
    /// When the inquiry has to end.
    pub deadline: Deadline,
    /// The longest that it has taken to pass a case as judged.
    slowest_pass: Mutex<Option<Duration>>,
}

/// A run of an instrumented copy.
pub(super) struct Probed {
    pub failure: Option<Failure>,
    pub notes: Vec<Note>,
}

impl<'a> Deref for Runner<'a> {
    type Target = Variant<'a>;

    fn deref(&self) -> &Variant<'a> {
        &self.variant
    }
}

impl<'a> Runner<'a> {
    pub fn new(
        setting: &'a Setting<'a>,
        source: Source,
        limits: Limits,
        deadline: Deadline,
    ) -> Self {
        let variant = Variant::new(setting.judge, source);
        Self { variant, setting, limits, deadline, slowest_pass: Mutex::default() }
    }

    /// Another program in the same inquiry.
    pub fn beside(&self, source: Source) -> Self {
        Self::new(self.setting, source, self.limits, self.deadline)
    }

    /// A copy with one file replaced, if that builds in `mode`.
    pub fn copy(&self, file: SourceFile, mode: BuildMode) -> Result<Option<Self>> {
        let copy = self.beside(self.source.with_file(file));
        Ok(copy.builds(mode)?.then_some(copy))
    }

    pub fn engine(&self) -> &'a Engine {
        self.judge.engine()
    }

    /// How the judge builds it.
    pub fn judged(&self) -> BuildMode {
        self.judge.mode()
    }

    /// The quickest build, for probes.
    pub fn quickest(&self) -> Result<BuildMode> {
        let has_it = self.engine().supports(&self.source, BuildMode::Unoptimised)?;
        Ok(if has_it { BuildMode::Unoptimised } else { self.judged() })
    }

    /// Whether it can be built in `mode`. The first call builds it.
    pub fn builds(&self, mode: BuildMode) -> Result<bool> {
        Ok(self.program_as(mode)?.is_some())
    }

    /// Makes the two builds that show undefined behaviour, side by side.
    pub fn build_others(&self) -> Result<()> {
        let modes = [BuildMode::Sanitized, BuildMode::Unoptimised];
        self.engine().parallel(&modes, |&mode| self.builds(mode)).map(drop)
    }

    /// The file with the most loops, where probes go unless a report names another.
    pub fn main_tree(&self) -> Option<&Tree> {
        self.trees().iter().max_by_key(|tree| (tree.loops().len(), tree.text().len()))
    }

    /// `None` until it has passed a case.
    pub fn slowest_pass(&self) -> Option<Duration> {
        *lock(&self.slowest_pass)
    }

    /// Judges a case. Running out of time is taken at face value until [`Self::is_too_slow`].
    pub fn judge_case(&self, case: &Case) -> Result<Option<Failure>> {
        let Some(program) = self.program()? else { return Ok(None) };
        let mut trial = self.judge.trial_within(&program, case, self.judge.limits(&program))?;
        if trial.result.verdict == Verdict::JudgeError {
            trial = self.judge.trial(&program, case)?;
        }
        match trial.result.verdict {
            Verdict::JudgeError => {
                let cause = format!("{} cannot be judged: {}", case.name, trial.result.message);
                return Err(Error::problem(cause).in_file(&self.judge.problem().root));
            }
            Verdict::Accepted => {
                let mut slowest = lock(&self.slowest_pass);
                *slowest = slowest.max(Some(trial.result.cpu_time()));
            }
            _ => {}
        }
        self.failure(&program, self.judged(), case, trial)
    }

    /// Whether `judge` too, which allows for load, finds the program too slow on a case.
    pub fn is_too_slow(&self, case: &Case) -> Result<bool> {
        Ok(self.trial(case)?.is_some_and(|trial| !trial.result.verdict.is_accepted()))
    }

    /// The time limit for runs that repeat a failure: enough to fail in the same way, and no more.
    pub fn limit_to_repeat(&self, failure: &Failure) -> TimeSpan {
        let enough = match failure.symptom {
            Symptom::Timeout => self.short_limit(self.slowest_pass().unwrap_or_default()),
            _ => self.short_limit(failure.cpu).scaled(2.0),
        };
        enough.min(self.limits.time)
    }

    /// Runs a case once. Builds that are not the judge's get room for their overhead.
    pub fn run(&self, mode: BuildMode, case: &Case) -> Result<Option<Failure>> {
        self.run_for(mode, case, self.limits.time)
    }

    /// Like [`Self::run`], with a time limit of its own.
    pub fn run_for(&self, mode: BuildMode, case: &Case, time: TimeSpan) -> Result<Option<Failure>> {
        let limits = Limits { time, ..self.limits };
        self.run_within(mode, case, if mode == self.judged() { limits } else { roomy(limits) })
    }

    pub fn run_within(
        &self,
        mode: BuildMode,
        case: &Case,
        limits: Limits,
    ) -> Result<Option<Failure>> {
        let Some(program) = self.program_as(mode)? else { return Ok(None) };
        self.failure(&program, mode, case, self.judge.trial_within(&program, case, limits)?)
    }

    /// Runs an instrumented copy and collects its notes. It has none if it does not build.
    pub fn probe(&self, mode: BuildMode, case: &Case, time: TimeSpan) -> Result<Probed> {
        let Some(program) = self.program_as(mode)? else {
            return Ok(Probed { failure: None, notes: Vec::new() });
        };
        let limits = roomy(Limits { time, ..self.limits });
        let trial = self.judge.trial_collecting(&program, case, limits, notes::FILE)?;
        let file = trial.run.files.iter().find(|file| file.path == notes::FILE);
        let notes = file.map(|file| notes::read(&file.bytes)).unwrap_or_default();
        Ok(Probed { failure: self.failure(&program, mode, case, trial)?, notes })
    }

    /// What the sanitizers say of a failure, where that is more than the failure says itself.
    pub fn under_sanitizers(&self, failure: &Failure) -> Result<Option<Failure>> {
        let recurses = || self.trees().iter().any(|tree| !tree.recursive_functions().is_empty());
        let time = match failure.symptom {
            _ if failure.symptom.is_placed() || failure.mode == BuildMode::Sanitized => {
                return Ok(None);
            }
            // Of all that fills the memory, they can only name a recursion.
            Symptom::Memory if failure.crash.is_none() && !recurses() => return Ok(None),
            Symptom::Timeout => self.limit_to_repeat(failure).scaled(2.0),
            _ => self.limits.time,
        };
        let report = self.run_for(BuildMode::Sanitized, &failure.case, time)?;
        Ok(report.filter(|report| match (report.symptom, failure.symptom) {
            // Their frames are larger, so the stack counts only if the program did not finish.
            (Symptom::Report(FindingKind::StackOverflow, _), Symptom::Output(_)) => false,
            // Any counter overflows in a loop that never ends.
            (
                Symptom::Report(FindingKind::IntegerOverflow, _),
                Symptom::Timeout | Symptom::Flood,
            ) => false,
            (symptom, _) => symptom.is_placed(),
        }))
    }

    fn failure(
        &self,
        program: &Program,
        mode: BuildMode,
        case: &Case,
        trial: Trial,
    ) -> Result<Option<Failure>> {
        let Trial { result, run, .. } = trial;
        let (verdict, cpu) = (result.verdict, result.cpu_time());
        // A checker that chokes on a made-up input says nothing about the candidate.
        if matches!(verdict, Verdict::Accepted | Verdict::JudgeError) {
            return Ok(None);
        }
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let Evidence { transcript, team_message, .. } = *result.evidence.unwrap_or_default();
        let expected = match self.judge.problem().is_interactive() {
            true => String::new(),
            false => text(&case.answer.read()?),
        };
        let stdout = text(&run.stdout.head(2 * expected.len() as u64 + SPARE_OUTPUT));
        let stderr = program.stderr_of(&run);
        let crashed = !run.outcome.succeeded() || symptoms::has_dead_thread(&stderr);
        let crash = symptoms::crash(&stderr, &self.source).filter(|_| crashed);
        let shape = || match (&self.judge.problem().checking, verdict) {
            (Checking::Interactive { .. }, _) => Shape::Values,
            // The fault is in a file that it wrote, or in its exit status.
            _ if stdout == expected => Shape::Values,
            (_, Verdict::PresentationError) => Shape::Layout,
            (checking, _) => {
                Shape::of(&expected, &stdout, matches!(checking, Checking::Compare(_)))
            }
        };
        Ok(Some(Failure {
            case: case.clone(),
            mode,
            symptom: Symptom::of(verdict, crash.as_ref(), shape),
            verdict,
            cpu,
            message: team_message
                .filter(|_| self.setting.keeps_secrets())
                .unwrap_or(result.message),
            transcript,
            expected,
            stdout,
            stderr,
            crash,
        }))
    }
}
