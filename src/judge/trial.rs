//! One program on one case.

use std::io::Cursor;

use super::attempt::Attempt;
use super::launcher::Ready;
use super::ruling::{Handover, Ruling};
use super::{Judge, evidence, verdict};
use crate::base::{
    CaseResult, Comparison, Error, Ignore, IoContext, Limits, Result, SourceFile, Verdict,
};
use crate::code::symptoms;
use crate::judge::compare::compare;
use crate::problem::{Case, Checking, Data};
use crate::run::engine::{Ending, Outcome, Program, Run, Turn};

/// A verdict, with the run that earned it.
#[derive(Debug)]
pub(crate) struct Trial {
    pub result: CaseResult,
    pub run: Run,
}

impl Judge<'_> {
    /// Judges as for marks: a run that load may have slowed is repeated alone.
    pub fn trial(&self, program: &Program, case: &Case) -> Result<Trial> {
        self.trial_unless(program, case, &|| false)
    }

    /// Under the caller's limits, and never repeated.
    pub fn trial_within(&self, program: &Program, case: &Case, limits: Limits) -> Result<Trial> {
        self.when_ready(program, case, |ready| {
            self.attempt(&Attempt::new(&self.engine.turn(), &ready, case, limits))
        })
    }

    /// Like [`Self::trial_within`], and the run's `files` also hold `file` if it was written.
    pub fn trial_collecting(
        &self,
        program: &Program,
        case: &Case,
        limits: Limits,
        file: &str,
    ) -> Result<Trial> {
        self.when_ready(program, case, |mut ready| {
            ready.collect.push(file.to_owned());
            self.attempt(&Attempt::new(&self.engine.turn(), &ready, case, limits))
        })
    }

    /// One run with all that the case gives, and no verdict. It is also given `extra_files`, and
    /// `collect` names more files to bring back. A call that does not compile is a run that failed.
    pub fn run_on(
        &self,
        program: &Program,
        case: &Case,
        limits: Limits,
        extra_files: &[(String, Data)],
        collect: &[&str],
    ) -> Result<Run> {
        let Ok(mut ready) = self.launcher.ready(program, case)? else { return evidence::no_run() };
        ready.files.extend_from_slice(extra_files);
        ready.collect.extend(collect.iter().map(|&name| name.to_owned()));
        self.engine.run(&ready.program, ready.invocation(case.stdin(), limits))
    }

    /// Whether a run that exits with 0 passes exactly when [`Self::check`] accepts its stdout.
    pub fn is_decided_by_stdout(&self, case: &Case) -> bool {
        let (problem, settings) = (self.problem, &case.settings);

        let needs_source = problem.leniency.ignores(Ignore::Prompts)
            || self.referees.all().any(|referee| referee.checker.sees_source);
        !problem.is_dialogue()
            && !needs_source
            && problem.output_file.is_none()
            && settings.writes.is_empty()
            && settings.exit_status == 0
    }

    /// Once `is_unneeded` holds, the trial ends early and its verdict means nothing.
    pub(super) fn trial_unless(
        &self,
        program: &Program,
        case: &Case,
        is_unneeded: &dyn Fn() -> bool,
    ) -> Result<Trial> {
        let limits = self.limits(program);
        self.when_ready(program, case, |ready| {
            let attempt = |turn: &Turn| {
                self.attempt(&Attempt { is_unneeded, ..Attempt::new(turn, &ready, case, limits) })
            };
            let turn = self.engine.turn();
            let first = attempt(&turn)?;
            let is_slow =
                matches!(first.result.verdict, Verdict::TimeLimitExceeded | Verdict::JudgeError);
            if !is_slow || !verdict::is_doubtful(&limits, &first.run.outcome, turn.had_company()) {
                return Ok(first);
            }
            drop(turn);
            let mut second = attempt(&self.engine.turn_alone())?;
            second.result.rerun = true;
            Ok(second)
        })
    }

    /// A call that cannot be made on the program fails its own case only, as it would in Python.
    fn when_ready(
        &self,
        program: &Program,
        case: &Case,
        work: impl FnOnce(Ready) -> Result<Trial>,
    ) -> Result<Trial> {
        match self.launcher.ready(program, case)? {
            Ok(ready) => work(ready),
            Err(why) => {
                let (run, ruling) = (evidence::no_run()?, Ruling::new(Verdict::RunTimeError, why));
                Ok(Trial { result: self.record(program, case, &run, &run.outcome, ruling)?, run })
            }
        }
    }

    /// Runs every pass. The usage that is recorded is the most of any.
    fn attempt(&self, attempt: &Attempt) -> Result<Trial> {
        let (mut pass, passes) = (attempt.pass, self.problem.passes);
        let own = &attempt.program.source;
        let is_package = !self.problem.includes.is_empty();
        let candidate =
            Some(if is_package { self.launcher.completed(own).into_owned() } else { own.clone() });
        let first = Handover { candidate: candidate.clone(), ..Handover::first(attempt.case) };
        let (mut run, mut ruling) = self.pass(attempt, &first)?;
        let mut most = run.outcome;
        while let Some(handover) = ruling.next.take() {
            if pass >= passes {
                let why = format!("the checker asks for another pass; the limit is {passes}");
                ruling = Ruling::new(Verdict::JudgeError, why);
                break;
            }
            pass += 1;
            let handover = Handover { candidate: candidate.clone(), ..handover };
            (run, ruling) = self.pass(&Attempt { pass, ..*attempt }, &handover)?;
            most.cpu = most.cpu.max(run.outcome.cpu);
            most.wall = most.wall.max(run.outcome.wall);
            most.memory = most.memory.max(run.outcome.memory);
        }
        let mut written = None;
        if ruling.verdict.is_accepted()
            && let Some((name, wrong)) = self.wrong_file(attempt.case, &run.files)?
        {
            (written, ruling) = (Some(name), wrong);
        }
        let mut result = self.record(attempt.program, attempt.case, &run, &most, ruling)?;
        if let Some(evidence) = &mut result.evidence {
            evidence.written = written;
        }
        if passes > 1 && !result.verdict.is_accepted() {
            result.message = format!("in pass {pass}, {}", result.message);
        }
        Ok(Trial { result, run })
    }

    fn pass(&self, attempt: &Attempt, handover: &Handover) -> Result<(Run, Ruling)> {
        if let Some(interactor) = &self.referees.interactor {
            return self.interact(attempt, interactor, handover);
        }
        let &Attempt { turn, program, case, is_unneeded, .. } = attempt;
        let stdin =
            if case.settings.call.is_some() { case.stdin() } else { handover.input.clone() };
        let run = turn.run(program, attempt.invocation(stdin), None, is_unneeded)?;
        let ruling = match (breach(attempt, &run), &self.problem.output_file) {
            (Some((verdict, message)), _) => Ruling::new(verdict, message),
            (None, None) => {
                let stdout = run.stdout.reader().map_err(Error::harness)?;
                self.rule(turn, case, handover, stdout, is_unneeded)?
            }
            (None, Some(name)) => match run.files.iter().find(|file| file.path == *name) {
                Some(file) => {
                    self.rule(turn, case, handover, Cursor::new(&file.bytes), is_unneeded)?
                }
                None => unwritten(name),
            },
        };
        Ok((run, ruling))
    }

    /// The first file that the case asks for which is missing or wrong, with the ruling on it.
    fn wrong_file(&self, case: &Case, written: &[SourceFile]) -> Result<Option<(String, Ruling)>> {
        for (name, expected) in &case.settings.writes {
            let Some(file) = written.iter().find(|file| file.path == *name) else {
                return Ok(Some((name.clone(), unwritten(name))));
            };
            let expected = expected.read()?;
            // A binary file has no tokens or lines, and a checker reads only stdout.
            let comparison = match &self.problem.checking {
                Checking::Compare(usual)
                    if str::from_utf8(&expected).is_ok_and(|it| !it.contains('\0')) =>
                {
                    *usual
                }
                _ => Comparison::Exact,
            };
            let compared = compare(&comparison, Cursor::new(&expected), Cursor::new(&file.bytes));
            if let Some((verdict, difference)) = compared.reading(name)? {
                let ruling = Ruling::new(verdict, format!("in {name}, {}", difference.message));
                return Ok(Some((name.clone(), Ruling { difference: Some(difference), ..ruling })));
            }
        }
        Ok(None)
    }
}

fn unwritten(name: &str) -> Ruling {
    Ruling::new(Verdict::WrongAnswer, format!("it did not write the file {name}"))
}

/// Like [`verdict::breach`], with the exit status that the case asks for.
fn breach(attempt: &Attempt, run: &Run) -> Option<(Verdict, String)> {
    let (limits, wanted) = (&attempt.limits, i32::from(attempt.case.settings.exit_status));
    let Ending::Exited(status) = run.outcome.ending else {
        return verdict::breach(limits, &run.outcome);
    };
    // An uncaught exception also exits with a status, which must not pass for the right one.
    let crashed =
        || symptoms::crash(&attempt.program.stderr_of(run), &attempt.program.source).is_some();
    if wanted == 0 || status != 0 && crashed() {
        return verdict::breach(limits, &run.outcome);
    }
    let wrong = (status != wanted)
        .then(|| (Verdict::WrongAnswer, format!("it exited with status {status}, not {wanted}")));
    verdict::breach(limits, &Outcome { ending: Ending::Exited(0), ..run.outcome }).or(wrong)
}
